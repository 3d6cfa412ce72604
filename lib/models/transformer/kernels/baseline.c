/* The transformer's kernels for any processor. */
#include "../../../support/floats.h"
#include "kernels.h"

#define KERNELS nt_model_kernels_baseline
#define NAME "baseline"
#define LANES 4
#define REGISTERS 16
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#define TARGET
#include "vector.h"

INLINE floats multiply_add(floats a, floats b, floats c)
{
    return a * b + c;
}

/* Too long to repeat in every tile. */
__attribute__((noinline)) static floats widen_one_by_one(const void *from)
{
    uint16_t bits[LANES];
    memcpy(bits, from, sizeof bits);
    return (floats){nt_from_float16(bits[0]), nt_from_float16(bits[1]), nt_from_float16(bits[2]),
                    nt_from_float16(bits[3])};
}

INLINE floats load_f16(const void *from)
{
    return widen_one_by_one(from);
}

#include "loops.h"
