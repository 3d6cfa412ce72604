/* Reads the course in the current folder. */
#include "core/course/course.h"

#include "core/base/files.h"

#include <math.h>

static void clear_lesson(void *data)
{
    struct lesson *lesson = data;
    char *texts[] = {lesson->id,   lesson->number,   lesson->header, lesson->exercise,
                     lesson->stub, lesson->solution, lesson->table};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

static DEFINE_SCHEMA_WITH(lesson_schema, struct lesson, clear_lesson, FORMAT_MEMBER,
                          {"title", TEXT_AT(struct lesson, title), MEMBER_NEEDED},
                          {"file", TEXT_AT(struct lesson, file), MEMBER_NEEDED},
                          {"functions", RECORDS_AT(struct lesson, functions, function_schema),
                           MEMBER_NEEDED, 1, INFINITY});

static bool describe_lesson(const struct course *course, struct lesson *lesson, GError **error)
{
    if (!g_str_has_suffix(lesson->file, ".c") || strchr(lesson->file, '/'))
        return fail_with(error, "\"file\" must be a name like x.c");

    lesson->number = g_strndup(lesson->id, strcspn(lesson->id, "-"));
    lesson->header = g_strdup_printf("%.*sh", (int)strlen(lesson->file) - 1, lesson->file);
    lesson->exercise = lesson_path(lesson, "exercises", lesson->file);
    lesson->stub = lesson_path(lesson, "lessons", lesson->file);
    lesson->solution = lesson_path(lesson, "solutions", lesson->file);
    lesson->table = g_strdup_printf("data/tables/%s.json", lesson->id);
    g_autofree char *secrets = lesson_path(lesson, "solutions", NULL);
    lesson->has_solution = g_file_test(secrets, G_FILE_TEST_IS_DIR);

    FOR_EACH (struct function, function, lesson->functions) {
        if (course_function(course, function->name, NULL) != function)
            return fail_with(error, "the course already has a function called %s", function->name);
        if (!function_parse(function, error))
            return false;
    }
    return true;
}

static bool add_lesson(struct course *course, const char *path, GError **error)
{
    struct lesson *lesson = record_read(&lesson_schema, path, error);
    if (!lesson)
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    lesson->id = g_path_get_basename(folder);
    lesson->points = -1;
    g_ptr_array_add(course->lessons, lesson);
    if (describe_lesson(course, lesson, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static void assignment_free(void *data)
{
    struct assignment *assignment = data;
    g_free(assignment->name);
    g_free(assignment->lessons);
    g_free(assignment->column);
    g_free(assignment->due);
    g_free(assignment);
}

static bool read_private_seed(struct course *course, GError **error)
{
    if (!g_file_test(PRIVATE_SEED_FILE, G_FILE_TEST_EXISTS))
        return true;
    g_free(course->seed);
    course->seed = file_read(PRIVATE_SEED_FILE, error);
    return course->seed &&
           (*g_strstrip(course->seed) || fail_with(error, "%s is empty", PRIVATE_SEED_FILE));
}

/* Advice quotes a lesson's number in commands, so it must name that lesson alone. */
static void tell_apart(const struct course *course)
{
    FOR_EACH (struct lesson, lesson, course->lessons) {
        g_autofree char *sharers = course_sharers(course, g_ascii_strtoull(lesson->id, NULL, 10));
        if (sharers)
            record_set(&lesson->number, lesson->id);
    }
}

struct course *course_open(GError **error)
{
    g_autoptr(Course) course = g_new0(struct course, 1);
    course->lessons = records_new();
    course->assignments = g_ptr_array_new_with_free_func(assignment_free);
    g_autoptr(GPtrArray) paths = files_matching("lessons/*/lesson.json");
    for (guint i = 0; i < paths->len; i++)
        if (!add_lesson(course, paths->pdata[i], error))
            return NULL;
    tell_apart(course);
    g_autofree char *text = file_read(COURSE_FILE, error);
    if (!text || !course_read_settings(course, text, error) || !read_private_seed(course, error))
        return NULL;
    return g_steal_pointer(&course);
}

void course_free(struct course *course)
{
    g_free(course->title);
    g_free(course->seed);
    g_ptr_array_unref(course->lessons);
    g_ptr_array_unref(course->assignments);
    g_free(course);
}
