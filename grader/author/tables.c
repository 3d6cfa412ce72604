/* make tables: everything is computed first, and written only if all of it could be. */
#include "author/author.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/course/editor.h"
#include "core/oracle/oracle.h"
#include "core/verdict/picture.h"
#include "core/verdict/untyped.h"

#include <errno.h>
#include <nextok/data.h>
#include <stdio.h>

struct tables {
    struct grader *grader;
    const GPtrArray *lessons;
    json_t *figures; /* of the whole course, by name */
    json_t *files;
};

/* A job's reply: its "files", and its "error" if it had one. */
static json_t *reply(json_t *files, const GError *error)
{
    json_t *json = json_pack("{sO}", "files", files);
    json_set_text(json, "error", error ? error->message : NULL);
    return json;
}

static json_t *figures_job(size_t index, void *data)
{
    const struct tables *tables = data;
    const struct lesson *lesson = tables->lessons->pdata[index];
    json_auto_t *texts = json_object();
    json_auto_t *files = json_object();
    g_autoptr(GError) error = NULL;
    if (figures_make(tables->grader->home, lesson, texts, files, &error) &&
        json_object_size(texts)) {
        json_auto_t *file = json_pack("{si ss sO}", "format", FILE_FORMAT, "generated",
                                      "by make tables; do not edit", "figures", texts);
        g_autofree char *path = g_strdup_printf(FIGURES_FILE, lesson->id);
        g_autofree char *text = json_format(file);
        json_object_set_new(files, path, json_string(text));
    }
    json_t *json = reply(files, error);
    json_object_set(json, "figures", texts);
    return json;
}

static bool check_names(const struct lesson *lesson, const struct suite *suite, GError **error)
{
    for (guint i = 0; i < suite->tests->len; i++) {
        const char *name = ((const struct test *)suite->tests->pdata[i])->name;
        if (records_find(suite->tests, name) != suite->tests->pdata[i])
            return fail_with(
                error, "lessons/%s/cases.json: two cases are called \"%s\"; give one a \"name\"",
                lesson->id, name);
    }
    return true;
}

static bool make_lesson(const struct tables *tables, const struct lesson *lesson, json_t *files,
                        GError **error)
{
    const struct grader *grader = tables->grader;
    g_autofree char *solution = file_read(lesson->solution, error);
    g_autofree char *stub = solution ? source_stub(lesson, solution, error) : NULL;
    g_autoptr(Solver) solver = solver_new(grader->course, grader->sandbox);
    g_autorecord struct suite *suite =
        stub ? oracle_visible_suite(solver, lesson, tables->figures, error) : NULL;
    if (!suite || !check_names(lesson, suite, error))
        return false;
    g_free(suite->stub);
    suite->stub = g_strdup(stub);
    if (!g_utf8_validate(stub, -1, NULL))
        return fail_with(error, "%s is not UTF-8", lesson->solution);
    if (!lesson_files_check(grader, solver, lesson, suite, tables->figures, error) ||
        !mistakes_record(solver, lesson, suite, error))
        return false;
    g_autoptr(GString) table = suite_format(suite, false);
    json_object_set_new(files, lesson->table, json_string(table->str));
    json_object_set_new(files, lesson->stub, json_string(stub));

    g_autofree char *dot = picture_dot(grader->home, lesson, suite, NULL);
    g_autofree char *picture = lesson_path(lesson, "lessons", "tree.svg");
    if (dot && !figures_add_picture(files, picture, dot, error))
        return false;
    g_autofree char *path = lesson_path(lesson, "lessons", "README.md");
    g_autofree char *old = file_read(path, error);
    g_autofree char *readme = old ? readme_fill(path, old, tables->figures, stub, error) : NULL;
    return readme && (json_object_set_new(files, path, json_string(readme)) == 0 ||
                      fail_with(error, "%s is not UTF-8", path));
}

static json_t *lesson_job(size_t index, void *data)
{
    const struct tables *tables = data;
    json_auto_t *files = json_object();
    g_autoptr(GError) error = NULL;
    (void)make_lesson(tables, tables->lessons->pdata[index], files, &error);
    return reply(files, error);
}

/* Run a job for each lesson, and gather its files and figures. */
static void gather(struct tables *tables, json_t *(*job)(size_t, void *), GString *problems)
{
    json_auto_t *replies = untyped_pool_run(tables->lessons->len, job, NULL, tables);
    json_auto_t *fresh = json_object();
    for (guint i = 0; i < tables->lessons->len; i++) {
        const json_t *json = json_array_get(replies, i);
        const char *id = ((const struct lesson *)tables->lessons->pdata[i])->id;
        if (json_is_null(json))
            g_string_append_printf(problems, "%s: its figures.c or tree.c crashed\n", id);
        else if (*json_text(json, "error"))
            g_string_append_printf(problems, "%s\n", json_text(json, "error"));
        json_object_update(tables->files, json_object_get(json, "files"));
        const char *name;
        json_t *text;
        json_object_foreach (json_object_get(json, "figures"), name, text) {
            if (json_object_get(fresh, name) && !json_equal(json_object_get(fresh, name), text))
                g_string_append_printf(problems, "%s: another lesson has a figure called %s\n", id,
                                       name);
            json_object_set(fresh, name, text);
        }
    }
    json_object_update(tables->figures, fresh);
}

/* Read every data set. If figures is given, also hold its pins against them. */
static void check_data(const json_t *figures, bool all_figures, GString *problems)
{
    g_autoptr(GPtrArray) paths = files_matching("data/*.json");
    for (guint i = 0; i < paths->len; i++) {
        nt_data *data = NULL;
        nt_error problem;
        if (nt_data_load_file(paths->pdata[i], &data, &problem) != NT_OK) {
            g_string_append_printf(problems, "%s\n", problem.message);
            continue;
        }
        for (size_t j = 0; figures && j < data->pin_count; j++) {
            const nt_pin *pin = &data->pins[j];
            if (!json_object_get(figures, pin->name) && all_figures)
                g_string_append_printf(problems, "%s: no lesson computes the pinned figure %s\n",
                                       data->path, pin->name);
            else if (json_object_get(figures, pin->name) &&
                     !json_text_is(figures, pin->name, pin->text))
                g_string_append_printf(
                    problems,
                    "%s: the pinned figure %s no longer holds: it is %s, not %s. "
                    "If you meant that, change or remove the pin.\n",
                    data->path, pin->name, json_text(figures, pin->name), pin->text);
        }
        nt_data_free(data);
    }
}

json_t *tables_compute(struct grader *grader, const GPtrArray *lessons, GError **error)
{
    bool all = lessons->len == grader->course->lessons->len;
    json_auto_t *figures = all ? json_object() : oracle_figures();
    json_auto_t *files = json_object();
    struct tables tables = {grader, lessons, figures, files};
    g_autoptr(GString) problems = g_string_new(NULL);
    if (!sandbox_prepare(grader->sandbox, error))
        return NULL;
    check_data(NULL, false, problems);
    if (problems->len == 0) {
        gather(&tables, figures_job, problems);
        check_data(figures, all && problems->len == 0, problems);
    }
    if (problems->len == 0)
        gather(&tables, lesson_job, problems);
    if (problems->len == 0)
        return json_incref(files);
    (void)fail_with(error, "%sNothing was written.", problems->str);
    return NULL;
}

bool tables_is_current(const char *path, const char *text)
{
    g_autofree char *old = file_read(path, NULL);
    return g_strcmp0(old, text) == 0;
}

/* Look after the two places where a student may have written, before the new stub lands. */
static bool protect_work(const struct lesson *lesson, json_t *files, GError **error)
{
    json_auto_t *table = json_read(lesson->table, NULL);
    const char *old_stub = json_text(table, "stub");
    const char *stub = json_text(files, lesson->stub);
    if (!g_file_test(lesson->exercise, G_FILE_TEST_EXISTS) ||
        (table && tables_is_current(lesson->exercise, old_stub)))
        json_object_set_new(files, lesson->exercise, json_string(stub));
    else if (strcmp(old_stub, stub) != 0 && !tables_is_current(lesson->exercise, stub))
        printf("kept     %s, which has been edited\n", lesson->exercise);

    if (!g_file_test(lesson->stub, G_FILE_TEST_EXISTS) ||
        tables_is_current(lesson->stub, old_stub) || tables_is_current(lesson->stub, stub))
        return true;
    g_autofree char *copy = file_keep_copy(lesson->stub, error);
    if (copy)
        printf("saved    %s, since the stub had been edited\n", copy);
    return copy != NULL;
}

#define DRAFT "%s.draft"

/* Every changed file is drafted before any is replaced, so a full disk leaves the old set whole. */
static bool write_files(json_t *files, GError **error)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    bool fine = true;
    const char *path;
    const json_t *text;
    json_object_foreach (files, path, text) {
        if (!fine || tables_is_current(path, json_string_value(text)))
            continue;
        g_autofree char *draft = g_strdup_printf(DRAFT, path);
        g_ptr_array_add(changed, (char *)path);
        fine = file_write(draft, json_string_value(text), error);
    }
    for (guint i = 0; i < changed->len; i++) {
        path = changed->pdata[i];
        g_autofree char *draft = g_strdup_printf(DRAFT, path);
        const char *news = g_file_test(path, G_FILE_TEST_EXISTS) ? "changed" : "new";
        fine = fine &&
               (rename(draft, path) == 0 || fail_with(error, "%s: %s", path, g_strerror(errno)));
        if (fine)
            printf("%-8s %s\n", news, path);
        else
            remove(draft);
    }
    if (fine)
        printf(changed->len ? "Generated files changed: %u\n"
                            : "Every generated file is current.\n",
               changed->len);
    return fine;
}

int command_tables(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    json_auto_t *files = lessons ? tables_compute(grader, lessons, &error) : NULL;
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autofree char *words = files ? stale_check(grader->course, notes, &error) : NULL;
    if (notes->len > 0)
        printf("Check these lines:\n%s", notes->str);
    if (!words)
        return fault(error);
    json_object_set_new(files, WORDS_FILE, json_string(words));
    g_autofree char *flags = editor_flags(grader->course->lessons);
    json_object_set_new(files, EDITOR_FLAGS_FILE, json_string(flags));
    for (guint i = 0; i < lessons->len; i++)
        if (!protect_work(lessons->pdata[i], files, &error))
            return fault(error);
    return write_files(files, &error) ? EXIT_FINE : fault(error);
}
