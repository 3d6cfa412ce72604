#include "class/match.h"

#include "core/base/text.h"

/* The row for a key in one of the sheet's indexes: a position, NOBODY or SEVERAL. */
static int look_up(GHashTable *index, const char *key)
{
    const GArray *rows = *key ? g_hash_table_lookup(index, key) : NULL;
    return !rows ? NOBODY : rows->len > 1 ? SEVERAL : (int)g_array_index(rows, guint, 0);
}

static void enter(GHashTable *index, const char *key, guint row)
{
    GArray *rows = g_hash_table_lookup(index, key);
    if (!rows) {
        rows = g_array_new(FALSE, FALSE, sizeof(guint));
        g_hash_table_insert(index, g_strdup(key), rows);
    }
    if (rows->len == 0 || g_array_index(rows, guint, rows->len - 1) != row)
        g_array_append_val(rows, row);
}

int either(int a, int b)
{
    return a == NOBODY || a == b ? b : b == NOBODY ? a : SEVERAL;
}

/* A cell's text. One that is not UTF-8 is read as Windows-1252, which Excel writes in western
 * Europe. If that guess is wrong, the name only fails to agree with the download's. */
static char *decoded(const char *text)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        bool spelt =
            g_str_has_prefix(at, "\\x") && g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3]);
        g_string_append_c(
            bytes,
            spelt ? (char)(g_ascii_xdigit_value(at[2]) * 16 + g_ascii_xdigit_value(at[3])) : *at);
        at += spelt ? 3 : 0;
    }
    char *western = g_utf8_validate(bytes->str, -1, NULL)
                        ? NULL
                        : g_convert(bytes->str, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    return western ? western : g_strdup(text);
}

char *sheet_name(const struct sheet *sheet, guint row)
{
    const char *first = table_text(sheet->rows, row, sheet->first_name);
    g_autofree char *name =
        g_strconcat(table_text(sheet->rows, row, sheet->name), *first ? ", " : "", first, NULL);
    return decoded(name);
}

/* The letters and digits of a name, without accents. Canvas's file names keep no more. */
static char *squeezed(const char *name)
{
    g_autofree char *plain = sheet_plain(name);
    g_autofree char *apart = g_utf8_normalize(plain, -1, G_NORMALIZE_NFD);
    GString *letters = g_string_new(NULL);
    for (const char *at = apart; *at; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(letters, g_utf8_get_char(at));
    return g_string_free(letters, FALSE);
}

/* A name as Moodle puts it in a file's name, made plain. */
static char *moodle_form(const char *name)
{
    g_autofree char *text = g_strdelimit(decoded(name), "_", ' ');
    g_autofree char *clean = text_replace(text, "&?amp;|[&<>\"`|':\\\\/]", "");
    return sheet_plain(clean);
}

/* Whether a column could hold a student number, a login or an email address. */
static bool identifies(const struct sheet *sheet, guint column)
{
    g_autofree char *title = sheet_plain(table_text(sheet->rows, sheet->header, column));
    if (sheet->moodle)
        return column != sheet->grade && column != sheet->grade + 1 && column != sheet->name;
    return g_str_has_suffix(title, " id") || strstr(title, "email");
}

/* In another language, Moodle's group is before the grade, or before the marker who precedes it. */
static bool may_be_group(const struct sheet *sheet, guint column)
{
    if (sheet->group != NO_COLUMN || sheet->english)
        return column == sheet->group;
    return column > sheet->name && column < sheet->grade && column + 2 >= sheet->grade;
}

static void index_people(struct sheet *sheet)
{
    for (size_t i = 0; i < INDEXES; i++)
        sheet->index[i] =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    guint width = table_width(sheet->rows, sheet->header);
    g_autofree bool *wanted = g_new0(bool, width);
    for (guint column = 0; column < width; column++)
        wanted[column] = identifies(sheet, column);
    for (guint row = 0; row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        if (!id)
            continue;
        g_autofree char *name = sheet_name(sheet, row);
        g_autofree char *words = name_words(name);
        g_autofree char *letters = squeezed(name);
        enter(sheet->index[BY_ID], id, row);
        enter(sheet->index[BY_WORDS], words, row);
        enter(sheet->index[BY_LETTERS], letters, row);
        for (guint column = 0; column < width; column++) {
            const char *text = table_text(sheet->rows, row, column);
            g_autofree char *plain = wanted[column] ? sheet_plain(text) : NULL;
            g_autofree char *group =
                sheet->moodle && may_be_group(sheet, column) ? moodle_form(text) : NULL;
            if (plain)
                enter(sheet->index[BY_OTHER], plain, row);
            if (group)
                enter(sheet->index[BY_GROUP], group, row);
        }
    }
}

struct sheet *sheet_open(const char *path, const char *typed, const char *title,
                         const struct course *course, GError **error)
{
    struct sheet *sheet = sheet_read(path, typed, title, course, error);
    if (sheet)
        index_people(sheet);
    return sheet;
}

/* Whether every word of part is in whole. */
static bool words_within(const char *part, const char *whole)
{
    g_autofree char *few = name_words(part);
    g_autofree char *all = name_words(whole);
    g_auto(GStrv) wanted = g_strsplit(few, " ", -1);
    g_auto(GStrv) words = g_strsplit(all, " ", -1);
    for (char **word = wanted; *word; word++)
        if (!g_strv_contains((const char *const *)words, *word))
            return false;
    return *few;
}

/* Older versions put the group before the person, and blind marking has "Participant" for them. */
static bool moodle_name_agrees(const struct sheet *sheet, guint row, const char *name)
{
    g_autofree char *listed = sheet_name(sheet, row);
    g_autofree char *person = moodle_form(listed);
    g_autofree char *word = text_replace(table_text(sheet->rows, row, sheet->id), "[\\d\\s]+$", "");
    g_autofree char *participant = moodle_form(word);
    bool no_groups = sheet->english && sheet->group == NO_COLUMN;
    return words_within(person, name) || g_str_has_suffix(name, participant) ||
           (no_groups &&
            (!*person || g_str_has_prefix(person, participant) || words_within(name, person)));
}

/* The cell that names a group on a row. */
static const char *group_cell(const struct sheet *sheet, guint row, const char *name)
{
    for (guint column = 0; column < sheet->grade; column++) {
        const char *text = table_text(sheet->rows, row, column);
        g_autofree char *group = may_be_group(sheet, column) ? moodle_form(text) : NULL;
        if (g_strcmp0(group, name) == 0)
            return text;
    }
    return "";
}

static void match_row(struct match *match, int row)
{
    match->kind = row == NOBODY ? MATCH_NO_ROW : row == SEVERAL ? MATCH_SEVERAL_ROWS : MATCH_PERSON;
    guint position = (guint)row;
    if (row >= 0)
        g_array_append_val(match->rows, position);
}

/* The number after a group's name is the group's own, and says nothing of any participant. */
static void match_moodle(const struct sheet *sheet, const char *id, const char *listed,
                         struct match *match)
{
    g_autofree char *name = moodle_form(listed);
    const GArray *members = *name ? g_hash_table_lookup(sheet->index[BY_GROUP], name) : NULL;
    int row = look_up(sheet->index[BY_ID], id);
    if (!members) {
        match_row(match, row);
        if (row >= 0 && !moodle_name_agrees(sheet, (guint)row, name))
            match->kind = MATCH_CONTRADICTED;
        return;
    }
    match->kind = MATCH_GROUP;
    g_array_append_vals(match->rows, members->data, members->len);
    /* Two groups' names may differ only in what a file's name drops. */
    const char *first = group_cell(sheet, g_array_index(members, guint, 0), name);
    for (guint i = 1; i < members->len; i++)
        if (strcmp(first, group_cell(sheet, g_array_index(members, guint, i), name)) != 0)
            match->kind = MATCH_SEVERAL_GROUPS;
}

static void match_canvas(const struct sheet *sheet, const char *id, const char *listed,
                         struct match *match)
{
    int row = look_up(sheet->index[BY_ID], id);
    match_row(match, row);
    if (g_str_has_prefix(id, "anon_"))
        match->kind = MATCH_ANONYMOUS;
    if (row < 0)
        return;
    g_autofree char *name = squeezed(listed);
    g_autofree char *person = sheet_name(sheet, (guint)row);
    g_autofree char *own = squeezed(person);
    g_autofree char *turned = text_replace(person, "^(.*),(.*)$", "\\2\\1");
    g_autofree char *given_first = squeezed(turned);
    if (!strcmp(name, own) || !strcmp(name, given_first) || !strcmp(name, id) || !*name || !*own)
        return;
    if (look_up(sheet->index[BY_LETTERS], name) != NOBODY)
        match->kind = MATCH_CONTRADICTED;
    else if (!g_str_has_prefix(own, name) && !g_str_has_prefix(name, own))
        match->kind = MATCH_OTHER_NAME;
}

struct match *sheet_match(const struct sheet *sheet, const struct student *who)
{
    struct match *match = g_new(struct match, 1);
    *match = (struct match){MATCH_NO_ROW, g_array_new(FALSE, FALSE, sizeof(guint))};
    const char *listed = listed_name(who);
    g_autofree char *id = sheet_plain(who->id);
    g_autofree char *email = sheet_plain(who->email);
    GHashTable *other = sheet->index[BY_OTHER];
    if (who->source == (sheet->moodle ? FROM_MOODLE : FROM_CANVAS)) {
        (sheet->moodle ? match_moodle : match_canvas)(sheet, id, listed, match);
    } else if (who->source == FROM_GRADESCOPE) {
        match_row(match, either(look_up(other, id), look_up(other, email)));
    } else if (who->source == FROM_FOLDERS) {
        g_autofree char *name = sheet_plain(listed);
        g_autofree char *words = name_words(listed);
        int row = either(look_up(sheet->index[BY_ID], name), look_up(other, name));
        match_row(match, row == NOBODY ? look_up(sheet->index[BY_WORDS], words) : row);
    }
    return match;
}

void match_free(struct match *match)
{
    g_array_unref(match->rows);
    g_free(match);
}

/* The status on a row, if it says that the work was not handed in for grading. In another language
 * it is the last cell before the group, the marker and the grade, and a draft's has brackets. */
static const char *unsubmitted_status(const struct sheet *sheet, guint row, const char *name)
{
    if (sheet->english) {
        const char *status = table_text(sheet->rows, row, sheet->status);
        return g_regex_match_simple("^(draft|reopened|no submission)", status, G_REGEX_CASELESS, 0)
                   ? status
                   : NULL;
    }
    for (guint column = MAX(sheet->grade, 4) - 3; column < sheet->grade; column++) {
        const char *text = table_text(sheet->rows, row, column);
        g_autofree char *form = moodle_form(text);
        g_autofree char *draft = text_match(form, "^((?:(?! - ).)+\\([^\\d()]+\\))(?: -|$)");
        if (draft && !strstr(name, form))
            return text;
    }
    return NULL;
}

void sheet_describe(const struct sheet *sheet, struct student *who)
{
    g_autoptr(Match) match = sheet_match(sheet, who);
    if (match->kind != MATCH_PERSON && match->kind != MATCH_GROUP)
        return;
    guint first = g_array_index(match->rows, guint, 0);
    g_autofree char *listed = g_strdup(listed_name(who));
    g_autofree char *form = moodle_form(listed);
    if (sheet->moodle && who->source == FROM_MOODLE) {
        const char *status = table_text(sheet->rows, first, sheet->status);
        who->late = g_regex_match_simple("\\blate\\b", status, 0, 0);
        record_set(&who->unsubmitted, unsubmitted_status(sheet, first, form));
    }
    g_autofree char *name = sheet_name(sheet, first);
    /* A blind worksheet in another language has the status where the name would be. */
    bool is_name = *name && (!sheet->moodle || sheet->english ||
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
    /* Such as "Sunday, 3 January 2027, 8:00 PM", or with the month first. */
    const char *text =
        table_text(sheet->rows, g_array_index(match->rows, guint, 0), sheet->modified);
    g_autofree char *date = text_match(text, "(\\d+ [A-Z][a-z]+ \\d{4}|[A-Z][a-z]+ \\d+, \\d{4})");
    g_autofree char *hour = text_match(text, "(\\d+):\\d\\d");
    GDate day;
    g_date_clear(&day, 1);
    if (date && hour)
        g_date_set_parse(&day, date);
    g_autoptr(GDateTime) midnight =
        g_date_valid(&day) ? g_date_time_new_utc(g_date_get_year(&day), (int)g_date_get_month(&day),
                                                 g_date_get_day(&day), 0, 0, 0)
                           : NULL;
    if (!midnight)
        return 0;
    gint64 hours =
        g_ascii_strtoll(hour, NULL, 10) % (strstr(text, "AM") || strstr(text, "PM") ? 12 : 24);
    return g_date_time_to_unix(midnight) + (hours + (strstr(text, "PM") ? 12 : 0)) * 3600;
}

bool sheet_is_locked(const struct sheet *sheet, guint row)
{
    static const char *const noes[] = {"no",    "nein", "non", "não",    "nee", "nej",
                                       "nei",   "nie",  "ne",  "nem",    "nu",  "ei",
                                       "hayır", "нет",  "ні",  "いいえ", "否",  NULL};
    /* In another language the column follows the maximum, or the marking state after that. */
    guint first = sheet->english ? sheet->changeable : sheet->grade + 2;
    bool locked = false;
    for (guint i = 0; i < (sheet->english ? 1U : 2U); i++) {
        g_autofree char *text = decoded(table_text(sheet->rows, row, first + i));
        g_autofree char *plain = sheet_plain(text);
        locked |= g_strv_contains(noes, plain);
    }
    return locked;
}
