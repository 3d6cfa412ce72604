#include "generate/crew.h"

#include "verdict/explain.h"

struct crew *crew_new(const struct plan *plan, enum build build)
{
    struct crew *crew = g_new0(struct crew, 1);
    crew->plan = plan;
    crew->build = build;
    crew->runners = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)runner_free);
    return crew;
}

void crew_free(struct crew *crew)
{
    g_hash_table_unref(crew->runners);
    g_free(crew->trouble);
    g_free(crew);
}

static const struct function *find_stage(void *data, const char *name)
{
    const struct crew *crew = data;
    return course_function(crew->plan->grader->course, name, NULL);
}

static bool run_stage(void *data, const struct call *question, struct outcome *answer,
                      GError **error)
{
    struct crew *crew = data;
    const struct function *stage = question->function;
    if (g_ptr_array_find(crew->plan->needed, stage, NULL))
        return crew_call(crew, question, answer, error);
    answer->ending = ENDING_REFUSED;
    answer->detail = g_strdup_printf("it ran %s, which these settings turn off", stage->name);
    return true;
}

static struct runner *runner_for(struct crew *crew, const struct lesson *lesson, GError **error)
{
    struct runner *runner = g_hash_table_lookup(crew->runners, lesson);
    if (runner)
        return runner;
    const char *path = crew->stand_in ? crew->stand_in : plan_file(crew->plan, lesson);
    struct helpers stages = {find_stage, run_stage, crew};
    runner = runner_open(crew->plan->grader->sandbox, lesson, path, crew->build, &stages, error);
    if (runner)
        g_hash_table_insert(crew->runners, (void *)lesson, runner);
    return runner;
}

bool crew_call(struct crew *crew, const struct call *call, struct outcome *outcome, GError **error)
{
    const struct lesson *lesson = plan_lesson(crew->plan, call->function);
    struct runner *runner = runner_for(crew, lesson, error);
    if (!runner || !runner_call(runner, call, outcome, error))
        return false;
    /* A stage that fails takes the sampler with it, and the stage is the one to blame. */
    if (outcome->ending == ENDING_RETURNED || crew->trouble)
        return true;
    if (!outcome->line && outcome->address)
        outcome->line = program_line(runner->program, outcome->address);
    const struct test test = {.call = *call};
    g_autofree char *why =
        explain_failure(lesson, &crew->plan->grader->course->caps, &test, outcome);
    crew->trouble = g_strdup_printf("%s\n\nNext: make grade LESSON=%s", why, lesson->number);
    return true;
}

void call_set_numbers(struct call *call, const char *name, const double *numbers, size_t count)
{
    int arg = function_arg(call->function, name);
    if (arg >= 0)
        call_set(call, name, value_from_numbers(call->function->args[arg].type, numbers, count));
}
