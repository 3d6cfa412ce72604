#include "core/cases/call.h"

#include "core/course/expression.h"

#include <math.h>

void call_set(struct call *call, const char *name, GBytes *value)
{
    int arg = function_arg(call->function, name);
    g_assert(arg >= 0);
    g_bytes_unref(call->in[arg]);
    call->in[arg] = value;
}

bool call_evaluate(const struct call *call, const char *text, double *value, GError **error)
{
    double inputs[MAX_ARGS];
    for (size_t i = 0; i < call->function->count; i++) {
        enum type type = call->function->args[i].type;
        inputs[i] = value_count(call->in[i], type) == 1 ? value_number(call->in[i], type, 0) : NAN;
    }
    return expression_value(call->function, inputs, text, value, error);
}

bool call_length(const struct call *call, const char *length, size_t *count)
{
    double value;
    if (!call_evaluate(call, length, &value, NULL) || !(value >= 0 && value <= MAX_ELEMENTS))
        return false;
    *count = (size_t)value;
    return true;
}

bool call_measure(struct call *call, GError **error)
{
    const struct function *function = call->function;
    for (size_t i = 0; i < function->count; i++)
        if (function->args[i].reads && !call->in[i])
            return fail_with(error, "%s is not given", function->args[i].name);

    for (size_t i = 0; i < function->count; i++) {
        const struct arg *arg = &function->args[i];
        size_t given = call->in[i] ? g_bytes_get_size(call->in[i]) : 0;
        size_t *count = &call->counts[i];
        *count = arg->array ? MAX(given, 1) : 1; /* a string is as long as it is */
        if (*arg->length && !call_length(call, arg->length, count))
            return fail_with(error, "the length of %s, %s, is not a number from 0 to %d", arg->name,
                             arg->length, MAX_ELEMENTS);
        if (arg->reads && arg->type == TYPE_CHAR && given != *count && given > 0) {
            /* Text in a buffer of stated size: pad it, or drop the terminator that has no room. */
            g_autofree char *text = value_string(call->in[i]);
            if (strlen(text) <= *count) {
                char *padded = g_malloc0(*count + 1);
                g_strlcpy(padded, text, *count + 1);
                call_set(call, arg->name, g_bytes_new_take(padded, given = *count));
            }
        }
        if (arg->reads && given != *count * type_size(arg->type))
            return fail_with(error, "%s has %zu elements, and should have %zu", arg->name,
                             given / type_size(arg->type), *count);
    }
    return true;
}

static void ref_all(GBytes *const *values)
{
    for (size_t i = 0; i < MAX_ARGS; i++)
        if (values[i])
            g_bytes_ref(values[i]);
}

static void unref_all(GBytes **values)
{
    for (size_t i = 0; i < MAX_ARGS; i++)
        g_clear_pointer(&values[i], g_bytes_unref);
}

void call_copy(struct call *to, const struct call *from)
{
    *to = *from;
    ref_all(to->in);
}

void call_clear(struct call *call)
{
    unref_all(call->in);
}

void outcome_copy(struct outcome *to, const struct outcome *from)
{
    *to = *from;
    ref_all(to->out);
    to->detail = g_strdup(from->detail);
    to->printed = g_strdup(from->printed);
}

void outcome_clear(struct outcome *outcome)
{
    unref_all(outcome->out);
    g_free(outcome->detail);
    g_free(outcome->printed);
    *outcome = (struct outcome){0};
}

size_t outcome_count(const struct call *call, const struct outcome *outcome, size_t arg)
{
    const struct arg *args = call->function->args;
    size_t count = value_count(outcome->out[arg], args[arg].type);
    int limit = *args[arg].filled ? function_arg(call->function, args[arg].filled) : -1;
    if (limit < 0)
        return count;
    GBytes *filled = args[limit].writes ? outcome->out[limit] : call->in[limit];
    if (value_count(filled, args[limit].type) == 0)
        return count;
    return MIN(count, value_integer(filled, args[limit].type, 0));
}

static bool elements_agree(GBytes *a, GBytes *b, enum type type, size_t i, double tolerance)
{
    if (type != TYPE_DOUBLE)
        return value_integer(a, type, i) == value_integer(b, type, i);
    double x = value_number(a, type, i);
    double y = value_number(b, type, i);
    if (!isfinite(x) || !isfinite(y))
        return x == y || (isnan(x) && isnan(y));
    return fabs(x - y) <= tolerance * fmax(1, fabs(x));
}

static size_t string_difference(GBytes *a, GBytes *b)
{
    g_autofree char *x = value_string(a);
    g_autofree char *y = value_string(b);
    size_t i = 0;
    while (x[i] && x[i] == y[i])
        i++;
    return x[i] == y[i] ? SIZE_MAX : i;
}

size_t outcome_difference(const struct call *call, const struct outcome *a, const struct outcome *b,
                          size_t arg)
{
    const struct arg *args = call->function->args;
    enum type type = args[arg].type;
    if (type == TYPE_CHAR && !*args[arg].filled)
        return string_difference(a->out[arg], b->out[arg]);

    int zeros = function_arg(call->function, args[arg].either_if_zero);
    size_t zero_count = zeros < 0 ? 0 : value_count(call->in[zeros], args[zeros].type);
    size_t count_a = outcome_count(call, a, arg);
    size_t count_b = outcome_count(call, b, arg);
    bool identical = g_bytes_equal(a->out[arg], b->out[arg]);
    for (size_t i = 0; !identical && i < MIN(count_a, count_b); i++) {
        if (elements_agree(a->out[arg], b->out[arg], type, i, TOLERANCE))
            continue;
        if (i >= zero_count || value_number(call->in[zeros], args[zeros].type, i) != 0)
            return i;
    }
    return count_a == count_b ? SIZE_MAX : MIN(count_a, count_b);
}

bool outcomes_agree(const struct call *call, const struct outcome *a, const struct outcome *b)
{
    if (a->ending != b->ending)
        return false;
    for (size_t i = 0; a->ending == ENDING_RETURNED && i < call->function->count; i++)
        if (call->function->args[i].writes && outcome_difference(call, a, b, i) != SIZE_MAX)
            return false;
    return true;
}

bool calls_agree(const struct call *a, const struct call *b, double tolerance)
{
    if (strcmp(a->function->name, b->function->name) != 0)
        return false;
    for (size_t arg = 0; arg < a->function->count; arg++) {
        if (a->counts[arg] != b->counts[arg])
            return false;
        for (size_t i = 0; a->in[arg] && i < a->counts[arg]; i++)
            if (!elements_agree(a->in[arg], b->in[arg], a->function->args[arg].type, i, tolerance))
                return false;
    }
    return true;
}

const char *const ending_names[ENDING_COUNT + 1] = {
    [ENDING_NOT_RUN] = "not_run", [ENDING_RETURNED] = "returned",
    [ENDING_BLANK] = "blank",     [ENDING_UNDEFINED] = "undefined",
    [ENDING_CRASHED] = "crashed", [ENDING_EXITED] = "exited",
    [ENDING_TIMEOUT] = "timeout", [ENDING_STALLED] = "stalled",
    [ENDING_MEMORY] = "memory",   [ENDING_CHANGED_INPUT] = "changed_input",
    [ENDING_REFUSED] = "refused", [ENDING_UNSTEADY] = "unsteady",
};

void outcome_free(void *outcome)
{
    outcome_clear(outcome);
    g_free(outcome);
}
