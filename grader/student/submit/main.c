/* make submit: pack the exercises, and say what is in the pack. */
#include "core/base/files.h"
#include "core/pack/bundle.h"
#include "core/verdict/command.h"
#include "core/verdict/report.h"
#include "core/verdict/work.h"

#include <math.h>
#include <stdio.h>

static char *out, *assignment;

static char *describe_score(double score, double max_score)
{
    g_autofree char *earned = points_text(score);
    g_autofree char *most = points_text(max_score);
    return isnan(score) ? g_strdup(earned) : g_strconcat(earned, "/", most, NULL);
}

static void list_lesson(const struct lesson *lesson, const struct lesson_result *result)
{
    if (result->status == STATUS_MISSING) {
        printf("  %-40s LEFT OUT. %s\n", lesson->exercise, result->finding.message);
        return;
    }
    g_autofree char *score = describe_score(result->score, result->max_score);
    printf("  %-40s %7s  ", lesson->exercise, score);
    if (result->status == STATUS_COMPILE_ERROR)
        puts("does not compile");
    else if (result->status == STATUS_ERROR)
        puts("packed, but the grader failed; see `make grade`");
    else
        printf("%s, %u blank%s left\n", status_names[result->status], result->blanks->len,
               result->blanks->len == 1 ? "" : "s");
    if (*result->note)
        printf("    %s The zip has only the file that was graded.\n", result->note);
    g_autofree char *misplaced = report_misplaced_work(lesson, result);
    if (misplaced)
        printf("    You have work in %s, which is NOT in the zip. `make grade` says what to do.\n",
               misplaced);
}

/* Work that fails is packed all the same, and so is work that the grader could not grade. */
static bool pack_work(const GPtrArray *lessons, const GPtrArray *results, const char *zip,
                      GError **error)
{
    g_autoptr(GTree) bundle = bundle_new();
    for (guint i = 0; i < lessons->len; i++) {
        const struct lesson *lesson = lessons->pdata[i];
        const struct lesson_result *result = results->pdata[i];
        if (result->status != STATUS_MISSING &&
            !bundle_add_file(bundle, lesson->exercise,
                             *result->file ? result->file : lesson->exercise, error))
            return false;
    }
    if (g_tree_nnodes(bundle) == 0)
        return fail_with(error, "There is nothing to pack: exercises/ has none of these lessons.");
    return bundle_write_zip(bundle, zip, error);
}

static int command_submit(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autofree char *zip = path_typed(out ? out : "build/submission.zip");
    g_autoptr(GPtrArray) lessons =
        course_choose(grader->course, assignment, settings->lesson, NULL, &error);
    grader->visible_only = true;
    g_autorecord struct result *whole = lessons ? grade_work(grader, lessons, NULL, &error) : NULL;
    if (!whole || !pack_work(lessons, whole->lessons, zip, &error))
        return fault(error);

    for (guint i = 0; i < lessons->len; i++)
        list_lesson(lessons->pdata[i], whole->lessons->pdata[i]);
    g_autofree char *score = describe_score(whole->score, whole->max_score);
    printf("\nVisible score: %s. The visible cases carry %g%% of the points.\n"
           "Wrote %s. Nothing has been sent: hand that file in as your instructor asks.\n",
           score, grader->course->visible_percent, zip);
    return EXIT_FINE;
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {{"submit", command_submit}, {NULL, NULL}};
    static const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The zip to write", "FILE"},
        {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &assignment, "Pack only its lessons", "NAME"},
        {0},
    };
    return command_main(argc, argv, commands, options);
}
