#include "core/oracle/numbers.h"

#include "core/course/expression.h"

#include <math.h>

size_t random_below(nt_rng *rng, size_t limit)
{
    return (size_t)(nt_rng_uniform(rng) * (double)limit);
}

static bool input_number(const struct input *input, const struct call *call, double *number,
                         GError **error)
{
    const char *text = input->text;
    *number = input->number;
    if (input->kind != INPUT_TEXT)
        return input->kind == INPUT_NUMBER || fail_with(error, "expected a number");
    if (strcmp(text, "inf") == 0 || strcmp(text, "-inf") == 0)
        *number = *text == '-' ? -INFINITY : INFINITY;
    else if (strcmp(text, "unset") == 0)
        *number = unset_number();
    else if (!call_evaluate(call, text, number, error))
        return false;
    return !isnan(*number) ||
           fail_with(error, "\"%s\" divides by 0, or needs an argument that comes later", text);
}

bool input_element(const struct input *input, struct target target, double *number, GError **error)
{
    if (input->kind != INPUT_FLAG)
        return input_number(input, target.call, number, error);
    *number = input->number;
    enum type type = target.arg->type;
    return type == TYPE_BOOL || type == TYPE_INT ||
           fail_with(error, "the type %s holds numbers, not true or false", type_name(type));
}

bool input_count(const struct input *input, const struct call *call, size_t *count, GError **error)
{
    double number;
    if (!input)
        return true;
    if (!input_number(input, call, &number, error))
        return false;
    if (!(number >= 0 && number <= MAX_ELEMENTS && number == floor(number)))
        return fail_with(error, "%g is not a whole number from 0 to %d", number, MAX_ELEMENTS);
    *count = (size_t)number;
    return true;
}

/* Mark about `share` of a row as masked, but never all of it. */
static void draw_mask(nt_rng *rng, double share, bool *masked, size_t count)
{
    for (size_t i = 0; i < count; i++)
        masked[i] = share > 0 && nt_rng_uniform(rng) < share;
    masked[random_below(rng, count)] = false;
}

static bool draw_between(nt_rng *rng, const struct input *input, struct target target,
                         const bool *masked, double *row, size_t count, GError **error)
{
    double low, high;
    if (!input_number(input->items->pdata[0], target.call, &low, error) ||
        !input_number(input->items->pdata[1], target.call, &high, error))
        return false;
    if (!(low <= high))
        return fail_with(error, "\"between\" goes from %g down to %g", low, high);
    if (!isfinite(high - low))
        return fail_with(error, "\"between\" needs finite ends");
    double step = input->step;
    bool real = target.arg->type == TYPE_DOUBLE;
    for (size_t i = 0; i < count; i++) {
        double u = nt_rng_uniform(rng);
        row[i] = real ? low + u * (high - low) : low + floor(u * (high - low + 1));
        row[i] = step > 0 ? fmin(fmax(step * round(row[i] / step), low), high) : row[i];
        row[i] = masked[i] ? (real ? -INFINITY : 0) : row[i];
    }
    return true;
}

/* A distribution that is anything from nearly even to sharply peaked. */
static void draw_probs(nt_rng *rng, const bool *masked, double *row, size_t count)
{
    double sharpness = 1 + 7 * nt_rng_uniform(rng);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        row[i] = masked[i] ? 0 : 1e-4 + pow(nt_rng_uniform(rng), sharpness);
        total += row[i];
    }
    for (size_t i = 0; i < count; i++)
        row[i] /= total;
}

/* Deal out a few equal binary parts, so that ties and exact totals are common. */
static void draw_fractions(nt_rng *rng, const bool *masked, double *row, size_t count)
{
    size_t parts = count <= 8 ? 16 : count <= 16 ? 32 : 64;
    size_t dealt = 0;
    for (size_t i = 0; i < count && count <= parts; i++) {
        row[i] = masked[i] ? 0 : 1.0 / (double)parts;
        dealt += !masked[i];
    }
    while (dealt < parts) {
        size_t i = random_below(rng, count);
        row[i] += masked[i] ? 0 : 1.0 / (double)parts;
        dealt += !masked[i];
    }
}

static bool draw_row(nt_rng *rng, const struct input *input, struct target target, double *row,
                     size_t count, GError **error)
{
    g_autofree bool *masked = g_new(bool, count);
    draw_mask(rng, input->masked, masked, count);
    if (input->kind == INPUT_BETWEEN)
        return draw_between(rng, input, target, masked, row, count, error);
    if (input->random == RANDOM_FRACTIONS)
        draw_fractions(rng, masked, row, count);
    else if (input->random != RANDOM_MASK)
        draw_probs(rng, masked, row, count);
    for (size_t i = 0; i < count; i++)
        row[i] = input->random == RANDOM_MASK       ? !masked[i]
                 : input->random == RANDOM_LOGPROBS ? log(row[i])
                                                    : row[i];
    return true;
}

bool input_draw(const struct input *input, nt_rng *rng, struct target target, GArray *numbers,
                GError **error)
{
    if (target.count == SIZE_MAX)
        return fail_with(error, "its length is not known; give the length first, or \"count\"");
    size_t start = numbers->len;
    g_array_set_size(numbers, (guint)(start + target.count));
    if (target.count == 0)
        return true;
    double *values = &g_array_index(numbers, double, start);

    bool fill = input->kind == INPUT_FILL;
    if (fill || input->kind == INPUT_STREAM) {
        double number;
        if (!input_element(input->items->pdata[0], target, &number, error))
            return false;
        if (!fill && !(number >= 0 && number <= 0x1p53))
            return fail_with(error, "%g is no seed for a \"stream\"", number);
        nt_rng stream;
        nt_rng_seed(&stream, fill ? 0 : (uint64_t)number);
        for (size_t i = 0; i < target.count; i++)
            values[i] = fill ? number : nt_rng_uniform(&stream);
        return true;
    }

    size_t length = target.count;
    if (!input_count(input->row, target.call, &length, error))
        return false;
    if (length == 0 || target.count % length != 0)
        return fail_with(error, "%zu numbers do not make rows of %zu", target.count, length);
    for (size_t i = 0; i < target.count; i += length)
        if (!draw_row(rng, input, target, values + i, length, error))
            return false;
    return true;
}

bool arg_check_numbers(const struct arg *arg, const GArray *numbers, GError **error)
{
    static const double ranges[][2] = {
        [TYPE_SIZE] = {0, 0x1p64}, [TYPE_UINT64] = {0, 0x1p64}, [TYPE_INT] = {G_MININT, G_MAXINT},
        [TYPE_BOOL] = {0, 1},      [TYPE_CHAR] = {-128, 255},
    };
    for (guint i = 0; i < numbers->len; i++) {
        double number = g_array_index(numbers, double, i);
        if (number == unset_number()) {
            if (!arg->writes)
                return fail_with(error, "\"unset\" is only for an \"inout\" array");
        } else if (arg->type != TYPE_DOUBLE &&
                   !(number == floor(number) && number >= ranges[arg->type][0] &&
                     number <= ranges[arg->type][1])) {
            return fail_with(error, "the type %s cannot hold %g", type_name(arg->type), number);
        }
    }
    return true;
}
