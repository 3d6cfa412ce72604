#include "class/run.h"

#include "core/base/files.h"
#include "core/course/term.h"
#include "core/pack/place.h"

struct class_settings class_settings;

/* What a run replaces. */
static const char *const written[] = {"results",       "feedback",     "files",     "stubs",
                                      "grades.csv",    "notes.csv",    "moved.csv", "index.html",
                                      "gradebook.csv", "feedback.zip", "mail.csv",  "similar.csv",
                                      "similar.html",  "repairs.csv"};

char *run_path(const struct run *run, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *name = g_strdup_vprintf(format, args);
    va_end(args);
    return g_build_filename(run->out, name, NULL);
}

char *run_stamp(const char *path)
{
    GString *stamp = g_string_new(NULL);
    file_stamp(stamp, path);
    return g_string_free(stamp, FALSE);
}

static bool holds_other_files(const struct run *run)
{
    g_autoptr(GDir) dir = g_dir_open(run->out, 0, NULL);
    bool anything = false;
    /* A run beside this one may be writing class.json, under a temporary name that starts alike. */
    for (const char *name; dir && !anything && (name = g_dir_read_name(dir));)
        anything = *name != '.' && !g_str_has_prefix(name, CLASS_FILE);
    g_autofree char *mark = run_path(run, CLASS_FILE);
    return anything && !g_file_test(mark, G_FILE_TEST_EXISTS);
}

bool run_check_apart(const struct run *run, const char *input, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
        g_autofree char *path = run_path(run, "%s", written[i]);
        if (path_is_within(input, path))
            return fail_with(
                error, "%s would be replaced. Copy it elsewhere, or choose another OUT.", input);
    }
    /* A folder of results is passed over in FROM, along with any work that lies in it. */
    if (path_is_within(run->out, input) && !path_is_within(input, run->out) &&
        holds_other_files(run))
        return fail_with(error, "%s is a part of %s, and would not be graded. Choose another OUT.",
                         run->out, input);
    return true;
}

bool run_check_place(const struct run *run, GError **error)
{
    const char *const sources[] = {"data", "exercises", "grader", "lessons", "lib", "solutions"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (path_is_within(run->out, sources[i]))
            return fail_with(error, "%s is a part of the course. Choose another OUT.", run->out);
    return require_private_place(run->out, "everyone's work", error);
}

/* The setting that chooses a run's lessons. */
static char *choice(const struct run *run)
{
    if (run->assignment)
        return g_strconcat("ASSIGNMENT=", run->assignment->name, NULL);
    if (run->lessons->len == run->grader->course->lessons->len)
        return g_strdup("all lessons");
    GString *text = g_string_new("LESSON=");
    FOR_EACH (const struct lesson, lesson, run->lessons)
        g_string_append_printf(text, "%s%s", lesson == run->lessons->pdata[0] ? "" : ",",
                               lesson->number);
    return g_string_free(text, FALSE);
}

bool run_claim(const struct run *run, GError **error)
{
    /* Look for class.json last. A run beside this one writes it first, so its other files are never
     * taken for the instructor's. */
    const char *occupied = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
        g_autofree char *path = run_path(run, "%s", written[i]);
        occupied = g_file_test(path, G_FILE_TEST_EXISTS) ? written[i] : occupied;
    }
    g_autofree char *path = run_path(run, CLASS_FILE);
    g_autofree char *chosen = choice(run);
    bool marked = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!marked && occupied)
        return fail_with(error,
                         "%s already has a \"%s\" that `make class` did not write. "
                         "Choose another OUT.",
                         run->out, occupied);
    g_autorecord struct class_file *file =
        marked ? class_file_read(run->out, error) : record_new(&class_file_schema);
    if (!marked) {
        record_set(&file->graded_with, chosen);
        return class_file_write(file, run->out, error);
    }
    return file &&
           (strcmp(file->graded_with, chosen) == 0 ||
            fail_with(error, "%s holds results graded with %s. Do the same, or choose another OUT.",
                      run->out, file->graded_with));
}

bool may_grade_others(const struct grader *grader, GError **error)
{
    return seed_check(grader->course, true, error) &&
           sandbox_require_confinement(grader->sandbox, error);
}

const char *run_title(const struct run *run)
{
    return run->assignment ? run->assignment->column : run->grader->course->title;
}
