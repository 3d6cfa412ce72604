#include "student/generate/timing.h"

#include "student/generate/programs.h"
#include "student/generate/source.h"

#include <math.h>
#include <stdio.h>

/* Each time is the best of so many calls. */
enum {
    RUNS = 7
};

struct timing {
    const struct plan *plan;
    struct programs *student, *baseline;
    double p;
    GString *table;
    bool has_library;
};

static bool best_time(struct programs *programs, const struct call *call, double *seconds,
                      GError **error)
{
    *seconds = INFINITY;
    for (int run = 0; run < RUNS && !programs->failure; run++) {
        g_auto(Outcome) outcome = {0};
        if (!programs_call(programs, call, &outcome, error))
            return false;
        *seconds = fmin(*seconds, outcome.seconds);
    }
    return true;
}

/* The student's own softmax makes the input, since a handout holds no other. */
static bool make_input(const struct timing *timing, const nt_distribution *row, struct call *input,
                       GError **error)
{
    const struct function *softmax = timing->plan->softmax;
    double n = (double)row->n;
    g_auto(Call) call = {.function = softmax};
    g_auto(Outcome) outcome = {0};
    call_set_numbers(&call, "logits", row->logits, row->n);
    call_set_numbers(&call, "n", &n, 1);
    call_set_numbers(&call, "temperature", &(double){1}, 1);
    if (!call_measure(&call, error) || !programs_call(timing->student, &call, &outcome, error))
        return false;
    if (timing->student->failure)
        return true;
    call_set(input, "probs", g_bytes_ref(outcome.out[function_arg(softmax, "probs")]));
    call_set_numbers(input, "n", &n, 1);
    call_set_numbers(input, "p", &timing->p, 1);
    return call_measure(input, error);
}

static bool add_row(struct timing *timing, const char *name, GError **error)
{
    g_autoptr(nt_data) data = data_open(name, error);
    if (!data)
        return false;
    if (data->kind != NT_DATA_DISTRIBUTION)
        return fail_with(error, "%s: the race needs a distribution", data->path);
    const nt_distribution *row = &data->distribution;
    g_auto(Call) call = {.function = timing->plan->timed};
    double own = 0, sort = 0;
    if (!make_input(timing, row, &call, error) || !best_time(timing->student, &call, &own, error))
        return false;
    if (timing->student->failure)
        return true;
    if (!best_time(timing->baseline, &call, &sort, error))
        return false;
    if (timing->baseline->failure)
        return fail_with(error, "%s: %s", timing->baseline->substitute, timing->baseline->failure);

    g_string_append_printf(timing->table, "  %-8s %7zu %9.3f ms %9.3f ms %8.1f×", name, row->n,
                           1000 * own, 1000 * sort, sort / own);
    double library = time_library(row->logits, row->n, timing->p, RUNS);
    timing->has_library = !isnan(library);
    if (timing->has_library)
        g_string_append_printf(timing->table, " %9.3f ms", 1000 * library);
    g_string_append_c(timing->table, '\n');
    return true;
}

bool timing_print(const struct plan *plan, GError **error)
{
    const struct function *lacking = plan_passed(plan, plan->softmax) ? plan->timed : plan->softmax;
    if (!plan_passed(plan, lacking)) {
        printf("Once %s passes, the speed of your top-p is shown here: make grade LESSON=%s\n",
               lacking->name, plan_lesson(plan, lacking)->number);
        return true;
    }

    g_autofree char *full_sort =
        lesson_path(plan_lesson(plan, plan->timed), "lessons", plan->file->timing.baseline);
    g_autoptr(Programs) student = programs_new(plan, BUILD_FAST);
    g_autoptr(Programs) baseline = programs_new(plan, BUILD_FAST);
    baseline->substitute = full_sort;
    g_autoptr(GString) table = g_string_new(NULL);
    struct timing timing = {plan, student, baseline, plan->file->timing.p, table, false};
    FOR_EACH (const char, name, plan->file->timing.data)
        if (!student->failure && !add_row(&timing, name, error))
            return false;
    if (student->failure) {
        printf("Your top-p could not be timed on a whole vocabulary.\n%s\n", student->failure);
        return true;
    }
    printf("Top-p %g on a whole vocabulary (optimised, processor time, best of %d):\n\n", timing.p,
           RUNS);
    printf("  %-8s %7s %12s %12s %9s%s\n%s", "prompt", "tokens", plan->timed->name, "a full sort",
           "speed-up", timing.has_library ? "  the library" : "", table->str);
    if (timing.has_library)
        puts("\nThe library's time includes its softmax and its draw.");
    return true;
}
