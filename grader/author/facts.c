#include "author/facts.h"

#include "author/wording.h"
#include "core/base/text.h"

#include <nextok/columns.h>

#define FACTS \
    "prompt, model, family, count, nickname, credit, source, tail, token1, word1, token-1..."

static size_t count_unnamed(const nt_data *data)
{
    size_t count = 0;
    for (size_t i = 0; i < data->distribution.n; i++)
        count += g_regex_match_simple("^#\\d+$", data->distribution.labels[i], G_REGEX_RAW, 0) != 0;
    return count;
}

static void add_detail(GString *text, const char *lead, const char *detail)
{
    g_autofree char *plain = wording_plain(detail);
    if (*detail)
        g_string_append_printf(text, "%s%s", lead, plain);
}

/* Where a set's numbers come from, to follow "They are". A handout has no data file to cite. */
static char *source(const nt_data *data)
{
    bool fitted = strcmp(data->origin, "fitted") == 0;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "**%s**", data->origin);
    if (strcmp(data->origin, "recorded") == 0) {
        add_detail(text, " from ", data->model);
        add_detail(text, " with ", data->server);
        add_detail(text, " on ", data->date);
    } else if (strcmp(data->origin, "invented") != 0) {
        add_detail(text, fitted ? " to figures for " : " for ", data->model);
    }
    g_string_append_c(text, '.');
    add_detail(text, " ", data->credit);
    g_autofree char *unnamed = wording_count(count_unnamed(data));
    if (fitted && count_unnamed(data) > 1)
        g_string_append_printf(text,
                               " The %s unnamed tokens, which the grader shows by number, and "
                               "the extra digits come from the fit, not from a recording.",
                               unnamed);
    return g_string_free(text, FALSE);
}

/* token2 is the second best token, and token-2 the second worst; word2 is token2 as plain text. */
static char *ranked_fact(const char *set, const char *fact, GError **error)
{
    g_autofree char *digits = text_match(fact, "^(?:token|word)(-?[1-9]\\d{0,5})$");
    if (digits == NULL) {
        (void)fail_with(error, "a data set has no figure called %s, only " FACTS, fact);
        return NULL;
    }
    gint64 place = g_ascii_strtoll(digits, NULL, 10);
    size_t distance = (size_t)ABS(place);
    nt_column column;
    nt_error problem;
    char *text = NULL;
    if (nt_data_column("data", set, "ranked", NULL, 0, &column, &problem) != NT_OK)
        (void)fail_with(error, "%s", problem.message);
    else if (distance > column.n)
        (void)fail_with(error, "data/%s.json: this line needs at least %zu tokens", set, distance);
    else
        text = (*fact == 't' ? wording_token : wording_plain)(
            column.labels[place > 0 ? distance - 1 : column.n - distance]);
    nt_column_free(&column);
    return text;
}

static char *fact_of(const nt_data *data, const char *set, const char *fact, GError **error)
{
    const char *model = *data->model ? data->model : "Anonymous";
    g_autofree char *family = g_strndup(model, strcspn(model, " "));
    if (strcmp(fact, "prompt") == 0 && !*data->prompt) {
        (void)fail_with(error, "%s: this line needs a \"prompt\"", data->path);
        return NULL;
    }
    const char *const texts[][2] = {
        {"prompt", data->prompt}, {"model", model},
        {"family", family},       {"nickname", strstr(data->prompt, set) ? set : "example"},
        {"credit", data->credit},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (strcmp(fact, texts[i][0]) == 0)
            return *texts[i][1] ? wording_plain(texts[i][1]) : g_strdup("");
    if (strcmp(fact, "tail") == 0)
        return g_strdup(
            strcmp(data->origin, "fitted") == 0
                ? " (The least likely tokens of this data set are fitted, not recorded.)"
                : "");
    if (strcmp(fact, "count") == 0)
        return wording_count(data->distribution.n + data->branch_count +
                             data->classification_count + data->grammar.slot_count);
    return strcmp(fact, "source") == 0 ? source(data) : ranked_fact(set, fact, error);
}

char *facts_text(const char *name, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(name, ":", 2);
    nt_data *data = NULL;
    nt_error problem;
    if (g_strv_length(parts) != 2) {
        (void)fail_with(error, "there is no figure called %s", name);
        return NULL;
    }
    if (nt_data_load("data", parts[0], &data, &problem) != NT_OK) {
        (void)fail_with(error, "%s", problem.message);
        return NULL;
    }
    char *text = fact_of(data, parts[0], parts[1], error);
    nt_data_free(data);
    return text;
}
