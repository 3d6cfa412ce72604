/* The numbers that an input stands for, where no other function or file is needed. */
#ifndef CORE_ORACLE_NUMBERS_H
#define CORE_ORACLE_NUMBERS_H

#include "core/oracle/input.h"
#include <nextok/random.h>

/* The argument that an input is being made for. */
struct target {
    const struct call *call; /* with the arguments made so far */
    const struct arg *arg;
    size_t count; /* of elements; SIZE_MAX while it is not known */
};

/* One element: a number, "inf", "-inf", "unset", an expression over the earlier arguments or, if
 * the type allows, true or false. */
bool input_element(const struct input *input, struct target target, double *number, GError **error);

/* Likewise a length, which is whole and at most MAX_ELEMENTS. A NULL input leaves *count alone. */
bool input_count(const struct input *input, const struct call *call, size_t *count, GError **error);

/* Append the numbers of a "between", "random", "stream" or "fill" input. */
bool input_draw(const struct input *input, nt_rng *rng, struct target target, GArray *numbers,
                GError **error);

/* Fail unless the argument can hold each of the numbers as it is. */
bool arg_check_numbers(const struct arg *arg, const GArray *numbers, GError **error);

/* A uniform integer below limit. */
size_t random_below(nt_rng *rng, size_t limit);

#endif
