/* Inputs that are drawn from the random stream. */
#include "core/oracle/recipe.h"

#include "core/course/expression.h"

#include <math.h>

size_t random_below(nt_rng *rng, size_t limit)
{
    return (size_t)(nt_rng_uniform(rng) * (double)limit);
}

bool recipe_number(const struct call *call, const json_t *json, double *number, GError **error)
{
    const char *text = json_string_value(json);
    json_int_t integer = json_integer_value(json);
    *number = json_number_value(json);
    if (fabs(*number) < 0x1p63 && json_is_integer(json) && (json_int_t)*number != integer)
        return fail_with(error, "%" JSON_INTEGER_FORMAT " has more digits than a case can keep",
                         integer);
    if (!text)
        return json_is_number(json) || fail_with(error, "expected a number");
    if (strcmp(text, "inf") == 0 || strcmp(text, "-inf") == 0)
        *number = *text == '-' ? -INFINITY : INFINITY;
    else if (strcmp(text, "unset") == 0)
        *number = unset_number();
    else if (!call_evaluate(call, text, number, error))
        return false;
    return !isnan(*number) ||
           fail_with(error, "\"%s\" divides by 0, or needs an argument that comes later", text);
}

bool recipe_element(struct order order, const json_t *json, double *number, GError **error)
{
    if (!json_is_boolean(json))
        return recipe_number(order.call, json, number, error);
    *number = json_is_true(json);
    return order.type == TYPE_BOOL || order.type == TYPE_INT ||
           fail_with(error, "the type %s holds numbers, not true or false", type_name(order.type));
}

bool recipe_count(const struct call *call, const json_t *json, size_t *count, GError **error)
{
    double number;
    if (!recipe_number(call, json, &number, error))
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

static bool draw_between(nt_rng *rng, const json_t *input, struct order order, const bool *masked,
                         double *row, size_t count, GError **error)
{
    const json_t *bounds = json_object_get(input, "between");
    double low, high;
    if (!recipe_number(order.call, json_array_get(bounds, 0), &low, error) ||
        !recipe_number(order.call, json_array_get(bounds, 1), &high, error))
        return false;
    if (!(low <= high))
        return fail_with(error, "\"between\" goes from %g down to %g", low, high);
    if (!isfinite(high - low))
        return fail_with(error, "\"between\" needs finite ends");
    double step = json_number(input, "step");
    for (size_t i = 0; i < count; i++) {
        double u = nt_rng_uniform(rng);
        row[i] =
            order.type == TYPE_DOUBLE ? low + u * (high - low) : low + floor(u * (high - low + 1));
        row[i] = step > 0 ? fmin(fmax(step * round(row[i] / step), low), high) : row[i];
        row[i] = masked[i] ? (order.type == TYPE_DOUBLE ? -INFINITY : 0) : row[i];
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

static bool draw_row(nt_rng *rng, const json_t *input, struct order order, double *row,
                     size_t count, GError **error)
{
    const char *kind = json_text(input, "random");
    g_autofree bool *masked = g_new(bool, count);
    double share = json_number(input, "masked");
    draw_mask(rng, strcmp(kind, "mask") == 0 && !json_object_get(input, "masked") ? 0.5 : share,
              masked, count);
    if (json_object_get(input, "between"))
        return draw_between(rng, input, order, masked, row, count, error);
    if (strcmp(kind, "fractions") == 0)
        draw_fractions(rng, masked, row, count);
    else if (strcmp(kind, "probs") == 0 || strcmp(kind, "logprobs") == 0)
        draw_probs(rng, masked, row, count);
    else if (strcmp(kind, "mask") != 0)
        return fail_with(error, "\"random\" is probs, logprobs, fractions or mask, not \"%s\"",
                         kind);
    for (size_t i = 0; i < count; i++)
        row[i] = *kind == 'm' ? !masked[i] : *kind == 'l' ? log(row[i]) : row[i];
    return true;
}

bool recipe_make_random(nt_rng *rng, const json_t *input, struct order order, GArray *numbers,
                        GError **error)
{
    if (order.count == SIZE_MAX)
        return fail_with(error, "its length is not known; give the length first, or \"count\"");
    size_t start = numbers->len;
    g_array_set_size(numbers, (guint)(start + order.count));
    if (order.count == 0)
        return true;
    double *values = &g_array_index(numbers, double, start);

    const json_t *fill = json_object_get(input, "fill");
    const json_t *seed = json_object_get(input, "stream");
    if (fill || seed) {
        double number;
        if (!recipe_element(order, fill ? fill : seed, &number, error))
            return false;
        if (seed && !(number >= 0 && number <= 0x1p53))
            return fail_with(error, "%g is no seed for a \"stream\"", number);
        nt_rng stream;
        nt_rng_seed(&stream, fill ? 0 : (uint64_t)number);
        for (size_t i = 0; i < order.count; i++)
            values[i] = fill ? number : nt_rng_uniform(&stream);
        return true;
    }

    size_t length = order.count;
    const json_t *row = json_object_get(input, "row");
    if (row && !recipe_count(order.call, row, &length, error))
        return false;
    if (length == 0 || order.count % length != 0)
        return fail_with(error, "%zu numbers do not make rows of %zu", order.count, length);
    for (size_t i = 0; i < order.count; i += length)
        if (!draw_row(rng, input, order, values + i, length, error))
            return false;
    return true;
}
