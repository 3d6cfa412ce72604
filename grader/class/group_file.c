#include "class/group_file.h"

#include "class/sheet.h"
#include "class/typed.h"
#include "core/base/text.h"

enum {
    MAX_COLUMNS = 500,
    /* What a column may hold, besides a clue. */
    FIRST_NAME = CLUES,
    LAST_NAME,
    CATEGORY,
    SECTION,
    IGNORED,
    GROUP_NAME, /* the four for the group, the best first */
    GROUP_CODE,
    GROUP_ID,
    GROUP_CATEGORY,
    UNKNOWN
};

#define GROUP "(?:group|team|pair|gruppe|groupe|grupo|gruppo|groep|équipe|equipo)"
#define MEMBER "(?:student|member|partner|person|learner|participant|user)"
#define OF_MEMBER "(?:(?:group |team )?" MEMBER "(?:'s)? ?)?"
#define NUMBERED "(?: ?#?(?:\\d+|(?<= )[a-h]))?"

/* The titles of columns. The first pattern that fits decides. */
static const char *const titles[UNKNOWN] = {
    [CLUE_CANVAS_ID] = "canvas user id",
    [CLUE_EMAIL] = OF_MEMBER "e ?mails?(?: address(?:es)?| adresse)?",
    [CLUE_LOGIN] = OF_MEMBER "(?:user ?names?|(?:sis )?login(?: id)?|net ?id)",
    [CLUE_NUMBER] = OF_MEMBER "id(?: ?number)?|" MEMBER " ?(?:number|no\\.?|#)|sis user id|sid|"
                              "org ?defined ?id|identifier|matrikelnummer",
    [CLUE_ANY] = "(?:group |team )?" MEMBER "s?|key|who",
    [CLUE_NAME] = OF_MEMBER "(?:full ?)?names?|nom|nombre",
    [FIRST_NAME] = OF_MEMBER "(?:first|given) ?name|vorname|prénom",
    [LAST_NAME] = OF_MEMBER "(?:last|family|sur) ?name|nachname|nom de famille|apellidos?",
    [CATEGORY] = "group ?(?:category|set)",
    [SECTION] = "(?:lab )?sections?(?: membership)?",
    [IGNORED] = "grouping|end of line indicator|role|notes?|comments?",
    [GROUP_NAME] = GROUP "[sn]?(?: ?name| membership)?",
    [GROUP_CODE] = GROUP " ?(?:code|number|no\\.?|nr\\.?|#)",
    [GROUP_ID] = "(?:canvas )?" GROUP " ?id",
    /* Brightspace's grades have a column named after each category. */
    [GROUP_CATEGORY] = "[^<]* " GROUP "s?",
};

/* What the services put, and people type, for someone who is in no group. */
#define NO_GROUP                                                                              \
    "(?i)^(no (groups?|team|partner)|not in a group|default group|none|unassigned|ungrouped|" \
    "solo|alone|individual(ly)?|tb[adc]|pending|n/?a|nan|null|#[a-z/0]+[!?]|#n/a|[-–—?]*)$"

struct column {
    int holds;
    guint person; /* which of the row's people it is about */
};

struct layout {
    const struct typed *typed;
    GArray *columns; /* of struct column, for the widest row */
    guint group, category, section, people;
};

static struct column *column_at(const struct layout *layout, guint column)
{
    return &g_array_index(layout->columns, struct column, column);
}

/* "Member 2 email" and "Email 2" hold what "Member email" does. Blackboard stars a title. */
static int holds(const struct typed *typed, guint column)
{
    g_autofree char *title = typed_title(typed, typed->header, column);
    g_autofree char *bare = text_replace(title, " ?#?\\d+| [a-h]\\b(?! ?mail)", "");
    for (int kind = 0; kind < UNKNOWN; kind++) {
        g_autofree char *whole = g_strdup_printf("^(?:%s)\\*?$", titles[kind]);
        if (g_regex_match_simple(whole, kind <= LAST_NAME ? bare : title, 0, 0))
            return kind;
    }
    return UNKNOWN;
}

static char *known_titles(void)
{
    GString *pattern = g_string_new("(?:" MEMBER " ?\\d+ )?(?:");
    for (int kind = 0; kind < GROUP_CATEGORY; kind++)
        if (kind != IGNORED && kind != SECTION)
            g_string_append_printf(pattern, "%s(?:%s)%s", kind ? "|" : "", titles[kind],
                                   kind <= LAST_NAME ? NUMBERED : "");
    return g_string_free(g_string_append(pattern, ")\\*?"), FALSE);
}

static const char *title_of(const struct layout *layout, guint column)
{
    return table_text(layout->typed->rows, layout->typed->header, column);
}

/* Read the titles. The second column of a kind is about the row's second person. */
static bool read_titles(struct layout *layout, GError **error)
{
    guint seen[UNKNOWN + 1] = {0};
    int best = UNKNOWN;
    for (guint i = 0; i < layout->columns->len; i++) {
        struct column *column = column_at(layout, i);
        column->holds = *title_of(layout, i) ? holds(layout->typed, i) : UNKNOWN;
        g_autofree char *number = text_match(title_of(layout, i), "(?<!\\d)([1-9]\\d?)(?!\\d)");
        /* Canvas's export has both "name" and "user_id", which are one person's. */
        bool repeats = column->holds == CLUE_ANY || column->holds == CLUE_NAME;
        column->person = number    ? (guint)g_ascii_strtoull(number, NULL, 10) - 1
                         : repeats ? seen[column->holds]
                                   : 0;
        seen[column->holds]++;
        if (column->holds <= LAST_NAME)
            layout->people = MAX(layout->people, column->person + 1);
        if (column->holds == CATEGORY)
            layout->category = i;
        if (column->holds == SECTION)
            layout->section = i;
        if (column->holds >= GROUP_NAME && column->holds < best) {
            best = column->holds;
            layout->group = i;
        }
    }
    /* A service's own export has ids for its groups, so each name is one group's. */
    layout->section = seen[GROUP_ID] ? NO_COLUMN : layout->section;
    return best == UNKNOWN || best == GROUP_ID || seen[best] == 1 ||
           fail_with(error,
                     "%s has several columns of groups, such as \"%s\". Keep the one that counts.",
                     layout->typed->path, title_of(layout, layout->group));
}

/* Members may run on under no title, after "Members" or after the group itself. */
static void add_untitled(struct layout *layout)
{
    bool running = layout->people == 0;
    bool all = running;
    for (guint i = 0; i < layout->columns->len; i++) {
        struct column *column = column_at(layout, i);
        bool titled = *title_of(layout, i);
        if (i != layout->group && column->holds == UNKNOWN && (titled ? all : running))
            *column = (struct column){CLUE_ANY, layout->people++};
        else if (titled)
            running = all || column->holds == CLUE_ANY || column->holds == CLUE_NAME;
    }
}

/* With one person a row and no known title for the group, it is under the one unknown title. */
static bool guess_group(struct layout *layout, GError **error)
{
    guint count = 0;
    for (guint i = 0; i < layout->columns->len; i++)
        if (column_at(layout, i)->holds == UNKNOWN && strstr(title_of(layout, i), "<") == NULL &&
            *title_of(layout, i)) {
            layout->group = i;
            count++;
        }
    bool from_brightspace = false;
    for (guint i = 0; i < layout->columns->len; i++)
        from_brightspace |= typed_is(layout->typed, layout->typed->header, i, "end of line.*");
    return (count == 1 && from_brightspace) ||
           fail_with(error, "%s has no column of groups. Title that column \"group\".",
                     layout->typed->path);
}

static bool find_layout(struct layout *layout, GError **error)
{
    const struct typed *typed = layout->typed;
    guint width = 0;
    for (guint row = 0; row < typed->rows->len; row++)
        width = MAX(width, table_width(typed->rows, row));
    if (width > MAX_COLUMNS)
        return fail_with(error, "%s has more than %d columns.", typed->path, MAX_COLUMNS);
    g_array_set_size(layout->columns, width);
    if (!read_titles(layout, error))
        return false;
    if (typed->header == NO_HEADER)
        layout->group = 0;
    add_untitled(layout);
    /* A row of several members, or of a list of them, is a group that needs no name. */
    bool lists = layout->people > 1;
    for (guint i = 0; i < width && layout->group == NO_COLUMN; i++)
        lists |= typed_is(typed, typed->header, i, ".*members");
    return layout->group != NO_COLUMN || lists || guess_group(layout, error);
}

static void listed_person_free(void *data)
{
    struct listed_person *person = data;
    for (size_t i = 0; i < CLUES; i++)
        g_free(person->clues[i]);
    g_free(person->group);
    g_free(person->category);
    g_free(person->section);
    g_free(person->place);
    g_free(person);
}

/* One of a row's people; NULL if the row has no such person. */
static struct listed_person *read_person(const struct layout *layout, guint row, guint which)
{
    const char *texts[LAST_NAME + 1] = {0};
    bool any = false;
    guint width = table_width(layout->typed->rows, row);
    for (guint i = 0; i < width; i++) {
        const struct column *column = column_at(layout, i);
        const char *text = table_text(layout->typed->rows, row, i);
        /* Brightspace puts # before an id. */
        text += *text == '#';
        if (column->holds <= LAST_NAME && column->person == which && !sheet_is_blank(text) &&
            !texts[column->holds]) {
            texts[column->holds] = text;
            any = true;
        }
    }
    if (!any)
        return NULL;
    struct listed_person *person = g_new0(struct listed_person, 1);
    for (size_t i = 0; i < CLUES; i++)
        person->clues[i] = g_strdup(texts[i] ? texts[i] : "");
    /* Beside a first name, "Name" is the last name. */
    const char *last = texts[LAST_NAME] ? texts[LAST_NAME] : texts[CLUE_NAME];
    if (texts[FIRST_NAME] && last && (texts[LAST_NAME] || !strstr(last, texts[FIRST_NAME])))
        record_printf(&person->clues[CLUE_NAME], "%s %s", texts[FIRST_NAME], last);
    else if (!texts[CLUE_NAME])
        record_set(&person->clues[CLUE_NAME], last ? last : texts[FIRST_NAME]);
    return person;
}

/* Files that were joined repeat their header. */
static bool is_header(const struct layout *layout, guint row)
{
    bool same = layout->typed->header != NO_HEADER;
    for (guint i = 0; same && i < table_width(layout->typed->rows, layout->typed->header); i++)
        same =
            g_ascii_strcasecmp(table_text(layout->typed->rows, row, i), title_of(layout, i)) == 0;
    return same;
}

/* Fail where a row's group cannot be what it seems. */
static bool check_group(const struct layout *layout, guint row, const char *group, GError **error)
{
    const struct typed *typed = layout->typed;
    /* Moodle's participants have all their groups in one cell. */
    if (layout->people > 1 || !strstr(group, ", ") ||
        !typed_is(typed, typed->header, layout->group, "groups|gruppen|groupes|grupos"))
        return true;
    g_autofree char *place = typed_place(typed, row);
    return fail_with(error,
                     "%s: this person is in several groups, \"%s\". Keep the one that counts.",
                     place, group);
}

/* Add to how many people have a text, and return the sum. Takes the text over. */
static guint count_in(GHashTable *counts, char *text, guint more)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, text)) + more;
    g_hash_table_insert(counts, text, GUINT_TO_POINTER(count));
    return count;
}

/* A spreadsheet's look-up gives 0 for an empty cell, but some do count groups from 0. */
static bool check_zero(const GPtrArray *people, GError **error)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const struct listed_person *in_zero = NULL;
    guint zero = 0, largest = 1;
    FOR_EACH (const struct listed_person, person, people) {
        guint size = count_in(sizes, g_strdup(person->group), 1);
        bool is_zero = strcmp(person->group, "0") == 0;
        in_zero = is_zero ? person : in_zero;
        zero += is_zero;
        largest = is_zero ? largest : MAX(largest, size);
    }
    return !in_zero || zero <= largest ||
           fail_with(error,
                     "%s: \"0\" may mean no group. Empty those cells, or name it \"Group 0\".",
                     in_zero->place);
}

/* Each section may have its own group 1. That is ruled out if some group has a lone member from
 * another section. */
static bool check_sections(const GPtrArray *people, GError **error)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const struct listed_person *divided = NULL;
    for (guint more = 2; more-- > 0;)
        FOR_EACH (const struct listed_person, person, people) {
            guint all =
                count_in(counts, g_strjoin("\n", person->category, person->group, NULL), more);
            guint here = count_in(
                counts, g_strjoin("\n", person->category, person->group, person->section, NULL),
                more);
            if (!more && here < all && here == 1)
                return true;
            divided = !more && here < all ? person : divided;
        }
    return !divided ||
           fail_with(error,
                     "%s: \"%s\" is in several sections. If each has its own, title the column of "
                     "sections \"group set\". If it is one group, remove that column.",
                     divided->place, divided->group);
}

static GPtrArray *read_people(const struct layout *layout, GError **error)
{
    const struct typed *typed = layout->typed;
    g_autoptr(GPtrArray) people = g_ptr_array_new_with_free_func(listed_person_free);
    g_autoptr(GRegex) no_group = g_regex_new(NO_GROUP, 0, 0, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *nameless = NULL;
    for (guint row = typed->header == NO_HEADER ? 0 : typed->header + 1; row < typed->rows->len;
         row++) {
        const char *group = table_text(typed->rows, row, layout->group);
        if (is_header(layout, row))
            continue;
        if (!check_group(layout, row, group, error))
            return NULL;
        guint first = people->len;
        for (guint which = 0; which < layout->people; which++) {
            struct listed_person *person = read_person(layout, row, which);
            if (!person)
                continue;
            /* "Red." is the group "Red". */
            size_t length = strlen(group) - (g_str_has_suffix(group, ".") ? 1U : 0U);
            person->group = *group ? g_strndup(group, length) : g_strdup_printf("row %u", row + 1);
            person->category = g_strdup(table_text(typed->rows, row, layout->category));
            person->section = g_strdup(table_text(typed->rows, row, layout->section));
            person->place = typed_place(typed, row);
            person->untitled = typed->header == NO_HEADER;
            g_ptr_array_add(people, person);
        }
        bool unnamed_group = !*group && (layout->group == NO_COLUMN || people->len > first + 1);
        if (unnamed_group || people->len == first)
            continue;
        if (!*group && !nameless && first > 0)
            nameless = typed_place(typed, row);
        if (g_regex_match(no_group, group, 0, NULL))
            g_ptr_array_set_size(people, (int)first);
        else
            g_hash_table_add(names, (char *)group);
    }
    /* Merged cells are saved with the group's name on only the first of its rows. */
    if (nameless && g_hash_table_size(names) == people->len) {
        (void)fail_with(error,
                        "%s has no group, and no group has two members. Put each person's "
                        "group on their row.",
                        nameless);
        return NULL;
    }
    if (people->len == 0) {
        (void)fail_with(error,
                        "%s puts nobody in a group. It needs the columns \"group\" and "
                        "\"student\".",
                        typed->path);
        return NULL;
    }
    return check_zero(people, error) && check_sections(people, error) ? g_steal_pointer(&people)
                                                                      : NULL;
}

GPtrArray *group_file_read(const char *path, GError **error)
{
    g_autofree char *known = known_titles();
    g_autoptr(Typed) typed = typed_read(path, known, error);
    g_autoptr(GArray) columns = g_array_new(FALSE, TRUE, sizeof(struct column));
    struct layout layout = {typed, columns, NO_COLUMN, NO_COLUMN, NO_COLUMN, 0};
    return typed && find_layout(&layout, error) ? read_people(&layout, error) : NULL;
}
