/* make handout */
#include "handout/handout.h"

#include "core/base/files.h"

#include <stdio.h>

/* The chosen lessons together with those that the folder was given before, in course order. */
static GPtrArray *with_released(const struct course *course, GPtrArray *chosen,
                                const json_t *manifest, GError **error)
{
    const json_t *released = json_object_get(manifest, "lessons");
    g_autoptr(GString) ids = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(released); i++)
        g_string_append_printf(ids, " %s", json_string_value(json_array_get(released, i)));
    for (guint i = 0; i < chosen->len; i++)
        g_string_append_printf(ids, " %s", ((const struct lesson *)chosen->pdata[i])->id);
    GPtrArray *lessons = course_select(course, ids->str, error);
    g_prefix_error(error, "That handout has a lesson that this course has lost or renamed.\n");
    return lessons;
}

/* Where no lesson was named, an earlier handout is only brought up to date: a release is for good.
 */
static bool write_handout(struct grader *grader, GPtrArray *chosen, bool named, const char *folder,
                          GError **error)
{
    json_auto_t *manifest = release_open(folder, error);
    if (!named && json_object_get(manifest, "lessons"))
        g_ptr_array_set_size(chosen, 0);
    g_autoptr(GPtrArray) lessons =
        manifest ? with_released(grader->course, chosen, manifest, error) : NULL;
    if (!lessons || !require_current_tables(grader, lessons, error))
        return false;
    const char *groups[] = {"core", "lesson", "student", options.decoding ? "decoding" : NULL,
                            NULL};
    g_autoptr(GTree) bundle = bundle_new();
    if (!contents_add(bundle, groups, lessons, error) ||
        !release_add_stubs(bundle, folder, lessons, error) ||
        !pages_add(bundle, grader->course, lessons, error))
        return false;
    pages_tidy(bundle);
    if (!release_write(grader->course, folder, manifest, bundle, lessons, error))
        return false;

    printf("%s holds lesson%s", folder, lessons->len == 1 ? "" : "s");
    for (guint i = 0; i < lessons->len; i++)
        printf(" %s", ((const struct lesson *)lessons->pdata[i])->number);
    puts(options.decoding ? ", and lib/decoding, which has answers to the exercises." : ".");
    return true;
}

int command_handout(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    if (!options.out) {
        (void)fail_with(&error, "Say where the handout goes: make handout OUT=../students");
        return fault(error);
    }
    g_autofree char *folder = path_typed(options.out);
    g_autoptr(GPtrArray) chosen =
        course_choose(grader->course, options.assignment, settings->lesson, NULL, &error);
    bool named = options.assignment || settings->lesson;
    return chosen && write_handout(grader, chosen, named, folder, &error) ? EXIT_FINE
                                                                          : fault(error);
}
