/* What a transformer holds. */
#ifndef NEXTOK_TRANSFORMER_STATE_H
#define NEXTOK_TRANSFORMER_STATE_H

#include "cache.h"
#include "folder.h"
#include "kernels/kernels.h"
#include "pool.h"

/* A table of floats, whose rows are padded with zeros to a multiple of NT_PANEL. */
typedef struct nt_rows {
    float *numbers;
    size_t stride;
} nt_rows;

static inline float *nt_row_at(nt_rows rows, size_t index)
{
    return rows.numbers + index * rows.stride;
}

/* The numbers that flow through a layer: a row for each token of a batch. Those marked * are what a
 * matrix multiplies, and are arranged as kernels.h describes. */
typedef struct nt_activations {
    nt_rows hidden;                /*   width: the state that every layer adds to */
    nt_rows normed;                /* * width */
    nt_rows queries, keys, values; /*   head after head */
    nt_rows turns;                 /*   the cosines for the token's position, then the sines */
    nt_rows attended;              /*   head after head */
    nt_rows attended_arranged;     /* * the same */
    nt_rows inner;                 /* * inner_width */
} nt_activations;

struct nt_transformer {
    nt_folder folder;
    const nt_model_kernels *kernels;
    nt_pool *pool;
    nt_cache cache;
    nt_hooks hooks;
    nt_rows gains;       /* of the norms, as floats: two rows for each layer, then the final one */
    nt_rows frequencies; /* one row: the radians that each pair of a head turns by, per position */
    nt_activations batch;
    nt_rows read_out; /* two rows for nt_transformer_read_out, which a hook may call mid-batch */
    float *memory;    /* behind all those rows */
};

#endif
