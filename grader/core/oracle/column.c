/* Inputs that are read from a data set. */
#include "core/oracle/recipe.h"

#include <math.h>

static nt_status read_column(const json_t *input, const char *name, const GPtrArray *after,
                             nt_column *column, nt_error *problem)
{
    return nt_data_column("data", json_text(input, "data"), name, (const char *const *)after->pdata,
                          after->len, column, problem);
}

/* Add to after the token of that rank among those that may follow it. Ranks wrap round. */
static nt_status follow_rank(const json_t *input, size_t rank, GPtrArray *after, nt_error *problem)
{
    nt_column ranked;
    nt_status status = read_column(input, "ranked", after, &ranked, problem);
    if (status == NT_OK)
        g_ptr_array_add(after, g_strdup(ranked.labels[rank % ranked.n]));
    nt_column_free(&ranked);
    return status;
}

/* Earlier numbers rise more, so a tie still goes to the lower id. */
static void shift_column(nt_column *column, bool logits, double shift)
{
    for (size_t i = 0; i < column->n; i++) {
        double rise = shift * (double)(column->n - i) / (double)column->n;
        double *value = &column->values[i];
        if (logits)
            *value += rise - shift;
        else if (!number_is_exact(*value))
            *value = fmin(*value + rise * fabs(*value), 1);
    }
}

bool recipe_column(const json_t *input, double shift, nt_column *column, GError **error)
{
    *column = (nt_column){0};
    const json_t *steps = json_object_get(input, "after");
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(g_free);
    nt_error problem;
    nt_status status = NT_OK;
    bool by_rank = false;
    for (size_t i = 0; status == NT_OK && i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        by_rank |= json_is_integer(step);
        if (json_is_string(step))
            g_ptr_array_add(after, g_strdup(json_string_value(step)));
        else if (json_is_integer(step) && json_integer_value(step) >= 0)
            status = follow_rank(input, (size_t)json_integer_value(step), after, &problem);
        else
            return fail_with(error, "\"after\" must list tokens, as ranks from 0 or as strings");
    }
    const char *name = *json_text(input, "column") ? json_text(input, "column") : "logits";
    if (status == NT_OK)
        status = read_column(input, name, after, column, &problem);
    if (status != NT_OK)
        return (by_rank && status == NT_NO_TOKEN) || fail_with(error, "%s", problem.message);
    shift_column(column, strcmp(name, "logits") == 0 || strcmp(name, "ranked") == 0, shift);
    return true;
}
