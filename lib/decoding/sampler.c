/* A sampler's life: its memory, its settings and its history. pick.c has what it does with a row.
 */
#include "sampler_state.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_HISTORY = 4096
};

static size_t lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t greater(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Make all the room that picks under these settings can need while the history has at most
 * `capacity` tokens. The history's counts are kept, as far as they fit. */
static nt_status reserve_workspace(nt_sampler *sampler, const nt_params *params, size_t capacity)
{
    size_t n = sampler->candidates.vocab_size;
    size_t dry_window =
        params->dry_multiplier > 0 ? nt_window_length(params->dry_window, capacity) : 0;
    size_t repeats = params->no_repeat_ngram > 0 ? capacity : dry_window;

    /* The most tokens that each stage can change. */
    size_t counts = nt_has_penalties(params)
                        ? lesser(n, nt_window_length(params->penalty_window, capacity))
                        : 0;
    const size_t marked[] = {dry_window, params->no_repeat_ngram > 0 ? capacity : 0,
                             params->banned.count, params->end_tokens.length};
    size_t edits = 0;
    uint64_t patches = (uint64_t)counts + lesser(n, params->bias_count);
    for (size_t i = 0; i < sizeof marked / sizeof *marked; i++) {
        edits = greater(edits, lesser(n, marked[i]));
        patches += lesser(n, marked[i]);
    }
    size_t keys = nt_stage_types[NT_STAGE_TYPICAL].is_on(params) ? nt_whole_groups(n) : 0;
    size_t mixture = params->xtc_probability > 0 && params->xtc_probability < 1 ? n : 0;

    uint64_t size = ((uint64_t)counts + edits) * sizeof(nt_edit) + patches * sizeof(nt_patch) +
                    ((uint64_t)repeats + keys + mixture) * 4;
    nt_workspace *work = &sampler->work;
    if (size > work->size || !work->block) {
        void *block = size < SIZE_MAX ? realloc(work->block, greater((size_t)size, 1)) : NULL;
        if (!block)
            return NT_NO_MEMORY;
        work->block = block;
        work->size = (size_t)size;
    }
    sampler->history.counts = work->block;
    work->edits = sampler->history.counts + counts;
    sampler->candidates.patches = (nt_patch *)(work->edits + edits);
    work->repeats = (uint32_t *)(sampler->candidates.patches + patches);
    work->keys = (float *)(work->repeats + repeats);
    work->mixture = work->keys + keys;
    sampler->holds_final = false;
    return NT_OK;
}

/* Make room for `more` tokens of history. */
static nt_status reserve_history(nt_sampler *sampler, size_t more)
{
    nt_history *history = &sampler->history;
    const size_t most = lesser(INT32_MAX, SIZE_MAX / 4 / sizeof *history->tokens);
    if (more <= history->capacity - history->length)
        return NT_OK;
    if (more > most - history->length)
        return NT_NO_MEMORY;
    size_t capacity = greater(history->length + more, lesser(2 * history->capacity, most));
    int32_t *tokens = realloc(history->tokens, capacity * sizeof *tokens);
    if (!tokens)
        return NT_NO_MEMORY;
    history->tokens = tokens;
    nt_status status = reserve_workspace(sampler, &sampler->params, capacity);
    if (status == NT_OK)
        history->capacity = capacity;
    return status;
}

static void restart_mirostat(nt_sampler *sampler)
{
    sampler->mu = 2 * sampler->params.mirostat_tau;
    sampler->picked = -1;
    sampler->holds_final = false;
}

nt_status nt_sampler_set_params(nt_sampler *sampler, const nt_params *params)
{
    if (!sampler || nt_params_check(params, sampler->candidates.vocab_size, NULL) != NT_OK)
        return NT_INVALID;
    nt_params copy = *params;
    nt_lists lists;
    nt_status status = nt_lists_copy(&copy, &lists);
    if (status == NT_OK)
        status = reserve_workspace(sampler, &copy, sampler->history.capacity);
    if (status != NT_OK) {
        free(lists.block);
        return status;
    }
    const nt_params *old = &sampler->params;
    bool same_counts = sampler->history.is_counting == nt_has_penalties(&copy) &&
                       old->penalty_window == copy.penalty_window &&
                       old->exempt_prompt == copy.exempt_prompt;
    bool same_mirostat = old->mirostat == copy.mirostat && old->mirostat_tau == copy.mirostat_tau;
    free(sampler->lists.block);
    sampler->lists = lists;
    sampler->params = copy;
    nt_chain_until(&copy, NT_STAGE_FINAL, &sampler->chain);
    nt_prepare_cuts(sampler);
    if (!same_counts)
        nt_history_recount(&sampler->history, &copy);
    nt_history_rethink(&sampler->history, &copy);
    if (!same_mirostat)
        restart_mirostat(sampler);
    return NT_OK;
}

nt_status nt_sampler_new(const nt_params *params, size_t vocab_size, uint64_t seed,
                         nt_sampler **sampler)
{
    if (!sampler)
        return NT_INVALID;
    *sampler = NULL;
    if (nt_params_check(params, vocab_size, NULL) != NT_OK)
        return NT_INVALID;
    nt_sampler *made = calloc(1, sizeof *made);
    if (!made)
        return NT_NO_MEMORY;
    nt_rng_seed(&made->rng, seed);
    made->history.capacity = FIRST_HISTORY;
    made->history.tokens = malloc(FIRST_HISTORY * sizeof *made->history.tokens);
    nt_status status =
        made->history.tokens ? nt_candidates_open(&made->candidates, vocab_size) : NT_NO_MEMORY;
    if (status == NT_OK)
        status = nt_sampler_set_params(made, params);
    restart_mirostat(made);
    if (status == NT_OK)
        *sampler = made;
    else
        nt_sampler_free(made);
    return status;
}

void nt_sampler_free(nt_sampler *sampler)
{
    if (!sampler)
        return;
    nt_candidates_close(&sampler->candidates);
    free(sampler->history.tokens);
    free(sampler->lists.block);
    free(sampler->work.block);
    free(sampler);
}

/* Restore all that a checkpoint holds, except the history. */
static void restore(nt_sampler *sampler, const nt_checkpoint *checkpoint)
{
    sampler->rng = checkpoint->rng;
    sampler->mu = checkpoint->mu;
    sampler->surprise = checkpoint->surprise;
    sampler->picked = checkpoint->picked;
    sampler->holds_final = false;
}

nt_status nt_sampler_clone(const nt_sampler *sampler, nt_sampler **copy)
{
    if (!sampler || !copy)
        return NT_INVALID;
    const nt_history *from = &sampler->history;
    nt_status status = nt_sampler_new(&sampler->params, sampler->candidates.vocab_size, 0, copy);
    if (status == NT_OK)
        status = reserve_history(*copy, from->capacity);
    if (status != NT_OK) {
        nt_sampler_free(*copy);
        *copy = NULL;
        return status;
    }
    nt_history history = *from;
    history.tokens =
        memcpy((*copy)->history.tokens, from->tokens, from->length * sizeof *from->tokens);
    history.counts =
        memcpy((*copy)->history.counts, from->counts, from->distinct * sizeof *from->counts);
    (*copy)->history = history;
    nt_checkpoint here = nt_sampler_checkpoint(sampler);
    restore(*copy, &here);
    return NT_OK;
}

size_t nt_sampler_vocab_size(const nt_sampler *sampler)
{
    return sampler->candidates.vocab_size;
}

const nt_params *nt_sampler_params(const nt_sampler *sampler)
{
    return &sampler->params;
}

size_t nt_sampler_stages(const nt_sampler *sampler, nt_stage stages[NT_STAGE_FINAL])
{
    stages[0] = NT_STAGE_MODEL;
    memcpy(stages + 1, sampler->chain.stages, sampler->chain.count * sizeof *stages);
    return sampler->chain.count + 1;
}

/* ---- The history and the random stream. ---- */

/* Mirostat's limit after a token is accepted. A token that it had cut leaves the limit as it is. */
static double next_mu(const nt_sampler *sampler, int32_t token)
{
    double surprise = token == sampler->picked ? sampler->surprise
                      : sampler->holds_final   ? nt_surprise(sampler, token)
                                               : INFINITY;
    const nt_params *params = &sampler->params;
    return surprise < INFINITY
               ? sampler->mu - params->mirostat_eta * (surprise - params->mirostat_tau)
               : sampler->mu;
}

/* Not inlined, so that the usual accept does not pay for its registers. */
__attribute__((noinline)) static nt_status accept_slowly(nt_sampler *sampler, int32_t token)
{
    double mu = sampler->params.mirostat ? next_mu(sampler, token) : sampler->mu;
    if (reserve_history(sampler, 1) != NT_OK)
        return NT_NO_MEMORY;
    sampler->mu = mu;
    sampler->picked = -1;
    sampler->holds_final = false;
    nt_history_add(&sampler->history, &sampler->params, token);
    return NT_OK;
}

nt_status nt_sampler_accept(nt_sampler *sampler, int32_t token)
{
    if (!sampler || !nt_is_token(token, sampler->candidates.vocab_size))
        return NT_INVALID;
    if (sampler->params.mirostat || sampler->history.length == sampler->history.capacity)
        return accept_slowly(sampler, token);
    nt_history_add(&sampler->history, &sampler->params, token);
    return NT_OK;
}

nt_status nt_sampler_accept_prompt(nt_sampler *sampler, const int32_t *tokens, size_t count)
{
    if (!sampler || (count > 0 && !tokens))
        return NT_INVALID;
    for (size_t i = 0; i < count; i++)
        if (!nt_is_token(tokens[i], sampler->candidates.vocab_size))
            return NT_INVALID;
    if (reserve_history(sampler, count) != NT_OK)
        return NT_NO_MEMORY;
    sampler->picked = -1;
    sampler->holds_final = false;
    nt_history_add_prompt(&sampler->history, &sampler->params, tokens, count);
    return NT_OK;
}

void nt_sampler_reset(nt_sampler *sampler)
{
    nt_history_truncate(&sampler->history, &sampler->params, 0, 0);
    restart_mirostat(sampler);
}

void nt_sampler_reseed(nt_sampler *sampler, uint64_t seed)
{
    nt_rng_seed(&sampler->rng, seed);
}

double nt_sampler_uniform(nt_sampler *sampler)
{
    return nt_rng_uniform(&sampler->rng);
}

nt_checkpoint nt_sampler_checkpoint(const nt_sampler *sampler)
{
    return (nt_checkpoint){.rng = sampler->rng,
                           .length = sampler->history.length,
                           .prompt_length = sampler->history.prompt_length,
                           .mu = sampler->mu,
                           .surprise = sampler->surprise,
                           .picked = sampler->picked};
}

nt_status nt_sampler_rollback(nt_sampler *sampler, const nt_checkpoint *checkpoint)
{
    if (!sampler || !checkpoint || checkpoint->length > sampler->history.length ||
        checkpoint->prompt_length > checkpoint->length)
        return NT_INVALID;
    nt_history_truncate(&sampler->history, &sampler->params, checkpoint->length,
                        checkpoint->prompt_length);
    restore(sampler, checkpoint);
    return NT_OK;
}
