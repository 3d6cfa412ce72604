#include "quiz/inputs.h"

#include <math.h>

double *input_numbers(const struct call *call, size_t arg)
{
    double *numbers = g_new0(double, call->counts[arg] + 1);
    for (size_t i = 0; i < call->counts[arg]; i++)
        numbers[i] = value_number(call->in[arg], call->function->args[arg].type, i);
    return numbers;
}

/* Add or take single steps, at random places, until there are `total` of them. */
static void reach_total(double *steps, size_t count, double total, double least, double most,
                        nt_rng *rng)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += steps[i];
    while (sum != total) {
        double *chosen = &steps[random_below(rng, count)];
        double moved = CLAMP(*chosen + (sum < total ? 1 : -1), least, most);
        sum += moved - *chosen;
        *chosen = moved;
    }
}

static bool round_numbers(const struct rounding *rounding, double *numbers, size_t count,
                          nt_rng *rng, GError **error)
{
    /* Everything here is counted in steps. A share has at least one, unless it is told otherwise.
     */
    double total = round(rounding->total / rounding->step), sum = 0;
    bool shares = !isnan(total);
    double least =
        isnan(rounding->least) ? (shares ? 1 : -INFINITY) : round(rounding->least / rounding->step);
    double most = fmin(round(rounding->most / rounding->step), shares ? total : INFINITY);
    if (shares && !(least * (double)count <= total && total <= most * (double)count))
        return fail_with(error, "\"round\": the %zu numbers of %s cannot add up to %g", count,
                         rounding->arg, rounding->total);
    for (size_t i = 0; i < count; i++)
        sum += numbers[i];
    for (size_t i = 0; i < count; i++) {
        double steps = numbers[i] / rounding->step;
        if (shares)
            steps = sum > 0 && isfinite(sum) ? numbers[i] / sum * total : 0;
        double move = (double)random_below(rng, 2 * (size_t)rounding->vary + 1) - rounding->vary;
        steps = CLAMP(round(steps), least, most) + move;
        numbers[i] = CLAMP(steps, least, most);
    }
    if (shares)
        reach_total(numbers, count, total, least, most, rng);
    for (size_t i = 0; i < count; i++)
        numbers[i] *= rounding->step;
    return true;
}

static bool round_input(const struct question *question, struct call *call, size_t index,
                        nt_rng *rng, GError **error)
{
    const struct arg *arg = &call->function->args[index];
    const struct rounding *rounding = records_find(question->roundings, arg->name);
    if (!arg->reads || (!rounding && arg->type != TYPE_DOUBLE))
        return true;
    size_t count = call->counts[index];
    g_autofree double *numbers = input_numbers(call, index);
    if (rounding && !round_numbers(rounding, numbers, count, rng, error))
        return false;
    double scale = pow(10, INPUT_DECIMALS);
    g_autoptr(GArray) printed = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double number = round(numbers[i] * scale) / scale + 0.0; /* which turns -0 into 0 */
        g_array_append_val(printed, number);
    }
    if (!arg_check_numbers(arg, printed, error))
        return false;
    call_set(call, arg->name,
             value_from_numbers(arg->type, (const double *)(void *)printed->data, count));
    return true;
}

struct test *inputs_draw(struct generator *generator, const struct question *question,
                         GError **error)
{
    g_autorecord struct test *test = test_new(question->function);
    G_GNUC_UNUSED g_autoptr(GPtrArray) sources = generator->sources = records_new();
    generator->prompt = &test->prompt;
    FOR_EACH (const struct name_list, given, question->recipe->lists)
        g_ptr_array_add(test->lists, record_copy(given));
    if (!generate_call(generator, question->recipe->args, test, error))
        return NULL;
    for (size_t i = 0; i < question->function->count; i++)
        if (!round_input(question, &test->call, i, &generator->rng, error))
            return NULL;
    return call_measure(&test->call, error) ? g_steal_pointer(&test) : NULL;
}

bool input_varies(const struct question *question, const struct input *input)
{
    if (input->name && records_find(question->roundings, input->name))
        return true;
    FOR_EACH (const struct input, item, input->items)
        if (input_varies(question, item))
            return true;
    return input->kind < INPUT_LIST && input->kind != INPUT_FILL;
}
