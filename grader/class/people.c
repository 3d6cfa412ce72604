#include "class/people.h"

#include "class/groups.h"
#include "class/match.h"
#include "core/base/text.h"

enum {
    NAMED = 10 /* in a message */
};

static void person_free(void *data)
{
    struct person *person = data;
    g_free(person->name);
    g_ptr_array_unref(person->adjustments);
    g_free(person);
}

/* The words of a name without accents and apostrophes, after a mark that name_words never keeps. */
static char *loose_words(const char *name)
{
    g_auto(GStrv) words = g_strsplit_set(name, " ,._-", -1);
    g_autoptr(GString) bare = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        g_autofree char *letters = name_letters(*word);
        g_string_append_printf(bare, "%s ", letters);
    }
    g_autofree char *sorted = name_words(bare->str);
    return *sorted ? g_strconcat(",", sorted, NULL) : g_strdup("");
}

/* Takes the words over. */
static void file_under(const struct people *people, struct person *person, char *words)
{
    g_autofree char *key = words;
    GPtrArray *called = g_hash_table_lookup(people->words, key);
    if (!*key)
        return;
    if (!called) {
        called = g_ptr_array_new();
        g_hash_table_insert(people->words, g_steal_pointer(&key), called);
    }
    for (struct person *one = person; one; one = one == person ? person->rival : NULL)
        if (called->len > NAMED || !g_ptr_array_find(called, one, NULL))
            g_ptr_array_add(called, one);
}

static void call_by(const struct people *people, struct person *person, const char *name)
{
    file_under(people, person, name_words(name));
    file_under(people, person, loose_words(name));
}

static struct person *add_person(const struct people *people, const char *name, int work)
{
    struct person *person = g_new(struct person, 1);
    *person = (struct person){g_strdup(name), NULL, work, NOBODY, false, NULL, g_ptr_array_new()};
    g_ptr_array_add(people->all, person);
    call_by(people, person, name);
    return person;
}

/* The id in the name of a group's work is one member's, or only the service's own. */
static void call_as(const struct people *people, struct person *person, const struct student *who,
                    bool is_group)
{
    /* A key keeps the name under which the work first came. */
    g_autofree char *first_name = text_replace(who->key, "_\\d+$", "");
    const char *const names[] = {who->key,
                                 who->source == FROM_FOLDERS ? "" : first_name,
                                 who->name,
                                 who->listed_as,
                                 is_group ? "" : who->id,
                                 is_group ? "" : who->email};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        call_by(people, person, names[i]);
    /* Two members may have come by one key, which then decides nothing. */
    struct person *other = g_hash_table_lookup(people->keys, who->key);
    g_hash_table_insert(people->keys, who->key, other && other != person ? NULL : person);
}

/* What a member handed in under their own name goes by that name for them alone. */
static void add_members(const struct people *people, const struct run *run, struct person **listed,
                        bool *is_own)
{
    FOR_EACH (struct group_member, member, run->groups->members) {
        const struct row *own = member->own >= 0 ? run->rows->pdata[member->own] : NULL;
        struct person *person =
            add_person(people, own ? own->student.name : member->person.name, member->work);
        person->member = member;
        person->sheet_row = member->row;
        call_as(people, person, &member->person, false);
        if (own) {
            call_as(people, person, &own->student, false);
            is_own[member->own] = true;
        }
        if (member->row >= 0)
            listed[member->row] = person;
    }
}

/* Put on the sheet a submission that is no known group's. */
static void seat_owner(const struct people *people, const struct run *run, struct person *owner,
                       struct person **listed)
{
    const struct row *row = run->rows->pdata[owner->work];
    g_autoptr(Match) match = sheet_match(run->sheet, &row->student);
    if (match->kind != MATCH_PERSON && match->kind != MATCH_OTHER_NAME)
        return;
    guint at = g_array_index(match->rows, guint, 0);
    g_autofree char *name = sheet_name(run->sheet, at);
    if (listed[at] && !listed[at]->member && match->kind == MATCH_PERSON)
        listed[at]->rival = owner;
    if (listed[at])
        return;
    listed[at] = match->kind == MATCH_PERSON ? owner : add_person(people, name, owner->work);
    listed[at]->sheet_row = (int)at;
    listed[at]->stands_in = match->kind == MATCH_OTHER_NAME;
}

static void add_owners(const struct people *people, const struct run *run, struct person **listed,
                       const bool *is_own)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < run->rows->len; i++) {
        const struct student *who = &((const struct row *)run->rows->pdata[i])->student;
        const struct group_work *work = run->groups->works->pdata[i];
        bool is_group = *work->group != '\0';
        /* The submissions of one group share its list of members. */
        struct person *owner = is_group ? g_hash_table_lookup(groups, work->members) : NULL;
        owner = owner ? owner : add_person(people, is_group ? work->group : who->name, (int)i);
        g_hash_table_insert(groups, work->members, owner);
        g_ptr_array_add(people->owners, owner);
        if (!is_own[i])
            call_as(people, owner, who, is_group);
        if (run->sheet && !is_group)
            seat_owner(people, run, owner, listed);
    }
}

/* Moodle's index has every cell of a row, but only its own tell one person from another. */
static void call_by_index(const struct people *people, GHashTable *index, const struct sheet *sheet,
                          struct person *const *listed)
{
    GHashTableIter each;
    void *text = NULL;
    void *value = NULL;
    g_hash_table_iter_init(&each, index);
    while (g_hash_table_iter_next(&each, &text, &value)) {
        const GArray *rows = value;
        bool own = !g_hash_table_contains(sheet->index[BY_GROUP], text);
        for (guint i = 0; own && i < rows->len; i++)
            call_by(people, listed[g_array_index(rows, guint, i)], text);
    }
}

struct people *people_new(const struct run *run)
{
    const struct sheet *sheet = run->sheet;
    struct people *people = g_new(struct people, 1);
    *people = (struct people){
        g_ptr_array_new_with_free_func(person_free), g_ptr_array_new(),
        g_hash_table_new(g_str_hash, g_str_equal),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    g_autofree struct person **listed = g_new0(struct person *, sheet ? sheet->rows->len : 1);
    g_autofree bool *is_own = g_new0(bool, run->rows->len);
    add_members(people, run, listed, is_own);
    add_owners(people, run, listed, is_own);
    for (guint row = 0; sheet && row < sheet->rows->len; row++) {
        g_autofree char *id = sheet_person(sheet, row);
        g_autofree char *name = id ? sheet_name(sheet, row) : NULL;
        if (!id)
            continue;
        listed[row] = listed[row] ? listed[row] : add_person(people, name, NOBODY);
        listed[row]->sheet_row = (int)row;
        call_by(people, listed[row], name);
    }
    if (sheet) {
        call_by_index(people, sheet->index[BY_ID], sheet, listed);
        call_by_index(people, sheet->index[BY_OTHER], sheet, listed);
    }
    return people;
}

void people_free(struct people *people)
{
    g_hash_table_unref(people->words);
    g_hash_table_unref(people->keys);
    g_ptr_array_unref(people->owners);
    g_ptr_array_unref(people->all);
    g_free(people);
}

static char *describe(const struct run *run, const struct person *person)
{
    const struct row *row = person->work >= 0 ? run->rows->pdata[person->work] : NULL;
    g_autofree char *id =
        person->sheet_row >= 0 ? sheet_person(run->sheet, (guint)person->sheet_row) : NULL;
    if (person->member)
        return g_strdup_printf("%s, of %s", person->member->person.key, person->member->group);
    return row && !person->stands_in ? g_strdup(row->student.key)
                                     : g_strdup_printf("%s, in the sheet as %s", person->name, id);
}

struct person *people_find(const struct people *people, const struct run *run, const char *typed,
                           GError **error)
{
    g_autofree char *words = name_words(typed);
    struct person *keyed = g_hash_table_lookup(people->keys, typed);
    g_autofree char *loose = loose_words(typed);
    const GPtrArray *called = g_hash_table_lookup(people->words, words);
    called = called ? called : g_hash_table_lookup(people->words, loose);
    if (keyed || (called && called->len == 1))
        return keyed ? keyed : called->pdata[0];
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; called && i < MIN(called->len, NAMED); i++) {
        g_autofree char *one = describe(run, called->pdata[i]);
        g_string_append_printf(list, "\n  %s", one);
    }
    if (called)
        (void)fail_with(error, "\"%s\" could be any of:%s", typed, list->str);
    else
        (void)fail_with(error, "no student has the key, name, id or email \"%s\".%s", typed,
                        run->sheet ? "" : " Whoever handed in nothing is known only with SHEET.");
    return NULL;
}
