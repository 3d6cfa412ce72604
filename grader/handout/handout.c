/* make handout */
#include "handout/handout.h"

#include "core/course/editor.h"
#include "core/pack/tables.h"
#include "handout/contents.h"
#include "handout/pages.h"
#include "handout/release.h"
#include "handout/seed.h"

#include <stdio.h>

/* The chosen lessons together with those that the folder was given before, in course order. Where
 * none was named, an earlier handout is only brought up to date, since a release cannot be undone.
 */
static GPtrArray *lessons_to_release(const struct course *course, const struct packing *packing,
                                     const struct manifest *manifest, GError **error)
{
    g_autofree char *chosen = lesson_ids(packing->lessons);
    g_autoptr(GString) ids = g_string_new(packing->named || !manifest->lessons->len ? chosen : "");
    FOR_EACH (const char, id, manifest->lessons)
        g_string_append_printf(ids, " %s", id);
    GPtrArray *lessons = course_select(course, ids->str, error);
    g_prefix_error(error, "That handout has a lesson that this course has lost or renamed.\n");
    return lessons;
}

bool handout_write(const struct grader *grader, const struct packing *packing, GError **error)
{
    const char *folder = packing->out;
    g_autorecord struct manifest *manifest = release_open(folder, error);
    g_autoptr(GPtrArray) lessons =
        manifest ? lessons_to_release(grader->course, packing, manifest, error) : NULL;
    if (!lessons || !require_current_tables(grader, lessons, error))
        return false;
    const char *groups[] = {"core", "lesson", "student", packing->decoding ? "decoding" : NULL,
                            NULL};
    g_autoptr(GTree) bundle = bundle_new();
    if (!contents_add(bundle, groups, lessons, error) ||
        !release_add_stubs(bundle, folder, lessons, error) ||
        !pages_add(bundle, grader->course, lessons, error))
        return false;
    pages_tidy(bundle);
    g_autofree char *flags = editor_flags(lessons);
    bundle_add_text(bundle, EDITOR_FLAGS_FILE, flags);
    if (!install_check(folder, bundle, error))
        return false;
    g_autorecord struct term *term = term_begin(grader->course, manifest, packing->new_seed, error);
    if (!term || !release_write(term, folder, manifest, bundle, lessons, error))
        return false;

    printf("%s holds lesson%s", folder, lessons->len == 1 ? "" : "s");
    FOR_EACH (const struct lesson, lesson, lessons)
        printf(" %s", lesson->number);
    puts(packing->decoding ? ", and lib/decoding, which has answers to the exercises." : ".");
    return true;
}
