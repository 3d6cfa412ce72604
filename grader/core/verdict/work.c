#include "core/verdict/work.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/course/term.h"
#include "core/verdict/locate.h"
#include "core/verdict/picture.h"

#include <stdio.h>

struct work {
    struct grader *grader;
    const GPtrArray *lessons;
    const char *top;
    GPtrArray *files; /* under top */
};

static struct lesson_result *grade_saved(const struct work *work, const struct lesson *lesson,
                                         const char *within)
{
    g_autofree char *path = g_build_filename(work->top, within, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) file = file_read_bytes(path, grader_source_limit(work->grader), &error);
    struct lesson_result *result =
        file ? grade_file(work->grader, lesson, file)
             : result_without_work(work->grader, lesson, STATUS_ERROR, error->message);
    record_set(&result->file, path);
    return result;
}

static void *grade_lesson(size_t index, void *data)
{
    const struct work *work = data;
    const struct lesson *lesson = work->lessons->pdata[index];
    g_autoptr(Location) found = locate_exercise(work->grader->course, lesson, NULL, work->files);
    struct lesson_result *result =
        found->file ? grade_saved(work, lesson, found->file->path)
                    : result_without_work(work->grader, lesson, STATUS_MISSING, found->absence);
    record_set(&result->note, found->note);
    result->rivals = found->rivals->len > 0;
    return result;
}

/* Add the C files that were saved beside exercises/ by mistake: in the top folder of a handout, or
 * in a folder of the student's own there. An instructor's copy may hold other people's work. */
static void add_strays(GPtrArray *paths)
{
    if (g_file_test("solutions", G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GPtrArray) found = files_matching("*.c");
    g_ptr_array_extend_and_steal(found, files_matching("*/*.c"));
    FOR_EACH (const char, path, found)
        if (!locate_is_material(path) && !locate_is_under(path, "exercises/") &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_strconcat("../", path, NULL));
}

/* `sed -i` writes to "sed" and six random characters, and then renames that. */
static bool is_sed_draft(const char *path)
{
    const char *name = locate_base_name(path);
    return g_str_has_prefix(name, "sed") && strlen(name) == strlen("sedXXXXXX") &&
           !strchr(name, '.');
}

GPtrArray *own_files(const struct grader *grader)
{
    g_autoptr(GPtrArray) paths = locate_files("exercises", NULL);
    paths = paths ? paths : g_ptr_array_new_with_free_func(g_free);
    /* The student has seen `make reset` make its copies, and needs no reminder of them. */
    for (guint i = paths->len; i-- > 0;)
        if (locate_form(paths->pdata[i]) == FORM_BACKUP || is_sed_draft(paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    FOR_EACH (const struct lesson, lesson, grader->course->lessons) {
        const char *within = lesson->exercise + strlen("exercises/");
        if (g_file_test(lesson->exercise, G_FILE_TEST_EXISTS) && !words_have(paths, within))
            g_ptr_array_add(paths, g_strdup(within));
    }
    add_strays(paths);
    return work_files_read(grader->course, "exercises", paths, grader_source_limit(grader));
}

/* The files of a folder, or the one file that was named. */
static GPtrArray *files_from(const struct grader *grader, const char *from, const char *top,
                             GError **error)
{
    bool one_file = g_file_test(from, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GPtrArray) paths =
        one_file ? g_ptr_array_new_with_free_func(g_free) : locate_files(from, error);
    if (!paths)
        return NULL;
    /* The figures and the other answers beside a solution are no rivals to it. */
    if (path_is_within(from, "solutions"))
        for (guint i = paths->len; i-- > 0;)
            if (strstr(paths->pdata[i], "right/") || strstr(paths->pdata[i], "wrong/") ||
                g_str_has_suffix(paths->pdata[i], "/figures.c"))
                g_ptr_array_remove_index(paths, i);
    if (one_file)
        g_ptr_array_add(paths, g_path_get_basename(from));
    return work_files_read(grader->course, top, paths, grader_source_limit(grader));
}

static bool holds_an_exercise(const struct course *course, const GPtrArray *files)
{
    for (guint i = 0; i < course->lessons->len; i++) {
        g_autoptr(Location) found = locate_exercise(course, course->lessons->pdata[i], NULL, files);
        if (found->file)
            return true;
    }
    return false;
}

struct result *grade_work(struct grader *grader, const GPtrArray *lessons, const char *from,
                          GError **error)
{
    bool foreign = from && !path_is_within(from, ".");
    if (!grader->visible_only && !seed_check(grader->course, foreign, error))
        return NULL;
    g_autofree char *top = from && g_file_test(from, G_FILE_TEST_IS_REGULAR)
                               ? g_path_get_dirname(from)
                               : g_strdup(from ? from : "exercises");
    g_autoptr(GPtrArray) files = from ? files_from(grader, from, top, error) : own_files(grader);
    if (!files || (foreign && !sandbox_require_confinement(grader->sandbox, error)))
        return NULL;
    if (!holds_an_exercise(grader->course, files)) {
        g_autoptr(Location) first =
            lessons->len ? locate_exercise(grader->course, lessons->pdata[0], NULL, files) : NULL;
        g_autofree char *why = text_safe(first ? first->absence : "");
        (void)fail_with(error, "Found no exercise in %s. %s%s", from ? from : top, why,
                        from ? "" : "\n`make reset LESSON=01` brings back a lesson's stub.");
        return NULL;
    }

    struct work work = {grader, lessons, top, files};
    struct result *result = record_new(&result_schema);
    g_ptr_array_extend_and_steal(
        result->lessons, pool_collect(lessons->len, grade_lesson, &lesson_result_schema, &work));
    for (guint i = 0; i < lessons->len; i++)
        if (!result->lessons->pdata[i])
            result->lessons->pdata[i] =
                result_without_work(grader, lessons->pdata[i], STATUS_ERROR,
                                    "the process that graded this lesson died");
    result_add_up(result);
    return result;
}

static char *tree_path(const struct lesson_result *lesson, const char *kind)
{
    return g_strdup_printf("build/trees/%s.%s", lesson->id, kind);
}

static void *write_tree(size_t index, void *data)
{
    const struct lesson_result *lesson = ((const GPtrArray *)data)->pdata[index];
    g_autofree char *dot_path = tree_path(lesson, "dot");
    g_autofree char *svg_path = tree_path(lesson, "svg");
    GError *error = NULL;
    g_autofree char *svg =
        file_write(dot_path, lesson->tree, &error) ? picture_svg(lesson->tree, &error) : NULL;
    if (!svg || !file_write(svg_path, svg, &error)) {
        remove(svg_path);
        g_prefix_error(&error, "No picture in %s: ", svg_path);
        fault(error);
    }
    return NULL;
}

void write_trees(const struct result *result)
{
    g_autoptr(GPtrArray) drawn = g_ptr_array_new();
    FOR_EACH (struct lesson_result, lesson, result->lessons) {
        g_autofree char *dot_path = tree_path(lesson, "dot");
        g_autofree char *svg_path = tree_path(lesson, "svg");
        if (*lesson->tree) {
            g_ptr_array_add(drawn, lesson);
        } else {
            remove(dot_path);
            remove(svg_path);
        }
    }
    g_ptr_array_unref(pool_collect(drawn->len, write_tree, NULL, drawn));
}
