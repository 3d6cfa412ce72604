/* A prompt and a local model, behind nt_model. */
#include "../support/fail.h"
#include "local_state.h"
#include <stdlib.h>
#include <string.h>

/* A step asks for one history and nt_model_prepare for several, so both fill a batch. The last one
 * is kept, and a step that is in it costs no pass. */
typedef struct continuation {
    nt_local *local;
    int32_t *prompt;
    size_t prompt_count;
    size_t n, count; /* the batch: n histories of count tokens */
    int32_t *tokens; /* n x (prompt_count + count) */
    float *logits;   /* room x vocab_size */
    size_t room;
    double *logprobs;
} continuation;

static void release(void *state)
{
    continuation *c = state;
    free(c->logprobs);
    free(c->logits);
    free(c->tokens);
    free(c->prompt);
    free(c);
}

static bool is_full(const continuation *c, size_t count)
{
    return count >= c->local->info.context - c->prompt_count;
}

static nt_status prepare(void *state, const int32_t *histories, size_t n, size_t count,
                         nt_error *error)
{
    continuation *c = state;
    size_t vocab_size = c->local->info.vocab_size, length = c->prompt_count + count;
    c->n = 0;
    if (n == 0 || is_full(c, count))
        return NT_OK;
    if (n > c->room) {
        free(c->logits);
        c->logits = calloc(n, vocab_size * sizeof *c->logits);
        c->room = c->logits ? n : 0;
    }
    free(c->tokens);
    c->tokens = calloc(n, length * sizeof *c->tokens);
    nt_query *queries = calloc(n, sizeof *queries);
    nt_status status = nt_plainly(error, c->logits && c->tokens && queries ? NT_OK : NT_NO_MEMORY);
    for (size_t i = 0; i < n && status == NT_OK; i++) {
        int32_t *tokens = c->tokens + i * length;
        memcpy(tokens, c->prompt, c->prompt_count * sizeof *tokens);
        if (count > 0)
            memcpy(tokens + c->prompt_count, histories + i * count, count * sizeof *tokens);
        queries[i] = (nt_query){tokens, length, 1, c->logits + i * vocab_size};
    }
    if (status == NT_OK)
        status = nt_local_logits(c->local, queries, n, error);
    free(queries);
    c->n = status == NT_OK ? n : 0;
    c->count = count;
    return status;
}

/* The batch's row for a history, or NULL. */
static const float *prepared(const continuation *c, const int32_t *history, size_t count)
{
    for (size_t i = 0; count == c->count && i < c->n; i++) {
        const int32_t *own = c->tokens + i * (c->prompt_count + count) + c->prompt_count;
        if (count == 0 || memcmp(own, history, count * sizeof *own) == 0)
            return c->logits + i * c->local->info.vocab_size;
    }
    return NULL;
}

static nt_status step(void *state, nt_model *model, const int32_t *history, size_t count,
                      nt_next *next, nt_error *error)
{
    continuation *c = state;
    const nt_local_info *info = &c->local->info;
    (void)model;
    if (is_full(c, count))
        return NT_FAIL(error, NT_NO_TOKEN, "the context of %zu tokens is full", info->context);
    const float *row = prepared(c, history, count);
    if (!row) {
        nt_status status = prepare(c, history, 1, count, error);
        if (status != NT_OK)
            return status;
        row = c->logits;
    }
    double shift = nt_transformer_log_total(info->transformer, row);
    for (size_t id = 0; id < info->vocab_size; id++)
        c->logprobs[id] = row[id] - shift;
    *next = (nt_next){
        .n = info->vocab_size, .ids = c->local->every_id, .logprobs = c->logprobs, .logits = row};
    return NT_OK;
}

nt_status nt_local_model_of(nt_local *local, const int32_t *ids, size_t count, const char *shown,
                            nt_model **model, nt_error *error)
{
    *model = NULL;
    nt_status status = nt_local_check_room(local, count, error);
    for (size_t i = 0; i < count && status == NT_OK; i++)
        if (ids[i] < 0 || (size_t)ids[i] >= local->info.vocab_size)
            status = NT_FAIL(error, NT_INVALID, "the model has no token %ld", (long)ids[i]);
    if (status != NT_OK)
        return status;
    continuation *c = malloc(sizeof *c);
    if (!c)
        return nt_plainly(error, NT_NO_MEMORY);
    *c = (continuation){.local = local,
                        .prompt = calloc(count + 1, sizeof *ids),
                        .prompt_count = count,
                        .logprobs = malloc(local->info.vocab_size * sizeof *c->logprobs)};
    if (!c->prompt || !c->logprobs) {
        release(c);
        return nt_plainly(error, NT_NO_MEMORY);
    }
    memcpy(c->prompt, ids, count * sizeof *ids);
    nt_model_spec spec = {.vocab_size = local->info.vocab_size,
                          .prompt = shown,
                          .prompt_ids = ids,
                          .prompt_count = count,
                          .state = c,
                          .next = step,
                          .release = release,
                          .prepare = prepare,
                          .vocabulary = local->vocabulary,
                          .end = local->info.end};
    status = nt_model_new(&spec, model);
    if (status == NT_OK && local->info.end_count > 0) /* this list cannot be refused */
        status = nt_model_set_ends(*model, local->info.ends, local->info.end_count);
    return nt_plainly(error, status);
}

nt_status nt_local_model(nt_local *local, const char *prompt, nt_prompt_format format,
                         nt_model **model, nt_error *error)
{
    *model = NULL;
    nt_tokens tokens = {0};
    nt_status status = nt_local_prompt(local, prompt, format, &tokens, error);
    if (status == NT_OK)
        status = nt_local_model_of(local, tokens.ids, tokens.count, prompt, model, error);
    free(tokens.ids);
    return status;
}
