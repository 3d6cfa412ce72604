/* The generation loop: ask the model, pick a token and write it, until something stops it. */
#ifndef NEXTOK_GENERATE_H
#define NEXTOK_GENERATE_H

#include <nextok/constraint.h>
#include <nextok/model.h>
#include <nextok/sampler.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nt_stop_reason {
    NT_STOP_END,       /* an end token was written, or a constrained text can go no further */
    NT_STOP_LENGTH,    /* the limit on tokens was reached */
    NT_STOP_STRING,    /* a stop string matched */
    NT_STOP_EXHAUSTED, /* the model knows no continuation, as where a recording ends */
    NT_STOP_CALLER,    /* on_step returned false */
    NT_STOP_ERROR      /* the model or the sampler failed */
} nt_stop_reason;

/* "end", "length", "stop-string", "exhausted", "caller" or "error". */
const char *nt_stop_reason_name(nt_stop_reason reason);

/* One pick, before its token joins the history: nt_sampler_probs and nt_sampler_stage_probs on
 * these logits show what it was drawn from. Valid during the callback only. */
typedef struct nt_step {
    size_t index; /* from 0 */
    int32_t token;
    double logprob;      /* the model's own, for that token */
    nt_next next;        /* the model's candidates */
    const float *logits; /* those that are allowed, as a row with -infinity for other tokens */
} nt_step;

typedef struct nt_generate_options {
    size_t max_tokens; /* the end token counts. 0 writes nothing; SIZE_MAX is no limit */
    const char *const *stop_strings; /* see stop.h */
    size_t stop_count;
    /* Either callback may be NULL. on_step returns false to stop after that token. on_text gets the
     * text in pieces, as soon as they are safe to show; they are not NUL-terminated. */
    bool (*on_step)(void *context, const nt_step *step);
    void (*on_text)(void *context, const char *text, size_t length);
    void *context;

    /* More end tokens, beside the model's own. Like it, they add nothing to the text. */
    const int32_t *end_tokens;
    size_t end_count;
    /* No end token comes before this many other tokens, unless nothing else can follow. Stop
     * strings still apply. */
    size_t min_tokens;
    /* If not NULL, a text that stops with NT_STOP_END is in this language; any other is only the
     * start of such a text. NT_NO_TOKEN if none of the model's candidates fits an unfinished text.
     */
    const nt_language *language;
} nt_generate_options;

typedef struct nt_generation {
    int32_t *tokens; /* all that were picked, the end token and those of a stop string too */
    size_t count;
    char *text; /* each token after the model's separator, up to any stop string; NUL-terminated */
    size_t length;  /* of the text, in which a token may have put a zero byte */
    double logprob; /* of the tokens, by the model's own probabilities */
    nt_stop_reason reason;
    size_t match; /* for NT_STOP_STRING, which one */
} nt_generation;

/* Replace the sampler's history with the model's prompt and then the count tokens of history. */
nt_status nt_sampler_recall(nt_sampler *sampler, const nt_model *model, const int32_t *history,
                            size_t count);

/* Continue the model's prompt. The sampler must have the model's vocabulary size. Its history is
 * replaced by the prompt's ids, and its random stream carries on.
 *
 * Call nt_generation_free on *generation whatever the status: after a failure it holds what had
 * been written until then, and its text may be NULL. */
nt_status nt_generate(nt_model *model, nt_sampler *sampler, const nt_generate_options *options,
                      nt_generation *generation, nt_error *error);
void nt_generation_free(nt_generation *generation);

#ifdef __cplusplus
}
#endif
#endif
