#include "class/upload.h"

static void add_score(const struct sheet *sheet, const struct cell *old, const char *text,
                      GString *out)
{
    const char *bytes = g_bytes_get_data(sheet->bytes, NULL);
    bool quoted = (old && memchr(bytes + old->start, '"', old->end - old->start)) ||
                  strchr(text, sheet->separator) || strpbrk(text, "\"\n");
    g_autoptr(GString) inner = g_string_new(text);
    g_string_replace(inner, "\"", "\"\"", 0);
    g_string_append_printf(out, quoted ? "\"%s\"" : "%s", inner->str);
}

/* Moodle passes over an empty grade, and over a row that has changed since the worksheet was made.
 * So all of it is kept. */
static void copy_whole(const struct sheet *sheet, char *const *scores, GString *out)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(sheet->bytes, &size);
    size_t copied = 0;
    for (guint row = 0; row < sheet->rows->len; row++) {
        if (!scores[row])
            continue;
        /* A row may stop short of the column. */
        guint last = MIN(sheet->grade, table_width(sheet->rows, row) - 1);
        const struct cell *cell = table_cell(sheet->rows, row, last);
        size_t start = last == sheet->grade ? cell->start : cell->end;
        g_string_append_len(out, bytes + copied, (gssize)(start - copied));
        for (; last < sheet->grade; last++)
            g_string_append_c(out, sheet->separator);
        add_score(sheet, table_cell(sheet->rows, row, sheet->grade), scores[row], out);
        copied = cell->end;
    }
    g_string_append_len(out, bytes + copied, (gssize)(size - copied));
}

/* The columns by which Canvas knows a person. It imports every other one that it finds. */
static bool names_person(const struct sheet *sheet, guint column)
{
    static const char *const titles[] = {
        "student",      "lastname",       "firstname",    "id",      "sis user id",
        "sis login id", "integration id", "root account", "section", NULL};
    g_autofree char *title = sheet_plain(table_text(sheet->rows, sheet->header, column));
    return g_strv_contains(titles, title);
}

/* Canvas sets every cell of the file, and takes an empty one for the removal of a grade. So the
 * file has one assignment, and only the people whose score changes. */
static void copy_changes(const struct sheet *sheet, char *const *scores, GString *out)
{
    const char *bytes = g_bytes_get_data(sheet->bytes, NULL);
    guint width = table_width(sheet->rows, sheet->header);
    const char *ending = bytes + table_cell(sheet->rows, sheet->header, width - 1)->end;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint column = 0; column < width; column++)
        if (column == sheet->grade || names_person(sheet, column))
            g_array_append_val(columns, column);
    g_string_append(out, memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? "\xef\xbb\xbf" : "");
    for (guint row = 0; row < sheet->rows->len; row++) {
        if (!scores[row] && row != sheet->header && row != sheet->points_row)
            continue;
        for (guint i = 0; i < columns->len; i++) {
            guint column = g_array_index(columns, guint, i);
            const struct cell *cell = table_cell(sheet->rows, row, column);
            g_string_append_len(out, &sheet->separator, i > 0);
            if (column == sheet->grade && scores[row])
                add_score(sheet, cell, scores[row], out);
            else if (cell)
                g_string_append_len(out, bytes + cell->start, (gssize)(cell->end - cell->start));
        }
        g_string_append_len(out, ending, ending[0] == '\r' && ending[1] == '\n' ? 2 : 1);
    }
}

const char *upload_advice(const struct sheet *sheet)
{
    if (!sheet->moodle)
        return "The file has only this column, and only the rows that change. If you have changed "
               "a score in this column since the export, export again and run again first.";
    return "Moodle skips a row whose grade changed after the worksheet was downloaded. If it does, "
           "download the worksheet again and run again. Tick \"Allow updating records that have "
           "been modified more recently\" only for a worksheet that you have just downloaded.";
}

GBytes *sheet_upload(const struct sheet *sheet, char *const *scores)
{
    g_autoptr(GString) out = g_string_new(NULL);
    (sheet->moodle ? copy_whole : copy_changes)(sheet, scores, out);
    if (!sheet->encoding)
        return g_bytes_new(out->str, out->len);
    size_t size = 0;
    char *wide = g_convert(out->str, (gssize)out->len, sheet->encoding, "UTF-8", NULL, &size, NULL);
    return g_bytes_new_take(wide, size);
}
