#include "author/marks.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* Add the name, size and date of a file, or of every file under a folder. Unlike with file_stamp, a
 * copy of the course that keeps the dates has the same stamp. */
static void stamp_tree(GString *stamp, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    struct stat info;
    if (!folder && stat(path, &info) == 0)
        g_string_append_printf(stamp, "%s %jd %jd.%ld\n", path, (intmax_t)info.st_size,
                               (intmax_t)info.st_mtim.tv_sec, (long)info.st_mtim.tv_nsec);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_ptr_array_sort(paths, compare_texts);
    FOR_EACH (const char, inner, paths)
        stamp_tree(stamp, inner);
}

/* What any lesson may draw on: the programs, the data, and the functions of every other lesson. */
static char *shared_hash(const struct grader *grader)
{
    g_autoptr(GString) stamp = g_string_new(grader->course->seed);
    const char *const built[] = {"bin/author", "bin/worker", "plugins/lessons",
                                 "plugins/solutions"};
    for (size_t i = 0; i < G_N_ELEMENTS(built); i++) {
        g_autofree char *path = g_build_filename(grader->home, built[i], NULL);
        stamp_tree(stamp, path);
    }
    const char *const shared[] = {sandbox_compiler(grader->sandbox), COURSE_FILE,
                                  "lessons/course.h", "grader/include", "data"};
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        stamp_tree(stamp, shared[i]);
    FOR_EACH (const struct lesson, lesson, grader->course->lessons) {
        stamp_tree(stamp, lesson->solution);
        const char *const names[] = {lesson->header, "harness.c", "lesson.json"};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *path = lesson_path(lesson, "lessons", names[i]);
            stamp_tree(stamp, path);
        }
    }
    return text_hash(stamp->str);
}

static char *mark_path(const struct lesson *lesson, const char *shared)
{
    g_autoptr(GString) stamp = g_string_new(shared);
    const char *const tops[] = {"lessons", "solutions"};
    for (size_t i = 0; i < G_N_ELEMENTS(tops); i++) {
        g_autofree char *folder = lesson_path(lesson, tops[i], NULL);
        stamp_tree(stamp, folder);
    }
    g_autofree char *hash = text_hash(stamp->str);
    return g_strdup_printf("build/cache/current/%.32s", hash);
}

struct marks *marks_missing(const struct grader *grader, const GPtrArray *lessons)
{
    struct marks *marks = g_new(struct marks, 1);
    *marks = (struct marks){g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *shared = shared_hash(grader);
    FOR_EACH (struct lesson, lesson, lessons) {
        g_autofree char *path = mark_path(lesson, shared);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        g_ptr_array_add(marks->lessons, lesson);
        g_ptr_array_add(marks->paths, g_steal_pointer(&path));
    }
    return marks;
}

void marks_write(const struct marks *marks)
{
    FOR_EACH (const char, path, marks->paths)
        (void)file_write(path, "", NULL);
}

void marks_free(struct marks *marks)
{
    g_ptr_array_unref(marks->lessons);
    g_ptr_array_unref(marks->paths);
    g_free(marks);
}
