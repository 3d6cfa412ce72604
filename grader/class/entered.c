#include "class/entered.h"

#include "class/comments.h"
#include "class/match.h"

struct cell_history *entered_cell(struct entered *entered, const char *id)
{
    struct cell_history *history = g_hash_table_lookup(entered->cells, id);
    if (!history) {
        history = record_new(&cell_history_schema);
        record_set(&history->id, id);
        history->scores = json_array();
        g_ptr_array_add(entered->column->cells, history);
        g_hash_table_insert(entered->cells, g_strdup(id), history);
    }
    return history;
}

int entered_position(const struct cell_history *history, const char *text)
{
    for (size_t i = json_array_size(history->scores); i-- > 0;)
        if (sheet_shows(text, json_number_value(json_array_get(history->scores, i))))
            return (int)i;
    return -1;
}

bool entered_is_latest(const struct cell_history *history, const char *text)
{
    int position = entered_position(history, text);
    return position >= 0 && (size_t)position + 1 == json_array_size(history->scores);
}

static void add_upgraded(struct entered *entered, const struct row *row, const struct sheet *sheet)
{
    g_autoptr(Match) match = sheet_match(sheet, &row->student);
    if (match->kind != MATCH_PERSON && match->kind != MATCH_OTHER_NAME)
        return;
    g_autofree char *id = sheet_person(sheet, g_array_index(match->rows, guint, 0));
    if (!g_hash_table_contains(entered->cells, id))
        json_array_append_new(entered_cell(entered, id)->scores,
                              json_real(sheet_score(sheet, row->score, row->max_score)));
}

struct entered *entered_read(const struct upload_history *all, const struct sheet *sheet)
{
    g_autofree char *key = sheet_column_key(sheet);
    const struct column_history *saved = records_find(all->columns, key);
    struct entered *entered = g_new(struct entered, 1);
    *entered = (struct entered){saved ? record_copy(saved) : record_new(&column_history_schema),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, sheet->bytes)};
    record_set(&entered->column->key, key);
    entered->column->runs++;
    FOR_EACH (struct cell_history, cell, entered->column->cells) {
        /* record_copy shares a JSON member with the original. */
        json_auto_t *shared = cell->scores;
        cell->scores = json_copy(shared);
        g_hash_table_insert(entered->cells, g_strdup(cell->id), cell);
    }
    FOR_EACH (const struct row, row, all->upgraded)
        add_upgraded(entered, row, sheet);
    return entered;
}

void entered_write(struct entered *entered, const struct sheet *sheet, struct upload_history *all)
{
    if (!records_find(entered->column->sheets, entered->sheet)) {
        struct seen_sheet *seen = record_new(&seen_sheet_schema);
        record_set(&seen->hash, entered->sheet);
        seen->seen = true;
        g_ptr_array_add(entered->column->sheets, seen);
    }
    record_set(&all->title, table_text(sheet->rows, sheet->header, sheet->grade));
    g_ptr_array_remove(all->columns, records_find(all->columns, entered->column->key));
    g_ptr_array_add(all->columns, record_copy(entered->column));
}

void entered_free(struct entered *entered)
{
    record_free(entered->column);
    g_hash_table_unref(entered->cells);
    g_free(entered->sheet);
    g_free(entered);
}

void entered_take_edits(struct upload_history *all, const char *path, const struct sheet *sheet,
                        const struct course *course)
{
    const char *title = all->title;
    if (!*title && sheet)
        title = table_text(sheet->rows, sheet->header, sheet->grade);
    g_autoptr(Sheet) edited = sheet_open(path, *title ? title : NULL, NULL, course, NULL);
    if (!edited)
        return;
    g_autoptr(Entered) entered = entered_read(all, edited);
    for (guint row = 0; row < edited->rows->len; row++) {
        g_autofree char *id = sheet_person(edited, row);
        const char *text = table_text(edited->rows, row, edited->grade);
        if (!id)
            continue;
        struct cell_history *history = entered_cell(entered, id);
        g_autofree char *comment = sheet_decode(table_text(edited->rows, row, edited->comment));
        record_set(&history->typed_comment, comment_of_ours(edited, row, history) ? NULL : comment);
        if (!sheet_is_blank(text))
            record_set(&history->typed, entered_is_latest(history, text) ? NULL : text);
    }
    entered_write(entered, edited, all);
}
