#include "class/owners.h"

#include "class/match.h"
#include "class/notes.h"

static const struct student *student_at(const struct owners *owners, size_t position)
{
    return &((const struct row *)owners->students->pdata[position])->student;
}

/* Canvas names a group's files after the group, with the id of one member. A name that is not its
 * row's counts as a group's if it has a word such as "team", or if most names are no person's. */
static bool is_canvas_group(const struct owners *owners, const GPtrArray *matches, size_t position)
{
    const struct student *who = student_at(owners, position);
    int surplus = 0;
    for (guint i = 0; i < matches->len; i++) {
        enum match_kind kind = ((const struct match *)matches->pdata[i])->kind;
        if (student_at(owners, i)->source != FROM_CANVAS)
            continue;
        surplus += (kind == MATCH_OTHER_NAME) - (kind == MATCH_PERSON);
        /* Two downloads may have chosen different members, and either may be the older. */
        if (i != position && kind == MATCH_OTHER_NAME &&
            strcmp(listed_name(who), listed_name(student_at(owners, i))) == 0)
            return false;
    }
    return g_regex_match_simple(GROUP_WORD, listed_name(who), 0, 0) ||
           (surplus > 0 && !who->id_unsure);
}

static void explain_no_match(const struct owners *owners, const struct student *who,
                             const struct match *match)
{
    static const char *const causes[] = {
        [MATCH_NO_ROW] = "no row of the sheet is this student's",
        [MATCH_SEVERAL_ROWS] = "more than one row of the sheet is this student's",
        [MATCH_SEVERAL_GROUPS] = "more than one group of the sheet has this name",
        [MATCH_ANONYMOUS] = "the download is anonymous, so enter the score in SpeedGrader",
    };
    const char *key = who->key;
    if (match->kind == MATCH_NO_ROW && !*who->sender && who->source == FROM_BRIGHTSPACE &&
        owners->sheet->name == NO_COLUMN) {
        note_add(owners->notes, key,
                 "Not entered: the download has only names. Export the grades with Last Name and "
                 "First Name.");
        return;
    }
    if (match->kind != MATCH_OTHER_NAME && match->kind != MATCH_CONTRADICTED) {
        bool group = match->kind == MATCH_SEVERAL_GROUPS ||
                     g_regex_match_simple(GROUP_WORD, listed_name(who), G_REGEX_CASELESS, 0);
        note_add(owners->notes, key, "Not entered: %s.%s", causes[match->kind],
                 group ? " If this is a group, GROUPS=file can say who is in it." : "");
        return;
    }
    guint row = g_array_index(match->rows, guint, 0);
    g_autofree char *name = sheet_name(owners->sheet, row);
    g_autofree char *id = sheet_person(owners->sheet, row);
    g_autofree char *listed =
        g_strconcat(listed_name(who), *who->sender ? " - " : "", who->sender, NULL);
    note_conflict(owners->notes, key,
                  "Not entered: the download says \"%s\", but %s%s of the sheet is \"%s\".", listed,
                  g_ascii_isdigit(*id) ? "number " : "", id, name);
}

static bool is_in_listed_group(const struct owners *owners, guint position)
{
    return owners->groups &&
           ((const struct group_work *)owners->groups->works->pdata[position])->from_file;
}

/* Results that were graded apart may have one id under two names. Either may be the older. */
static void disown_twins(const struct owners *owners, const GPtrArray *matches)
{
    for (guint i = 0; i < matches->len; i++) {
        const struct match *match = matches->pdata[i];
        if ((match->kind != MATCH_OTHER_NAME && match->kind != MATCH_CONTRADICTED) ||
            is_in_listed_group(owners, i))
            continue;
        int *owner = &owners->of_row[g_array_index(match->rows, guint, 0)];
        if (*owner >= 0 &&
            strcmp(student_at(owners, (size_t)*owner)->id, student_at(owners, i)->id) == 0)
            *owner = either(*owner, (int)i);
    }
}

static bool is_sent_for_group(const struct sheet *sheet, const struct student *who)
{
    const char *name = who->source == FROM_BLACKBOARD ? who->id : listed_name(who);
    /* A student number that the sheet lacks is no group's name. */
    return *who->sender && sheet_find_id(sheet, name) == NOBODY &&
           sheet_find_name(sheet, name) == NOBODY && !g_regex_match_simple("\\d{5}", name, 0, 0);
}

void owners_find(const struct owners *owners)
{
    const struct sheet *sheet = owners->sheet;
    for (guint row = 0; row < sheet->rows->len; row++)
        owners->of_row[row] = NOBODY;
    g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
    FOR_EACH (const struct row, student, owners->students)
        g_ptr_array_add(matches, sheet_match(sheet, &student->student));
    for (guint i = 0; i < matches->len; i++) {
        const struct match *match = matches->pdata[i];
        owners->is_group[i] = sheet->service == FROM_CANVAS &&
                              student_at(owners, i)->source == FROM_CANVAS &&
                              (match->kind == MATCH_GROUP || match->kind == MATCH_OTHER_NAME);
        if (is_in_listed_group(owners, i))
            continue;
        bool stands_in = match->kind == MATCH_OTHER_NAME && is_canvas_group(owners, matches, i);
        if (!stands_in && match->kind != MATCH_PERSON && match->kind != MATCH_GROUP) {
            explain_no_match(owners, student_at(owners, i), match);
            continue;
        }
        if (match->kind == MATCH_PERSON && is_sent_for_group(sheet, student_at(owners, i)))
            note_add(owners->notes, student_at(owners, i)->key,
                     "Only the row of %s, who handed it in, is filled in. If this is a group, "
                     "GROUPS=file can say who else is in it.",
                     student_at(owners, i)->sender);
        for (guint j = 0; j < match->rows->len; j++) {
            guint row = g_array_index(match->rows, guint, j);
            owners->of_row[row] = either(owners->of_row[row], (int)i);
            g_autofree char *name = stands_in ? sheet_name(sheet, row) : NULL;
            if (name)
                note_add(owners->notes, student_at(owners, i)->key,
                         "Taken for a group, under the id of %s. Canvas passes that row's score on "
                         "to the other members.",
                         name);
        }
    }
    FOR_EACH (const struct group_member, member, owners->groups ? owners->groups->members : NULL)
        if (member->row >= 0 && member->work >= 0 &&
            is_in_listed_group(owners, (guint)member->work))
            owners->of_row[member->row] = either(owners->of_row[member->row], member->work);
    disown_twins(owners, matches);
}
