#include "class/describe.h"

#include "class/dates.h"
#include "class/match.h"
#include "core/base/text.h"

#define STATUS_DASH "\\s+-(?=\\s|$)"

/* In another language, Moodle's status is the first column that has parts between dashes. */
static guint status_column(const struct sheet *sheet, guint row)
{
    for (guint column = 1; !sheet->english && column < sheet->grade; column++)
        if (g_regex_match_simple(STATUS_DASH, table_text(sheet->rows, row, column), 0, 0))
            return column;
    return sheet->status;
}

/* The status on a row, if it says that the work was not handed in for grading. In another language
 * a draft's has brackets, and one without dashes is at most three cells before the grade. */
static const char *unsubmitted_status(const struct sheet *sheet, guint row, const char *name)
{
    if (sheet->english) {
        const char *status = table_text(sheet->rows, row, sheet->status);
        return g_regex_match_simple("^(draft|reopened|no submission)", status, G_REGEX_CASELESS, 0)
                   ? status
                   : NULL;
    }
    for (guint column = MIN(status_column(sheet, row), MAX(sheet->grade, 4) - 3);
         column < sheet->grade; column++) {
        const char *text = table_text(sheet->rows, row, column);
        g_autofree char *form = moodle_form(text);
        g_autofree char *draft = text_match(form, "^((?:(?! - ).)+\\([^\\d()]+\\))(?: -|$)");
        if (draft && !strstr(name, form))
            return text;
    }
    return NULL;
}

static gint64 date_in(const struct sheet *sheet, guint row, guint column)
{
    g_autofree char *text = sheet_decode(table_text(sheet->rows, row, column));
    return date_read(text);
}

/* The deadline that Moodle has for a row: an extension in its status, or its due date. Where there
 * are overrides, the opening, due and cut-off dates follow the status. */
static gint64 deadline_on(const struct sheet *sheet, guint row)
{
    guint status = status_column(sheet, row);
    guint due = sheet->english                                     ? sheet_column(sheet, "due date")
                : status != NO_COLUMN && status + 3 < sheet->grade ? status + 2
                                                                   : NO_COLUMN;
    gint64 latest = date_in(sheet, row, due);
    g_autofree char *text = sheet_decode(table_text(sheet->rows, row, status));
    g_auto(GStrv) parts = g_regex_split_simple(STATUS_DASH, text, 0, 0);
    for (char **part = parts; *part; part++)
        latest = MAX(latest, date_read(*part));
    return latest;
}

static void set_time(char **field, gint64 time)
{
    g_autofree char *text = time ? date_write(time, false) : NULL;
    record_set(field, text);
}

void sheet_describe(const struct sheet *sheet, struct student *who)
{
    g_autoptr(Match) match = sheet_match(sheet, who);
    if (match->kind != MATCH_PERSON && match->kind != MATCH_GROUP)
        return;
    guint first = g_array_index(match->rows, guint, 0);
    g_autofree char *listed = g_strdup(listed_name(who));
    g_autofree char *form = moodle_form(listed);
    if (who->source == FROM_MOODLE) {
        const char *status = table_text(sheet->rows, first, sheet->status);
        who->late = g_regex_match_simple("\\blate\\b", status, 0, 0);
        record_set(&who->status, status);
        record_set(&who->unsubmitted, unsubmitted_status(sheet, first, form));
        set_time(&who->submitted, date_in(sheet, first, sheet->modified));
        set_time(&who->due, deadline_on(sheet, first));
    }
    for (guint column = 0; match->kind == MATCH_PERSON && !*who->email && column < sheet->grade;
         column++) {
        const char *text = table_text(sheet->rows, first, column);
        if (strchr(text, '@') && (sheet->email == NO_COLUMN || column == sheet->email) &&
            sheet_find_id(sheet, text) == (int)first)
            record_set(&who->email, text);
    }
    g_autofree char *name = sheet_name(sheet, first);
    /* A blind worksheet in another language has the status where the name would be. */
    bool is_name = *name && (sheet->service != FROM_MOODLE || sheet->english ||
                             (sheet->grade > 3 && who->source != FROM_MOODLE));
    if (match->kind == MATCH_GROUP) {
        g_ptr_array_set_size(who->members, 0);
        for (guint i = 0; i < match->rows->len; i++)
            g_ptr_array_add(who->members, sheet_name(sheet, g_array_index(match->rows, guint, i)));
    } else if (is_name && strcmp(name, listed) != 0 && who->source != FROM_GRADESCOPE) {
        record_set(&who->listed_as, listed);
        record_set(&who->name, name);
    }
}

gint64 sheet_submission_time(const struct sheet *sheet, const struct student *who)
{
    g_autoptr(Match) match = sheet->modified != NO_COLUMN ? sheet_match(sheet, who) : NULL;
    if (!match || (match->kind != MATCH_PERSON && match->kind != MATCH_GROUP))
        return 0;
    return date_in(sheet, g_array_index(match->rows, guint, 0), sheet->modified);
}

bool sheet_is_locked(const struct sheet *sheet, guint row)
{
    static const char *const noes[] = {"no",    "nein", "non", "não",    "nee", "nej",
                                       "nei",   "nie",  "ne",  "nem",    "nu",  "ei",
                                       "hayır", "нет",  "ні",  "いいえ", "否",  NULL};
    if (sheet->service != FROM_MOODLE)
        return false;
    /* In another language the column follows the maximum, or the marking state after that. */
    guint first = sheet->english ? sheet->changeable : sheet->grade + 2;
    bool locked = false;
    for (guint i = 0; i < (sheet->english ? 1U : 2U); i++) {
        g_autofree char *text = sheet_decode(table_text(sheet->rows, row, first + i));
        g_autofree char *plain = sheet_plain(text);
        locked |= g_strv_contains(noes, plain);
    }
    return locked;
}
