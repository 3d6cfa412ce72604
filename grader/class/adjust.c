#include "class/adjust.h"

#include "class/groups.h"
#include "class/marks.h"
#include "class/match.h"
#include "class/people.h"
#include "class/save.h"
#include "class/seal.h"
#include "core/base/pool.h"

#include <math.h>

enum {
    ROWS_EACH = 1000 /* adjustments for one person */
};

/* Whether a row's file is named as file managers and shared drives name a copy. */
static bool is_in_copy(const struct adjustment *adjustment)
{
    return g_regex_match_simple(
        "([ck]op(y|ie|ia)|conflict|backup|\\bold\\b|\\(\\d+\\)| \\d+\\.)[^/]*$", adjustment->place,
        G_REGEX_CASELESS, 0);
}

static bool add_alike(const struct adjustment *a, const struct adjustment *b)
{
    return a->add != 0 && a->add == b->add && strcmp(a->lesson, b->lesson) == 0 &&
           strcmp(a->comment, b->comment) == 0;
}

/* How two rows for one person are at odds; NULL if they are not. A row twice over, as in a copy of
 * a file, would add twice. */
static const char *clash(const struct adjustment *a, const struct adjustment *b)
{
    if (strcmp(a->lesson, b->lesson) != 0)
        return NULL;
    if (!isnan(a->set) && !isnan(b->set) && a->set != b->set)
        return "set different scores. Remove one";
    if ((a->excused && !isnan(b->set)) || (b->excused && !isnan(a->set)))
        return "both excuse the work and set its score. Remove one";
    if (*a->submitted && *b->submitted && strcmp(a->submitted, b->submitted) != 0)
        return "give different times. Remove one";
    if (add_alike(a, b) && (*a->comment || is_in_copy(a) || is_in_copy(b)))
        return "are the same, and would add twice. Remove one, or change its comment";
    return NULL;
}

static bool give(struct person *person, struct adjustment *adjustment, const struct run *run,
                 GError **error)
{
    if (person->stands_in) {
        const struct row *row = run->rows->pdata[person->work];
        return fail_with(error,
                         "%s: the work of %s came under the id of %s, and Canvas passes that row's "
                         "score on to a group. Name the work by its key, or give GROUPS.",
                         adjustment->place, row->student.key, person->name);
    }
    if (person->adjustments->len == ROWS_EACH)
        return fail_with(error, "%s: a student may have %d rows.", adjustment->place, ROWS_EACH);
    const struct adjustment *twin = NULL;
    FOR_EACH (const struct adjustment, other, person->adjustments) {
        if (clash(other, adjustment))
            return fail_with(error, "%s and %s %s.", other->place, adjustment->place,
                             clash(other, adjustment));
        twin = add_alike(other, adjustment) ? other : twin;
    }
    if (twin)
        note_conflict(run->notes, person->name, "%s and %s each add %s, and both count.",
                      twin->place, adjustment->place, figure(twin->add).text);
    g_ptr_array_add(person->adjustments, adjustment);
    return true;
}

/* Every row that names nobody is told at once, so that one more run is enough. */
static bool assign_rows(const struct run *run, const struct people *people, GError **error)
{
    g_autoptr(GString) problems = g_string_new(NULL);
    guint count = 0;
    FOR_EACH (struct adjustment, adjustment, run->adjustments) {
        g_autoptr(GError) cause = NULL;
        struct person *person = people_find(people, run, adjustment->student, &cause);
        if (!person)
            g_prefix_error(&cause, "%s: ", adjustment->place);
        if ((!person || !give(person, adjustment, run, &cause)) && count++ < 20)
            g_string_append_printf(problems, "%s\n", cause->message);
    }
    return count == 0 ||
           fail_with(error, "%s%sThe grades were not written. Correct that, and run again.",
                     problems->str, count > 20 ? "There are more.\n" : "");
}

/* Add a copy of an adjustment, for the work that it met first: that of `row`, unless the row has it
 * from an earlier run. */
static void add_adjustment(struct standing *standing, const struct adjustment *adjustment,
                           const struct row *row)
{
    struct adjustment *copy = record_copy(adjustment);
    g_autofree char *hash = row ? row_work_hash(row, adjustment) : NULL;
    record_set(&copy->made_for, hash);
    FOR_EACH (const struct adjustment, old, hash ? row->standing.adjustments : NULL)
        if (*old->made_for && strcmp(old->lesson, copy->lesson) == 0 &&
            !islessgreater(old->set, copy->set) && strcmp(old->submitted, copy->submitted) == 0 &&
            strcmp(old->comment, copy->comment) == 0)
            record_set(&copy->made_for, old->made_for);
    g_ptr_array_add(standing->adjustments, copy);
}

/* A member's own adjustments come after their group's, and so prevail. work is the position of the
 * submission, or NOBODY. */
static struct standing *standing_of(const struct run *run, const struct people *people,
                                    const struct person *person, int work,
                                    const struct student *who)
{
    struct standing *standing = record_new(&standing_schema);
    const struct row *row = work >= 0 ? run->rows->pdata[work] : NULL;
    const struct person *group = person->member && row ? people->owners->pdata[work] : NULL;
    FOR_EACH (const struct adjustment, adjustment, group ? group->adjustments : NULL)
        add_adjustment(standing, adjustment, row);
    FOR_EACH (const struct adjustment, adjustment, person->adjustments)
        add_adjustment(standing, adjustment, row);
    if (row)
        record_set(&standing->group,
                   ((const struct group_work *)run->groups->works->pdata[work])->group);
    deadline_apply(&run->deadline, who, standing);
    return standing;
}

struct changes {
    struct run *run;
    GArray *positions;    /* of guint, among the run's rows */
    GPtrArray *standings; /* the new one for each */
};

static void *change_job(size_t index, void *data)
{
    const struct changes *changes = data;
    const struct run *run = changes->run;
    const struct row *row = run->rows->pdata[g_array_index(changes->positions, guint, index)];
    GError *error = NULL;
    g_autorecord struct student_result *result = NULL;
    if (student_load(run, row->student.key, &result, &error) && result) {
        g_autoptr(GPtrArray) files = student_files(run, result);
        result->is_current = seal_holds(run, result);
        standing_assign(&result->standing, changes->standings->pdata[index]);
        if (student_rewrite(run, result, files, &error))
            return row_new(result);
    }
    if (error)
        fault(error);
    return NULL;
}

static bool change_standings(struct run *run, const struct people *people, GError **error)
{
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GPtrArray) standings = records_new();
    for (guint i = 0; i < run->rows->len; i++) {
        const struct row *row = run->rows->pdata[i];
        g_autorecord struct standing *standing =
            standing_of(run, people, people->owners->pdata[i], (int)i, &row->student);
        if (row->state != STATE_ERROR && !standing_equal(standing, &row->standing)) {
            g_array_append_val(positions, i);
            g_ptr_array_add(standings, g_steal_pointer(&standing));
        }
    }
    struct changes changes = {run, positions, standings};
    g_autoptr(GPtrArray) rows = pool_collect(positions->len, change_job, &row_schema, &changes);
    for (guint i = 0; i < rows->len; i++) {
        struct row **place = (struct row **)&run->rows->pdata[g_array_index(positions, guint, i)];
        if (!rows->pdata[i])
            return fail_with(error, "The result of %s could not be adjusted.",
                             (*place)->student.key);
        struct row *old = *place;
        *place = rows->pdata[i];
        rows->pdata[i] = old;
    }
    return true;
}

/* The result that a person's own row starts from: their group's, or one without any work. */
static struct student_result *result_behind(const struct run *run, const struct person *person)
{
    struct student_result *result = NULL;
    if (person->work >= 0) {
        const struct row *group = run->rows->pdata[person->work];
        if (group->state != STATE_ERROR)
            (void)student_load(run, group->student.key, &result, NULL);
        return result;
    }
    result = record_new(&student_result_schema);
    FOR_EACH (const struct lesson, lesson, run->lessons)
        g_ptr_array_add(result->total.lessons,
                        result_without_work(run->grader, lesson, STATUS_MISSING, ""));
    result_add_up(&result->total);
    return result;
}

static void add_apart(struct run *run, const struct people *people, const struct person *person)
{
    g_autorecord struct student_result *result = result_behind(run, person);
    if (!result)
        return;
    struct student *who = &result->student;
    g_autorecord struct standing *standing = standing_of(run, people, person, person->work, who);
    g_autofree char *id =
        person->sheet_row >= 0 ? sheet_person(run->sheet, (guint)person->sheet_row) : NULL;
    standing_assign(&result->standing, standing);
    record_set(&who->name, person->name);
    record_set(&who->id, id);
    record_set(&who->email, NULL);
    if (person->work < 0)
        record_printf(&who->key, "%s%s%s", person->name, id ? "_" : "", id ? id : "");
    struct row *row = row_new(result);
    row->sheet_row = person->sheet_row;
    row->work = person->work;
    g_ptr_array_add(run->groups->apart, row);
    if (person->member)
        person->member->apart = row;
}

bool run_adjust(struct run *run, GError **error)
{
    FOR_EACH (const struct row, row, run->rows)
        run->deadline.moodle_has_one |= *row->student.status && row->student.late;
    g_autoptr(People) people = people_new(run);
    if (!assign_rows(run, people, error) || !change_standings(run, people, error))
        return false;
    FOR_EACH (const struct person, person, people->all)
        if (person->adjustments->len > 0 && (person->member || person->work < 0))
            add_apart(run, people, person);
    return true;
}
