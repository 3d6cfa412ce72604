/* OUT: what may be written there, and whose results it holds. */
#include "class/class.h"

#include "core/base/files.h"
#include "core/pack/place.h"

/* What a run replaces. */
static const char *const written[] = {"results",   "feedback",   "files",
                                      "stubs",     "grades.csv", "notes.csv",
                                      "moved.csv", "index.html", "gradebook.csv"};

char *run_path(const struct run *run, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *name = g_strdup_vprintf(format, args);
    va_end(args);
    return g_build_filename(run->out, name, NULL);
}

static bool holds_other_files(const struct run *run)
{
    g_autoptr(GDir) dir = g_dir_open(run->out, 0, NULL);
    bool anything = false;
    /* A run beside this one may be writing the record, under a longer name. */
    for (const char *name; dir && !anything && (name = g_dir_read_name(dir));)
        anything = *name != '.' && !g_str_has_prefix(name, RECORD_FILE);
    g_autofree char *record = run_path(run, RECORD_FILE);
    return anything && !g_file_test(record, G_FILE_TEST_EXISTS);
}

bool run_check_apart(const struct run *run, const char *input, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
        g_autofree char *path = run_path(run, "%s", written[i]);
        if (path_is_within(input, path))
            return fail_with(
                error, "%s would be replaced. Copy it elsewhere, or choose another OUT.", input);
    }
    /* Results are never taken for work, so neither would anything beside them be. */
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
    for (guint i = 0; i < run->lessons->len; i++)
        g_string_append_printf(text, "%s%s", i ? "," : "",
                               ((const struct lesson *)run->lessons->pdata[i])->number);
    return g_string_free(text, FALSE);
}

bool run_claim(const struct run *run, GError **error)
{
    /* In this order, since a run beside this one writes its mark before anything else. */
    const char *occupied = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
        g_autofree char *path = run_path(run, "%s", written[i]);
        occupied = g_file_test(path, G_FILE_TEST_EXISTS) ? written[i] : occupied;
    }
    g_autofree char *path = run_path(run, RECORD_FILE);
    g_autofree char *chosen = choice(run);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        json_auto_t *mark = json_pack("{si ss}", "format", FILE_FORMAT, "graded_with", chosen);
        return occupied ? fail_with(error,
                                    "%s already has a \"%s\" that `make class` did not write. "
                                    "Choose another OUT.",
                                    run->out, occupied)
                        : json_write(path, mark, error);
    }
    json_auto_t *record = json_read(path, error);
    return record &&
           (json_text_is(record, "graded_with", chosen) ||
            fail_with(error, "%s holds results graded with %s. Do the same, or choose another OUT.",
                      run->out, json_text(record, "graded_with")));
}
