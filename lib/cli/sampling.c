#include "sampling.h"
#include "../support/grow.h"
#include "output.h"
#include "sampling_options.h"
#include <nextok/generate.h>
#include <stdlib.h>
#include <string.h>

/* TOKEN=X, or as llama.cpp has it, TOKEN+X or TOKEN-X. */
static nt_bias read_bias(const source *from, const char *text)
{
    const char *mark = strrchr(text, '=');
    for (const char *c = text + strlen(text); !mark && c > text; c--)
        mark = *c == '+' || *c == '-' ? c : NULL;
    nt_bias bias;
    if (!mark || !read_number(mark + (*mark == '='), &bias.amount))
        die(EXIT_USAGE, "--logit-bias needs a token and a number, such as ' refund=-2', not \"%s\"",
            text);
    char *token = text_of("%.*s", (int)(mark - text), text);
    bias.token = token_named(from, token);
    free(token);
    return bias;
}

/* A growing list of phrases, which owns their tokens. */
typedef struct phrase_list {
    nt_phrase *items;
    size_t count, capacity;
} phrase_list;

static nt_phrase keep_phrase(phrase_list *list, nt_tokens tokens)
{
    list->items = need(nt_grow(list->items, list->count, &list->capacity, sizeof *list->items));
    return list->items[list->count++] = (nt_phrase){tokens.ids, tokens.count};
}

static void free_phrases(phrase_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free((void *)list->items[i].tokens);
    free(list->items);
}

/* Every token that holds the text is a breaker. A tokenizer may also spell it with several, and a
 * server's tokens are not known in advance. */
static void add_breakers(const source *from, const char *text, phrase_list *list)
{
    if (from->is_real)
        keep_phrase(list, tokens_spelling(from, text));
    size_t count;
    const nt_token *vocabulary = nt_model_vocabulary(from->model, &count);
    for (size_t id = 0; id < count; id++) {
        if (!strstr(vocabulary[id].bytes, text))
            continue;
        nt_tokens one = {0};
        check(nt_tokens_add(&one, (int32_t)id), NULL);
        keep_phrase(list, one);
    }
}

static phrase_list dry_breakers(const settings *set, const source *from)
{
    const char *usual[] = {"\n", ":", "\"", "*"};
    words texts = set->sampling[NT_SETTING_dry_breakers].texts;
    if (texts.n == 0)
        texts = (words){usual, sizeof usual / sizeof *usual};
    phrase_list list = {0};
    for (size_t i = 0; i < texts.n && set->params.dry_multiplier > 0; i++)
        if (strcmp(texts.items[i], "none") != 0)
            add_breakers(from, texts.items[i], &list);
    return list;
}

nt_tokens end_tokens(const settings *set, const source *from)
{
    words texts = set->sampling[NT_SETTING_end_tokens].texts;
    nt_tokens ends = {0};
    size_t own_count;
    const int32_t *own = nt_model_ends(from->model, &own_count);
    for (size_t i = 0; i < own_count; i++)
        check(nt_tokens_add(&ends, own[i]), NULL);
    for (size_t i = 0; i < texts.n; i++)
        check(nt_tokens_add(&ends, token_named(from, texts.items[i])), NULL);
    return ends;
}

nt_sampler *new_sampler(const settings *set, const source *from)
{
    nt_params params = set->params;
    words texts = set->sampling[NT_SETTING_bias].texts;
    nt_bias *bias = need(calloc(texts.n + 1, sizeof *bias));
    for (size_t i = 0; i < texts.n; i++)
        bias[i] = read_bias(from, texts.items[i]);
    params.bias = bias;
    params.bias_count = texts.n;

    phrase_list breakers = dry_breakers(set, from), banned = {0}, others = {0};
    texts = set->sampling[NT_SETTING_banned].texts;
    for (size_t i = 0; i < texts.n; i++)
        keep_phrase(&banned, tokens_spelling(from, texts.items[i]));
    params.dry_breakers = (nt_phrases){breakers.items, breakers.count};
    params.banned = (nt_phrases){banned.items, banned.count};
    params.end_tokens = keep_phrase(&others, end_tokens(set, from));
    if (params.end_tokens.length == 0)
        params.min_tokens = 0;
    if (limit_of(set, NT_SETTING_thinking_budget) >= 0) {
        const char *start = last_text(set, NT_SETTING_thinking_start, "<think>");
        const char *end = last_text(set, NT_SETTING_thinking_end, "</think>");
        if (strcmp(start, "none") != 0)
            params.thinking_start = keep_phrase(&others, tokens_spelling(from, start));
        params.thinking_end = keep_phrase(&others, tokens_spelling(from, end));
    }

    size_t size = nt_model_vocab_size(from->model);
    nt_sampler *sampler;
    nt_error error;
    check(nt_params_check(&params, size, &error), &error);
    check(nt_sampler_new(&params, size, set->seed, &sampler), NULL);
    free(bias);
    free_phrases(&breakers);
    free_phrases(&banned);
    free_phrases(&others);
    check(nt_sampler_recall(sampler, from->model, from->history, from->count), NULL);
    return sampler;
}
