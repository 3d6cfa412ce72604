#include "core/oracle/column.h"

#include "core/oracle/fair.h"

#include <math.h>

static nt_status read_column(const struct input *input, const char *name, const GPtrArray *after,
                             nt_column *column, nt_error *problem)
{
    return nt_data_column("data", input->text, name, (const char *const *)after->pdata, after->len,
                          column, problem);
}

/* Add to after the token of that rank among those that may follow it. Ranks wrap round. */
static nt_status follow_rank(const struct input *input, size_t rank, GPtrArray *after,
                             nt_error *problem)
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

bool input_column(const struct input *input, double shift, nt_column *column, GError **error)
{
    *column = (nt_column){0};
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(g_free);
    nt_error problem;
    nt_status status = NT_OK;
    bool by_rank = false;
    FOR_EACH (const struct input, step, input->items) {
        if (status != NT_OK)
            break;
        by_rank |= step->kind == INPUT_NUMBER;
        if (step->kind == INPUT_TEXT)
            g_ptr_array_add(after, g_strdup(step->text));
        else
            status = follow_rank(input, (size_t)step->number, after, &problem);
    }
    const char *name = *input->column ? input->column : "logits";
    if (status == NT_OK)
        status = read_column(input, name, after, column, &problem);
    if (status != NT_OK)
        return (by_rank && status == NT_NO_TOKEN) || fail_with(error, "%s", problem.message);
    shift_column(column, strcmp(name, "logits") == 0 || strcmp(name, "ranked") == 0, shift);
    return true;
}
