/* make gradescope: the zip is a course without its pages, and with the autograder's program. */
#include "handout/handout.h"

#include "core/base/files.h"

#include <stdio.h>

static bool write_autograder(struct grader *grader, const GPtrArray *lessons, const char *zip,
                             GError **error)
{
    if (!require_private_place(zip, "the solutions", error) || !bundle_check_zip_name(zip, error) ||
        !require_current_tables(grader, lessons, error))
        return false;
    json_auto_t *record = term_begin(grader->course, NULL, error);
    if (!record || !term_save(record, error))
        return false;
    double points = 0;
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < lessons->len; i++) {
        const struct lesson *lesson = lessons->pdata[i];
        g_string_append_printf(ids, "%s%s", i ? " " : "", lesson->id);
        points += lesson->points;
    }
    g_autofree char *quoted = g_shell_quote(ids->str);
    json_auto_t *values = json_pack("{ss}", "lessons", quoted);

    /* One lesson's cases may call any other's solution, so all of them go. */
    const char *const groups[] = {"core", "lesson", "autograder", NULL};
    g_autoptr(GTree) bundle = bundle_new();
    if (!contents_add(bundle, groups, grader->course->lessons, error) ||
        !template_add(bundle, "setup.sh", "gradescope/setup.sh", values, error) ||
        !template_add(bundle, "run_autograder", "gradescope/run_autograder", values, error) ||
        !bundle_write_zip(bundle, zip, error))
        return false;
    printf("Wrote %s, which grades %s.\n"
           "Set the assignment's autograder points to %g. The zip holds the solutions and the "
           "seed: keep it private.\n",
           zip, ids->str, points);
    return true;
}

int command_gradescope(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autofree char *zip = path_typed(options.out ? options.out : "build/autograder.zip");
    g_autoptr(GPtrArray) lessons =
        course_choose(grader->course, options.assignment, settings->lesson, NULL, &error);
    return lessons && write_autograder(grader, lessons, zip, &error) ? EXIT_FINE : fault(error);
}
