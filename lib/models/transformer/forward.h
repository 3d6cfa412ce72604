/* The forward pass over one batch of tokens. */
#ifndef NEXTOK_TRANSFORMER_FORWARD_H
#define NEXTOK_TRANSFORMER_FORWARD_H

#include "state.h"
#include <stdbool.h>

/* One token of a batch. Its sequence has already been extended with it. */
typedef struct nt_batch_slot {
    nt_sequence *sequence;
    size_t position;
    float *logits; /* NULL if they are not wanted */
} nt_batch_slot;

/* Fill the caches, and write the wanted logits, for up to NT_BATCH tokens. A sequence's tokens
 * come in order. slots is used up. Returns whether all those logits are finite. */
bool nt_forward(nt_transformer *transformer, nt_batch_slot *slots, size_t count);

#endif
