/* The entry points that have the counting model write: repetition and variety. */
#include "answer.h"
#include "set.h"

#include <math.h>
#include <nextok/distribution.h>
#include <nextok/generate.h>
#include <nextok/rank.h>
#include <stdlib.h>

enum {
    EXAMPLES = 5
};

/* Whether the grammar allows a token at a position of a continuation. */
static bool fits(const struct set *set, int32_t token, size_t position)
{
    const char *word = nt_model_text(set->model, token);
    return nt_grammar_allows(&set->grammar, set->first_slot + position, &word, 1);
}

static void answer_text(const char *key, const struct set *set, const int32_t *tokens, size_t count)
{
    answer_list(key);
    for (size_t i = 0; i < count; i++) {
        answer_object(NULL);
        answer_number("id", tokens[i]);
        answer_count("fits", fits(set, tokens[i], i));
        answer_object_end();
    }
    answer_list_end();
}

/* Each word's score after the prompt and `count` tokens. A sampler shows only probabilities, so it
 * is given one more token, with logit 0 and never written, against which to read the others. */
static nt_status answer_scores(const struct set *set, const nt_params *params,
                               const int32_t *tokens, size_t count)
{
    float logits[NT_GRAMMAR_MAX_WORDS + 1] = {0};
    double probs[NT_GRAMMAR_MAX_WORDS + 1];
    size_t times[NT_GRAMMAR_MAX_WORDS] = {0}, order[NT_GRAMMAR_MAX_WORDS], prompted;
    const int32_t *prompt = nt_model_prompt_ids(set->model, &prompted);
    nt_sampler *sampler;
    nt_status status = nt_sampler_new(params, set->n + 1, 0, &sampler);
    for (size_t i = 0; i < prompted + count && status == NT_OK; i++) {
        int32_t token = i < prompted ? prompt[i] : tokens[i - prompted];
        times[token]++;
        status = nt_sampler_accept(sampler, token);
    }
    if (status == NT_OK)
        status = nt_model_logits(set->model, tokens, count, logits, NULL, NULL);
    if (status == NT_OK)
        status = nt_sampler_stage_probs(sampler, logits, NT_STAGE_PENALTIES, probs);
    if (status == NT_OK)
        status = nt_rank(probs, set->n, order);
    answer_list("scores");
    for (size_t rank = 0; rank < set->n && status == NT_OK; rank++) {
        size_t id = order[rank];
        double score = log(probs[id] / probs[set->n]);
        answer_object(NULL);
        answer_count("id", id);
        answer_count("times", times[id]);
        answer_number("logprob", logits[id]);
        answer_number("charge", logits[id] - score);
        answer_number("score", score);
        answer_object_end();
    }
    answer_list_end();
    nt_sampler_free(sampler);
    return status;
}

const char *explore_repetition(struct set *set, double frequency, double presence, double factor,
                               size_t length, size_t position)
{
    nt_params params = nt_default_params();
    params.temperature = 0;
    params.frequency = frequency;
    params.presence = presence;
    params.repetition = factor;
    nt_sampler *sampler;
    nt_generation reply = {0};
    nt_generate_options options = {.max_tokens = length};
    answer_begin();
    nt_status status = set_sampler(set, PACKET_GRAMMAR, &params, 0, &sampler);
    if (status == NT_OK)
        status = nt_generate(set->model, sampler, &options, &reply, NULL);
    if (status == NT_OK && position >= reply.count)
        status = NT_INVALID;
    if (status == NT_OK) {
        answer_text("text", set, reply.tokens, reply.count);
        status = answer_scores(set, &params, reply.tokens, position);
    }
    nt_generation_free(&reply);
    nt_sampler_free(sampler);
    return answer_end(status);
}

/* Fill tokens[texts × length], and count the texts that follow the grammar. */
static nt_status write_texts(const struct set *set, nt_sampler *sampler, size_t texts,
                             size_t length, int32_t *tokens, size_t *grammatical)
{
    nt_generate_options options = {.max_tokens = length};
    nt_status status = NT_OK;
    for (size_t i = 0; i < texts && status == NT_OK; i++) {
        nt_generation reply;
        status = nt_generate(set->model, sampler, &options, &reply, NULL);
        bool follows = true;
        for (size_t j = 0; j < reply.count; j++) {
            tokens[i * length + j] = reply.tokens[j];
            follows = follows && fits(set, reply.tokens[j], j);
        }
        *grammatical += follows;
        nt_generation_free(&reply);
    }
    return status;
}

const char *explore_variety(struct set *set, double temperature, size_t top_k, double top_p,
                            uint32_t seed, size_t texts)
{
    nt_params params = nt_default_params();
    params.temperature = temperature;
    params.top_k = top_k;
    params.top_p = top_p;
    nt_sampler *sampler;
    answer_begin();
    nt_status status = set_sampler(set, PACKET_GRAMMAR, &params, seed, &sampler);
    if (status != NT_OK)
        return answer_end(status);

    size_t length = set->grammar.slot_count - 1, grammatical = 0, distinct = 0;
    int32_t *tokens = calloc(texts, (length + 1) * sizeof *tokens);
    status = tokens ? write_texts(set, sampler, texts, length, tokens, &grammatical) : NT_NO_MEMORY;
    if (status == NT_OK)
        status = nt_count_distinct(tokens, texts, length, &distinct);
    answer_count("distinct", distinct);
    answer_count("grammatical", grammatical);
    answer_list("examples");
    for (size_t i = 0; i < texts && i < EXAMPLES && status == NT_OK; i++)
        answer_text(NULL, set, tokens + i * length, length);
    answer_list_end();
    free(tokens);
    nt_sampler_free(sampler);
    return answer_end(status);
}
