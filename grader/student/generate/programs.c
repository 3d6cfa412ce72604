#include "student/generate/programs.h"

#include "core/verdict/explain.h"

struct programs *programs_new(const struct plan *plan, enum build build)
{
    struct programs *programs = g_new0(struct programs, 1);
    programs->plan = plan;
    programs->build = build;
    programs->by_lesson = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)program_free);
    return programs;
}

void programs_free(struct programs *programs)
{
    g_hash_table_unref(programs->by_lesson);
    g_free(programs->failure);
    g_free(programs);
}

static const struct function *find_stage(void *data, const char *name)
{
    const struct programs *programs = data;
    return course_function(programs->plan->grader->course, name, NULL);
}

static bool run_stage(void *data, const struct call *question, struct outcome *answer,
                      GError **error)
{
    struct programs *programs = data;
    const struct function *stage = question->function;
    if (g_ptr_array_find(programs->plan->needed, stage, NULL))
        return programs_call(programs, question, answer, error);
    answer->ending = ENDING_REFUSED;
    answer->detail = g_strdup_printf("it ran %s, which these settings turn off", stage->name);
    return true;
}

static struct program *program_for(struct programs *programs, const struct lesson *lesson,
                                   GError **error)
{
    struct program *program = g_hash_table_lookup(programs->by_lesson, lesson);
    if (program)
        return program;
    const char *path =
        programs->substitute ? programs->substitute : plan_file(programs->plan, lesson);
    struct helpers stages = {find_stage, run_stage, programs};
    program =
        program_open(programs->plan->grader->sandbox, lesson, path, programs->build, stages, error);
    if (program)
        g_hash_table_insert(programs->by_lesson, (void *)lesson, program);
    return program;
}

bool programs_call(struct programs *programs, const struct call *call, struct outcome *outcome,
                   GError **error)
{
    const struct lesson *lesson = plan_lesson(programs->plan, call->function);
    struct program *program = program_for(programs, lesson, error);
    if (!program || !program_call(program, call, 0, outcome, error))
        return false;
    /* A stage that fails takes the sampler with it, and the stage is the one to blame. */
    if (outcome->ending == ENDING_RETURNED || programs->failure)
        return true;
    outcome->line = program_line(program, outcome);
    g_autorecord struct test *test = test_new(call->function);
    call_copy(&test->call, call);
    g_autofree char *why =
        explain_failure(lesson, &programs->plan->grader->course->caps, test, outcome);
    programs->failure = g_strdup_printf("%s\n\nNext: make grade LESSON=%s", why, lesson->number);
    return true;
}

void call_set_numbers(struct call *call, const char *name, const double *numbers, size_t count)
{
    int arg = function_arg(call->function, name);
    if (arg >= 0)
        call_set(call, name, value_from_numbers(call->function->args[arg].type, numbers, count));
}
