#include "core/run/solver.h"

static void dismiss(G_GNUC_UNUSED void *lesson, void *program, G_GNUC_UNUSED void *data)
{
    program_dismiss(program);
}

struct solver *solver_new(const struct course *course, struct sandbox *sandbox)
{
    struct solver *solver = g_new0(struct solver, 1);
    *solver = (struct solver){course, sandbox,
                              g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)program_free),
                              NULL};
    return solver;
}

void solver_free(struct solver *solver)
{
    g_hash_table_foreach(solver->programs, dismiss, NULL);
    g_hash_table_unref(solver->programs);
    g_free(solver);
}

bool solver_call(struct solver *solver, const struct call *call, struct outcome *outcome,
                 GError **error)
{
    const struct lesson *lesson = NULL;
    if (!course_function(solver->course, call->function->name, &lesson))
        return fail_with(error, "no lesson has a function called %s", call->function->name);
    struct program *program = g_hash_table_lookup(solver->programs, lesson);
    if (!program) {
        program = program_open(solver->sandbox, lesson, lesson->solution, BUILD_SOLUTION,
                               solver_helpers(solver), error);
        if (!program)
            return false;
        g_hash_table_insert(solver->programs, (void *)lesson, program);
    }
    return program_call(program, call, 0, outcome, error);
}

/* Two questions are the same if they differ as two ways of computing a double do. One that has been
 * through a float or two differs more, and changes its answer by less than TOLERANCE. */
#define DOUBLE_ROUNDING 1e-8
#define FLOAT_ROUNDING 2e-7

static const struct test *find_answer(const GPtrArray *answers, const struct call *question,
                                      double tolerance)
{
    FOR_EACH (const struct test, answer, answers) {
        if (calls_agree(&answer->call, question, tolerance))
            return answer;
    }
    return NULL;
}

static const struct function *find_in_course(void *data, const char *name)
{
    return course_function(((const struct solver *)data)->course, name, NULL);
}

static bool answer_by_running(void *data, const struct call *question, struct outcome *answer,
                              GError **error)
{
    struct solver *solver = data;
    if (!solver_call(solver, question, answer, error))
        return false;
    if (answer->ending != ENDING_RETURNED) {
        /* How a solution failed would say something about how it is written. */
        g_free(answer->detail);
        answer->ending = ENDING_REFUSED;
        answer->detail = g_strdup_printf("it called %s with inputs that it could not work with",
                                         question->function->name);
    } else if (solver->answers && !find_answer(solver->answers, question, DOUBLE_ROUNDING)) {
        struct test *test = test_new(question->function);
        call_copy(&test->call, question);
        outcome_copy(&test->expected, answer);
        g_ptr_array_add(solver->answers, test);
    }
    return true;
}

struct helpers solver_helpers(struct solver *solver)
{
    return (struct helpers){find_in_course, answer_by_running, solver};
}

static const struct function *find_in_table(void *data, const char *name)
{
    return records_find((*(const struct suite *const *)data)->helpers, name);
}

static bool answer_from_table(void *data, const struct call *question, struct outcome *answer,
                              G_GNUC_UNUSED GError **error)
{
    const GPtrArray *answers = (*(const struct suite *const *)data)->answers;
    const struct test *recorded = find_answer(answers, question, DOUBLE_ROUNDING);
    if (!recorded)
        recorded = find_answer(answers, question, FLOAT_ROUNDING);
    if (recorded)
        outcome_copy(answer, &recorded->expected);
    return true;
}

struct helpers recorded_helpers(const struct suite *const *suite)
{
    return (struct helpers){find_in_table, answer_from_table, (void *)suite};
}
