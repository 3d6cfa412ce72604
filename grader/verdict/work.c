#include "verdict/work.h"

#include "base/files.h"
#include "base/pool.h"
#include "base/text.h"
#include "course/locate.h"
#include "course/term.h"
#include "verdict/picture.h"

#include <stdio.h>

struct work {
    struct grader *grader;
    const GPtrArray *lessons;
    const char *top;
    GPtrArray *files; /* under top */
};

static json_t *grade_saved(const struct work *work, const struct lesson *lesson, const char *within)
{
    g_autofree char *path = g_build_filename(work->top, within, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) file = file_read_bytes(path, grader_source_limit(work->grader), &error);
    json_t *result = file ? grade_file(work->grader, lesson, file)
                          : result_without_work(work->grader, lesson, "error", error->message);
    json_set_text(result, "file", path);
    return result;
}

static json_t *grade_lesson(size_t index, void *data)
{
    const struct work *work = data;
    const struct lesson *lesson = work->lessons->pdata[index];
    g_autoptr(Location) found = locate_exercise(work->grader->course, lesson, NULL, work->files);
    json_t *result = found->file
                         ? grade_saved(work, lesson, found->file->path)
                         : result_without_work(work->grader, lesson, "missing", found->absence);
    json_set_text(result, "note", found->note);
    if (found->rivals->len > 0)
        json_object_set_new(result, "rivals", json_true());
    return result;
}

GPtrArray *own_files(const struct grader *grader)
{
    g_autoptr(GPtrArray) paths = locate_files("exercises", NULL);
    paths = paths ? paths : g_ptr_array_new_with_free_func(g_free);
    /* The student has seen `make reset` make its copies, and needs no reminder of them. */
    for (guint i = paths->len; i-- > 0;)
        if (locate_form(paths->pdata[i]) == FORM_BACKUP)
            g_ptr_array_remove_index(paths, i);
    for (guint i = 0; i < grader->course->lessons->len; i++) {
        const char *path = ((const struct lesson *)grader->course->lessons->pdata[i])->exercise;
        const char *within = path + strlen("exercises/");
        if (g_file_test(path, G_FILE_TEST_EXISTS) &&
            !g_ptr_array_find_with_equal_func(paths, within, g_str_equal, NULL))
            g_ptr_array_add(paths, g_strdup(within));
    }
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
    /* The other right answers beside a solution are no rivals to it. */
    if (path_is_within(from, "solutions"))
        for (guint i = paths->len; i-- > 0;)
            if (strstr(paths->pdata[i], "right/"))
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

json_t *grade_work(struct grader *grader, const GPtrArray *lessons, const char *from,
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
    grader_secrets_stamp(grader);
    json_auto_t *results = pool_collect(lessons->len, grade_lesson, &work);
    for (guint i = 0; i < lessons->len; i++)
        if (json_is_null(json_array_get(results, i)))
            json_array_set_new(results, i,
                               result_without_work(grader, lessons->pdata[i], "error",
                                                   "the process that graded this lesson died"));
    return result_total(results);
}

static char *tree_path(const json_t *lesson, const char *kind)
{
    return g_strdup_printf("build/trees/%s.%s", json_text(lesson, "id"), kind);
}

static json_t *write_tree(size_t index, void *data)
{
    const json_t *lesson = json_array_get(data, index);
    g_autofree char *dot_path = tree_path(lesson, "dot");
    g_autofree char *svg_path = tree_path(lesson, "svg");
    GError *error = NULL;
    const char *dot = json_text(lesson, "tree");
    g_autofree char *svg = file_write(dot_path, dot, &error) ? picture_svg(dot, &error) : NULL;
    if (!svg || !file_write(svg_path, svg, &error)) {
        remove(svg_path);
        g_prefix_error(&error, "No picture in %s: ", svg_path);
        fault(error);
    }
    return json_object();
}

void write_trees(const json_t *result)
{
    const json_t *lessons = json_object_get(result, "lessons");
    json_auto_t *drawn = json_array();
    for (size_t i = 0; i < json_array_size(lessons); i++) {
        json_t *lesson = json_array_get(lessons, i);
        g_autofree char *dot_path = tree_path(lesson, "dot");
        g_autofree char *svg_path = tree_path(lesson, "svg");
        if (*json_text(lesson, "tree")) {
            json_array_append(drawn, lesson);
        } else {
            remove(dot_path);
            remove(svg_path);
        }
    }
    json_decref(pool_collect(json_array_size(drawn), write_tree, drawn));
}
