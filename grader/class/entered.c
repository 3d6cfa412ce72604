#include "class/entered.h"

#include <math.h>

static void cell_free(void *data)
{
    struct cell_history *history = data;
    g_array_unref(history->scores);
    g_free(history->over);
    g_free(history->sheet);
    g_free(history->by_hand);
    g_free(history->typed);
    g_free(history);
}

struct cell_history *entered_cell(struct entered *entered, const char *id)
{
    struct cell_history *history = g_hash_table_lookup(entered->cells, id);
    if (!history) {
        history = g_new0(struct cell_history, 1);
        history->scores = g_array_new(FALSE, FALSE, sizeof(double));
        g_hash_table_insert(entered->cells, g_strdup(id), history);
    }
    return history;
}

int entered_position(const struct cell_history *history, const char *text)
{
    for (guint i = history->scores->len; i-- > 0;)
        if (sheet_shows(text, g_array_index(history->scores, double, i)))
            return (int)i;
    return -1;
}

/* A Canvas column is known by the number after its title, which outlasts a change of title. */
static char *column_key(const struct sheet *sheet)
{
    const char *title = table_text(sheet->rows, sheet->header, sheet->grade);
    const char *number = strrchr(title, '(');
    return sheet->moodle ? g_strdup("moodle") : sheet_plain(number ? number : title);
}

static char *text_or_null(const json_t *object, const char *key)
{
    return g_strdup(json_string_value(json_object_get(object, key)));
}

static void add_upgraded(struct entered *entered, const json_t *students, const struct sheet *sheet)
{
    for (size_t i = 0; i < json_array_size(students); i++) {
        const json_t *student = json_array_get(students, i);
        g_autoptr(Match) match = sheet_match(sheet, json_object_get(student, "student"));
        if (match->kind != MATCH_PERSON && match->kind != MATCH_OTHER_NAME)
            continue;
        g_autofree char *id = sheet_person(sheet, g_array_index(match->rows, guint, 0));
        double score = sheet_score(sheet, student);
        if (!g_hash_table_contains(entered->cells, id))
            g_array_append_val(entered_cell(entered, id)->scores, score);
    }
}

struct entered *entered_read(const json_t *record, const struct sheet *sheet)
{
    g_autofree char *key = column_key(sheet);
    const json_t *all = json_object_get(record, "entered");
    const json_t *column = json_object_get(json_object_get(all, "columns"), key);
    struct entered *entered = g_new(struct entered, 1);
    *entered = (struct entered){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, cell_free),
                                (gint64)json_number(column, "runs") + 1,
                                g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, sheet->bytes),
                                json_object()};
    json_object_update(entered->sheets, json_object_get(column, "sheets"));
    const char *id;
    const json_t *saved;
    json_object_foreach (json_object_get(column, "cells"), id, saved) {
        struct cell_history *history = entered_cell(entered, id);
        const json_t *scores = json_object_get(saved, "scores");
        for (size_t i = 0; i < json_array_size(scores); i++) {
            double score = json_number_value(json_array_get(scores, i));
            g_array_append_val(history->scores, score);
        }
        history->arrived = json_flag(saved, "arrived");
        history->run = (gint64)json_number(saved, "run");
        history->over = text_or_null(saved, "over");
        history->sheet = text_or_null(saved, "sheet");
        history->by_hand = text_or_null(saved, "by_hand");
        history->typed = text_or_null(saved, "typed");
    }
    add_upgraded(entered, json_object_get(all, "upgraded"), sheet);
    return entered;
}

void entered_write(const struct entered *entered, const struct sheet *sheet, json_t *record)
{
    json_t *cells = json_object();
    GHashTableIter each;
    g_hash_table_iter_init(&each, entered->cells);
    for (void *id, *value; g_hash_table_iter_next(&each, &id, &value);) {
        const struct cell_history *history = value;
        json_t *scores = json_array();
        for (guint i = 0; i < history->scores->len; i++)
            json_array_append_new(scores, json_real(g_array_index(history->scores, double, i)));
        json_object_set_new(cells, id,
                            json_pack("{so sb sI ss* ss* ss* ss*}", "scores", scores, "arrived",
                                      history->arrived, "run", (json_int_t)history->run, "over",
                                      history->over, "sheet", history->sheet, "by_hand",
                                      history->by_hand, "typed", history->typed));
    }
    g_autofree char *key = column_key(sheet);
    json_object_set_new(entered->sheets, entered->sheet, json_true());
    json_t *all = json_object_get(record, "entered");
    json_set_text(all, "title", table_text(sheet->rows, sheet->header, sheet->grade));
    json_object_set_new(json_object_get(all, "columns"), key,
                        json_pack("{sI sO so}", "runs", (json_int_t)entered->run, "sheets",
                                  entered->sheets, "cells", cells));
}

void entered_free(struct entered *entered)
{
    g_hash_table_unref(entered->cells);
    g_free(entered->sheet);
    json_decref(entered->sheets);
    g_free(entered);
}

void entered_upgrade(json_t *record)
{
    if (json_object_get(record, "entered"))
        return;
    json_t *graded = json_array();
    const json_t *students = json_object_get(record, "students");
    for (size_t i = 0; *json_text(record, "gradebook.csv") && i < json_array_size(students); i++) {
        const json_t *row = json_array_get(students, i);
        if (json_text_is(row, "state", "graded"))
            json_array_append_new(graded, json_pack("{sO sf sf}", "student",
                                                    json_object_get(row, "student"), "score",
                                                    json_number(row, "score"), "max_score",
                                                    json_number(row, "max_score")));
    }
    json_object_set_new(record, "entered", json_pack("{s{} so}", "columns", "upgraded", graded));
}

void entered_take_edits(json_t *record, const char *path, const struct sheet *sheet,
                        const struct course *course)
{
    const char *title = json_text(json_object_get(record, "entered"), "title");
    if (!*title && sheet)
        title = table_text(sheet->rows, sheet->header, sheet->grade);
    g_autoptr(Sheet) edited = sheet_open(path, *title ? title : NULL, NULL, course, NULL);
    if (!edited)
        return;
    g_autoptr(Entered) entered = entered_read(record, edited);
    for (guint row = 0; row < edited->rows->len; row++) {
        g_autofree char *id = sheet_person(edited, row);
        const char *text = table_text(edited->rows, row, edited->grade);
        if (!id || sheet_is_blank(text))
            continue;
        struct cell_history *history = entered_cell(entered, id);
        int position = entered_position(history, text);
        bool latest = position >= 0 && (guint)position + 1 == history->scores->len;
        g_free(history->typed);
        history->typed = latest ? NULL : g_strdup(text);
    }
    entered_write(entered, edited, record);
}
