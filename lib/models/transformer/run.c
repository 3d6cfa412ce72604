/* Checking what a caller feeds in, and cutting it into batches. */
#include "../../support/fail.h"
#include "forward.h"
#include <inttypes.h>

static nt_status check_feed(const nt_transformer *transformer, const nt_feed *feed, nt_error *error)
{
    const nt_shape *s = &transformer->folder.shape;
    if (!feed->sequence || feed->sequence->transformer != transformer)
        return NT_FAIL(error, NT_INVALID, "the sequence is not one of this model's");
    if (feed->rows > feed->count)
        return NT_FAIL(error, NT_INVALID, "logits are wanted after %zu tokens, but %zu are given",
                       feed->rows, feed->count);
    if (feed->rows > 0 && !feed->logits)
        return NT_FAIL(error, NT_INVALID, "logits are wanted, but there is nowhere to put them");
    if (feed->count > s->context - feed->sequence->length)
        return NT_FAIL(error, NT_INVALID, "%zu tokens are more than the model's context of %zu",
                       feed->sequence->length + feed->count, s->context);
    for (size_t i = 0; i < feed->count; i++)
        if (feed->tokens[i] < 0 || (size_t)feed->tokens[i] >= s->vocab_size)
            return NT_FAIL(error, NT_INVALID,
                           "there is no token %" PRId32 ": the model's ids go from 0 to %zu",
                           feed->tokens[i], s->vocab_size - 1);
    return NT_OK;
}

static nt_status check_feeds(const nt_transformer *transformer, const nt_feed *feeds, size_t n,
                             nt_error *error)
{
    nt_status status = NT_OK;
    for (size_t i = 0; status == NT_OK && i < n; i++) {
        status = check_feed(transformer, &feeds[i], error);
        for (size_t j = 0; status == NT_OK && j < i; j++)
            if (feeds[j].sequence == feeds[i].sequence)
                status = NT_FAIL(error, NT_INVALID, "a sequence is fed twice in one pass");
    }
    return status;
}

static void take_back(const nt_feed *feeds, size_t n)
{
    for (size_t i = 0; i < n; i++)
        nt_sequence_truncate(feeds[i].sequence, feeds[i].sequence->length - feeds[i].count);
}

/* All memory is found before any work is done. */
static nt_status extend_all(const nt_feed *feeds, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        size_t length = feeds[i].sequence->length;
        if (nt_sequence_extend(feeds[i].sequence, feeds[i].tokens, feeds[i].count) != NT_OK) {
            nt_sequence_truncate(feeds[i].sequence, length);
            take_back(feeds, i);
            return NT_NO_MEMORY;
        }
    }
    return NT_OK;
}

/* Returns whether all logits are finite. */
static bool run_batches(nt_transformer *transformer, const nt_feed *feeds, size_t n)
{
    nt_batch_slot slots[NT_BATCH];
    size_t count = 0, vocab_size = transformer->folder.shape.vocab_size;
    bool is_finite = true;
    for (size_t i = 0; i < n; i++) {
        const nt_feed *feed = &feeds[i];
        for (size_t left = feed->count; left > 0; left--) {
            slots[count++] = (nt_batch_slot){
                .sequence = feed->sequence,
                .position = feed->sequence->length - left,
                .logits =
                    left <= feed->rows ? feed->logits + (feed->rows - left) * vocab_size : NULL};
            if (count == NT_BATCH) {
                is_finite = nt_forward(transformer, slots, count) && is_finite;
                count = 0;
            }
        }
    }
    return (count == 0 || nt_forward(transformer, slots, count)) && is_finite;
}

nt_status nt_transformer_run(nt_transformer *transformer, const nt_feed *feeds, size_t n,
                             nt_error *error)
{
    nt_status status = check_feeds(transformer, feeds, n, error);
    if (status == NT_OK)
        status = nt_plainly(error, extend_all(feeds, n));
    if (status != NT_OK)
        return status;
    /* With the caller's own attention, logits that are not finite are returned and are no error. */
    if (run_batches(transformer, feeds, n) || transformer->hooks.attend)
        return NT_OK;
    take_back(feeds, n);
    return NT_FAIL(error, NT_BAD_DATA,
                   "the model's weights are damaged: they give logits that are NaN or infinite");
}

nt_status nt_sequence_feed(nt_sequence *sequence, const int32_t *tokens, size_t count,
                           float *logits, nt_error *error)
{
    nt_feed feed = {.sequence = sequence, .tokens = tokens, .count = count, .rows = logits ? 1 : 0};
    feed.logits = logits;
    return nt_transformer_run(sequence->transformer, &feed, 1, error);
}
