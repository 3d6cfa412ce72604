#include "core/oracle/fair.h"

#include <math.h>

/* Far more than rounding moves a double, and far less than the tolerance. */
#define NUDGE 1e-9

bool number_is_exact(double number)
{
    return number * 1024 == floor(number * 1024);
}

/* The value with its inexact numbers multiplied by factor; NULL if it has none. */
static GBytes *nudged(GBytes *value, double factor)
{
    size_t count = value_count(value, TYPE_DOUBLE);
    g_autofree double *numbers = g_new(double, count + 1);
    bool moved = false;
    for (size_t i = 0; i < count; i++) {
        double number = value_number(value, TYPE_DOUBLE, i);
        bool stays = number_is_exact(number) || value_is_unset(value, TYPE_DOUBLE, i);
        numbers[i] = stays ? number : number * factor;
        moved |= !stays;
    }
    return moved ? value_from_numbers(TYPE_DOUBLE, numbers, count) : NULL;
}

/* A NaN means that the inputs broke a promise of the stub, so that any answer is right. */
static bool expects_nan(const struct test *test)
{
    const struct function *function = test->call.function;
    for (size_t arg = 0; arg < function->count; arg++) {
        GBytes *value = function->args[arg].type == TYPE_DOUBLE ? test->expected.out[arg] : NULL;
        for (size_t i = 0; i < value_count(value, TYPE_DOUBLE); i++)
            if (isnan(value_number(value, TYPE_DOUBLE, i)))
                return true;
    }
    return false;
}

bool test_is_fair(struct solver *solver, const struct test *test, bool *fair, GError **error)
{
    const struct function *function = test->call.function;
    *fair = !expects_nan(test);
    for (size_t i = 0; *fair && i < 2 * function->count; i++) {
        const struct arg *arg = &function->args[i / 2];
        if (arg->type != TYPE_DOUBLE || test->call.counts[i / 2] > LARGE_CASE)
            continue;
        GBytes *value = nudged(test->call.in[i / 2], i % 2 ? 1 + NUDGE : 1 - NUDGE);
        if (!value)
            continue;
        g_auto(Call) call = {0};
        g_auto(Outcome) outcome = {0};
        call_copy(&call, &test->call);
        call_set(&call, arg->name, value);
        if (!solver_call(solver, &call, &outcome, error))
            return false;
        *fair = outcomes_agree(&call, &test->expected, &outcome);
    }
    return true;
}
