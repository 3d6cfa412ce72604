#include "student/generate/options.h"

#include <inttypes.h>
#include <math.h>

enum {
    USUAL_TOKENS = 40
};

#define WITHOUT_OFFSET(member, default_value, ...) \
    {.name = #member, .initial = (default_value), __VA_ARGS__},
const nt_setting sampler_settings[NT_SETTING_ROWS] = {NT_SETTINGS(WITHOUT_OFFSET)};

bool is_offered(const nt_setting *setting)
{
    return setting->course.least < setting->course.most;
}

/* GLib passes a "filename" on untouched, where it would convert a string from the locale. */
static GOptionEntry option(const char *name, char **text)
{
    return (GOptionEntry){name, 0, 0, G_OPTION_ARG_FILENAME, text, "See docs/generate.md", "VALUE"};
}

GOptionEntry *options_entries(struct option_texts *typed)
{
    const GOptionEntry others[] = {
        option("data", &typed->data),   option("server", &typed->server),
        option("model", &typed->model), option("prompt", &typed->prompt),
        option("seed", &typed->seed),   option("tokens", &typed->tokens),
    };
    GOptionEntry *entries = g_new0(GOptionEntry, NT_SETTING_ROWS + G_N_ELEMENTS(others) + 1),
                 *next = entries;
    for (size_t i = 0; i < NT_SETTING_ROWS; i++)
        if (is_offered(&sampler_settings[i]))
            *next++ = option(sampler_settings[i].name, &typed->values[i]);
    memcpy(next, others, sizeof others);
    return entries;
}

static bool read_value(const nt_setting *setting, const char *typed, double *value, GError **error)
{
    *value = setting->initial;
    if (!typed)
        return true;
    g_autofree char *text = g_strstrip(g_strdup(typed));
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    bool whole = setting->type != NT_SETTING_REAL;
    if (end != text && !*end && nt_in_range(setting->course, *value) &&
        (!whole || *value == floor(*value)))
        return true;
    g_autofree char *name = g_ascii_strup(setting->name, -1);
    return fail_with(error, "%s=%s: expected a %snumber from %.15g to %.15g%s.", name, text,
                     whole ? "whole " : "", setting->course.least, setting->course.most,
                     *end == ',' && !whole ? ", with a point in place of the comma" : "");
}

static bool read_seed(const char *typed, uint64_t *seed, GError **error)
{
    guint64 value = (guint64)g_random_int_range(0, 1000000000);
    g_autofree char *text = typed ? g_strstrip(g_strdup(typed)) : NULL;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &value, NULL))
        return fail_with(error, "SEED=%s: expected a whole number from 0 to %" PRIu64 ".", text,
                         UINT64_MAX);
    *seed = value;
    return true;
}

bool options_read(const struct option_texts *typed, struct options *options, GError **error)
{
    static const nt_setting length = {"tokens", .initial = USUAL_TOKENS, .type = NT_SETTING_COUNT,
                                      .course = {1, MOST_TOKENS, false}};
    if (!typed->server && (typed->prompt || typed->model))
        return fail_with(error,
                         "%s needs a live model: a recording knows only its own prompt. Start "
                         "Ollama or llama-server, and add its address, such as "
                         "SERVER=localhost:11434.",
                         typed->prompt ? "PROMPT" : "MODEL");
    if (typed->server && typed->data)
        return fail_with(error, "DATA names a recording and SERVER a live model. Give only one.");

    options->typed = typed;
    for (size_t i = 0; i < NT_SETTING_ROWS; i++)
        if (!read_value(&sampler_settings[i], typed->values[i], &options->values[i], error))
            return false;
    double tokens = 0;
    if (!read_value(&length, typed->tokens, &tokens, error))
        return false;
    options->tokens = (size_t)tokens;
    return read_seed(typed->seed, &options->seed, error);
}

bool options_use(const struct options *options, const char *name)
{
    for (size_t i = 0; i < NT_SETTING_ROWS; i++)
        if (g_strcmp0(sampler_settings[i].name, name) == 0)
            return options->values[i] != sampler_settings[i].initial;
    return false;
}

char *options_warning(const struct options *options)
{
    const char *cuts[NT_SETTING_ROWS] = {NULL}, *last = "";
    size_t count = 0;
    bool is_on = false;
    for (const nt_setting *row = sampler_settings; row < sampler_settings + NT_SETTING_ROWS;
         row++) {
        if (row->is_cut && is_offered(row)) {
            cuts[count++] = last = row->name;
            is_on |= options_use(options, row->name);
        }
    }
    if (!is_on || options->values[NT_SETTING_temperature] != 0)
        return g_strdup("");
    cuts[count - 1] = NULL;
    g_autofree char *others = g_strjoinv(", ", (char **)cuts);
    g_autofree char *first_names = g_ascii_strup(others, -1), *last_name = g_ascii_strup(last, -1);
    return g_strdup_printf(
        "TEMPERATURE=0 always takes the best token, so %s and %s change nothing.\n", first_names,
        last_name);
}

char *options_text(const struct options *options)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "SEED=%" PRIu64, options->seed);
    for (size_t i = 0; i < NT_SETTING_ROWS; i++) {
        g_autofree char *setting = g_ascii_strup(sampler_settings[i].name, -1);
        if (options->values[i] != sampler_settings[i].initial)
            g_string_append_printf(text, " %s=%.15g", setting, options->values[i]);
    }
    return g_string_free(text, FALSE);
}
