#include "student/generate/crew.h"

#include "core/verdict/explain.h"

struct crew *crew_new(const struct plan *plan, enum build build)
{
    struct crew *crew = g_new0(struct crew, 1);
    crew->plan = plan;
    crew->build = build;
    crew->programs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)program_free);
    return crew;
}

void crew_free(struct crew *crew)
{
    g_hash_table_unref(crew->programs);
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

static struct program *program_for(struct crew *crew, const struct lesson *lesson, GError **error)
{
    struct program *program = g_hash_table_lookup(crew->programs, lesson);
    if (program)
        return program;
    const char *path = crew->stand_in ? crew->stand_in : plan_file(crew->plan, lesson);
    struct helpers stages = {find_stage, run_stage, crew};
    program = program_open(crew->plan->grader->sandbox, lesson, path, crew->build, stages, error);
    if (program)
        g_hash_table_insert(crew->programs, (void *)lesson, program);
    return program;
}

bool crew_call(struct crew *crew, const struct call *call, struct outcome *outcome, GError **error)
{
    const struct lesson *lesson = plan_lesson(crew->plan, call->function);
    struct program *program = program_for(crew, lesson, error);
    if (!program || !program_call(program, call, 0, outcome, error))
        return false;
    /* A stage that fails takes the sampler with it, and the stage is the one to blame. */
    if (outcome->ending == ENDING_RETURNED || crew->trouble)
        return true;
    outcome->line = program_line(program, outcome);
    g_autorecord struct test *test = test_new(call->function);
    call_copy(&test->call, call);
    g_autofree char *why =
        explain_failure(lesson, &crew->plan->grader->course->caps, test, outcome);
    crew->trouble = g_strdup_printf("%s\n\nNext: make grade LESSON=%s", why, lesson->number);
    return true;
}

void call_set_numbers(struct call *call, const char *name, const double *numbers, size_t count)
{
    int arg = function_arg(call->function, name);
    if (arg >= 0)
        call_set(call, name, value_from_numbers(call->function->args[arg].type, numbers, count));
}
