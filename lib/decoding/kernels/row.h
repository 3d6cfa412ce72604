/* Reading one logit of a caller's row. The kernels read many at once. */
#ifndef NEXTOK_ROW_H
#define NEXTOK_ROW_H

#include "../../support/floats.h"
#include <math.h>
#include <nextok/sampler.h>
#include <string.h>

/* The least float above a finite one, without nextafterf's call. */
static inline float nt_next_above(float value)
{
    return nt_float_of_bits(value < 0 ? nt_bits_of_float(value) - 1
                                      : nt_bits_of_float(fabsf(value)) + 1);
}

static inline bool nt_row_is_plain(const nt_row *row)
{
    return row->format == NT_FLOAT32 && !row->mask;
}

static inline float nt_row_logit(const nt_row *row, size_t token)
{
    float logit;
    if (row->format == NT_FLOAT32) {
        logit = ((const float *)row->logits)[token];
    } else {
        uint16_t half; /* copied, since the caller's own type may be _Float16 or a struct */
        memcpy(&half, (const char *)row->logits + token * sizeof half, sizeof half);
        logit = row->format == NT_FLOAT16 ? nt_from_float16(half) : nt_from_bfloat16(half);
    }
    if (!row->mask)
        return logit;
    /* Looked up, because a branch on the mask could not be predicted. */
    const float choices[2] = {-INFINITY, logit};
    return choices[row->mask[token / 32] >> token % 32 & 1];
}

#endif
