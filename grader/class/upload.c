#include "class/upload.h"

static void add_cell(const struct sheet *sheet, const struct cell *old, const char *text,
                     GString *out)
{
    const char *bytes = g_bytes_get_data(sheet->bytes, NULL);
    bool quoted = (old && memchr(bytes + old->start, '"', old->end - old->start)) ||
                  strchr(text, sheet->separator) || strpbrk(text, "\"\n");
    g_autoptr(GString) inner = g_string_new(text);
    g_string_replace(inner, "\"", "\"\"", 0);
    g_string_append_printf(out, quoted ? "\"%s\"" : "%s", inner->str);
}

/* The new text for a cell; NULL if it stays. */
static const char *new_text(const struct sheet *sheet, const struct change *change, guint column)
{
    if (column == sheet->comment_format && change->comment)
        return "HTML";
    return column == sheet->grade     ? change->score
           : column == sheet->comment ? change->comment
                                      : NULL;
}

static void copy_cell(const struct sheet *sheet, guint row, guint column,
                      const struct change *change, GString *out)
{
    const char *bytes = g_bytes_get_data(sheet->bytes, NULL);
    const struct cell *cell = table_cell(sheet->rows, row, column);
    const char *text = new_text(sheet, change, column);
    if (text)
        add_cell(sheet, cell, text, out);
    else if (cell)
        g_string_append_len(out, bytes + cell->start, (gssize)(cell->end - cell->start));
}

/* Moodle passes over an empty grade, and over a row that has changed since the worksheet was made.
 * So all of it is kept. */
static void copy_whole(const struct sheet *sheet, const struct change *changes, GString *out)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(sheet->bytes, &size);
    size_t copied = 0;
    for (guint row = 0; row < sheet->rows->len; row++) {
        const struct change *change = &changes[row];
        if (!change->score && !change->comment)
            continue;
        guint width = table_width(sheet->rows, row);
        size_t start = table_cell(sheet->rows, row, 0)->start;
        g_string_append_len(out, bytes + copied, (gssize)(start - copied));
        /* A row may stop short of the columns. */
        guint last = MAX(sheet->grade, change->comment ? sheet->comment : 0);
        for (guint column = 0; column < MAX(width, last + 1); column++) {
            g_string_append_len(out, &sheet->separator, column > 0);
            copy_cell(sheet, row, column, change, out);
        }
        copied = table_cell(sheet->rows, row, width - 1)->end;
    }
    g_string_append_len(out, bytes + copied, (gssize)(size - copied));
}

/* Whether a column goes into the upload. The services import every assignment that they find, so
 * the file has only this one, and the columns by which they know a person. */
static bool is_uploaded(const struct sheet *sheet, guint column)
{
    static const char *const titles[] = {
        "student",      "lastname",       "firstname",    "id",      "sis user id",
        "sis login id", "integration id", "root account", "section", NULL};
    if (column == sheet->grade || column == sheet->id || column == sheet->number)
        return true;
    if (sheet->service == FROM_BLACKBOARD)
        return column == sheet->name || column == sheet->first_name ||
               (sheet->comment != NO_COLUMN &&
                (column == sheet->comment || column == sheet->comment_format ||
                 (column > sheet->grade && column < sheet->comment)));
    g_autofree char *title = sheet_plain(table_text(sheet->rows, sheet->header, column));
    return sheet->service == FROM_CANVAS && g_strv_contains(titles, title);
}

/* Canvas sets every cell of the file, and takes an empty one for the removal of a grade. So the
 * file has only the people whose score changes, there and wherever the same may hold. */
static void copy_changes(const struct sheet *sheet, const struct change *changes, GString *out)
{
    const char *bytes = g_bytes_get_data(sheet->bytes, NULL);
    guint width = table_width(sheet->rows, sheet->header);
    const char *ending = bytes + table_cell(sheet->rows, sheet->header, width - 1)->end;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint column = 0; column < width; column++)
        if (is_uploaded(sheet, column))
            g_array_append_val(columns, column);
    g_string_append(out, memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? "\xef\xbb\xbf" : "");
    for (guint row = 0; row < sheet->rows->len; row++) {
        if (!changes[row].score && row != sheet->header && row != sheet->points_row)
            continue;
        for (guint i = 0; i < columns->len; i++) {
            g_string_append_len(out, &sheet->separator, i > 0);
            copy_cell(sheet, row, g_array_index(columns, guint, i), &changes[row], out);
        }
        if (sheet->service == FROM_BRIGHTSPACE)
            g_string_append_printf(out, "%c%s", sheet->separator,
                                   row == sheet->header ? "End-of-Line Indicator" : "#");
        g_string_append_len(out, ending, ending[0] == '\r' && ending[1] == '\n' ? 2 : 1);
    }
}

const char *upload_advice(const struct sheet *sheet)
{
    if (sheet->service == FROM_BLACKBOARD && sheet->separator == '\t')
        return "The file has only this column, and only the rows that change. Upload it with Tab "
               "as "
               "the delimiter. If you have changed a score or a comment in this column since the "
               "download, download again and run again first.";
    if (sheet->service != FROM_MOODLE)
        return "The file has only this column, and only the rows that change. If you have changed "
               "a score in this column since the export, export again and run again first.";
    return "Moodle skips a row whose grade changed after the worksheet was downloaded. If it does, "
           "download the worksheet again and run again. Tick \"Allow updating records that have "
           "been modified more recently\" only for a worksheet that you have just downloaded.";
}

GBytes *sheet_upload(const struct sheet *sheet, const struct change *changes)
{
    g_autoptr(GString) out = g_string_new(NULL);
    (sheet->service == FROM_MOODLE ? copy_whole : copy_changes)(sheet, changes, out);
    if (!sheet->encoding)
        return g_bytes_new(out->str, out->len);
    size_t size = 0;
    char *wide = g_convert(out->str, (gssize)out->len, sheet->encoding, "UTF-8", NULL, &size, NULL);
    return g_bytes_new_take(wide, size);
}
