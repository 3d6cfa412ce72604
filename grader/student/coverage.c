/* make coverage: which lines and branches of an exercise the tests reach. */
#include "student/commands.h"

#include "base/files.h"
#include "base/pool.h"
#include "base/spawn.h"
#include "verdict/work.h"

#include <stdio.h>

#define FOLDER "build/exercise-coverage"
#define OBJECTS (FOLDER "/objects")

struct coverage {
    struct grader *grader;
    json_t *lessons; /* the results of those that can be run */
    bool solutions;
};

static bool run_cases(const struct coverage *coverage, const json_t *result, GError **error)
{
    struct grader *grader = coverage->grader;
    const struct lesson *lesson = course_lesson(grader->course, json_text(result, "id"));
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    /* The hidden cases decide most of a grade, so on the solutions they are held to it alone. */
    for (int hidden = coverage->solutions; hidden <= lesson->has_solution; hidden++) {
        const struct suite *suite =
            (hidden ? grader_hidden : grader_visible)(grader, lesson, error);
        if (!suite)
            return false;
        g_ptr_array_extend(tests, suite->tests, NULL, NULL);
    }
    g_autofree char *folder = g_build_filename(OBJECTS, lesson->id, NULL);
    g_autofree char *program = g_build_filename(folder, "program", NULL);
    if (!standalone_build(grader, lesson, json_text(result, "file"), tests, "--coverage", folder,
                          error) ||
        !spawn((const char *const[]){program, NULL}, NULL, error))
        return false;
    g_autoptr(GPtrArray) counts = files_matching("%s/*.gc??", folder);
    for (guint i = 0; i < counts->len; i++)
        if (!strstr(counts->pdata[i], "/exercise.gc"))
            files_remove(counts->pdata[i]);
    return true;
}

static json_t *cover_lesson(size_t index, void *data)
{
    const struct coverage *coverage = data;
    GError *error = NULL;
    if (run_cases(coverage, json_array_get(coverage->lessons, index), &error))
        return json_pack("{sb}", "ran", true);
    fault(error);
    return json_object();
}

int command_coverage(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autofree char *from = settings->from ? path_resolve(settings->from) : NULL;
    g_autofree char *solutions = path_resolve("solutions");
    if (settings->from && (!from || g_strcmp0(from, solutions) != 0)) {
        (void)fail_with(&error, "Coverage runs code unconfined, so FROM can only be solutions.");
        return fault(error);
    }
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    json_auto_t *whole = lessons ? grade_work(grader, lessons, settings->from, &error) : NULL;
    if (!whole)
        return fault(error);

    json_auto_t *runnable = json_array();
    for (guint i = 0; i < lessons->len; i++) {
        json_t *result = json_array_get(json_object_get(whole, "lessons"), i);
        if (json_array_size(json_object_get(result, "functions")) == 0)
            printf("%s cannot be run; `make grade` says why.\n", json_text(result, "id"));
        else if (json_flag(result, "attempted") || settings->lesson)
            json_array_append(runnable, result);
    }
    if (json_array_size(runnable) == 0) {
        puts("There is no attempted exercise to measure yet.");
        return EXIT_FINE;
    }

    files_remove(FOLDER);
    struct coverage coverage = {grader, runnable, settings->from != NULL};
    json_auto_t *runs = pool_collect(json_array_size(runnable), cover_lesson, &coverage);
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (!json_flag(json_array_get(runs, i), "ran"))
            return EXIT_FAULT;
    const char *const argv[] = {"sh",
                                "grader/student/coverage.sh",
                                grader->sandbox->toolchain.compiler,
                                OBJECTS,
                                FOLDER,
                                "lines",
                                NULL};
    return spawn(argv, NULL, &error) ? EXIT_FINE : fault(error);
}
