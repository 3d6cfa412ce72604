/* Reading a gradebook, and finding its header. */
#include "class/sheet.h"

#include "class/columns.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <math.h>

enum {
    SHEET_MB = 16,
    HEADER_WITHIN = 30 /* rows */
};

static bool is_full(const struct sheet *sheet, guint row)
{
    guint count = 0;
    for (guint column = 0; column < table_width(sheet->rows, row); column++)
        count += *table_text(sheet->rows, row, column) != '\0';
    return count >= 4;
}

static bool has_number(const struct sheet *sheet, guint row)
{
    for (guint column = 0; column < table_width(sheet->rows, row); column++)
        if (!isnan(sheet_number(table_text(sheet->rows, row, column))))
            return true;
    return false;
}

static bool is_brightspace_header(struct sheet *sheet, guint row)
{
    sheet->service = FROM_BRIGHTSPACE;
    sheet->english = true;
    sheet->header = row;
    sheet->number = MIN(sheet_column(sheet, "orgdefinedid"), sheet_column(sheet, "org defined id"));
    guint username = sheet_column(sheet, "username");
    sheet->id = username != NO_COLUMN ? username : sheet->number;
    sheet->name = sheet_column(sheet, "last name");
    sheet->first_name = sheet_column(sheet, "first name");
    return sheet->id != NO_COLUMN && (sheet_column(sheet, "end-of-line indicator") != NO_COLUMN ||
                                      columns_first_assignment(sheet) != NO_COLUMN);
}

/* In any language, Blackboard starts with the last name, the first name and the username. */
static bool is_blackboard_header(struct sheet *sheet, guint row)
{
    sheet->service = FROM_BLACKBOARD;
    sheet->header = row;
    guint first = columns_first_assignment(sheet);
    guint username = sheet_column(sheet, "username");
    sheet->english = username != NO_COLUMN;
    sheet->id = sheet->english ? username : 2;
    sheet->name = sheet->english ? sheet_column(sheet, "last name") : 0;
    sheet->first_name = sheet->english ? sheet_column(sheet, "first name") : 1;
    sheet->number = sheet->english ? sheet_column(sheet, "student id") : first > 3 ? 3 : NO_COLUMN;
    return first != NO_COLUMN &&
           (sheet->english || (first > 2 && !strpbrk(table_text(sheet->rows, row, 0), ",;\t")));
}

/* Canvas and English Moodle are known by their headers. */
static bool is_known_header(struct sheet *sheet, guint row)
{
    guint student =
        MIN(sheet_column_with(sheet, row, "student"), sheet_column_with(sheet, row, "lastname"));
    bool canvas = sheet_column_with(sheet, row, "id") != NO_COLUMN &&
                  (student != NO_COLUMN || sheet_column_with(sheet, row, "section") != NO_COLUMN);
    sheet->service = canvas ? FROM_CANVAS : FROM_MOODLE;
    sheet->english = true;
    sheet->header = row;
    sheet->id = sheet_column_with(sheet, row, canvas ? "id" : "identifier");
    sheet->name = canvas ? student : sheet_column_with(sheet, row, "full name");
    sheet->first_name = sheet_column_with(sheet, row, "firstname");
    sheet->number = NO_COLUMN;
    return sheet->id != NO_COLUMN;
}

/* Moodle in another language is known by its first participant, in the first column. */
static bool is_above_participants(struct sheet *sheet, guint row)
{
    guint next = row + 1;
    while (next < sheet->rows->len && !is_full(sheet, next))
        next++;
    g_autofree char *id = sheet_participant(table_text(sheet->rows, next, 0));
    sheet->service = FROM_MOODLE;
    sheet->english = false;
    sheet->header = row;
    sheet->id = 0;
    sheet->name = 1;
    sheet->first_name = sheet->number = NO_COLUMN;
    return id && is_full(sheet, row) && !has_number(sheet, row) && has_number(sheet, next);
}

static bool find_header(struct sheet *sheet, const char *path, GError **error)
{
    bool (*const tests[])(struct sheet *, guint) = {is_brightspace_header, is_blackboard_header,
                                                    is_known_header, is_above_participants};
    size_t size = 0;
    const char *bytes = g_bytes_get_data(sheet->bytes, &size);
    if (size >= 4 && (!memcmp(bytes, "PK\3\4", 4) || !memcmp(bytes, "\xd0\xcf\x11\xe0", 4)))
        return fail_with(error, "%s is a workbook. Save it as CSV, or download it again.", path);
    bool unclosed = false;
    for (size_t test = 0; test < G_N_ELEMENTS(tests); test++) {
        for (const char *separator = ",;\t"; *separator; separator++) {
            g_clear_pointer(&sheet->rows, g_ptr_array_unref);
            sheet->separator = *separator;
            sheet->rows = table_parse(bytes, size, *separator);
            unclosed |= !sheet->rows;
            for (guint row = 0; sheet->rows && row < MIN(sheet->rows->len, HEADER_WITHIN); row++)
                if (tests[test](sheet, row))
                    return true;
        }
    }
    return fail_with(error,
                     "%s is neither a Canvas gradebook, with the columns Student and ID, nor a "
                     "Moodle grading worksheet, which starts each row with a participant, nor "
                     "Brightspace's or Blackboard's grades, with a Username or an OrgDefinedId.%s",
                     path, unclosed ? " It may have a quote that is never closed." : "");
}

/* Replace a cell's text, though not its bytes, with the first group of a pattern if that matches.
 */
static bool reduce_cell(struct sheet *sheet, guint row, guint column, const char *pattern)
{
    struct cell *cell = (struct cell *)table_cell(sheet->rows, row, column);
    char *text = cell && *cell->text ? text_match(cell->text, pattern) : NULL;
    if (text) {
        g_free(cell->text);
        cell->text = text;
    }
    return text != NULL;
}

/* Brightspace puts # before an id, so that a spreadsheet keeps its zeros. Blackboard puts the state
 * of an attempt in the place of a grade, or around it, as in "Needs Grading(8.00)". */
static void reduce_cells(struct sheet *sheet)
{
    sheet->awaits = g_new0(bool, sheet->rows->len);
    for (guint row = sheet->header + 1; row < sheet->rows->len; row++) {
        if (sheet->service == FROM_BRIGHTSPACE) {
            reduce_cell(sheet, row, sheet->id, "^# *(.*)");
            reduce_cell(sheet, row, sheet->number, "^# *(.*)");
        } else if (sheet->service == FROM_BLACKBOARD) {
            sheet->awaits[row] =
                reduce_cell(sheet, row, sheet->grade, "(?i)^needs\\s+(?:grading|marking)()$");
            reduce_cell(sheet, row, sheet->grade,
                        "(?i)^(?:needs|in progress|ready to post)[a-z ]*\\(([\\d.,]+)\\)$");
        }
    }
}

static bool read_bytes(struct sheet *sheet, const char *path, GError **error)
{
    sheet->bytes = file_read_bytes(path, (SHEET_MB << 20) + 1, error);
    if (!sheet->bytes)
        return false;
    g_autoptr(GString) stamp = g_string_new(NULL);
    file_stamp(stamp, path);
    sheet->stamp = text_hash(stamp->str);
    size_t size = 0;
    const char *bytes = g_bytes_get_data(sheet->bytes, &size);
    if (size == 0 || size > SHEET_MB << 20)
        return fail_with(error, "%s is %s.", path,
                         size ? "larger than the limit of 16 MB" : "empty");
    if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return true;
    sheet->encoding = *bytes == '\xff' ? "UTF-16LE" : "UTF-16BE";
    char *text = g_convert(bytes, (gssize)size, "UTF-8", sheet->encoding, NULL, &size, NULL);
    g_bytes_unref(sheet->bytes);
    sheet->bytes = text ? g_bytes_new_take(text, size) : NULL;
    return text || fail_with(error, "%s starts as UTF-16, but does not go on so.", path);
}

struct sheet *sheet_read(const char *path, const char *typed, const char *title,
                         const struct course *course, GError **error)
{
    g_autoptr(Sheet) sheet = g_new0(struct sheet, 1);
    if (!read_bytes(sheet, path, error) || !find_header(sheet, path, error))
        return NULL;
    sheet->course = course;
    sheet->is_utf8 = g_utf8_validate_len(g_bytes_get_data(sheet->bytes, NULL),
                                         g_bytes_get_size(sheet->bytes), NULL);
    if (!columns_find(sheet, path, typed, title, error))
        return NULL;
    reduce_cells(sheet);
    return g_steal_pointer(&sheet);
}
