#include "student/generate/wishes.h"

#include <inttypes.h>
#include <math.h>

enum {
    USUAL_TOKENS = 40
};

const struct dial dials[DIALS] = {
    {"temperature", 1, 0, 1000, false},  {"top_k", 0, 0, 1e9, true},
    {"top_p", 1, 0, 1, false},           {"min_p", 0, 0, 1, false},
    {"repetition", 1, 0.01, 100, false}, {"frequency", 0, -100, 100, false},
    {"presence", 0, -100, 100, false},
};

/* GLib passes a "filename" on untouched, where it would convert a string from the locale. */
static GOptionEntry option(const char *name, char **text)
{
    return (GOptionEntry){name, 0, 0, G_OPTION_ARG_FILENAME, text, "See docs/generate.md", "VALUE"};
}

GOptionEntry *wishes_options(struct typed *typed)
{
    const GOptionEntry others[] = {
        option("data", &typed->data),   option("server", &typed->server),
        option("model", &typed->model), option("prompt", &typed->prompt),
        option("seed", &typed->seed),   option("tokens", &typed->tokens),
    };
    GOptionEntry *options = g_new0(GOptionEntry, DIALS + G_N_ELEMENTS(others) + 1);
    for (size_t i = 0; i < DIALS; i++)
        options[i] = option(dials[i].name, &typed->dials[i]);
    memcpy(options + DIALS, others, sizeof others);
    return options;
}

static bool read_dial(const struct dial *dial, const char *typed, double *value, GError **error)
{
    *value = dial->neutral;
    if (!typed)
        return true;
    g_autofree char *text = g_strstrip(g_strdup(typed));
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    if (end != text && !*end && *value >= dial->least && *value <= dial->most &&
        (!dial->whole || *value == floor(*value)))
        return true;
    g_autofree char *setting = g_ascii_strup(dial->name, -1);
    return fail_with(error, "%s=%s: expected a %snumber from %.15g to %.15g%s.", setting, text,
                     dial->whole ? "whole " : "", dial->least, dial->most,
                     *end == ',' && !dial->whole ? ", with a point in place of the comma" : "");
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

bool wishes_read(const struct typed *typed, struct wishes *wishes, GError **error)
{
    static const struct dial length = {"tokens", USUAL_TOKENS, 1, MOST_TOKENS, true};
    if (!typed->server && (typed->prompt || typed->model))
        return fail_with(error,
                         "%s needs a live model: a recording knows only its own prompt. Start "
                         "Ollama or llama-server, and add its address, such as "
                         "SERVER=localhost:11434.",
                         typed->prompt ? "PROMPT" : "MODEL");
    if (typed->server && typed->data)
        return fail_with(error, "DATA names a recording and SERVER a live model. Give only one.");

    wishes->typed = typed;
    for (size_t i = 0; i < DIALS; i++)
        if (!read_dial(&dials[i], typed->dials[i], &wishes->values[i], error))
            return false;
    double tokens = 0;
    if (!read_dial(&length, typed->tokens, &tokens, error))
        return false;
    wishes->tokens = (size_t)tokens;
    return read_seed(typed->seed, &wishes->seed, error);
}

bool wishes_uses(const struct wishes *wishes, const char *name)
{
    for (size_t i = 0; i < DIALS; i++)
        if (g_strcmp0(dials[i].name, name) == 0)
            return wishes->values[i] != dials[i].neutral;
    return false;
}

bool wishes_cut_in_vain(const struct wishes *wishes)
{
    bool is_greedy = wishes->values[0] == 0; /* the temperature is the first dial */
    return is_greedy && (wishes_uses(wishes, "top_k") || wishes_uses(wishes, "top_p") ||
                         wishes_uses(wishes, "min_p"));
}

char *wishes_text(const struct wishes *wishes)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "SEED=%" PRIu64, wishes->seed);
    for (size_t i = 0; i < DIALS; i++) {
        g_autofree char *setting = g_ascii_strup(dials[i].name, -1);
        if (wishes->values[i] != dials[i].neutral)
            g_string_append_printf(text, " %s=%.15g", setting, wishes->values[i]);
    }
    return g_string_free(text, FALSE);
}
