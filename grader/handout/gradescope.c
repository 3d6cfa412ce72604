/* make gradescope: the zip is the course without its pages, and with the autograder's program. */
#include "handout/handout.h"

#include "core/pack/place.h"
#include "core/pack/tables.h"
#include "handout/contents.h"
#include "handout/seed.h"
#include "handout/template.h"

#include <stdio.h>

bool gradescope_write(const struct grader *grader, const struct packing *packing, GError **error)
{
    const char *zip = packing->out;
    if (!require_private_place(zip, "the solutions", error) || !bundle_check_zip_name(zip, error) ||
        !require_current_tables(grader, packing->lessons, error))
        return false;
    g_autorecord struct term *term = term_begin(grader->course, NULL, packing->new_seed, error);
    if (!term || !term_save(term, error))
        return false;
    double points = 0;
    FOR_EACH (const struct lesson, lesson, packing->lessons)
        points += lesson->points;
    g_autofree char *ids = lesson_ids(packing->lessons);
    g_autofree char *quoted = g_shell_quote(ids);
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
           zip, ids, points);
    return true;
}
