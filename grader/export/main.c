/* make export */
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/pack/bundle.h"
#include "core/pack/place.h"
#include "export/credits.h"
#include "export/folder.h"
#include "export/render.h"

#include <stdio.h>

/* The lessons in order. The whole course also has its pages without an exercise, such as a primer.
 */
static GPtrArray *chapter_ids(const GPtrArray *lessons, bool is_whole)
{
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) pages = is_whole ? files_matching("lessons/[0-9]*/README.md") : NULL;
    FOR_EACH (const char, page, pages) {
        g_autofree char *folder = g_path_get_dirname(page);
        g_ptr_array_add(ids, g_path_get_basename(folder));
    }
    FOR_EACH (const struct lesson, lesson, lessons)
        if (!words_have(ids, lesson->id))
            g_ptr_array_add(ids, g_strdup(lesson->id));
    return ids;
}

static void report(const char *out, const GPtrArray *chapters)
{
    size_t tables = 0;
    size_t pictures = 0;
    FOR_EACH (const struct chapter, chapter, chapters)
        FOR_EACH (const struct item, item, chapter->items)
            *(item->table ? &tables : &pictures) += 1;
    printf("Wrote %zu table%s and %zu picture%s. %s/index.md lists them, with their credits.\n",
           tables, tables == 1 ? "" : "s", pictures, pictures == 1 ? "" : "s", out);
}

static bool export_chapters(const struct course *course, const GPtrArray *ids, const char *out,
                            GError **error)
{
    g_autoptr(GPtrArray) catalogue = catalogue_new();
    g_autoptr(GPtrArray) chapters = g_ptr_array_new_with_free_func(chapter_free);
    FOR_EACH (const char, id, ids) {
        const struct lesson *lesson = course_lesson(course, id);
        struct chapter *chapter = chapter_new(id);
        g_ptr_array_add(chapters, chapter);
        if (!credits_find(catalogue, id, chapter->sets, error) ||
            !chapter_add_shown(chapter, error) ||
            (lesson && !chapter_add_cases(chapter, lesson, error)))
            return false;
    }
    g_autoptr(GTree) bundle = bundle_new();
    render_indexes(bundle, course->title, chapters, catalogue);
    if (!render_items(bundle, chapters, error) || !folder_write(out, bundle, error))
        return false;
    report(out, chapters);
    return true;
}

int main(int argc, char **argv)
{
    g_autofree char *typed = NULL;
    g_autofree char *assignment = NULL;
    g_autofree char *words = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &typed, "The folder to write to", "DIR"},
        {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &assignment, "Only its lessons", "NAME"},
        {"lesson", 0, 0, G_OPTION_ARG_FILENAME, &words, "Only these", "LESSONS"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return fault(error);
    if (!typed || argc > 1) {
        (void)fail_with(&error, "Say where to write: OUT=dir");
        return fault(error);
    }
    g_autofree char *out = path_typed(typed);
    g_autoptr(Course) course = course_open(&error);
    g_autoptr(GPtrArray) lessons =
        course ? course_choose(course, assignment, words, NULL, &error) : NULL;
    if (!lessons || !require_private_place(out, "lessons that may not be out yet", &error))
        return fault(error);
    g_autoptr(GPtrArray) ids = chapter_ids(lessons, !assignment && !words);
    return export_chapters(course, ids, out, &error) ? EXIT_FINE : fault(error);
}
