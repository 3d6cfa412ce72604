#include "class/adjustments.h"

#include "class/moment.h"
#include "class/sheet.h"
#include "class/typed.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/verdict/locate.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

enum heading {
    COLUMN_STUDENT,
    COLUMN_LESSON,
    COLUMN_ADD,
    COLUMN_SET,
    COLUMN_DUE,
    COLUMN_SUBMITTED,
    COLUMN_EXCUSED,
    COLUMN_COMMENT,
    COLUMNS
};

enum {
    COMMENT_BYTES = 20000,
    MOST_LIKELY_POINTS = 200
};

static const struct {
    const char *name, *pattern;
} column_titles[COLUMNS] = {
    [COLUMN_STUDENT] = {"student", "students?"},
    [COLUMN_LESSON] = {"lesson",
                       "(lesson|exercise|part|problem|question|task)s?( (number|name|id))?"},
    [COLUMN_ADD] = {"add", "add(ed)?( points)?"},
    [COLUMN_SET] = {"set", "set( points| score| to)?"},
    [COLUMN_DUE] = {"due", "(new )?(due|deadline|extension)( date)?|extended( to| until)?"},
    [COLUMN_SUBMITTED] = {"submitted", "submitted"},
    [COLUMN_EXCUSED] = {"excused", "excused?"},
    [COLUMN_COMMENT] = {"comment", "comments?|feedback"},
};

/* One file as it is read. */
struct adjustment_file {
    const struct run *run;
    const struct typed *typed;
    guint columns[COLUMNS];
    guint width; /* up to the last title */
    enum date_order order;
    guint row;
};

static const char *cell_of(const struct adjustment_file *file, enum heading column)
{
    return table_text(file->typed->rows, file->row, file->columns[column]);
}

/* A cell's text without the mark that keeps a spreadsheet from taking it for a formula. */
static const char *text_of(const struct adjustment_file *file, enum heading column)
{
    const char *text = cell_of(file, column);
    return text + (*text == '\'' && text[1] && strchr("=+-@", text[1]));
}

static bool repeats_header(const struct typed *typed, guint row)
{
    for (guint column = 0; column < table_width(typed->rows, row); column++)
        if (g_ascii_strcasecmp(table_text(typed->rows, row, column), "student") == 0)
            return true;
    return false;
}

/* Whether a column under the header has a number that could be points, as an id could not. */
static bool may_hold_points(const struct adjustment_file *file, guint column)
{
    const struct typed *typed = file->typed;
    for (guint row = file->row + 1; row < typed->rows->len && !repeats_header(typed, row); row++)
        if (fabs(sheet_number(table_text(typed->rows, row, column))) <= MOST_LIKELY_POINTS)
            return true;
    return false;
}

/* A column with an unknown title is the instructor's own, unless it may stand for one of ours that
 * the header lacks. */
static bool pass_over(const struct adjustment_file *file, guint column, GError **error)
{
    const char *title = table_text(file->typed->rows, file->row, column);
    g_autofree char *plain = typed_title(file->typed, file->row, column);
    for (guint i = 0; i < COLUMNS; i++)
        if (file->columns[i] == NO_COLUMN && words_are_near(plain, column_titles[i].name))
            return fail_with(error, "the column \"%s\" is not known. Did you mean \"%s\"?", title,
                             column_titles[i].name);
    if (file->columns[COLUMN_ADD] == NO_COLUMN && file->columns[COLUMN_SET] == NO_COLUMN &&
        may_hold_points(file, column))
        return fail_with(error,
                         "the column \"%s\" has numbers. If they are points, call it \"add\" or "
                         "\"set\". If not, put an empty column \"add\" beside it",
                         title);
    note_add(file->run->notes, locate_base_name(file->typed->path),
             "The column \"%s\" is passed over.", title);
    return true;
}

/* Files that were joined have a header each. */
static bool read_header(struct adjustment_file *file, GError **error)
{
    const struct typed *typed = file->typed;
    g_autoptr(GArray) unknown = g_array_new(FALSE, FALSE, sizeof(guint));
    guint found = 0;
    for (guint i = 0; i < COLUMNS; i++)
        file->columns[i] = NO_COLUMN;
    for (guint column = 0; column < table_width(typed->rows, file->row); column++) {
        const char *title = table_text(typed->rows, file->row, column);
        file->width = *title ? column + 1 : file->width;
        if (typed_is(
                typed, file->row, column,
                "(bonus|extra|adjustment|deduction|penalty|override)s?( points)?|points|score"))
            return fail_with(error, "the column \"%s\" is unclear. Call it \"add\" or \"set\"",
                             title);
        guint before = found;
        for (guint i = 0; i < COLUMNS; i++) {
            if (!typed_is(typed, file->row, column, column_titles[i].pattern))
                continue;
            if (file->columns[i] != NO_COLUMN)
                return fail_with(error, "there are two columns \"%s\"", title);
            file->columns[i] = column;
            found++;
        }
        if (*title && found == before)
            g_array_append_val(unknown, column);
    }
    for (guint i = 0; file->columns[COLUMN_STUDENT] != NO_COLUMN && i < unknown->len; i++)
        if (!pass_over(file, g_array_index(unknown, guint, i), error))
            return false;
    return (file->columns[COLUMN_STUDENT] != NO_COLUMN && found > 1) ||
           fail_with(error, "the header needs \"student\", and some of \"lesson\", \"add\", "
                            "\"set\", \"due\", \"excused\" and \"comment\"");
}

/* NaN for an empty cell. A minus may also follow the number, or be brackets round it. */
static bool read_points(const struct adjustment_file *file, enum heading column, double *points,
                        GError **error)
{
    const char *text = text_of(file, column);
    *points = NAN;
    if (sheet_is_blank(text))
        return true;
    g_autofree char *normal = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    g_autofree char *dashed = text_replace(normal, "^(?:−|–|-) *", "-");
    g_autofree char *plain = text_replace(dashed, "^(?|\\((.+)\\)|(.+)-)$", "-\\1");
    g_autofree char *thousands = text_match(plain, "^[-+]?[1-9]\\d{0,2}(,)\\d{3}$");
    *points = strpbrk(plain, "xX") ? NAN : sheet_number(plain);
    if (thousands)
        return fail_with(error, "\"%s\" is ambiguous. Write it without the comma", text);
    return fabs(*points) <= 1e6 ||
           fail_with(error, "\"%s\" is no number of points, such as 2 or -1.5", text);
}

static bool read_excused(const struct adjustment_file *file, bool *excused, GError **error)
{
    /* A spreadsheet writes a tick box in its own language. */
    static const char *const yes[] = {"yes",     "y",    "true",      "1",    "x",    "ex",
                                      "excused", "✓",    "ja",        "oui",  "si",   "sí",
                                      "wahr",    "vrai", "verdadero", "vero", "waar", NULL};
    static const char *const no[] = {"",    "-",   "no",     "n",    "false", "0",      "nein",
                                     "non", "nee", "falsch", "faux", "falso", "onwaar", NULL};
    g_autofree char *plain = sheet_plain(cell_of(file, COLUMN_EXCUSED));
    *excused = g_strv_contains(yes, plain);
    return *excused || g_strv_contains(no, plain) ||
           fail_with(error, "\"excused\" is yes, no or empty, not \"%s\"",
                     cell_of(file, COLUMN_EXCUSED));
}

/* Without a deadline a time decides nothing, so the instructor's own zone will do for the page. */
static bool read_time(const struct adjustment_file *file, enum heading column, char **time,
                      GError **error)
{
    const char *text = cell_of(file, column);
    if (sheet_is_blank(text))
        return true;
    GDateTime *due = file->run->deadline.due;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    struct assumed assumed = {due ? g_date_time_get_timezone(due) : utc, file->order,
                              column == COLUMN_DUE};
    g_autoptr(GDateTime) moment = moment_parse(text, assumed, error);
    if (!moment) {
        g_prefix_error(error, "\"%s\": ", text);
        return false;
    }
    assumed.zone = NULL;
    g_autoptr(GDateTime) zoned = moment_parse(text, assumed, NULL);
    g_free(*time);
    *time = moment_text(moment, due || zoned);
    return column != COLUMN_DUE || !due || g_date_time_compare(moment, due) >= 0 ||
           fail_with(error, "the extension to \"%s\" ends before the assignment is due", text);
}

static bool read_lesson(const struct adjustment_file *file, char **id, GError **error)
{
    g_autofree char *whole = sheet_plain(cell_of(file, COLUMN_LESSON));
    g_autofree char *plain = text_replace(whole, "^(?:lesson|exercise|l) ?(?=\\d)", "");
    if (sheet_is_blank(plain) || strcmp(plain, "all") == 0)
        return true;
    g_autoptr(GPtrArray) lessons = course_select(file->run->grader->course, plain, NULL);
    if (!lessons || lessons->len != 1 ||
        !g_ptr_array_find(file->run->lessons, lessons->pdata[0], NULL))
        return fail_with(error, "\"%s\" is not one lesson of this assignment",
                         cell_of(file, COLUMN_LESSON));
    record_set(id, ((const struct lesson *)lessons->pdata[0])->id);
    return true;
}

/* A comment that was typed last, and without quotes, runs on past the last column. Other text
 * there means that the cells have shifted, as after 1,5 for one and a half. */
static bool read_comment(const struct adjustment_file *file, char **comment, GError **error)
{
    const struct typed *typed = file->typed;
    guint last = table_width(typed->rows, file->row);
    while (last > file->width && !*table_text(typed->rows, file->row, last - 1))
        last--;
    const char *text = text_of(file, COLUMN_COMMENT);
    record_set(comment, text);
    if (last > file->width) {
        const struct cell *first = table_cell(typed->rows, file->row, file->width - 1);
        const struct cell *end = table_cell(typed->rows, file->row, last - 1);
        if (file->columns[COLUMN_COMMENT] != file->width - 1 || !*text ||
            !isnan(sheet_number(text)))
            return fail_with(error,
                             "it has more cells than the header. Put quotes round a cell "
                             "that has a \"%c\" in it",
                             typed->separator);
        record_printf(comment, "%.*s", (int)(end->end - first->start), typed->text + first->start);
        g_strstrip(*comment);
    }
    return strlen(*comment) <= COMMENT_BYTES ||
           fail_with(error, "a comment may have %d bytes", COMMENT_BYTES);
}

static bool read_row(const struct adjustment_file *file, struct adjustment *row, GError **error)
{
    row->student = g_strdup(text_of(file, COLUMN_STUDENT));
    row->place = typed_place(file->typed, file->row);
    double add = NAN;
    if (!read_comment(file, &row->comment, error) || !read_lesson(file, &row->lesson, error) ||
        !read_points(file, COLUMN_ADD, &add, error) ||
        !read_points(file, COLUMN_SET, &row->set, error) ||
        !read_excused(file, &row->excused, error) ||
        !read_time(file, COLUMN_DUE, &row->due, error) ||
        !read_time(file, COLUMN_SUBMITTED, &row->submitted, error))
        return false;
    row->add = isnan(add) ? 0 : add;
    if (!*row->student)
        return fail_with(error, "it names no student");
    if ((row->add != 0) + !isnan(row->set) + row->excused > 1)
        return fail_with(error, "a row may add, set or excuse, but only one of them");
    if (*row->lesson && (*row->due || *row->submitted))
        return fail_with(error, "a time is for the whole assignment, so leave \"lesson\" empty");
    return !(row->set < 0) || fail_with(error, "a score cannot be set below 0");
}

static bool says_nothing(const struct typed *typed, guint row)
{
    for (guint column = 0; column < table_width(typed->rows, row); column++)
        if (!sheet_is_blank(table_text(typed->rows, row, column)))
            return false;
    return true;
}

/* A spreadsheet's last row may add up the others. */
static bool is_sum(const struct adjustment_file *file)
{
    const struct typed *typed = file->typed;
    guint row = file->row;
    if (!typed_is(typed, row, file->columns[COLUMN_STUDENT], "(grand )?totals?|sum"))
        return false;
    while (++row < typed->rows->len)
        if (!says_nothing(typed, row))
            return false;
    return true;
}

/* The order of day and month that the file's dates show, if they agree. */
static enum date_order order_in(const struct adjustment_file *file)
{
    unsigned seen = 0;
    for (guint row = 0; row < file->typed->rows->len; row++)
        for (enum heading i = COLUMN_DUE; i <= COLUMN_SUBMITTED; i++)
            seen |= moment_order(table_text(file->typed->rows, row, file->columns[i]));
    return seen == (ORDER_DAY_FIRST | ORDER_MONTH_FIRST) ? ORDER_UNKNOWN : seen;
}

static bool read_adjustments(const struct run *run, const char *path, GPtrArray *rows,
                             GError **error)
{
    g_autoptr(GString) titles = g_string_new(column_titles[0].pattern);
    for (guint i = 1; i < COLUMNS; i++)
        g_string_append_printf(titles, "|%s", column_titles[i].pattern);
    g_autoptr(Typed) typed = typed_read(path, titles->str, error);
    if (!typed)
        return false;
    guint header = typed->header == NO_HEADER ? 0 : typed->header;
    struct adjustment_file file = {.run = run, .typed = typed};
    for (file.row = header; file.row < typed->rows->len; file.row++) {
        bool fine = true;
        if (file.row == header || repeats_header(typed, file.row)) {
            fine = read_header(&file, error);
            file.order = fine && file.row == header ? order_in(&file) : file.order;
        } else if (!says_nothing(typed, file.row) && !is_sum(&file)) {
            g_ptr_array_add(rows, record_new(&adjustment_schema));
            fine = read_row(&file, rows->pdata[rows->len - 1], error);
        }
        if (!fine) {
            g_autofree char *place = typed_place(typed, file.row);
            g_autoptr(GError) cause = g_steal_pointer(error);
            return fail_with(error, "%s: %s%s", place, cause->message,
                             g_str_has_suffix(cause->message, "?") ? "" : ".");
        }
    }
    return true;
}

/* The files whose names have "adjustment" in them, and those in such a folder. Editors' locks and
 * backups are passed over. */
static void find_files(const char *folder, bool any, GPtrArray *paths)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *wanted =
            text_match(name, any ? "^([^.~#])" : "(?i)^(?![.~#]).*(adjustment)");
        g_autofree char *backup = text_match(name, "(?i)(~|\\.(bak|orig|old|tmp|swp))\\z");
        if (!wanted || backup)
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (!any)
            find_files(path, true, paths);
    }
    g_ptr_array_sort(paths, compare_texts);
}

/* A workbook counts through its copy as CSV, which must not be older. */
static bool check_workbook(const char *path, const char *stem, GError **error)
{
    g_autofree char *copy = g_strconcat(stem, ".csv", NULL);
    struct stat book;
    struct stat saved;
    return (stat(path, &book) == 0 && stat(copy, &saved) == 0 && saved.st_mtime >= book.st_mtime) ||
           fail_with(error, "%s is a workbook. Save it as \"CSV UTF-8\" too, as %s.", path, copy);
}

GPtrArray *adjustments_read(const struct run *run, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) rows = records_new();
    find_files(run->out, false, paths);
    FOR_EACH (const char, path, paths) {
        g_autofree char *stem = text_match(path, "(?i)(.*)\\.(?:xls[xm]?|ods|numbers)\\z");
        if (stem ? !check_workbook(path, stem, error) : !read_adjustments(run, path, rows, error))
            return NULL;
    }
    return g_steal_pointer(&rows);
}

void adjustments_offer(const struct run *run)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = run_path(run, ADJUSTMENTS_FILE);
    g_autoptr(GString) header = g_string_append(table_new(), ADJUSTMENTS_HEADER);
    find_files(run->out, false, paths);
    FILE *file = paths->len == 0 ? fopen(path, "wx") : NULL;
    if (file) {
        fputs(header->str, file);
        fclose(file);
    }
}
