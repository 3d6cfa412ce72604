/* Records how each known mistake behaves, so that it can be recognised without the solutions. */
#include "author/author.h"

#include "base/files.h"
#include "verdict/judge.h"

#include <math.h>

enum {
    TINY = 8 /* elements: a case that can be followed on paper */
};

static bool check_mistake(const struct lesson *lesson, const json_t *list, const json_t *mistake,
                          GError **error)
{
    const char *id = json_text(mistake, "id");
    static const struct json_key keys[] = {
        {"id", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"function", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"explanation", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"edits", KEY_LIST | KEY_NEEDED, 1, INFINITY},
        {0},
    };
    if (!json_check(mistake, keys, error))
        return false;
    if (id[strspn(id, G_CSET_a_2_z G_CSET_DIGITS "-")] || json_find(list, "id", id) != mistake)
        return fail_with(error, "an id is unique, in lower case and with dashes");
    return lesson_function(lesson, json_text(mistake, "function")) ||
           fail_with(error, "\"function\" must be one of this lesson's");
}

json_t *mistakes_read(const struct lesson *lesson, GError **error)
{
    g_autofree char *path = lesson_path(lesson, "solutions", "mistakes.json");
    json_auto_t *list = json_read_list(path, "mistakes", error);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!check_mistake(lesson, list, json_array_get(list, i), error)) {
            g_prefix_error(error, "%s: %s: ", path, json_text(json_array_get(list, i), "id"));
            return NULL;
        }
    }
    return json_incref(list);
}

/* Run a source on the small cases: those of one function, or else those that use helpers. */
static bool run_source(struct solver *solver, const struct lesson *lesson, const char *source,
                       const char *function, struct trial *trial, GError **error)
{
    g_autoptr(Program) program =
        program_build(solver->sandbox, lesson, source, BUILD_SOLUTION, error);
    struct helpers helpers = solver_helpers(solver);
    g_autoptr(Runner) runner = program ? runner_new(program, false, &helpers, error) : NULL;
    for (guint i = 0; runner && i < trial->suite->tests->len; i++) {
        const struct test *test = trial->suite->tests->pdata[i];
        const struct function *called = test->call.function;
        bool wanted = function ? strcmp(called->name, function) == 0
                               : json_object_get(called->json, "helpers") != NULL;
        if (wanted && test_size(test) <= LARGE_CASE &&
            !runner_observe(runner, &test->call, true, &trial->outcomes[i], error))
            return false;
    }
    return runner != NULL;
}

/* Whether a student could learn from this outcome, if it is wrong. */
static bool is_telling(const struct test *test, const struct outcome *outcome)
{
    return test_size(test) <= TINY &&
           (outcome->ending == ENDING_RETURNED || outcome->ending == ENDING_REFUSED);
}

static bool record_mistake(struct solver *solver, const struct lesson *lesson, const char *solution,
                           const json_t *mistake, struct suite *suite, GError **error)
{
    const struct function *function = lesson_function(lesson, json_text(mistake, "function"));
    g_autofree char *source = source_with_mistake(solution, mistake, error);
    g_autoptr(Trial) trial = trial_new(suite, false);
    if (!source || !run_source(solver, lesson, source, function->name, trial, error))
        return false;
    const json_t *twin = trial_mistake(trial, function);
    if (twin)
        return fail_with(
            error, "it behaves like %s on every visible case; add a case that tells them apart",
            json_text(twin, "id"));

    bool shown = false;
    for (guint i = 0; i < suite->tests->len; i++) {
        const struct test *test = suite->tests->pdata[i];
        const struct outcome *outcome = &trial->outcomes[i];
        if (outcome->ending == ENDING_NOT_RUN ||
            outcomes_agree(&test->call, &test->expected, outcome))
            continue;
        if (outcome->ending == ENDING_TIMEOUT)
            return fail_with(error, "it runs out of time on \"%s\", so it cannot be recognised",
                             json_text(test->about, "name"));
        json_object_set_new(json_object_get(test->about, "mistakes"), json_text(mistake, "id"),
                            outcome_to_json(&test->call, outcome));
        shown |= is_telling(test, outcome);
    }
    json_t *entry = json_copy((json_t *)mistake);
    json_object_del(entry, "edits");
    json_array_append_new(json_object_get(suite->about, "mistakes"), entry);
    return shown || fail_with(error, "it gives no wrong value on a tiny visible case; add one");
}

/* What a mistake gives on a case, as the table records it. */
static void recorded_outcome(const struct test *test, const char *id, struct outcome *outcome)
{
    const json_t *wrong = json_object_get(json_object_get(test->about, "mistakes"), id);
    if (wrong)
        outcome_from_json(&test->call, wrong, outcome);
    else
        outcome_copy(outcome, &test->expected);
}

/* Whether a case that uses no data shows the mistake or, given another, tells the two apart. */
static bool stands_without_data(const struct suite *suite, const char *id, const char *other)
{
    for (guint i = 0; i < suite->tests->len; i++) {
        const struct test *test = suite->tests->pdata[i];
        g_auto(Outcome) first = {0};
        g_auto(Outcome) second = {0};
        recorded_outcome(test, id, &first);
        recorded_outcome(test, other ? other : "", &second);
        if (!json_flag(test->about, "from_data") && (other || is_telling(test, &first)) &&
            !outcomes_agree(&test->call, &first, &second))
            return true;
    }
    return false;
}

void mistakes_note_data(const struct suite *suite, json_t *notes)
{
    const json_t *mistakes = json_object_get(suite->about, "mistakes");
    for (size_t i = 0; i < json_array_size(mistakes); i++) {
        const char *id = json_text(json_array_get(mistakes, i), "id");
        if (!stands_without_data(suite, id, NULL))
            json_array_append_new(notes, json_sprintf("only a data set shows the mistake %s", id));
        for (size_t j = 0; j < i; j++) {
            const char *other = json_text(json_array_get(mistakes, j), "id");
            if (!stands_without_data(suite, id, other))
                json_array_append_new(
                    notes, json_sprintf("only a data set tells the mistake %s from %s", id, other));
        }
    }
}

static bool add_helpers(const struct course *course, const struct lesson *lesson,
                        struct suite *suite, GError **error)
{
    for (guint i = 0; i < lesson->functions->len; i++) {
        const struct function *function = lesson->functions->pdata[i];
        const json_t *names = json_object_get(function->json, "helpers");
        g_autofree char *harness = lesson_path(lesson, "lessons", "harness.c");
        if (json_array_size(names) && !g_file_test(harness, G_FILE_TEST_EXISTS))
            return fail_with(error, "lessons/%s/lesson.json: %s: \"helpers\" needs a harness.c",
                             lesson->id, function->name);
        for (size_t j = 0; j < json_array_size(names); j++) {
            const char *name = json_string_value(json_array_get(names, j));
            const struct function *helper = course_function(course, name, NULL);
            if (!helper || lesson_function(lesson, name))
                return fail_with(
                    error,
                    "lessons/%s/lesson.json: %s: the helper %s is no function of another lesson",
                    lesson->id, function->name, name);
            if (!suite_helper(suite, name))
                g_ptr_array_add(suite->helpers, function_parse(helper->json, NULL));
        }
    }
    return true;
}

static bool record_right_answers(struct solver *solver, const struct lesson *lesson,
                                 const struct suite *suite, GError **error)
{
    g_autoptr(GPtrArray) paths = files_matching("solutions/%s/right/*.c", lesson->id);
    g_ptr_array_insert(paths, 0, g_strdup(lesson->solution));
    for (guint i = 0; suite->helpers->len > 0 && i < paths->len; i++) {
        g_autofree char *source = file_read(paths->pdata[i], error);
        g_autoptr(Trial) trial = trial_new(suite, false);
        if (!source || !run_source(solver, lesson, source, NULL, trial, error)) {
            g_prefix_error(error, "%s: ", (const char *)paths->pdata[i]);
            return false;
        }
    }
    return true;
}

bool mistakes_record(struct solver *solver, const struct lesson *lesson, struct suite *suite,
                     GError **error)
{
    json_object_set_new(suite->about, "mistakes", json_array());
    for (guint i = 0; i < suite->tests->len; i++) {
        const struct test *test = suite->tests->pdata[i];
        if (test_size(test) <= LARGE_CASE)
            json_object_set_new(test->about, "mistakes", json_object());
    }
    solver->answers = suite->answers;
    json_auto_t *mistakes = mistakes_read(lesson, error);
    g_autofree char *solution = mistakes ? file_read(lesson->solution, error) : NULL;
    if (!solution || !add_helpers(solver->course, lesson, suite, error) ||
        !record_right_answers(solver, lesson, suite, error))
        return false;

    g_autoptr(GString) problems = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(mistakes); i++) {
        const json_t *mistake = json_array_get(mistakes, i);
        g_autoptr(GError) problem = NULL;
        if (!record_mistake(solver, lesson, solution, mistake, suite, &problem))
            g_string_append_printf(problems, "\nsolutions/%s/mistakes.json: %s: %s", lesson->id,
                                   json_text(mistake, "id"), problem->message);
    }
    return problems->len == 0 || fail_with(error, "%s", problems->str + 1);
}
