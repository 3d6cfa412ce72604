/* What all models share: the prompt, the numbering of tokens, and checks on each step. */
#include "fail.h"
#include "text.h"
#include <math.h>
#include <nextok/model.h>
#include <stdlib.h>
#include <string.h>

struct nt_model {
    nt_model_spec spec; /* its texts and ids are the copies below */
    char *prompt, *separator;
    int32_t *prompt_ids;
    nt_token *added;        /* by id; NULL if the spec brings the vocabulary */
    const nt_token *tokens; /* one or the other */
    size_t known;           /* how many ids have been given out */
    size_t reach;
    int32_t end;
    const int32_t *ends; /* NULL unless nt_model_set_ends has given a list */
    size_t end_count;
    int32_t *slots; /* a hash table of the added ids + 1, never more than half full */
    size_t slot_count;
};

nt_status nt_model_new(const nt_model_spec *spec, nt_model **model)
{
    *model = NULL;
    bool valid = spec->next && spec->vocab_size > 0 && spec->vocab_size <= INT32_MAX / 4;
    nt_model *made = valid ? calloc(1, sizeof *made) : NULL;
    if (!made) {
        if (spec->release)
            spec->release(spec->state);
        return valid ? NT_NO_MEMORY : NT_INVALID;
    }
    made->spec = *spec;
    made->end = spec->vocabulary ? spec->end : NT_NO_ID;
    made->prompt = nt_copy(spec->prompt ? spec->prompt : "");
    made->separator = nt_copy(spec->separator ? spec->separator : "");
    made->prompt_ids = calloc(spec->prompt_count + 1, sizeof *made->prompt_ids);
    if (spec->vocabulary) {
        made->tokens = spec->vocabulary;
        made->known = spec->vocab_size;
    } else {
        made->slot_count = 2 * spec->vocab_size + 1;
        made->slots = calloc(made->slot_count, sizeof *made->slots);
        made->tokens = made->added =
            made->slots ? calloc(spec->vocab_size, sizeof *made->added) : NULL;
    }
    if (!made->prompt || !made->separator || !made->prompt_ids || !made->tokens) {
        nt_model_free(made);
        return NT_NO_MEMORY;
    }
    for (size_t i = 0; i < spec->prompt_count; i++)
        made->prompt_ids[i] = spec->prompt_ids[i];
    *model = made;
    return NT_OK;
}

void nt_model_set_reach(nt_model *model, size_t reach)
{
    model->reach = reach;
}

size_t nt_model_reach(const nt_model *model)
{
    return model->reach;
}

void nt_model_free(nt_model *model)
{
    if (!model)
        return;
    if (model->spec.release)
        model->spec.release(model->spec.state);
    for (size_t i = 0; model->added && i < model->known; i++)
        free((char *)model->added[i].bytes);
    free(model->added);
    free(model->slots);
    free(model->prompt_ids);
    free(model->separator);
    free(model->prompt);
    free(model);
}

/* The slot that holds text, or the empty one where it belongs. The hash is FNV-1a. */
static int32_t *slot_for(const nt_model *model, const char *text)
{
    uint32_t hash = 2166136261U;
    for (const char *c = text; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 16777619U;
    size_t at = hash % model->slot_count;
    while (model->slots[at] && strcmp(model->tokens[model->slots[at] - 1].bytes, text) != 0)
        at = (at + 1) % model->slot_count;
    return &model->slots[at];
}

int32_t nt_model_find(const nt_model *model, const char *text)
{
    if (model->added)
        return *slot_for(model, text) - 1;
    /* A real vocabulary is searched too seldom to repay the time that its table would take. */
    size_t length = strlen(text);
    for (int32_t id = 0; (size_t)id < model->known; id++)
        if (model->tokens[id].length == length && id != model->end &&
            memcmp(model->tokens[id].bytes, text, length) == 0)
            return id;
    return NT_NO_ID;
}

nt_status nt_model_add(nt_model *model, const char *text, int32_t *id)
{
    if (model->known == model->spec.vocab_size || (!text && model->end != NT_NO_ID))
        return NT_INVALID;
    char *copy = nt_copy(text ? text : NT_END_TEXT);
    if (!copy)
        return NT_NO_MEMORY;
    *id = (int32_t)model->known;
    model->added[model->known++] = (nt_token){copy, strlen(copy), !text};
    int32_t *slot = text ? slot_for(model, text) : NULL;
    if (!slot)
        model->end = *id;
    else if (*slot == 0)
        *slot = *id + 1;
    return NT_OK;
}

nt_status nt_model_intern(nt_model *model, const char *text, int32_t *id)
{
    *id = text ? nt_model_find(model, text) : model->end;
    return *id == NT_NO_ID ? nt_model_add(model, text, id) : NT_OK;
}

nt_status nt_model_next(nt_model *model, const int32_t *history, size_t count, nt_next *next,
                        nt_error *error)
{
    *next = (nt_next){0};
    size_t reach = model->reach;
    for (size_t i = reach && reach < count ? count - reach : 0; i < count; i++) {
        if (!nt_model_text(model, history[i]))
            return NT_FAIL(error, NT_INVALID, "the model has no token %ld", (long)history[i]);
        if (history[i] == model->end)
            return NT_FAIL(error, NT_NO_TOKEN, "nothing follows the end token");
    }
    nt_status status = model->spec.next(model->spec.state, model, history, count, next, error);
    if (status != NT_OK)
        return status;
    if (next->n == 0)
        return NT_FAIL(error, NT_NO_TOKEN, "the recording ends here");
    double covered = model->added ? 0 : 1;
    for (size_t i = 0; model->added && i < next->n; i++) {
        if (!nt_model_text(model, next->ids[i]))
            return NT_FAIL(error, NT_INVALID, "the model offers token %ld, which it never added",
                           (long)next->ids[i]);
        covered += exp(next->logprobs[i]);
    }
    next->covered = fmin(covered, 1);
    return NT_OK;
}

bool nt_model_batches(const nt_model *model)
{
    return model->spec.prepare != NULL;
}

nt_status nt_model_prepare(nt_model *model, const int32_t *histories, size_t n, size_t count,
                           nt_error *error)
{
    if (!model->spec.prepare)
        return NT_OK;
    return model->spec.prepare(model->spec.state, histories, n, count, error);
}

void nt_next_logits(const nt_next *next, size_t vocab_size, float *logits)
{
    if (next->logits) {
        memcpy(logits, next->logits, vocab_size * sizeof *logits);
        return;
    }
    for (size_t i = 0; i < vocab_size; i++)
        logits[i] = -INFINITY;
    for (size_t i = 0; i < next->n; i++)
        logits[next->ids[i]] = (float)next->logprobs[i];
}

nt_status nt_model_logits(nt_model *model, const int32_t *history, size_t count, float *logits,
                          double *covered, nt_error *error)
{
    nt_next next;
    nt_status status = nt_model_next(model, history, count, &next, error);
    if (status != NT_OK)
        return status;
    nt_next_logits(&next, model->spec.vocab_size, logits);
    if (covered)
        *covered = next.covered;
    return NT_OK;
}

size_t nt_model_vocab_size(const nt_model *model)
{
    return model->spec.vocab_size;
}

const char *nt_model_text(const nt_model *model, int32_t id)
{
    return id >= 0 && (size_t)id < model->known ? model->tokens[id].bytes : NULL;
}

const nt_token *nt_model_vocabulary(const nt_model *model, size_t *count)
{
    *count = model->known;
    return model->tokens;
}

int32_t nt_model_end(const nt_model *model)
{
    return model->end;
}

const int32_t *nt_model_ends(const nt_model *model, size_t *count)
{
    *count = model->ends ? model->end_count : model->end != NT_NO_ID;
    return model->ends ? model->ends : &model->end;
}

nt_status nt_model_set_ends(nt_model *model, const int32_t *ends, size_t count)
{
    bool has_own = false;
    for (size_t i = 0; i < count; i++) {
        if (!nt_model_text(model, ends[i]))
            return NT_INVALID;
        has_own = has_own || ends[i] == model->end;
    }
    if (!has_own)
        return NT_INVALID;
    model->ends = ends;
    model->end_count = count;
    return NT_OK;
}

const char *nt_model_prompt(const nt_model *model)
{
    return model->prompt;
}

const int32_t *nt_model_prompt_ids(const nt_model *model, size_t *count)
{
    *count = model->spec.prompt_count;
    return model->prompt_ids;
}

const char *nt_model_separator(const nt_model *model)
{
    return model->separator;
}
