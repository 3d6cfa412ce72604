#include "filter.h"

#include "../support/fail.h"
#include "language.h"

#include <math.h>
#include <stdlib.h>

static void add_ends(nt_filter *filter, const int32_t *tokens, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        filter->distinct_ends += !nt_filter_is_end(filter, tokens[i]);
        nt_mask_allow(filter->ends, tokens[i]);
    }
}

nt_status nt_filter_open(nt_filter *filter, const nt_model *model, nt_error *error)
{
    size_t size = nt_model_vocab_size(model);
    const nt_vocabulary *vocabulary = filter->language ? filter->language->vocabulary : NULL;
    if (vocabulary && vocabulary->size != size)
        return NT_FAIL(error, NT_INVALID, "the model has %zu tokens, but the language is for %zu",
                       size, vocabulary->size);
    if (filter->end_count > 0 && !filter->end_tokens)
        return NT_FAIL(error, NT_INVALID, "end_count is %zu, but end_tokens is NULL",
                       filter->end_count);
    for (size_t i = 0; i < filter->end_count; i++)
        if (filter->end_tokens[i] < 0 || (size_t)filter->end_tokens[i] >= size)
            return NT_FAIL(error, NT_INVALID, "end token %ld is not among the model's %zu tokens",
                           (long)filter->end_tokens[i], size);

    size_t words = NT_MASK_WORDS(size);
    filter->ends = calloc(vocabulary ? 2 * words : words, sizeof *filter->ends);
    if (!filter->ends)
        return nt_plainly(error, NT_NO_MEMORY);
    size_t own_count;
    const int32_t *own = nt_model_ends(model, &own_count);
    add_ends(filter, own, own_count);
    add_ends(filter, filter->end_tokens, filter->end_count);
    if (vocabulary) {
        add_ends(filter, vocabulary->end_tokens, vocabulary->end_count);
        filter->fitting = filter->ends + words;
    }
    return NT_OK;
}

void nt_filter_close(nt_filter *filter)
{
    free(filter->ends);
}

static bool allows_any(const nt_filter *filter, const nt_next *next)
{
    for (size_t i = 0; i < next->n; i++)
        if (next->logprobs[i] != -INFINITY && nt_filter_allows(filter, next->ids[i]))
            return true;
    return false;
}

nt_outlook nt_filter_step(nt_filter *filter, nt_constraint *constraint, size_t length,
                          const nt_next *next)
{
    if (constraint)
        nt_constraint_mask(constraint, filter->fitting);
    bool is_complete = !constraint || nt_constraint_is_complete(constraint);
    filter->may_end = false;
    bool can_go_on = allows_any(filter, next);
    /* The minimum length gives way when nothing else can follow. */
    filter->may_end = is_complete && (length >= filter->min_tokens || !can_go_on);
    if (can_go_on || !constraint)
        return NT_OUTLOOK_OPEN;
    if (!is_complete)
        return NT_OUTLOOK_STUCK;
    return allows_any(filter, next) ? NT_OUTLOOK_ENDING : NT_OUTLOOK_COMPLETE;
}

nt_status nt_filter_stuck(nt_error *error)
{
    return NT_FAIL(error, NT_NO_TOKEN, "none of the model's next tokens fits the constraint");
}
