/* The types of number that weights are stored in. */
#ifndef NEXTOK_TRANSFORMER_NUMBERS_H
#define NEXTOK_TRANSFORMER_NUMBERS_H

#include <nextok/transformer.h>

static inline size_t nt_number_bytes(nt_number_type type)
{
    return type == NT_F32 ? 4 : 2;
}

#endif
