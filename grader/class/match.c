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
char *sheet_decode(const char *text)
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
    return sheet_decode(name);
}

/* The letters of "Doe, Jane" as those of "Jane Doe". */
static char *turned_letters(const char *name)
{
    const char *comma = strrchr(name, ',');
    g_autofree char *turned =
        comma ? g_strdup_printf("%s%.*s", comma, (int)(comma - name), name) : g_strdup(name);
    return name_letters(turned);
}

char *moodle_form(const char *name)
{
    g_autofree char *text = g_strdelimit(sheet_decode(name), "_", ' ');
    g_autofree char *clean = text_replace(text, "&?amp;|[&<>\"`|':\\\\/]", "");
    return sheet_plain(clean);
}

/* Whether a column could hold a student number, a login or an email address. */
static bool identifies(const struct sheet *sheet, guint column)
{
    g_autofree char *title = sheet_plain(table_text(sheet->rows, sheet->header, column));
    if (sheet->service == FROM_MOODLE)
        return column != sheet->grade && column != sheet->grade + 1 && column != sheet->name &&
               column != sheet->group && column != sheet->comment;
    if (sheet->service != FROM_CANVAS)
        return column == sheet->id || column == sheet->number || column == sheet->email;
    return g_str_has_suffix(title, " id") || strstr(title, "email");
}

/* Brightspace titles a column after each category of groups, among those about the person. In
 * another language, Moodle's group is before the grade, or before the marker who precedes it. */
static bool may_be_group(const struct sheet *sheet, guint column)
{
    if (sheet->group == NO_COLUMN && sheet->service == FROM_BRIGHTSPACE)
        return column != sheet->name && column != sheet->first_name && !identifies(sheet, column) &&
               !strpbrk(table_text(sheet->rows, sheet->header, column), "<") &&
               column != sheet->grade;
    if (sheet->group != NO_COLUMN || sheet->english || sheet->service != FROM_MOODLE)
        return column == sheet->group;
    return column > sheet->name && column < sheet->grade && column + 2 >= sheet->grade;
}

/* A group's name, with no more than the service keeps of it in a file's name. */
static char *group_form(const struct sheet *sheet, const char *name)
{
    g_autofree char *text = sheet_decode(name);
    return sheet->service == FROM_MOODLE ? moodle_form(name) : name_letters(text);
}

static void index_people(struct sheet *sheet)
{
    for (size_t i = 0; i < INDEXES; i++)
        sheet->index[i] =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    guint width = table_width(sheet->rows, sheet->header);
    g_autofree bool *wanted = g_new0(bool, width);
    g_autofree bool *grouped = g_new0(bool, width);
    for (guint column = 0; column < width; column++) {
        wanted[column] = identifies(sheet, column);
        grouped[column] = may_be_group(sheet, column);
    }
    for (guint row = 0; row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        if (!id)
            continue;
        g_autofree char *name = sheet_name(sheet, row);
        g_autofree char *words = name_words(name);
        g_autofree char *letters = name_letters(name);
        enter(sheet->index[BY_ID], id, row);
        enter(sheet->index[BY_WORDS], words, row);
        enter(sheet->index[BY_LETTERS], letters, row);
        g_autofree char *given_first = turned_letters(name);
        enter(sheet->index[BY_LETTERS], given_first, row);
        for (guint column = 0; column < width; column++) {
            const char *text = table_text(sheet->rows, row, column);
            g_autofree char *plain = wanted[column] ? sheet_plain(text) : NULL;
            g_autofree char *group = grouped[column] ? group_form(sheet, text) : NULL;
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

/* The cell that names a group on a row, and its column. */
static const char *group_cell(const struct sheet *sheet, guint row, const char *form, guint *column)
{
    for (*column = 0; *column < table_width(sheet->rows, sheet->header); ++*column) {
        const char *text = table_text(sheet->rows, row, *column);
        g_autofree char *group = may_be_group(sheet, *column) ? group_form(sheet, text) : NULL;
        if (g_strcmp0(group, form) == 0)
            return text;
    }
    return "";
}

/* Match the members of the sheet's group of that name, if it has one. */
static bool match_group(const struct sheet *sheet, const char *name, struct match *match)
{
    g_autofree char *form = group_form(sheet, name);
    const GArray *members = *form ? g_hash_table_lookup(sheet->index[BY_GROUP], form) : NULL;
    if (!members)
        return false;
    match->kind = MATCH_GROUP;
    g_array_append_vals(g_array_set_size(match->rows, 0), members->data, members->len);
    /* Two groups' names may differ only in what a file's name drops, or only in their category. */
    guint column = 0;
    const char *first = group_cell(sheet, g_array_index(members, guint, 0), form, &column);
    for (guint i = 1; i < members->len; i++) {
        guint other = 0;
        if (strcmp(first, group_cell(sheet, g_array_index(members, guint, i), form, &other)) != 0 ||
            other != column)
            match->kind = MATCH_SEVERAL_GROUPS;
    }
    return true;
}

/* The same for a group that has the person on a row among its members. That row may be NOBODY. */
static bool match_group_of(const struct sheet *sheet, const char *name, int row,
                           struct match *match)
{
    g_autofree char *form = group_form(sheet, name);
    guint column = 0;
    return (row < 0 || *group_cell(sheet, (guint)row, form, &column)) &&
           match_group(sheet, name, match);
}

int sheet_find_own_id(const struct sheet *sheet, const char *id)
{
    g_autofree char *plain = sheet_plain(id);
    return look_up(sheet->index[BY_ID], plain);
}

int sheet_find_id(const struct sheet *sheet, const char *id)
{
    g_autofree char *plain = sheet_plain(id);
    return either(sheet_find_own_id(sheet, id), look_up(sheet->index[BY_OTHER], plain));
}

int sheet_find_name(const struct sheet *sheet, const char *name)
{
    g_autofree char *words = name_words(name);
    int row = look_up(sheet->index[BY_WORDS], words);
    g_autofree char *letters = row == NOBODY ? name_letters(name) : NULL;
    return letters ? look_up(sheet->index[BY_LETTERS], letters) : row;
}

/* The row for a text that may be an id or a name. */
static int find_person(const struct sheet *sheet, const char *text)
{
    int row = sheet_find_id(sheet, text);
    return row == NOBODY ? sheet_find_name(sheet, text) : row;
}

bool sheet_contradicts(const struct sheet *sheet, guint row, const char *name)
{
    g_autofree char *own = sheet_name(sheet, row);
    int named = sheet_find_name(sheet, name);
    return *own && (named >= 0 ? named != (int)row : !names_share_a_word(name, own));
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
    if (match_group(sheet, listed, match))
        return;
    g_autofree char *name = moodle_form(listed);
    int row = look_up(sheet->index[BY_ID], id);
    match_row(match, row);
    if (row >= 0 && !moodle_name_agrees(sheet, (guint)row, name))
        match->kind = MATCH_CONTRADICTED;
}

/* The number in the download is in no export, so the names decide. Before the person's there may
 * be a student number, a username or a group. */
static void match_brightspace(const struct sheet *sheet, const struct student *who,
                              struct match *match)
{
    const char *listed = listed_name(who);
    int first = sheet_find_id(sheet, listed);
    int second = sheet_find_id(sheet, who->sender);
    int row = either(first, second);
    if (row != NOBODY) {
        match_row(match, row);
        const char *name = first == NOBODY ? listed : second == NOBODY ? who->sender : "";
        if (row >= 0 && sheet_contradicts(sheet, (guint)row, name))
            match->kind = MATCH_CONTRADICTED;
        return;
    }
    int sender = sheet_find_name(sheet, who->sender);
    row = sheet_find_name(sheet, listed);
    if (row != NOBODY || !match_group_of(sheet, listed, sender, match))
        match_row(match, either(row, sender));
}

/* Where a person has their username, a group has its name. */
static void match_blackboard(const struct sheet *sheet, const struct student *who, const char *id,
                             struct match *match)
{
    int row = look_up(sheet->index[BY_ID], id);
    int sender = sheet_find_id(sheet, who->sender);
    if (row != NOBODY || !match_group_of(sheet, who->id, sender, match))
        match_row(match, row != NOBODY ? row : sender);
    const char *name = listed_name(who);
    if (row >= 0 && strcmp(name, who->id) != 0 && sheet_contradicts(sheet, (guint)row, name))
        match->kind = MATCH_CONTRADICTED;
}

static void match_canvas(const struct sheet *sheet, const struct student *who, const char *id,
                         struct match *match)
{
    const char *listed = listed_name(who);
    int row = look_up(sheet->index[BY_ID], id);
    match_row(match, row);
    if (g_str_has_prefix(id, "anon_"))
        match->kind = MATCH_ANONYMOUS;
    if (row < 0)
        return;
    g_autofree char *name = name_letters(listed);
    g_autofree char *person = sheet_name(sheet, (guint)row);
    g_autofree char *own = name_letters(person);
    g_autofree char *given_first = turned_letters(person);
    if (!strcmp(name, own) || !strcmp(name, given_first) || !strcmp(name, id) || !*name || !*own)
        return;
    if (match_group_of(sheet, listed, row, match))
        return;
    if (look_up(sheet->index[BY_LETTERS], name) != NOBODY)
        match->kind = MATCH_CONTRADICTED;
    /* If an earlier sheet had this person under this id, they have since changed their name. */
    else if (!*who->listed_as && !g_str_has_prefix(own, name) && !g_str_has_prefix(name, own))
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
    if (who->source == FROM_GRADESCOPE) {
        int row = either(look_up(other, id), look_up(other, email));
        match_row(match, row);
        /* Students type their own number. */
        if (row >= 0 && look_up(other, email) == NOBODY &&
            sheet_contradicts(sheet, (guint)row, listed))
            match->kind = MATCH_CONTRADICTED;
    } else if (who->source == FROM_FOLDERS) {
        int row = find_person(sheet, listed);
        if (row != NOBODY || !match_group(sheet, listed, match))
            match_row(match, row);
    } else if (who->source != sheet->service) {
        return match;
    } else if (who->source == FROM_BRIGHTSPACE) {
        match_brightspace(sheet, who, match);
    } else if (who->source == FROM_BLACKBOARD) {
        match_blackboard(sheet, who, id, match);
    } else if (who->source == FROM_MOODLE) {
        match_moodle(sheet, id, listed, match);
    } else {
        match_canvas(sheet, who, id, match);
    }
    return match;
}

void match_free(struct match *match)
{
    g_array_unref(match->rows);
    g_free(match);
}

const char *sheet_team_of(const struct sheet *sheet, const struct student *who,
                          const struct match *match)
{
    if (who->source != FROM_MOODLE || match->kind != MATCH_PERSON)
        return NULL;
    guint row = g_array_index(match->rows, guint, 0);
    g_autofree char *name = moodle_form(listed_name(who));
    for (guint column = 0; column < sheet->grade; column++) {
        const char *text = table_text(sheet->rows, row, column);
        g_autofree char *team = may_be_group(sheet, column) ? moodle_form(text) : NULL;
        if (team && *team && g_str_has_prefix(name, team) && name[strlen(team)] == '-')
            return text;
    }
    return NULL;
}
