/* The bits of a float, and the two 16-bit formats, each of which widens to a float exactly. */
#ifndef NEXTOK_SUPPORT_FLOATS_H
#define NEXTOK_SUPPORT_FLOATS_H

#include <stdint.h>
#include <string.h>

static inline float nt_float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t nt_bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A bfloat16 is the upper half of a float. */
static inline float nt_from_bfloat16(uint16_t half)
{
    return nt_float_of_bits((uint32_t)half << 16);
}

/* A float16 has a sign, 5 bits of exponent and 10 of fraction, where a float has 8 and 23. */
static inline float nt_from_float16(uint16_t half)
{
    uint32_t size = half & 0x7FFFU, sign = (half & 0x8000U) << 16;
    uint32_t exponent_shift = size >= 0x7C00 ? 255 - 31 : 127 - 15;
    uint32_t bits = size < 0x400 ? nt_bits_of_float((float)size * 0x1p-24F)
                                 : (size << 13) + (exponent_shift << 23);
    return nt_float_of_bits(sign | bits);
}

#endif
