/* make coverage: which lines and branches of an exercise the tests reach. */
#include "student/commands.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/spawn.h"
#include "core/verdict/work.h"

#include <stdio.h>

#define FOLDER "build/exercise-coverage"
#define OBJECTS (FOLDER "/objects")

struct coverage {
    struct grader *grader;
    GPtrArray *lessons; /* the results of those that can be run */
    bool solutions;
};

static bool run_cases(const struct coverage *coverage, const struct lesson_result *result,
                      GError **error)
{
    struct grader *grader = coverage->grader;
    const struct lesson *lesson = course_lesson(grader->course, result->id);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    /* On the solutions only the hidden cases run, to show that they alone reach every line. */
    for (int hidden = coverage->solutions; hidden <= lesson->has_solution; hidden++) {
        const struct suite *suite =
            (hidden ? grader_hidden : grader_visible)(grader, lesson, error);
        if (!suite)
            return false;
        g_ptr_array_extend(tests, suite->tests, NULL, NULL);
    }
    g_autofree char *folder = g_build_filename(OBJECTS, lesson->id, NULL);
    g_autofree char *program = g_build_filename(folder, "program", NULL);
    if (!standalone_build(grader, lesson, result->file, tests, "--coverage", folder, error) ||
        !spawn((const char *const[]){program, NULL}, NULL, error))
        return false;
    g_autoptr(GPtrArray) counts = files_matching("%s/*.gc??", folder);
    FOR_EACH (const char, path, counts)
        if (!strstr(path, "/exercise.gc"))
            files_remove(path);
    return true;
}

/* What came of one lesson's job. */
struct measured {
    char *problem; /* "" if there was none */
};

static DEFINE_SCHEMA(measured_schema, struct measured,
                     {"problem", TEXT_AT(struct measured, problem)});

static void *cover_lesson(size_t index, void *data)
{
    const struct coverage *coverage = data;
    struct measured *measured = record_new(&measured_schema);
    g_autoptr(GError) error = NULL;
    if (!run_cases(coverage, coverage->lessons->pdata[index], &error))
        record_set(&measured->problem, error->message);
    return measured;
}

/* A line counts as reached even if the function then crashes, or stops at a blank. */
static void say_shortfalls(const GPtrArray *lessons)
{
    const char *heading = "\nA line that was reached may still be wrong. These do not pass yet, "
                          "and `make grade` says more:\n";
    FOR_EACH (const struct lesson_result, lesson, lessons) {
        FOR_EACH (const struct function_result, function, lesson->functions) {
            if (function->status == STATUS_PASSED || function->status == STATUS_UNJUDGED)
                continue;
            printf("%s  %-16s %s %s\n", heading, lesson->id, function->name,
                   function->status == STATUS_UNFINISHED        ? "still has a blank"
                   : function->finding.ending == ENDING_CRASHED ? "crashes"
                                                                : "fails its tests");
            heading = "";
        }
    }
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
    g_autorecord struct result *whole =
        lessons ? grade_work(grader, lessons, settings->from, &error) : NULL;
    if (!whole)
        return fault(error);

    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    FOR_EACH (struct lesson_result, result, whole->lessons) {
        if (result->functions->len == 0)
            printf("%s cannot be run; `make grade` says why.\n", result->id);
        else if (result->attempted || settings->lesson)
            g_ptr_array_add(runnable, result);
    }
    if (runnable->len == 0) {
        puts("There is no attempted exercise to measure yet.");
        return EXIT_FINE;
    }

    files_remove(FOLDER);
    struct coverage coverage = {grader, runnable, settings->from != NULL};
    g_autoptr(GPtrArray) runs =
        pool_collect(runnable->len, cover_lesson, &measured_schema, &coverage);
    FOR_EACH (const struct measured, measured, runs) {
        if (!measured || *measured->problem) {
            (void)fail_with(&error, "%s", measured ? measured->problem : "a lesson's job died");
            return fault(error);
        }
    }
    const char *const argv[] = {"sh",
                                "grader/student/coverage.sh",
                                sandbox_compiler(grader->sandbox),
                                OBJECTS,
                                FOLDER,
                                "lines",
                                NULL};
    fflush(stdout);
    if (!spawn(argv, NULL, &error))
        return fault(error);
    say_shortfalls(runnable);
    return EXIT_FINE;
}
