#include "class/columns.h"

#include "core/base/text.h"

#include <math.h>

/* Patterns for an assignment's header, made plain. The first group of each is what it finds. */
static const struct {
    const char *title, *maximum;
    const char *number; /* which outlasts a change of title */
} headers[SOURCES] = {
    /* Lab 1 (123) */
    [FROM_CANVAS] = {"^(.*?) ?\\(\\d+\\)$", NULL, "(\\([^(]*)$"},
    /* Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5> */
    [FROM_BRIGHTSPACE] = {"^(.*) points grade(?: ?<.*>)?$",
                          " points grade ?<numeric max ?points: ?([\\d.,]+)", NULL},
    /* Lab 1 [Total Pts: 10 Score] |123. A total has "up to" before its number, and the cells of a
     * column that is shown as a percentage or a letter are no points. */
    [FROM_BLACKBOARD] = {"^(.*?) ?(?:\\[[^][]*\\] ?)?\\| ?\\d+$",
                         "\\[[^][:]*: ?([\\d.,]+) ?(?:score|points|puntuación|puntos|pontuação|"
                         "pontos|punktzahl|punkte|punten|punteggio|分数)?\\] ?\\| ?\\d+$",
                         "(\\| ?\\d+)$"},
};

static char *header_part(const struct sheet *sheet, guint column, const char *pattern)
{
    g_autofree char *plain =
        pattern ? sheet_plain(table_text(sheet->rows, sheet->header, column)) : NULL;
    return pattern ? text_match(plain, pattern) : NULL;
}

/* An assignment's title without what the service adds to it; NULL for any other header. */
static char *bare_title(const struct sheet *sheet, guint column)
{
    g_autofree char *title = header_part(sheet, column, headers[sheet->service].title);
    return title ? sheet_plain(title) : NULL;
}

static guint next_assignment(const struct sheet *sheet, guint from)
{
    for (guint column = from; column < table_width(sheet->rows, sheet->header); column++) {
        g_autofree char *title = bare_title(sheet, column);
        if (title)
            return column;
    }
    return NO_COLUMN;
}

guint columns_first_assignment(const struct sheet *sheet)
{
    return next_assignment(sheet, 0);
}

char *sheet_column_key(const struct sheet *sheet)
{
    if (sheet->service == FROM_MOODLE)
        return g_strdup("moodle");
    char *key = header_part(sheet, sheet->grade, headers[sheet->service].number);
    key = key ? key : bare_title(sheet, sheet->grade);
    return key ? key : sheet_plain(table_text(sheet->rows, sheet->header, sheet->grade));
}

/* The number that every person has in a column; NaN if there is none. */
static double shared_number(const struct sheet *sheet, guint column)
{
    double shared = NAN;
    for (guint row = 0; row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        double number = sheet_number(table_text(sheet->rows, row, column));
        if (id && (isnan(number) || (!isnan(shared) && number != shared)))
            return NAN;
        shared = id ? number : shared;
    }
    return shared;
}

static bool holds_grades(const struct sheet *sheet, guint column)
{
    for (guint row = 0; row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        const char *text = table_text(sheet->rows, row, column);
        if (id && !sheet_is_blank(text) && isnan(sheet_number(text)))
            return false;
    }
    return true;
}

/* Whether a column could be the one. title is plain, or NULL to go by what the column holds. */
static bool fits(const struct sheet *sheet, guint column, const char *title)
{
    g_autofree char *whole = sheet_plain(table_text(sheet->rows, sheet->header, column));
    g_autofree char *bare = bare_title(sheet, column);
    if (column == sheet->id || column == sheet->name)
        return false;
    /* Brightspace and Blackboard would make a new column for any header but an assignment's. */
    if (!bare && headers[sheet->service].maximum)
        return false;
    if (title)
        return strcmp(whole, title) == 0 || g_strcmp0(bare, title) == 0;
    /* In any language, Moodle puts the maximum straight after the grade. */
    if (sheet->service == FROM_MOODLE)
        return holds_grades(sheet, column) && shared_number(sheet, column + 1) > 0;
    /* One assignment's column must not get the total of all lessons. */
    FOR_EACH (const struct assignment, assignment, sheet->course->assignments) {
        g_autofree char *taken = sheet_plain(assignment->column);
        if (g_strcmp0(bare, taken) == 0)
            return false;
    }
    return bare != NULL;
}

static bool find_grade_column(struct sheet *sheet, const char *path, const char *title,
                              GError **error)
{
    g_autofree char *plain = title ? sheet_plain(title) : NULL;
    g_autoptr(GString) titles = g_string_new(NULL);
    guint count = 0;
    guint assignments = 0;
    for (guint column = 0; column < table_width(sheet->rows, sheet->header); column++) {
        g_autofree char *bare = bare_title(sheet, column);
        assignments += bare != NULL;
        g_string_append_printf(titles, "\n  %s", table_text(sheet->rows, sheet->header, column));
        if (fits(sheet, column, plain)) {
            sheet->grade = column;
            count++;
        }
    }
    if (count == 1 && (title || assignments <= 1))
        return true;
    if (!title)
        return fail_with(error,
                         "Say which column of %s to fill in, with ASSIGNMENT=name or "
                         "COLUMN='title'. It has:%s",
                         path, titles->str);
    return fail_with(error, "%s has %s column \"%s\". Name one with COLUMN='title'. It has:%s",
                     path, count ? "more than one" : "no", title, titles->str);
}

/* What the column is out of: in Canvas's row of possible points, beside a Moodle grade, or in the
 * header. */
static bool find_maximum(struct sheet *sheet, const char *path, GError **error)
{
    bool moodle = sheet->service == FROM_MOODLE;
    const char *pattern = headers[sheet->service].maximum;
    g_autofree char *in_header = header_part(sheet, sheet->grade, pattern);
    const char *header = table_text(sheet->rows, sheet->header, sheet->grade);
    if (pattern && !in_header && strpbrk(header, "<["))
        return fail_with(error,
                         "%s: \"%s\" is no column of points. Make it a numeric item that is shown "
                         "as a score, and export it again.",
                         path, header);
    guint named = sheet_column(sheet, "maximum grade");
    guint column = !moodle ? sheet->grade : named != NO_COLUMN ? named : sheet->grade + 1;
    const char *text = in_header ? in_header : "";
    bool anyone = false;
    for (guint row = sheet->header + 1; row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        const char *own = table_text(sheet->rows, row, column);
        /* The row of possible points is the one above the people that has a number. */
        if (!anyone && !pattern && (moodle ? id != NULL : !id && g_ascii_isdigit(*own))) {
            text = own;
            sheet->points_row = row;
        }
        anyone |= id != NULL;
        for (guint i = 0; i < table_width(sheet->rows, row); i++) {
            const char *cell = table_text(sheet->rows, row, i);
            const char *comma = strchr(cell, ',');
            sheet->decimal_comma |= comma && strlen(comma) <= 3 && !isnan(sheet_number(cell));
        }
    }
    if (!anyone)
        return fail_with(error, "%s lists nobody.", path);
    const char *mark = strpbrk(text, ".,");
    sheet->maximum = *text ? sheet_number(text) : 0;
    mark = mark && !isnan(sheet->maximum) && strpbrk(mark + 1, ".,") ? mark + 4 : mark;
    if (mark && (strlen(mark) == 4 || strpbrk(mark + 1, ".,")))
        return fail_with(error,
                         "%s: the maximum \"%s\" is ambiguous. Write it without a mark "
                         "between thousands, and with at most two decimals.",
                         path, text);
    sheet->decimal_comma = mark ? *mark == ',' : sheet->decimal_comma;
    if (isnan(sheet->maximum) || (moodle && !(sheet->maximum > 0)))
        return fail_with(error,
                         "%s gives no number as the maximum grade. Only an assignment that "
                         "is graded in points can be filled in.",
                         path);
    return true;
}

/* Whether every person has a time in a column, or Moodle's dash for none. */
static bool holds_times(const struct sheet *sheet, guint column)
{
    g_autoptr(GRegex) time =
        g_regex_new("^'?-$|^(?=.*\\d{4}).{0,70}\\d[:.h]\\d\\d.{0,12}$", 0, 0, NULL);
    for (guint row = 0; row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        if (id && !g_regex_match(time, table_text(sheet->rows, row, column), 0, NULL))
            return false;
    }
    return true;
}

/* In any language Moodle ends with the time of the submission, any online text, the time of the
 * grade, and any comment. */
static void find_moodle_ending(struct sheet *sheet)
{
    guint width = table_width(sheet->rows, sheet->header);
    guint first = sheet->grade + 2;
    while (first < width && !holds_times(sheet, first))
        first++;
    guint last = first + 1;
    while (last < width && !holds_times(sheet, last))
        last++;
    if (last >= width)
        return;
    sheet->modified = first;
    if (last + 2 == width && *table_text(sheet->rows, sheet->header, last + 1) &&
        !holds_times(sheet, last + 1))
        sheet->comment = last + 1;
}

/* After a column that is downloaded with its comments come the notes, their format, the feedback
 * and its format. */
static void find_blackboard_comment(struct sheet *sheet)
{
    bool alone = columns_first_assignment(sheet) == sheet->grade &&
                 next_assignment(sheet, sheet->grade + 1) == NO_COLUMN;
    guint end =
        MIN(next_assignment(sheet, sheet->grade + 1), table_width(sheet->rows, sheet->header));
    guint comment = NO_COLUMN;
    for (guint column = alone ? 0 : sheet->grade + 1; column < end; column++) {
        g_autofree char *title = header_part(sheet, column, "^(feedback to )");
        g_autofree char *format =
            header_part(sheet, column, sheet->english ? "^(feedback format)" : "(format)");
        if (sheet->english ? title != NULL : column == sheet->grade + 3)
            comment = column;
        if (format && (sheet->english || column == sheet->grade + 4))
            sheet->comment_format = column;
    }
    /* Without its format, Blackboard might show a comment's tags. */
    sheet->comment = sheet->comment_format != NO_COLUMN ? comment : NO_COLUMN;
}

bool columns_find(struct sheet *sheet, const char *path, const char *typed, const char *title,
                  GError **error)
{
    bool moodle = sheet->service == FROM_MOODLE;
    if (moodle)
        title = sheet_column(sheet, "grade") != NO_COLUMN ? "Grade" : NULL;
    sheet->points_row = sheet->header;
    sheet->group = sheet_column(sheet, "group");
    sheet->email = MIN(sheet_column(sheet, "email"), sheet_column(sheet, "email address"));
    sheet->status = sheet_column(sheet, "status");
    sheet->modified = sheet_column(sheet, "last modified (submission)");
    sheet->changeable = sheet_column(sheet, "grade can be changed");
    sheet->comment = moodle ? sheet_column(sheet, "feedback comments") : NO_COLUMN;
    sheet->comment_format = NO_COLUMN;
    if (!find_grade_column(sheet, path, typed ? typed : title, error) ||
        !find_maximum(sheet, path, error))
        return false;
    if (moodle && sheet->modified == NO_COLUMN)
        find_moodle_ending(sheet);
    if (sheet->service == FROM_BLACKBOARD)
        find_blackboard_comment(sheet);
    return true;
}
