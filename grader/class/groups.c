#include "class/groups.h"

#include "class/directory.h"
#include "class/match.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <math.h>

static DEFINE_SCHEMA(group_member_schema, struct group_member,
                     {"person", RECORD_AT(struct group_member, person, student_schema)},
                     {"group", TEXT_AT(struct group_member, group)});

static DEFINE_SCHEMA(group_work_schema, struct group_work,
                     {"group", TEXT_AT(struct group_work, group)},
                     {"members", TEXTS_AT(struct group_work, members)},
                     {"rivals", TEXT_AT(struct group_work, rivals)});

struct class_group {
    const char *name;
    GPtrArray *members;  /* borrowed */
    GArray *submissions; /* of int */
    bool from_file;
};

/* Where a person has been put. */
struct seat {
    struct class_group *group;
    struct group_member *member;
    const char *place;
};

struct grouper {
    struct run *run;
    const struct directory *directory;
    GPtrArray *all;       /* of struct class_group */
    GHashTable *by_title; /* from a category and a name to a group */
    GHashTable *by_name;  /* from the letters of a name to a group, or to NULL for several */
    GHashTable *seats;    /* from what a person is known by to a struct seat */
    guint known;          /* people of the file who are in the sheet or the download */
};

static void group_free(void *data)
{
    struct class_group *group = data;
    g_ptr_array_unref(group->members);
    g_array_unref(group->submissions);
    g_free(group);
}

static struct class_group *add_group(struct grouper *grouper, const char *name, bool from_file)
{
    struct class_group *group = g_new(struct class_group, 1);
    *group = (struct class_group){name, g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(int)),
                                  from_file};
    g_ptr_array_add(grouper->all, group);
    return group;
}

static struct class_group *group_of(struct grouper *grouper, const struct listed_person *person)
{
    g_autofree char *name = sheet_plain(person->group);
    g_autofree char *title = g_strconcat(person->category, "\n", name, NULL);
    struct class_group *group = g_hash_table_lookup(grouper->by_title, title);
    if (group)
        return group;
    group = add_group(grouper, person->group, true);
    g_hash_table_insert(grouper->by_title, g_steal_pointer(&title), group);
    /* Blackboard's code for a group is its name, with _gc_ for each space. */
    g_autofree char *spaced = text_replace(person->group, "_gc_", " ");
    char *letters = name_letters(spaced);
    g_hash_table_insert(grouper->by_name, letters,
                        g_hash_table_contains(grouper->by_name, letters) ? NULL : group);
    return group;
}

static struct class_group *team_of_sheet(struct grouper *grouper, const char *name)
{
    struct class_group *group = g_hash_table_lookup(grouper->by_title, name);
    if (!group) {
        group = add_group(grouper, name, false);
        g_hash_table_insert(grouper->by_title, g_strdup(name), group);
    }
    return group;
}

static const struct row *row_at(const struct run *run, int position)
{
    return run->rows->pdata[position];
}

static char *seat_key(struct whereabouts where, const char *text)
{
    g_autofree char *words = name_words(text);
    return where.row >= 0          ? g_strdup_printf("row %d", where.row)
           : where.submission >= 0 ? g_strdup_printf("submission %d", where.submission)
                                   : g_strconcat("text ", words, NULL);
}

static struct seat *seat_at(const struct grouper *grouper, struct whereabouts where)
{
    g_autofree char *key = seat_key(where, "");
    return g_hash_table_lookup(grouper->seats, key);
}

/* text is the surest thing that the person is known by, and name may be "". */
static struct group_member *add_member(struct grouper *grouper, struct class_group *group,
                                       struct whereabouts where, const char *text, const char *name)
{
    const struct sheet *sheet = grouper->run->sheet;
    struct group_member *member = record_new(&group_member_schema);
    struct student *person = &member->person;
    member->row = where.row;
    member->own = member->work = NOBODY;
    record_set(&member->group, group->name);
    g_autofree char *listed = where.row >= 0 ? sheet_name(sheet, (guint)where.row) : g_strdup("");
    g_autofree char *id = where.row >= 0 ? sheet_person(sheet, (guint)where.row) : g_strdup(text);
    record_set(&person->name, *listed ? listed : *name ? name : id);
    record_set(&person->id, strcmp(person->name, id) != 0 && !strchr(id, '@') ? id : NULL);
    record_set(&person->email, where.row >= 0
                                   ? table_text(sheet->rows, (guint)where.row, sheet->email)
                               : strchr(id, '@') ? id
                                                 : NULL);
    record_printf(&person->key, "%s%s%s", person->name, *person->id ? "_" : "", person->id);
    g_ptr_array_add(grouper->run->groups->members, member);
    g_ptr_array_add(group->members, member);
    return member;
}

static bool seat_person(struct grouper *grouper, const struct listed_person *person,
                        char *const clues[CLUES], GError **error)
{
    struct whereabouts where;
    if (!directory_find(grouper->directory, clues, &where, error))
        return false;
    enum clue surest = 0;
    while (!*clues[surest] && surest < CLUE_NAME)
        surest++;
    struct class_group *group = group_of(grouper, person);
    g_autofree char *key = seat_key(where, clues[surest]);
    struct seat *seat = g_hash_table_lookup(grouper->seats, key);
    if (seat)
        return seat->group == group ||
               fail_with(error, "%s is in \"%s\", and also in \"%s\" (%s). Keep one group.",
                         seat->member->person.name, group->name, seat->group->name, seat->place);
    seat = g_new(struct seat, 1);
    *seat = (struct seat){group, add_member(grouper, group, where, clues[surest], clues[CLUE_NAME]),
                          person->place};
    g_hash_table_insert(grouper->seats, g_steal_pointer(&key), seat);
    grouper->known += where.row >= 0 || where.submission >= 0;
    if (grouper->run->sheet && where.row < 0)
        note_conflict(
            grouper->run->notes, person->place,
            "No row of the sheet is \"%s\", so the group's score is not entered for them.",
            clues[surest]);
    return true;
}

/* The people in a cell. A comma may also be that of "Doe, Jane", so it parts two people only where
 * the whole is nobody and the parts are known. */
static GStrv people_in(const struct directory *directory, const char *cell)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("\\s*[;|\\n]\\s*|\\s+(?:&|and|\\+|/)\\s+", cell, 0, 0);
    GPtrArray *people = g_ptr_array_new();
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) pieces = g_strsplit(*part, ",", -1);
        guint known = 0;
        for (char **piece = pieces; *piece && pieces[1]; piece++)
            known += directory_knows(directory, g_strstrip(*piece)) || strchr(*piece, '@');
        /* Without a sheet, only those who handed in are known. */
        guint enough = directory->run->sheet ? g_strv_length(pieces) / 2 + 1 : 1;
        bool several = known >= enough && !directory_knows(directory, *part);
        for (char **piece = several ? pieces : part; *piece && (several || piece == part); piece++)
            if (**piece)
                g_ptr_array_add(people, g_strdup(*piece));
    }
    g_ptr_array_add(people, NULL);
    return (GStrv)g_ptr_array_free(people, FALSE);
}

static bool seat_listed(struct grouper *grouper, const struct listed_person *person, GError **error)
{
    const char *group = person->group;
    if (person->untitled && group[strspn(group, G_CSET_DIGITS)] &&
        directory_knows(grouper->directory, group) &&
        !g_regex_match_simple(GROUP_WORD, group, G_REGEX_CASELESS, 0))
        return fail_with(
            error,
            "the first cell should be a group, and \"%s\" may be a person. Add a header, "
            "such as \"student,group\" or \"member 1,member 2\".",
            group);
    const char *cell = person->clues[*person->clues[CLUE_ANY] ? CLUE_ANY : CLUE_NAME];
    g_auto(GStrv) people = people_in(grouper->directory, cell);
    bool alone = true;
    for (enum clue clue = 0; clue < CLUE_ANY; clue++)
        alone &= !*person->clues[clue];
    if (g_strv_length(people) < 2 || !alone)
        return seat_person(grouper, person, person->clues, error);
    bool seated = true;
    for (char **one = people; *one && seated; one++)
        seated =
            seat_person(grouper, person, (char *const[CLUES]){"", "", "", "", *one, ""}, error);
    return seated;
}

/* The group of the file under whose name a submission came; NULL if there is none. */
static struct class_group *group_named(const struct grouper *grouper, const struct student *who,
                                       const struct match *match)
{
    g_autofree char *letters =
        name_letters(who->source == FROM_BLACKBOARD ? who->id : listed_name(who));
    bool is_person = match && match->kind == MATCH_PERSON && !*who->sender;
    return *letters && !is_person ? g_hash_table_lookup(grouper->by_name, letters) : NULL;
}

/* Whether the rows that the sheet matches a submission to are known to be those of its group. */
static bool rows_count(const struct student *who, const struct match *match, bool named)
{
    if (match->kind == MATCH_OTHER_NAME)
        return named || g_regex_match_simple(GROUP_WORD, listed_name(who), 0, 0);
    /* Brightspace's sheet may have another category's groups under the same names. */
    return match->kind == MATCH_PERSON ||
           (match->kind == MATCH_GROUP && (!named || who->source == FROM_MOODLE));
}

static bool join(struct class_group **group, const struct seat *seat, const struct student *who,
                 GError **error)
{
    if (seat && *group && seat->group != *group)
        return fail_with(error, "%s: %s is in \"%s\", but has a part in %s, the work of \"%s\".",
                         seat->place, seat->member->person.name, seat->group->name, who->key,
                         (*group)->name);
    *group = seat ? seat->group : *group;
    return true;
}

/* Find a submission's group, and add to that the people whom only the sheet puts in it. */
static bool place_submission(struct grouper *grouper, int position, GError **error)
{
    const struct student *who = &row_at(grouper->run, position)->student;
    const struct match *match =
        grouper->run->sheet ? grouper->directory->matches->pdata[position] : NULL;
    struct class_group *group = group_named(grouper, who, match);
    bool named = group != NULL;
    const GArray *rows = match && rows_count(who, match, named) ? match->rows : NULL;
    struct seat *own = !match || match->kind == MATCH_NO_ROW
                           ? seat_at(grouper, (struct whereabouts){NOBODY, position})
                           : NULL;
    if (!join(&group, own, who, error))
        return false;
    for (guint i = 0; rows && i < rows->len; i++) {
        struct seat *seat =
            seat_at(grouper, (struct whereabouts){(int)g_array_index(rows, guint, i), NOBODY});
        own = match->kind == MATCH_PERSON ? seat : NULL;
        if (!join(&group, seat, who, error))
            return false;
    }
    const char *team = match && !group ? sheet_team_of(grouper->run->sheet, who, match) : NULL;
    if (team)
        group = team_of_sheet(grouper, team);
    bool remembered = !match && who->members->len > 0;
    if (!group && ((rows && match->kind == MATCH_GROUP) || remembered))
        group = add_group(grouper, listed_name(who), false);
    if (!group)
        return true;
    g_array_append_val(group->submissions, position);
    if (own && !named && own->member->own == NOBODY)
        own->member->own = position;
    for (guint i = 0; rows && i < rows->len; i++) {
        struct whereabouts where = {(int)g_array_index(rows, guint, i), NOBODY};
        if (seat_at(grouper, where))
            continue;
        struct seat *seat = g_new(struct seat, 1);
        *seat = (struct seat){group, add_member(grouper, group, where, "", ""), "The sheet"};
        g_hash_table_insert(grouper->seats, seat_key(where, ""), seat);
        seat->member->own = team ? position : NOBODY;
    }
    /* An earlier run had the sheet. */
    FOR_EACH (const char, name, remembered && !group->from_file ? who->members : NULL)
        add_member(grouper, group, (struct whereabouts){NOBODY, NOBODY}, name, name);
    return true;
}

/* Of two submissions with one score, whether the first serves the other members better. */
static bool is_better(const struct row *a, const struct row *b)
{
    if (a->state != b->state)
        return a->state != STATE_MISSING && (b->state == STATE_MISSING || a->state < b->state);
    if (a->student.late != b->student.late)
        return b->student.late;
    return strcmp(a->student.submitted, b->student.submitted) < 0;
}

/* Equal totals are not enough: two members may each have handed in their half of the lessons. */
static bool score_alike(const struct row *a, const struct row *b)
{
    bool alike = true;
    for (guint i = 0; i < a->lessons->len; i++)
        alike &=
            strcmp(figure(((const struct row_lesson *)a->lessons->pdata[i])->grader_score).text,
                   figure(((const struct row_lesson *)b->lessons->pdata[i])->grader_score).text) ==
            0;
    return alike;
}

/* Choose the work that counts for those who have none of their own. A submission without any
 * exercise is no rival to one that has some. */
static void settle(const struct run *run, const struct class_group *group)
{
    int chosen = NOBODY;
    for (guint i = 0; i < group->submissions->len; i++) {
        int position = g_array_index(group->submissions, int, i);
        if (chosen == NOBODY || is_better(row_at(run, position), row_at(run, chosen)))
            chosen = position;
    }
    g_autoptr(GString) rivals = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bool differ = false;
    for (guint i = 0; i < group->submissions->len; i++) {
        const struct row *row = row_at(run, g_array_index(group->submissions, int, i));
        if (row->state == STATE_MISSING)
            continue;
        differ |= !score_alike(row, row_at(run, chosen));
        g_string_append_printf(rivals, "%s%s has %s", rivals->len ? ", " : "", row->student.key,
                               row->state == STATE_ERROR ? "no score"
                                                         : figure(row->grader_score).text);
    }
    FOR_EACH (struct group_member, member, group->members) {
        bool has_work = member->own >= 0 && row_at(run, member->own)->state != STATE_MISSING;
        member->work = has_work ? member->own : chosen;
        g_ptr_array_add(names, g_strdup(member->own >= 0 ? row_at(run, member->own)->student.name
                                                         : member->person.name));
    }
    for (guint i = 0; i < group->submissions->len; i++) {
        int position = g_array_index(group->submissions, int, i);
        struct group_work *work = run->groups->works->pdata[position];
        work->counts = row_at(run, position)->state == STATE_MISSING ? chosen : position;
        record_set(&work->group, group->name);
        record_set(&work->rivals, differ ? rivals->str : NULL);
        g_ptr_array_unref(work->members);
        work->members = g_ptr_array_ref(names);
        work->from_file = group->from_file;
    }
}

static bool sort_into_groups(struct grouper *grouper, GError **error)
{
    const struct run *run = grouper->run;
    FOR_EACH (const struct listed_person, person, run->listed)
        if (!seat_listed(grouper, person, error)) {
            g_prefix_error(error, "%s: ", person->place);
            return false;
        }
    guint listed = grouper->all->len;
    for (guint i = 0; i < run->rows->len; i++) {
        struct group_work *work = record_new(&group_work_schema);
        work->counts = (int)i;
        g_ptr_array_add(run->groups->works, work);
        if (!place_submission(grouper, (int)i, error))
            return false;
    }
    bool any = grouper->known > 0;
    for (guint i = 0; i < grouper->all->len; i++) {
        const struct class_group *group = grouper->all->pdata[i];
        any |= i < listed && group->submissions->len > 0;
        settle(run, group);
        if (group->submissions->len == 0)
            note_add(run->notes, group->name, "No submission is this group's.");
    }
    return any || !run->listed ||
           fail_with(error, "%s: nobody in this file is in the download or the sheet.%s",
                     ((const struct listed_person *)run->listed->pdata[0])->place,
                     run->sheet ? "" : " SHEET may tell whose these names or ids are.");
}

bool groups_read(struct run *run, GError **error)
{
    g_autofree char *path =
        class_settings.groups ? path_typed(class_settings.groups) : run_path(run, GROUPS_FILE);
    if (!class_settings.groups && !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    run->listed = group_file_read(path, error);
    return run->listed != NULL;
}

/* A later run without GROUPS must come to the same grades. */
static bool keep_file(const struct run *run, GError **error)
{
    g_autofree char *given = path_typed(class_settings.groups);
    g_autofree char *path = run_path(run, GROUPS_FILE);
    g_autoptr(GBytes) bytes = file_read_bytes(given, SIZE_MAX, error);
    g_autoptr(GBytes) kept = file_read_bytes(path, SIZE_MAX, NULL);
    if (!bytes || (kept && g_bytes_equal(kept, bytes)))
        return bytes != NULL;
    g_autofree char *copy = kept ? file_keep_copy(path, error) : NULL;
    if (copy)
        note_add(run->notes, GROUPS_FILE, "GROUPS has replaced it. The old one is %s.", copy);
    return (copy || !kept) && file_copy(given, path, error);
}

bool groups_assign(struct run *run, GError **error)
{
    run->groups = g_new(struct groups, 1);
    *run->groups = (struct groups){records_new(), records_new(), records_new()};
    g_autoptr(Directory) directory = directory_new(run);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_title = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct grouper grouper = {run, directory, all, by_title, by_name, seats, 0};
    return sort_into_groups(&grouper, error) && (!class_settings.groups || keep_file(run, error));
}

/* Rivals put a score in doubt unless the instructor has set it. */
static bool is_doubted(const struct row *row)
{
    return row->state == STATE_GRADED && isnan(standing_ruling(&row->standing, "").set);
}

void groups_mark(const struct run *run)
{
    FOR_EACH (struct row, row, run->groups->apart)
        if (row->work >= 0 && is_doubted(row) &&
            *((const struct group_work *)run->groups->works->pdata[row->work])->rivals)
            row->state = STATE_REVIEW;
    for (guint i = 0; i < run->rows->len; i++) {
        struct row *row = run->rows->pdata[i];
        const struct group_work *work = run->groups->works->pdata[i];
        if (!*work->group)
            continue;
        g_ptr_array_unref(row->student.members);
        row->student.members = g_ptr_array_ref(work->members);
        if (!*work->rivals || !is_doubted(row))
            continue;
        row->state = STATE_REVIEW;
        g_ptr_array_add(
            row->doubts,
            g_strdup_printf(
                "\"%s\" handed in work that scores differently: %s. Copy the files that "
                "count over the others in files/, and run again.",
                work->group, work->rivals));
    }
}

const struct row *groups_apart(const struct groups *groups, guint sheet_row)
{
    FOR_EACH (const struct row, row, groups ? groups->apart : NULL)
        if (row->sheet_row == (int)sheet_row)
            return row;
    return NULL;
}

void groups_free(struct groups *groups)
{
    g_ptr_array_unref(groups->apart);
    g_ptr_array_unref(groups->members);
    g_ptr_array_unref(groups->works);
    g_free(groups);
}
