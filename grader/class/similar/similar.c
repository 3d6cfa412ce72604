#include "class/similar/similar.h"

#include "class/similar/evidence.h"
#include "class/similar/parties.h"
#include "class/similar/taught.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/edit/outline.h"

static const struct row_lesson *cell_of(const struct run *run, guint student, guint lesson)
{
    return ((const struct row *)run->rows->pdata[student])->lessons->pdata[lesson];
}

/* A stub that someone handed in untouched may be of a release that nothing else remembers. */
static void learn_stubs(const struct run *run, GHashTable *taught)
{
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        g_autofree char *stub = outline_code(grader_visible(run->grader, lesson, NULL)->stub);
        for (guint student = 0; student < run->rows->len; student++) {
            if (cell_of(run, student, i)->status != STATUS_UNFINISHED)
                continue;
            g_autofree char *source = graded_source(run, student, i);
            g_autofree char *code = source ? outline_code(source) : NULL;
            if (code && outline_is_untouched(code, stub, lesson))
                taught_add_source(taught, source);
        }
    }
}

/* What a function does wrong, if it gives a wrong value that the verdict cannot explain; else NULL.
 * Crashes and hangs are all alike, and a hidden case's output is not kept. */
static char *wrong_outcome(const struct lesson_result *lesson,
                           const struct function_result *function)
{
    const struct finding *finding = &function->finding;
    if (function->status != STATUS_FAILED || *function->explanation || !*finding->case_name ||
        finding->ending != ENDING_RETURNED)
        return NULL;
    GString *outcome = g_string_new(finding->message);
    FOR_EACH (const struct group_result, group, lesson->groups)
        if (strcmp(group->function, function->name) == 0)
            g_string_append_c(outcome, group->passed ? '+' : '-');
    return g_string_free(outcome, FALSE);
}

static void add_behaviour(GArray *traits, const struct lesson *lesson,
                          const struct student_result *result)
{
    const struct lesson_result *verdict =
        result ? records_find(result->total.lessons, lesson->id) : NULL;
    FOR_EACH (const struct function_result, function, verdict ? verdict->functions : NULL) {
        g_autofree char *outcome = wrong_outcome(verdict, function);
        if (outcome)
            traits_add_behaviour(traits, lesson, function->name, outcome);
    }
}

/* `seen` has the files of the student's party so far. A file that they share is added once. */
static void add_student(const struct comparison *comparison, GHashTable *taught, guint student,
                        guint party, GHashTable *seen)
{
    const struct run *run = comparison->run;
    const struct row *row = run->rows->pdata[student];
    g_autofree char *path = run_path(run, "results/%s.json", row->student.key);
    g_autorecord struct student_result *result = NULL;
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct row_lesson *cell = cell_of(run, student, i);
        g_autofree char *source = graded_source(run, student, i);
        if (!source || !g_hash_table_add(seen, cell->sha256))
            continue;
        g_autoptr(GArray) traits = traits_read(taught, run->lessons->pdata[i], source);
        if (cell->failures->len > 0 && !result)
            result = student_result_read(path, NULL, NULL);
        add_behaviour(traits, run->lessons->pdata[i], result);
        index_add(comparison->index, student, party, i, traits);
    }
}

static int compare_by_party(const void *one, const void *other, void *data)
{
    const guint *parties = data;
    guint first = parties[*(const guint *)one], second = parties[*(const guint *)other];
    return (first > second) - (first < second);
}

static void add_class(const struct comparison *comparison)
{
    const struct run *run = comparison->run;
    g_autoptr(GHashTable) taught = taught_read(run->grader->course, run->lessons);
    learn_stubs(run, taught);
    g_autofree guint *parties = parties_find(run->rows);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint student = 0; student < run->rows->len; student++)
        g_array_append_val(order, student);
    g_array_sort_with_data(order, compare_by_party, parties);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < order->len; i++) {
        guint student = g_array_index(order, guint, i);
        if (parties[student] == student)
            g_hash_table_remove_all(seen);
        add_student(comparison, taught, student, parties[student], seen);
    }
}

bool similar_write(struct run *run, GError **error)
{
    g_autoptr(TraitIndex) index = index_new(run->rows->len, run->lessons->len);
    struct comparison comparison = {run, index, NULL};
    if (run->rows->len > 1)
        add_class(&comparison);
    index_finish(index);
    g_autoptr(GArray) pairs = comparison.pairs = pairs_find(index);
    run->similar_pairs = pairs->len;
    g_autofree char *table = evidence_table(&comparison);
    g_autofree char *page = evidence_page(&comparison);
    g_autofree char *table_path = run_path(run, "similar.csv");
    g_autofree char *page_path = run_path(run, "similar.html");
    return file_write(table_path, table, error) && file_write(page_path, page, error);
}
