#include "author/figure_api.h"

#include "author/bars.h"
#include "author/facts.h"
#include "author/wording.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/oracle/column.h"
#include "core/verdict/picture.h"

#include <dlfcn.h>
#include <math.h>
#include <nextok/counting.h>
#include <nextok/sampler.h>
#include <setjmp.h>

struct figures {
    const struct lesson *lesson;
    GPtrArray *texts, *files;
    GPtrArray *memory, *sets, *models;
    GHashTable *columns;
    GError *error;
    jmp_buf stop;
};

static bool stopped; /* whether any lesson's code was left part of the way through */

/* Such code cannot free what it holds, and the run ends with its error. The leak sanitizer asks
 * this at exit, so every other run is still checked. */
int __lsan_is_turned_off(void); // NOLINT(*-reserved-identifier,cert-dcl*,*-identifier-naming)
int __lsan_is_turned_off(void)  // NOLINT(*-reserved-identifier,cert-dcl*,*-identifier-naming)
{
    return stopped;
}

/* Leave the lesson's code if an error has been set. */
static void stop_on_error(struct figures *figures)
{
    stopped |= figures->error != NULL;
    if (figures->error)
        longjmp(figures->stop, 1);
}

static void *keep(struct figures *figures, void *memory)
{
    g_ptr_array_add(figures->memory, memory);
    return memory;
}

void figure(struct figures *figures, const char *name, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *more = g_strdup_vprintf(format, args);
    va_end(args);
    const char *before = texts_get(figures->texts, name);
    g_autofree char *whole = g_strconcat(before ? before : "", more, NULL);
    g_autofree char *safe = text_safe(whole);
    texts_set(figures->texts, name, safe);
}

const char *figure_format(struct figures *figures, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return keep(figures, text);
}

const char *figure_token(struct figures *figures, const char *token)
{
    return keep(figures, wording_token(token));
}

const char *figure_code(struct figures *figures, const char *token)
{
    const char *quoted = figure_token(figures, token);
    return keep(figures, g_strndup(quoted + 1, strlen(quoted) - 2));
}

const char *figure_plain(struct figures *figures, const char *text)
{
    return keep(figures, wording_plain(text));
}

const char *figure_count(struct figures *figures, size_t count)
{
    return keep(figures, wording_count(count));
}

const char *figure_fact(struct figures *figures, const char *name)
{
    const char *text = keep(figures, facts_text(name, &figures->error));
    stop_on_error(figures);
    return text;
}

void figure_need(struct figures *figures, const char *name, bool holds, const char *format, ...)
{
    if (holds)
        return;
    va_list args;
    va_start(args, format);
    const char *need = keep(figures, g_strdup_vprintf(format, args));
    va_end(args);
    (void)fail_with(&figures->error, "data/%s.json: lesson %s needs %s", name,
                    figures->lesson->number, need);
    stop_on_error(figures);
}

const nt_data *figure_data(struct figures *figures, const char *name, nt_data_kind kind)
{
    nt_data *data = NULL;
    nt_error problem;
    if (nt_data_load("data", name, &data, &problem) != NT_OK)
        (void)fail_with(&figures->error, "%s", problem.message);
    stop_on_error(figures);
    g_ptr_array_add(figures->sets, data);
    figure_need(figures, name, data->kind == kind, "the kind \"%s\"", nt_data_kind_name(kind));
    return data;
}

nt_model *figure_model(struct figures *figures, const nt_data *data)
{
    nt_model *model = NULL;
    figure_check(figures, nt_data_model(data, &model, NULL));
    g_ptr_array_add(figures->models, model);
    return model;
}

const nt_column *figure_tokens(struct figures *figures, const char *name, const char *column,
                               size_t least, size_t most)
{
    const nt_distribution *row = &figure_data(figures, name, NT_DATA_DISTRIBUTION)->distribution;
    size_t possible = 0;
    for (size_t i = 0; i < row->n; i++)
        possible += row->logits[i] > -INFINITY;
    figure_need(figures, name, possible >= least,
                "at least %zu tokens with a probability above 0, and there are %zu", least,
                possible);
    figure_need(figures, name, row->n <= most, "at most %zu tokens, since it lists them all", most);
    return figure_column(figures, name, column, NULL);
}

size_t figure_first_slot(struct figures *figures, const char *name)
{
    const nt_grammar *grammar = &figure_data(figures, name, NT_DATA_GRAMMAR)->grammar;
    size_t count = grammar->slot_count, slot = 0;
    figure_need(figures, name, count >= 3, "at least three slots");
    while (slot < count && !nt_grammar_allows(grammar, slot + count - 2, grammar->start, 2))
        slot++;
    figure_need(figures, name, slot < count,
                "a \"start\" of two words from slots that follow one another");
    return slot;
}

const nt_column *figure_column(struct figures *figures, const char *name, const char *column,
                               const char *const *after)
{
    const nt_column *out = NULL;
    nt_error problem;
    size_t count = after ? g_strv_length((char **)after) : 0;
    if (columns_read(figures->columns, name, column, after, count, &out, &problem) != NT_OK)
        (void)fail_with(&figures->error, "%s", problem.message);
    stop_on_error(figures);
    return out;
}

void figure_check(struct figures *figures, nt_status status)
{
    if (status != NT_OK)
        (void)fail_with(&figures->error, "%s", nt_status_text(status));
    stop_on_error(figures);
}

void figure_claim(struct figures *figures, int holds, const char *claim)
{
    if (!holds)
        (void)fail_with(&figures->error, "the lesson says this, and it no longer holds: %s", claim);
    stop_on_error(figures);
}

const double *figure_probs(struct figures *figures, const double *logits, size_t n,
                           const struct nt_params *params)
{
    float *floats = keep(figures, g_new(float, n));
    double *probs = keep(figures, g_new(double, n));
    for (size_t i = 0; i < n; i++)
        floats[i] = (float)logits[i];
    nt_params defaults = nt_default_params();
    nt_sampler *sampler = NULL;
    figure_check(figures, nt_sampler_new(params ? params : &defaults, n, 0, &sampler));
    nt_status status = nt_sampler_probs(sampler, floats, probs);
    nt_sampler_free(sampler);
    figure_check(figures, status);
    return probs;
}

bool figures_add_picture(GPtrArray *files, const char *path, const char *dot, GError **error)
{
    g_autofree char *hash = text_hash(dot);
    g_autofree char *mark = g_strdup_printf("<!-- Generated by make tables, %.16s -->\n", hash);
    g_autofree char *old = file_read(path, NULL);
    if (old && g_str_has_prefix(old, mark) && strstr(old, "</svg>") &&
        g_utf8_validate(old, -1, NULL)) {
        texts_set(files, path, old);
        return true;
    }
    g_autofree char *svg = picture_svg(dot, error);
    if (!svg)
        return false;
    g_autofree char *lean =
        text_replace(strstr(svg, "<svg"), "^(<!--.*-->|<title>.*</title>)\\n", "");
    g_autofree char *marked = g_strconcat(mark, lean, NULL);
    texts_set(files, path, marked);
    return true;
}

void figure_tree(struct figures *figures, const char *file, const nt_tree *tree)
{
    char *dot = NULL;
    figure_check(figures, nt_tree_dot(tree, &dot));
    const char *path = keep(figures, lesson_path(figures->lesson, "lessons", file));
    (void)figures_add_picture(figures->files, path, keep(figures, dot), &figures->error);
    stop_on_error(figures);
}

void figure_bars(struct figures *figures, const char *file, const struct bars *bars)
{
    const char *path = keep(figures, lesson_path(figures->lesson, "lessons", file));
    texts_set(figures->files, path, keep(figures, bars_svg(bars)));
}

static void run(struct figures *figures, void (*make)(struct figures *))
{
    if (setjmp(figures->stop) == 0)
        make(figures);
}

bool figures_make(const char *home, const struct lesson *lesson, GPtrArray *texts, GPtrArray *files,
                  GError **error)
{
    g_autofree char *source = lesson_path(lesson, "solutions", "figures.c");
    if (!g_file_test(source, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *path =
        g_build_filename(home, "plugins", "solutions", lesson->id, "figures.so", NULL);
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void (*make)(struct figures *) =
        plugin ? (void (*)(struct figures *))dlsym(plugin, "make_figures") : NULL;
    if (!make)
        return fail_with(error, "%s: %s", source, dlerror());

    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) columns = columns_new();
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)nt_data_free);
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)nt_model_free);
    struct figures figures = {lesson, texts, files, memory, sets, models, columns, .error = NULL};
    run(&figures, make);
    if (figures.error && !g_str_has_prefix(figures.error->message, "data/"))
        g_prefix_error(&figures.error, "%s: ", source);
    if (figures.error)
        g_propagate_error(error, figures.error);
    return !figures.error;
}
