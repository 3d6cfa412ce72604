/* make check-lesson: the proof that a lesson's tests accept what is right and name what is wrong.
 */
#include "author/author.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/oracle/oracle.h"
#include "core/verdict/picture.h"
#include "core/verdict/report.h"
#include "core/verdict/untyped.h"

#include <stdio.h>

/* "tokens" is what a data set brings, so it may wait for one. */
static bool check_list(const struct lesson *lesson, const struct suite *visible, const char *list,
                       GError **error)
{
    bool given = !*list || strcmp(list, "tokens") == 0;
    for (guint i = 0; !given && i < visible->tests->len; i++)
        given = test_name_of(visible->tests->pdata[i], list, 0) != NULL;
    return given || fail_with(error, "lessons/%s/lesson.json: no case has names called \"%s\"",
                              lesson->id, list);
}

bool lesson_files_check(const struct grader *grader, struct solver *solver,
                        const struct lesson *lesson, const struct suite *visible,
                        const json_t *figures, GError **error)
{
    for (guint i = 0; i < lesson->functions->len; i++) {
        const struct function *function = lesson->functions->pdata[i];
        for (const struct arg *arg = function->args; arg < function->args + function->count; arg++)
            if (!check_list(lesson, visible, arg->index, error) ||
                !check_list(lesson, visible, arg->value, error))
                return false;
    }
    json_auto_t *equivalent = mutants_read_equivalent(lesson, error);
    return equivalent && picture_check(grader->home, lesson, visible, error) &&
           oracle_check_hidden(solver, lesson, figures, error);
}

struct checker {
    struct grader *grader;
    const GPtrArray *lessons;
    const struct lesson *lesson; /* the one being checked */
    json_t *problems;
};

static struct lesson_result *grade_text(const struct checker *checker, const char *source)
{
    g_autoptr(GBytes) file = g_bytes_new(source, strlen(source));
    return grade_file(checker->grader, checker->lesson, file);
}

static void complain(const struct checker *checker, const char *what, const char *should,
                     const struct lesson_result *result)
{
    const struct function_result *function = result_next_function(result);
    const char *mistake = function ? function->mistake : "";
    g_autofree char *message =
        text_indent(function ? function->finding.message : result->finding.message, "    ");
    json_array_append_new(checker->problems,
                          json_sprintf("%s %s, but is %s with %g points%s%s%s\n%s", what, should,
                                       status_names[result->status], result->score,
                                       checker->grader->as_handout ? " in a handout" : "",
                                       *mistake ? ", as " : "", mistake, message));
}

static void check_file(const struct checker *checker, const char *path, enum status status)
{
    g_autofree char *source = file_read(path, NULL);
    g_autorecord struct lesson_result *result = grade_text(checker, source ? source : "");
    bool passing = status == STATUS_PASSED;
    if (result->status != status || result->score != (passing ? result->max_score : 0))
        complain(checker, path, passing ? "should pass" : "should be unfinished and earn nothing",
                 result);
}

static size_t check_mistakes(const struct checker *checker)
{
    g_autoptr(GPtrArray) mistakes = mistakes_read(checker->lesson, NULL);
    g_autofree char *solution = file_read(checker->lesson->solution, NULL);
    FOR_EACH (const struct mistake, mistake, mistakes) {
        g_autofree char *source = source_with_mistake(solution, mistake, NULL);
        g_autorecord struct lesson_result *result = grade_text(checker, source);
        if (result->status != STATUS_FAILED || result->mistakes->len != 1 ||
            strcmp(result->mistakes->pdata[0], mistake->id) != 0)
            complain(checker, mistake->id, "should fail and be named", result);
    }
    return mistakes->len;
}

static json_t *check_lesson(size_t index, void *data)
{
    const struct checker *all = data;
    struct grader *grader = all->grader;
    const struct lesson *lesson = all->lessons->pdata[index];
    struct checker checker = {grader, all->lessons, lesson, json_array()};
    g_autoptr(GPtrArray) right = files_matching("solutions/%s/right/*.c", lesson->id);
    check_file(&checker, lesson->stub, STATUS_UNFINISHED);
    check_file(&checker, lesson->solution, STATUS_PASSED);
    for (guint i = 0; i < right->len; i++)
        check_file(&checker, right->pdata[i], STATUS_PASSED);

    /* From here on, as a student has it: with the table alone. */
    grader->as_handout = true;
    const struct suite *visible = grader_visible(grader, lesson, NULL);
    for (guint i = 0; visible && visible->helpers->len > 0 && i < right->len; i++)
        check_file(&checker, right->pdata[i], STATUS_PASSED);
    size_t mistakes = check_mistakes(&checker);
    json_t *notes = json_array();
    if (visible)
        mistakes_note_data(visible, notes);
    return json_pack("{so so si si}", "problems", checker.problems, "notes", notes, "right",
                     (int)right->len, "mistakes", (int)mistakes);
}

static bool report_drift(json_t *files)
{
    bool current = true;
    const char *path;
    const json_t *text;
    json_object_foreach (files, path, text) {
        if (g_str_has_prefix(path, "exercises/") ||
            tables_is_current(path, json_string_value(text)))
            continue;
        printf("%s is out of date: run `make tables`.\n", path);
        current = false;
    }
    return current;
}

int command_check(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    json_auto_t *files = lessons ? tables_compute(grader, lessons, &error) : NULL;
    if (!files)
        return fault(error);
    if (!report_drift(files))
        return EXIT_WRONG_WORK;

    grader->uncached = true;
    struct checker all = {.grader = grader, .lessons = lessons};
    json_auto_t *reports = untyped_pool_run(lessons->len, check_lesson, NULL, &all);
    int code = EXIT_FINE;
    for (guint i = 0; i < lessons->len; i++) {
        const char *id = ((const struct lesson *)lessons->pdata[i])->id;
        const json_t *report = json_array_get(reports, i);
        const json_t *problems = json_object_get(report, "problems");
        const json_t *notes = json_object_get(report, "notes");
        for (size_t j = 0; j < json_array_size(notes); j++)
            printf("note  %s: %s; add a tiny case with numbers of its own\n", id,
                   json_string_value(json_array_get(notes, j)));
        if (problems && json_array_size(problems) == 0) {
            printf("ok    %s: tables current, stub unfinished, solution and %g other answers pass, "
                   "%g mistakes named\n",
                   id, json_number(report, "right"), json_number(report, "mistakes"));
            continue;
        }
        code = EXIT_WRONG_WORK;
        printf("FAIL  %s%s\n", id, problems ? "" : ": its tree.c crashed");
        for (size_t j = 0; j < json_array_size(problems); j++)
            printf("  %s", json_string_value(json_array_get(problems, j)));
    }
    return code;
}

/* For make handout and make gradescope: fail, naming the first file that is out of date. */
int command_current(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    json_auto_t *files = lessons ? tables_compute(grader, lessons, &error) : NULL;
    const char *path;
    const json_t *text;
    json_object_foreach (files, path, text)
        if (!error && !g_str_has_prefix(path, "exercises/") &&
            !tables_is_current(path, json_string_value(text)))
            (void)fail_with(
                &error, "%s is out of date: run `make tables` first.%s", path,
                g_str_has_suffix(path, ".c")
                    ? " A stub is made from its solution, so an edit belongs in solutions/."
                    : "");
    return error ? fault(error) : EXIT_FINE;
}
