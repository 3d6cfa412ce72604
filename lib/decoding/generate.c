#include "../support/fail.h"
#include "../support/grow.h"
#include "../support/text.h"
#include "filter.h"

#include <math.h>
#include <nextok/generate.h>
#include <nextok/stop.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    nt_model *model;
    nt_sampler *sampler;
    const nt_generate_options *options;
    nt_generation *result;
    nt_stopper *stopper;
    nt_filter filter;
    nt_constraint *constraint; /* NULL without a language */
    nt_text text;
    float *logits; /* all -infinity between steps */
    size_t token_capacity;
    bool done;
} writer;

const char *nt_stop_reason_name(nt_stop_reason reason)
{
    static const char *const names[] = {"end",       "length", "stop-string",
                                        "exhausted", "caller", "error"};
    return (unsigned)reason <= NT_STOP_ERROR ? names[reason] : "unknown";
}

/* The first reason given is the one that stands. */
static void stop_for(writer *w, nt_stop_reason reason)
{
    if (!w->done)
        w->result->reason = reason;
    w->done = true;
}

static void show(writer *w, const nt_released *released)
{
    if (released->length > 0) {
        nt_text_add_bytes(&w->text, released->text, released->length);
        if (w->options->on_text)
            w->options->on_text(w->options->context, released->text, released->length);
    }
    if (released->stopped) {
        w->result->match = released->match;
        stop_for(w, NT_STOP_STRING);
    }
}

static nt_status write_piece(writer *w, const char *piece, size_t length)
{
    nt_released released;
    nt_status status = nt_stopper_feed(w->stopper, piece, length, &released);
    if (status == NT_OK)
        show(w, &released);
    return w->text.failed ? NT_NO_MEMORY : status;
}

static nt_status write_token(writer *w, int32_t token, double logprob)
{
    nt_generation *result = w->result;
    int32_t *tokens = nt_grow(result->tokens, result->count, &w->token_capacity, sizeof *tokens);
    if (!tokens)
        return NT_NO_MEMORY;
    result->tokens = tokens;
    result->tokens[result->count++] = token;
    result->logprob += logprob;
    nt_status status = nt_sampler_accept(w->sampler, token);
    if (nt_filter_is_end(&w->filter, token)) {
        stop_for(w, NT_STOP_END);
        return status;
    }
    if (status == NT_OK && w->constraint)
        status = nt_constraint_accept(w->constraint, token);
    const char *separator = nt_model_separator(w->model);
    if (status == NT_OK)
        status = write_piece(w, separator, strlen(separator));
    const nt_token *written = nt_model_vocabulary(w->model, &(size_t){0}) + token;
    return status == NT_OK ? write_piece(w, written->bytes, written->length) : status;
}

/* The token must be a candidate. A whole vocabulary is usually listed in order of id. */
static double logprob_of(const nt_next *next, int32_t token)
{
    size_t at = (size_t)token < next->n && next->ids[token] == token ? (size_t)token : 0;
    while (next->ids[at] != token)
        at++;
    return next->logprobs[at];
}

/* The row to pick from. A real model's own serves as it is when every token is allowed. */
static const float *allowed_logits(writer *w, const nt_next *next)
{
    if (next->logits && !w->constraint && w->filter.may_end)
        return next->logits;
    for (size_t i = 0; i < next->n; i++) {
        int32_t id = next->ids[i];
        if (nt_filter_allows(&w->filter, id))
            w->logits[id] = next->logits ? next->logits[id] : (float)next->logprobs[i];
    }
    return w->logits;
}

static nt_status take_step(writer *w, nt_error *error)
{
    nt_step step = {.index = w->result->count};
    const nt_next *next = &step.next;
    nt_status status = nt_model_next(w->model, w->result->tokens, step.index, &step.next, error);
    if (status == NT_NO_TOKEN) {
        bool is_whole = w->constraint && nt_constraint_is_complete(w->constraint);
        stop_for(w, is_whole ? NT_STOP_END : NT_STOP_EXHAUSTED);
        return NT_OK;
    }
    if (status != NT_OK)
        return status;
    nt_outlook outlook = nt_filter_step(&w->filter, w->constraint, step.index, next);
    if (outlook == NT_OUTLOOK_STUCK)
        return nt_filter_stuck(error);
    if (outlook == NT_OUTLOOK_COMPLETE) {
        stop_for(w, NT_STOP_END);
        return NT_OK;
    }

    step.logits = allowed_logits(w, next);
    status = nt_sampler_pick(w->sampler, step.logits, &step.token);
    if (status != NT_OK)
        return nt_plainly(error, status);
    step.logprob = logprob_of(next, step.token);
    bool go_on = !w->options->on_step || w->options->on_step(w->options->context, &step);
    for (size_t i = 0; i < next->n && step.logits == w->logits; i++)
        w->logits[next->ids[i]] = -INFINITY;

    status = write_token(w, step.token, step.logprob);
    if (!go_on)
        stop_for(w, NT_STOP_CALLER);
    return nt_plainly(error, status);
}

static nt_status begin(writer *w, nt_error *error)
{
    size_t vocab_size = nt_model_vocab_size(w->model);
    if (nt_sampler_vocab_size(w->sampler) != vocab_size)
        return NT_FAIL(error, NT_INVALID, "the model has %zu tokens, but the sampler is for %zu",
                       vocab_size, nt_sampler_vocab_size(w->sampler));
    const nt_generate_options *options = w->options;
    w->filter = (nt_filter){.end_tokens = options->end_tokens,
                            .end_count = options->end_count,
                            .min_tokens = options->min_tokens,
                            .language = options->language};
    nt_status status = nt_filter_open(&w->filter, w->model, error);
    if (status != NT_OK)
        return status;
    status = nt_stopper_new(options->stop_strings, options->stop_count, &w->stopper);
    if (status == NT_INVALID)
        return NT_FAIL(error, status, "a stop string may not be empty");
    if (status == NT_OK && options->language)
        status = nt_constraint_new(options->language, 0, &w->constraint);
    w->logits = malloc(vocab_size * sizeof *w->logits);
    if (status != NT_OK || !w->logits)
        return nt_plainly(error, NT_NO_MEMORY);
    nt_next_logits(&(nt_next){0}, vocab_size, w->logits);
    return nt_plainly(error, nt_sampler_recall(w->sampler, w->model, NULL, 0));
}

nt_status nt_sampler_recall(nt_sampler *sampler, const nt_model *model, const int32_t *history,
                            size_t count)
{
    size_t prompt_count;
    const int32_t *prompt = nt_model_prompt_ids(model, &prompt_count);
    nt_sampler_reset(sampler);
    nt_status status = nt_sampler_accept_prompt(sampler, prompt, prompt_count);
    for (size_t i = 0; i < count && status == NT_OK; i++)
        status = nt_sampler_accept(sampler, history[i]);
    return status;
}

nt_status nt_generate(nt_model *model, nt_sampler *sampler, const nt_generate_options *options,
                      nt_generation *generation, nt_error *error)
{
    *generation = (nt_generation){.reason = NT_STOP_LENGTH};
    writer w = {.model = model, .sampler = sampler, .options = options, .result = generation};
    nt_status status = begin(&w, error);
    while (status == NT_OK && !w.done && generation->count < options->max_tokens)
        status = take_step(&w, error);
    if (w.stopper) {
        nt_released rest;
        nt_stopper_finish(w.stopper, &rest);
        show(&w, &rest);
    }
    size_t length = w.text.length;
    generation->text = nt_text_take(&w.text);
    if (generation->text)
        generation->length = length;
    else if (status == NT_OK)
        status = nt_plainly(error, NT_NO_MEMORY);
    if (status != NT_OK)
        generation->reason = NT_STOP_ERROR;
    nt_stopper_free(w.stopper);
    nt_constraint_free(w.constraint);
    nt_filter_close(&w.filter);
    free(w.logits);
    return status;
}

void nt_generation_free(nt_generation *generation)
{
    free(generation->tokens);
    free(generation->text);
    *generation = (nt_generation){0};
}
