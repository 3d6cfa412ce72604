/* A model: something that, given the tokens written after its prompt, says what may come next.
 *
 * Every model has ids from 0 to its vocab_size - 1, so one sampler serves them all. A recording or
 * a server knows only its likeliest tokens, and perhaps only as text: such a model numbers tokens
 * as it meets them, and says how much of the probability its candidates cover.
 *
 * One thread may use a model at a time. Everything here needs only libc and libm. */
#ifndef NEXTOK_MODEL_H
#define NEXTOK_MODEL_H

#include <nextok/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nt_model nt_model;

#define NT_NO_ID (-1)

/* What the end token is called in pictures and tables. It adds nothing to the text. */
#define NT_END_TEXT "<end>"

/* The candidates for one step. The arrays belong to the model, and last until its next step. */
typedef struct nt_next {
    size_t n;               /* at least 1 */
    const int32_t *ids;     /* all different */
    const double *logprobs; /* natural logs of shares of the whole vocabulary */
    double covered;         /* the sum of those shares, at most 1 */
    const float *logits;    /* a real model's own row, by id, for a sampler; otherwise NULL */
} nt_next;

/* Ask what follows the count tokens of history, which come after the prompt. Returns NT_NO_TOKEN
 * where a recording ends, and NT_INVALID on reading an id that the model has not given out. */
nt_status nt_model_next(nt_model *model, const int32_t *history, size_t count, nt_next *next,
                        nt_error *error);

/* Say that nt_model_next is about to be asked for each of n histories, which have count tokens each
 * and lie end to end. A transformer then computes them in one pass; no answer changes. Only a model
 * for which nt_model_batches is true does anything. */
nt_status nt_model_prepare(nt_model *model, const int32_t *histories, size_t n, size_t count,
                           nt_error *error);
bool nt_model_batches(const nt_model *model);

/* Write a step as a row of vocab_size logits for a sampler, with -infinity for every token that is
 * no candidate. They are the model's own if it has them, and otherwise its logprobs. */
void nt_next_logits(const nt_next *next, size_t vocab_size, float *logits);

/* nt_model_next, and then nt_next_logits. covered may be NULL. */
nt_status nt_model_logits(nt_model *model, const int32_t *history, size_t count, float *logits,
                          double *covered, nt_error *error);

size_t nt_model_vocab_size(const nt_model *model);

/* A token's bytes, which last as long as the model, or NULL if the id has not been given out. A
 * token may be a part of a UTF-8 character, and this text stops short at a zero byte. */
const char *nt_model_text(const nt_model *model, int32_t id);

typedef struct nt_token {
    const char *bytes; /* may hold zero bytes, and are followed by one that length leaves out */
    size_t length;
    bool is_special; /* a mark such as the end token or <|im_start|>, whose bytes are its name */
} nt_token;

/* The tokens that have been given out, by id. They last as long as the model. */
const nt_token *nt_model_vocabulary(const nt_model *model, size_t *count);

/* The lowest id with this text, or NT_NO_ID. The end token is not found by its text. */
int32_t nt_model_find(const nt_model *model, const char *text);

/* The end token, or NT_NO_ID if the model has none. It is fixed when the model is made. */
int32_t nt_model_end(const nt_model *model);

/* Every token that ends a text, nt_model_end among them. Generation and beam search stop at any. */
const int32_t *nt_model_ends(const nt_model *model, size_t *count);

/* The text that the model continues; never NULL. */
const char *nt_model_prompt(const nt_model *model);

/* The prompt's ids, for penalties. *count is 0 if the model knows its prompt only as text. */
const int32_t *nt_model_prompt_ids(const nt_model *model, size_t *count);

/* What to write before each token: " " for whole words, "" for tokens that bring their spaces. */
const char *nt_model_separator(const nt_model *model);

void nt_model_free(nt_model *model);

/* ---- The token-tree model: a recording of a few continuations. ---- */

/* The parent of a token that comes straight after the prompt. */
#define NT_PROMPT ((size_t)-1)

typedef struct nt_branch {
    size_t parent;    /* an earlier branch, or NT_PROMPT */
    const char *text; /* different from its siblings' */
    double logprob;   /* at most 0 */
    bool is_end;      /* the end token, whose text is not read */
} nt_branch;

/* Make a model from a copy of n branches. Tokens are numbered in order of first appearance, and a
 * step lists its candidates in the order given. prompt and separator may be NULL for "". */
nt_status nt_tree_model_new(const char *prompt, const char *separator, const nt_branch *branches,
                            size_t n, nt_model **model);

/* ---- Writing another kind of model. ---- */

typedef struct nt_model_spec {
    size_t vocab_size; /* the most tokens that will ever be added */
    const char *prompt, *separator;
    const int32_t *prompt_ids;
    size_t prompt_count;
    void *state;
    /* Set next's n, ids and logprobs. Every id of history within reach has been given out, and
     * every id that is set must have been, by nt_model_add or nt_model_intern. */
    nt_status (*next)(void *state, nt_model *model, const int32_t *history, size_t count,
                      nt_next *next, nt_error *error);
    void (*release)(void *state); /* may be NULL */
    /* For nt_model_prepare; may be NULL. The ids have not been checked. */
    nt_status (*prepare)(void *state, const int32_t *histories, size_t n, size_t count,
                         nt_error *error);
    /* NULL, or all vocab_size tokens of a model that offers every one at every step. They are not
     * copied, none can be added, and no step is checked. end is then the end token, or NT_NO_ID. */
    const nt_token *vocabulary;
    int32_t end;
} nt_model_spec;

/* Make a model, which has no tokens yet unless the spec has a vocabulary. It copies the spec's
 * texts and ids, and owns its state from this call on, even if the call fails. */
nt_status nt_model_new(const nt_model_spec *spec, nt_model **model);

/* Say that a step reads only the latest `reach` tokens, so that only those are checked, and a
 * caller need set only those. By default, or with 0, it reads all. */
void nt_model_set_reach(nt_model *model, size_t reach);
size_t nt_model_reach(const nt_model *model);

/* Give a model that has an end token the list for nt_model_ends, which is not
 * copied. NT_INVALID unless the model has each of those tokens, and its end token is among them. */
nt_status nt_model_set_ends(nt_model *model, const int32_t *ends, size_t count);

/* Give a copy of text the next id; NULL adds the end token. NT_INVALID if the model is full. */
nt_status nt_model_add(nt_model *model, const char *text, int32_t *id);

/* As nt_model_add, but a token that the model already has keeps its id. */
nt_status nt_model_intern(nt_model *model, const char *text, int32_t *id);

#ifdef __cplusplus
}
#endif
#endif
