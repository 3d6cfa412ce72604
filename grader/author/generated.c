#include "author/generated.h"

#include "author/advice.h"
#include "author/equivalent.h"
#include "author/figure_api.h"
#include "author/mistakes.h"
#include "author/readme.h"
#include "author/rounding.h"
#include "author/typos.h"
#include "author/variations.h"
#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/edit/solution.h"
#include "core/oracle/oracle.h"
#include "core/verdict/picture.h"

#include <nextok/data.h>

/* The lists of figures and of files are of struct named_text. */
struct tables {
    struct grader *grader;
    const GPtrArray *lessons;
    GPtrArray *figures; /* of the whole course */
    GPtrArray *files;
};

/* What a job made for one lesson. */
struct reply {
    GPtrArray *figures, *files;
    char *error;
};

static DEFINE_SCHEMA(reply_schema, struct reply,
                     {"figures", NAMED_AT(struct reply, figures, named_text_schema)},
                     {"files", NAMED_AT(struct reply, files, named_text_schema)},
                     {"error", TEXT_AT(struct reply, error)});

static void *figures_job(size_t index, void *data)
{
    const struct tables *tables = data;
    const struct lesson *lesson = tables->lessons->pdata[index];
    struct reply *reply = record_new(&reply_schema);
    g_autoptr(GError) error = NULL;
    if (!typos_check(lesson, &error) ||
        !figures_make(tables->grader->home, lesson, reply->figures, reply->files, &error)) {
        record_set(&reply->error, error->message);
    } else if (reply->figures->len > 0) {
        g_autofree char *path = g_strdup_printf(FIGURES_FILE, lesson->id);
        g_autofree char *text = figures_format(reply->figures);
        texts_set(reply->files, path, text);
    }
    return reply;
}

/* "tokens" needs no case to give it, since a data set may bring it later. */
static bool check_list(const struct lesson *lesson, const struct suite *visible, const char *list,
                       GError **error)
{
    bool given = !*list || strcmp(list, "tokens") == 0;
    FOR_EACH (const struct test, test, visible->tests)
        given = given || test_name_of(test, list, 0);
    return given || fail_with(error, "lessons/%s/lesson.json: no case has names called \"%s\"",
                              lesson->id, list);
}

/* Fail if a list of names is never given, or if tree.c, hidden.json or equivalent.json is amiss. */
static bool check_other_files(const struct tables *tables, struct solver *solver,
                              const struct lesson *lesson, const struct suite *visible,
                              GError **error)
{
    FOR_EACH (const struct function, function, lesson->functions)
        for (const struct arg *arg = function->args; arg < function->args + function->count; arg++)
            if (!check_list(lesson, visible, arg->index, error) ||
                !check_list(lesson, visible, arg->value, error))
                return false;
    g_autoptr(GPtrArray) equivalent = equivalent_read(lesson, error);
    return equivalent && advice_check_main_points(lesson, visible, error) &&
           picture_check(tables->grader->home, lesson, visible, error) &&
           oracle_check_hidden(solver, lesson, tables->figures, error);
}

static bool check_names(const struct lesson *lesson, const struct suite *suite, GError **error)
{
    FOR_EACH (const struct test, test, suite->tests)
        if (records_find(suite->tests, test->name) != test)
            return fail_with(
                error, "lessons/%s/cases.json: two cases are called \"%s\"; give one a \"name\"",
                lesson->id, test->name);
    return true;
}

static void add_table(GPtrArray *files, const char *path, const char *fresh)
{
    g_autofree char *text = rounding_settle(path, fresh);
    texts_set(files, path, text);
}

static bool make_lesson(const struct tables *tables, const struct lesson *lesson, GPtrArray *files,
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
    if (!check_other_files(tables, solver, lesson, suite, error) ||
        !mistakes_record(solver, lesson, suite, error))
        return false;
    g_autoptr(GString) table = suite_format(suite, false);
    add_table(files, lesson->table, table->str);
    texts_set(files, lesson->stub, stub);
    g_autofree char *variations = variations_make(solver, lesson, suite, error);
    g_autofree char *variations_path = g_strdup_printf(VARIATIONS_FILE, lesson->id);
    if (!variations)
        return false;
    add_table(files, variations_path, variations);

    g_autofree char *dot = picture_dot(grader->home, lesson, suite, NULL);
    g_autofree char *picture = lesson_path(lesson, "lessons", "tree.svg");
    if (dot && !figures_add_picture(files, picture, dot, error))
        return false;
    g_autofree char *path = lesson_path(lesson, "lessons", "README.md");
    g_autofree char *old = file_read(path, error);
    g_autofree char *readme = old ? readme_fill(path, old, tables->figures, stub, error) : NULL;
    if (readme)
        texts_set(files, path, readme);
    return readme &&
           (g_utf8_validate(readme, -1, NULL) || fail_with(error, "%s is not UTF-8", path));
}

static void *lesson_job(size_t index, void *data)
{
    const struct tables *tables = data;
    struct reply *reply = record_new(&reply_schema);
    g_autoptr(GError) error = NULL;
    if (!make_lesson(tables, tables->lessons->pdata[index], reply->files, &error))
        record_set(&reply->error, error->message);
    return reply;
}

/* Run a job for each lesson, and gather its files and figures. */
static void gather(struct tables *tables, pool_job *job, GString *problems)
{
    g_autoptr(GPtrArray) replies = pool_collect(tables->lessons->len, job, &reply_schema, tables);
    g_autoptr(GPtrArray) fresh = records_new();
    for (guint i = 0; i < replies->len; i++) {
        const struct reply *reply = replies->pdata[i];
        const char *id = ((const struct lesson *)tables->lessons->pdata[i])->id;
        if (!reply) {
            g_string_append_printf(problems, "%s: its figures.c or tree.c crashed\n", id);
            continue;
        }
        if (*reply->error)
            g_string_append_printf(problems, "%s\n", reply->error);
        FOR_EACH (const struct named_text, figure, reply->figures) {
            const char *other = texts_get(fresh, figure->name);
            if (other && strcmp(other, figure->text) != 0)
                g_string_append_printf(problems, "%s: another lesson has a figure called %s\n", id,
                                       figure->name);
        }
        texts_set_all(fresh, reply->figures);
        texts_set_all(tables->files, reply->files);
    }
    texts_set_all(tables->figures, fresh);
}

/* Read every data set, and return those that pin a figure. */
static GPtrArray *read_pinning_sets(GString *problems)
{
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)nt_data_free);
    g_autoptr(GPtrArray) paths = files_matching("data/*.json");
    FOR_EACH (const char, path, paths) {
        nt_data *data = NULL;
        nt_error problem;
        if (nt_data_load_file(path, &data, &problem) != NT_OK)
            g_string_append_printf(problems, "%s\n", problem.message);
        else if (data->pin_count > 0)
            g_ptr_array_add(sets, g_steal_pointer(&data));
        nt_data_free(data);
    }
    return sets;
}

static void check_pins(const GPtrArray *sets, const GPtrArray *figures, bool all_figures,
                       GString *problems)
{
    FOR_EACH (const nt_data, data, sets)
        for (const nt_pin *pin = data->pins; pin < data->pins + data->pin_count; pin++) {
            const char *text = texts_get(figures, pin->name);
            if (!text && all_figures)
                g_string_append_printf(problems, "%s: no lesson computes the pinned figure %s\n",
                                       data->path, pin->name);
            else if (text && strcmp(text, pin->text) != 0)
                g_string_append_printf(
                    problems,
                    "%s: the pinned figure %s no longer holds: it is %s, not %s. "
                    "If you meant that, change or remove the pin.\n",
                    data->path, pin->name, text, pin->text);
        }
}

GPtrArray *generated_files(struct grader *grader, const GPtrArray *lessons, GError **error)
{
    bool all = lessons->len == grader->course->lessons->len;
    g_autoptr(GPtrArray) figures = all ? records_new() : figures_read_all();
    g_autoptr(GPtrArray) files = records_new();
    struct tables tables = {grader, lessons, figures, files};
    g_autoptr(GString) problems = g_string_new(NULL);
    if (!sandbox_prepare(grader->sandbox, error))
        return NULL;
    g_autoptr(GPtrArray) pinning = read_pinning_sets(problems);
    if (problems->len == 0) {
        gather(&tables, figures_job, problems);
        check_pins(pinning, figures, all && problems->len == 0, problems);
    }
    if (problems->len == 0)
        gather(&tables, lesson_job, problems);
    if (problems->len == 0)
        return g_steal_pointer(&files);
    (void)fail_with(error, "%sNothing was written.", problems->str);
    return NULL;
}

bool file_holds(const char *path, const char *text)
{
    g_autofree char *old = file_read(path, NULL);
    return g_strcmp0(old, text) == 0;
}
