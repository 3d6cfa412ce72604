#include "course/course.h"

#include "base/files.h"

#include <math.h>

char *lesson_path(const struct lesson *lesson, const char *top, const char *name)
{
    return g_build_filename(top, lesson->id, name, NULL);
}

const struct function *lesson_function(const struct lesson *lesson, const char *name)
{
    for (guint i = 0; i < lesson->functions->len; i++) {
        const struct function *function = lesson->functions->pdata[i];
        if (strcmp(function->name, name) == 0)
            return function;
    }
    return NULL;
}

const struct lesson *course_lesson(const struct course *course, const char *id)
{
    for (guint i = 0; i < course->lessons->len; i++)
        if (strcmp(((const struct lesson *)course->lessons->pdata[i])->id, id) == 0)
            return course->lessons->pdata[i];
    return NULL;
}

const struct function *course_function(const struct course *course, const char *name,
                                       const struct lesson **lesson)
{
    for (guint i = 0; i < course->lessons->len; i++) {
        const struct function *function = lesson_function(course->lessons->pdata[i], name);
        if (function && lesson)
            *lesson = course->lessons->pdata[i];
        if (function)
            return function;
    }
    return NULL;
}

static void lesson_free(void *data)
{
    struct lesson *lesson = data;
    char *texts[] = {lesson->id,   lesson->number,   lesson->header, lesson->exercise,
                     lesson->stub, lesson->solution, lesson->table};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(lesson->functions);
    json_decref(lesson->json);
    g_free(lesson);
}

static bool describe_lesson(const struct course *course, struct lesson *lesson, GError **error)
{
    static const struct json_key keys[] = {
        {"format", KEY_WHOLE, 0, 0},
        {"title", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"file", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"functions", KEY_LIST | KEY_NEEDED, 1, INFINITY},
        {0},
    };
    if (!json_check(lesson->json, keys, error))
        return false;
    lesson->title = json_text(lesson->json, "title");
    lesson->file = json_text(lesson->json, "file");
    const json_t *functions = json_object_get(lesson->json, "functions");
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

    for (size_t i = 0; i < json_array_size(functions); i++) {
        struct function *function = function_parse(json_array_get(functions, i), error);
        if (!function)
            return false;
        bool taken = course_function(course, function->name, NULL);
        g_ptr_array_add(lesson->functions, function);
        if (taken)
            return fail_with(error, "the course already has a function called %s", function->name);
    }
    return true;
}

static bool add_lesson(struct course *course, const char *path, GError **error)
{
    struct lesson *lesson = g_new0(struct lesson, 1);
    g_autofree char *folder = g_path_get_dirname(path);
    lesson->id = g_path_get_basename(folder);
    lesson->points = -1;
    lesson->functions = g_ptr_array_new_with_free_func(function_free);
    g_ptr_array_add(course->lessons, lesson);
    lesson->json = json_read(path, error);
    if (!lesson->json)
        return false;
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

struct course *course_open(GError **error)
{
    g_autoptr(Course) course = g_new0(struct course, 1);
    course->lessons = g_ptr_array_new_with_free_func(lesson_free);
    course->assignments = g_ptr_array_new_with_free_func(assignment_free);
    g_autoptr(GPtrArray) paths = files_matching("lessons/*/lesson.json");
    for (guint i = 0; i < paths->len; i++)
        if (!add_lesson(course, paths->pdata[i], error))
            return NULL;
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

/* Lower case, with _ as -, so that top_p and Top-P are one name. */
static char *plain_name(const char *name)
{
    return g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
}

static bool is_named(const struct lesson *lesson, const char *word)
{
    if (!word[strspn(word, G_CSET_DIGITS "-")]) {
        char *rest;
        guint64 first = g_ascii_strtoull(word, &rest, 10);
        guint64 last = *rest == '-' ? g_ascii_strtoull(rest + 1, NULL, 10) : first;
        guint64 number = g_ascii_strtoull(lesson->number, NULL, 10);
        return number >= first && number <= last;
    }
    g_autofree char *name = plain_name(word);
    g_autofree char *id = plain_name(lesson->id);
    g_autofree char *file = plain_name(lesson->file);
    g_auto(GStrv) steps = g_strsplit(name, "/", -1);
    const char *dash = strchr(id, '-');
    return g_strv_contains((const char *const *)steps, id) || strcmp(name, file) == 0 ||
           (dash && strcmp(name, dash + 1) == 0) || lesson_function(lesson, word);
}

GPtrArray *course_select(const struct course *course, const char *words, GError **error)
{
    const GPtrArray *all = course->lessons;
    g_autofree bool *chosen = g_new0(bool, all->len + 1);
    g_auto(GStrv) list = g_strsplit_set(words ? words : "", " ,;\t", -1);
    bool everything = true;
    for (char **word = list; *word; word++) {
        if (!**word)
            continue;
        everything = false;
        bool known = false;
        for (guint i = 0; i < all->len; i++)
            if (is_named(all->pdata[i], *word))
                known = chosen[i] = true;
        if (known)
            continue;
        g_autoptr(GString) ids = g_string_new(NULL);
        for (guint i = 0; i < all->len; i++)
            g_string_append_printf(ids, "\n  %s", ((const struct lesson *)all->pdata[i])->id);
        (void)fail_with(error, "There is no lesson \"%s\". The lessons are:%s", *word, ids->str);
        return NULL;
    }
    GPtrArray *lessons = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (everything || chosen[i])
            g_ptr_array_add(lessons, all->pdata[i]);
    return lessons;
}

GPtrArray *course_choose(const struct course *course, const char *name, const char *words,
                         const struct assignment **assignment, GError **error)
{
    if (!name)
        return course_select(course, words, error);
    if (words) {
        (void)fail_with(error, "Give ASSIGNMENT or LESSON, not both.");
        return NULL;
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < course->assignments->len; i++) {
        const struct assignment *known = course->assignments->pdata[i];
        if (g_ascii_strcasecmp(known->name, name) == 0) {
            if (assignment)
                *assignment = known;
            return course_select(course, known->lessons, error);
        }
        g_string_append_printf(names, "\n  %s: %s", known->name, known->lessons);
    }
    (void)fail_with(error, "There is no assignment \"%s\". %s has:%s", name, COURSE_FILE,
                    names->len ? names->str : " none");
    return NULL;
}
