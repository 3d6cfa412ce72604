#include "student/generate/race.h"

#include "student/generate/crew.h"
#include "student/generate/source.h"

#include <math.h>
#include <stdio.h>

/* Each time is the best of so many calls. */
enum {
    RUNS = 7
};

struct race {
    const struct plan *plan;
    struct crew *student, *baseline;
    double p;
    GString *table;
    bool has_library;
};

static bool best_time(struct crew *crew, const struct call *call, double *seconds, GError **error)
{
    *seconds = INFINITY;
    for (int run = 0; run < RUNS && !crew->trouble; run++) {
        g_auto(Outcome) outcome = {0};
        if (!crew_call(crew, call, &outcome, error))
            return false;
        *seconds = fmin(*seconds, outcome.seconds);
    }
    return true;
}

/* The student's own softmax makes the input, since a handout holds no other. */
static bool make_input(const struct race *race, const nt_distribution *row, struct call *input,
                       GError **error)
{
    const struct function *softmax = race->plan->softmax;
    double n = (double)row->n;
    g_auto(Call) call = {.function = softmax};
    g_auto(Outcome) outcome = {0};
    call_set_numbers(&call, "logits", row->logits, row->n);
    call_set_numbers(&call, "n", &n, 1);
    call_set_numbers(&call, "temperature", &(double){1}, 1);
    if (!call_measure(&call, error) || !crew_call(race->student, &call, &outcome, error))
        return false;
    if (race->student->trouble)
        return true;
    call_set(input, "probs", g_bytes_ref(outcome.out[function_arg(softmax, "probs")]));
    call_set_numbers(input, "n", &n, 1);
    call_set_numbers(input, "p", &race->p, 1);
    return call_measure(input, error);
}

static bool add_row(struct race *race, const char *name, GError **error)
{
    g_autoptr(nt_data) data = data_open(name, error);
    if (!data)
        return false;
    if (data->kind != NT_DATA_DISTRIBUTION)
        return fail_with(error, "%s: the race needs a distribution", data->path);
    const nt_distribution *row = &data->distribution;
    g_auto(Call) call = {.function = race->plan->racer};
    double own = 0, sort = 0;
    if (!make_input(race, row, &call, error) || !best_time(race->student, &call, &own, error))
        return false;
    if (race->student->trouble)
        return true;
    if (!best_time(race->baseline, &call, &sort, error))
        return false;
    if (race->baseline->trouble)
        return fail_with(error, "%s: %s", race->baseline->stand_in, race->baseline->trouble);

    g_string_append_printf(race->table, "  %-8s %7zu %9.3f ms %9.3f ms %8.1f×", name, row->n,
                           1000 * own, 1000 * sort, sort / own);
    double library = race_library(row->logits, row->n, race->p, RUNS);
    race->has_library = !isnan(library);
    if (race->has_library)
        g_string_append_printf(race->table, " %9.3f ms", 1000 * library);
    g_string_append_c(race->table, '\n');
    return true;
}

bool race_run(const struct plan *plan, GError **error)
{
    const struct function *lacking = plan_passed(plan, plan->softmax) ? plan->racer : plan->softmax;
    if (!plan_passed(plan, lacking)) {
        printf("Once %s passes, the speed of your top-p is shown here: make grade LESSON=%s\n",
               lacking->name, plan_lesson(plan, lacking)->number);
        return true;
    }

    g_autofree char *full_sort =
        lesson_path(plan_lesson(plan, plan->racer), "lessons", json_text(plan->race, "baseline"));
    g_autoptr(Crew) student = crew_new(plan, BUILD_FAST);
    g_autoptr(Crew) baseline = crew_new(plan, BUILD_FAST);
    baseline->stand_in = full_sort;
    g_autoptr(GString) table = g_string_new(NULL);
    struct race race = {plan, student, baseline, json_number(plan->race, "p"), table, false};
    const json_t *sets = json_object_get(plan->race, "data");
    for (size_t i = 0; i < json_array_size(sets) && !student->trouble; i++) {
        const char *name = json_string_value(json_array_get(sets, i));
        if (!add_row(&race, name ? name : "", error))
            return false;
    }
    if (student->trouble) {
        printf("Your top-p could not be timed on a whole vocabulary.\n%s\n", student->trouble);
        return true;
    }
    printf("Top-p %g on a whole vocabulary (optimised, processor time, best of %d):\n\n", race.p,
           RUNS);
    printf("  %-8s %7s %12s %12s %9s%s\n%s", "prompt", "tokens", plan->racer->name, "a full sort",
           "speed-up", race.has_library ? "  the library" : "", table->str);
    if (race.has_library)
        puts("\nThe library's time includes its softmax and its draw.");
    return true;
}
