/* make check-lesson: the proof that a lesson's tests accept what is right and name what is wrong.
 */
#include "author/author.h"

#include "base/files.h"
#include "base/pool.h"
#include "base/text.h"
#include "oracle/oracle.h"
#include "verdict/picture.h"
#include "verdict/report.h"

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

static json_t *grade_text(const struct checker *checker, const char *source)
{
    g_autoptr(GBytes) file = g_bytes_new(source, strlen(source));
    return grade_file(checker->grader, checker->lesson, file);
}

static void complain(const struct checker *checker, const char *what, const char *should,
                     const json_t *result)
{
    const json_t *function = report_next_function(result);
    g_autofree char *message =
        text_indent(json_text(function ? function : result, "message"), "    ");
    json_array_append_new(checker->problems,
                          json_sprintf("%s %s, but is %s with %g points%s%s%s\n%s", what, should,
                                       json_text(result, "status"), json_number(result, "score"),
                                       checker->grader->as_handout ? " in a handout" : "",
                                       *json_text(function, "mistake") ? ", as " : "",
                                       json_text(function, "mistake"), message));
}

static void check_file(const struct checker *checker, const char *path, const char *status)
{
    g_autofree char *source = file_read(path, NULL);
    json_auto_t *result = grade_text(checker, source ? source : "");
    bool passing = strcmp(status, "passed") == 0;
    double due = passing ? json_number(result, "max_score") : 0;
    if (!json_text_is(result, "status", status) || json_number(result, "score") != due)
        complain(checker, path, passing ? "should pass" : "should be unfinished and earn nothing",
                 result);
}

static size_t check_mistakes(const struct checker *checker)
{
    json_auto_t *mistakes = mistakes_read(checker->lesson, NULL);
    g_autofree char *solution = file_read(checker->lesson->solution, NULL);
    for (size_t i = 0; i < json_array_size(mistakes); i++) {
        const json_t *mistake = json_array_get(mistakes, i);
        g_autofree char *source = source_with_mistake(solution, mistake, NULL);
        json_auto_t *result = grade_text(checker, source);
        json_auto_t *named = json_pack("[s]", json_text(mistake, "id"));
        if (!json_text_is(result, "status", "failed") ||
            !json_equal(json_object_get(result, "mistakes"), named))
            complain(checker, json_text(mistake, "id"), "should fail and be named", result);
    }
    return json_array_size(mistakes);
}

static json_t *check_lesson(size_t index, void *data)
{
    const struct checker *all = data;
    struct grader *grader = all->grader;
    const struct lesson *lesson = all->lessons->pdata[index];
    struct checker checker = {grader, all->lessons, lesson, json_array()};
    g_autoptr(GPtrArray) right = files_matching("solutions/%s/right/*.c", lesson->id);
    check_file(&checker, lesson->stub, "unfinished");
    check_file(&checker, lesson->solution, "passed");
    for (guint i = 0; i < right->len; i++)
        check_file(&checker, right->pdata[i], "passed");

    /* From here on, as a student has it: with the table alone. */
    grader->as_handout = true;
    const struct suite *visible = grader_visible(grader, lesson, NULL);
    for (guint i = 0; visible && visible->helpers->len > 0 && i < right->len; i++)
        check_file(&checker, right->pdata[i], "passed");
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
    json_auto_t *reports = pool_collect(lessons->len, check_lesson, &all);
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
