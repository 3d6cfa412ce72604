/* A data set as the entry points see it. */
#ifndef NEXTOK_WASM_SET_H
#define NEXTOK_WASM_SET_H

#include "engine.h"

#include <nextok/counting.h>
#include <nextok/sampler.h>

struct set {
    enum packet_kind kind;
    char *packet; /* holds the grammar's words */
    size_t n;     /* the size of the vocabulary */

    float *logits; /* a row, and its tokens from best to worst */
    size_t *order;
    double *before, *after, *seen_by_top_p; /* room for three of its distributions */

    nt_model *model; /* of a tree or a grammar */
    nt_grammar grammar;
    size_t first_slot; /* the one that follows the two starting words */
    nt_slot slots[NT_GRAMMAR_MAX_SLOTS];
    const char *words[NT_GRAMMAR_MAX_SLOTS][NT_GRAMMAR_MAX_WORDS];
    double shares[NT_GRAMMAR_MAX_SLOTS][NT_GRAMMAR_MAX_WORDS];
};

/* Make a sampler for a set, which must be of the given kind. *sampler is NULL on failure. */
nt_status set_sampler(const struct set *set, enum packet_kind kind, const nt_params *params,
                      uint32_t seed, nt_sampler **sampler);

#endif
