#include "core/verdict/credit.h"

#include "core/base/files.h"
#include "core/edit/outline.h"
#include "core/edit/uses.h"

static bool has_failed(const struct attempt *attempt, const struct function *function)
{
    const struct trial *const trials[] = {attempt->visible, attempt->hidden};
    for (size_t i = 0; i < G_N_ELEMENTS(trials) && trials[i]; i++)
        FOR_EACH (const struct group, group, trials[i]->groups)
            if (group->function == function && group->status < STATUS_UNJUDGED)
                return true;
    return false;
}

static bool reaches(const struct uses *uses, const GPtrArray *from, const GPtrArray *opaque,
                    const char *name)
{
    g_autoptr(GHashTable) reached = uses_reach(uses, from, opaque);
    return g_hash_table_contains(reached, name);
}

/* The other failing functions that a failing one uses. There are none to blame if one of them uses
 * it in turn, or if it has a blank of its own. */
static GPtrArray *failing_callees(const struct uses *uses, const GPtrArray *failing, char *name)
{
    g_autoptr(GPtrArray) caller = g_ptr_array_new();
    g_ptr_array_add(caller, name);
    g_autoptr(GHashTable) reached = uses_reach(uses, caller, NULL);
    GPtrArray *callees = g_ptr_array_new();
    FOR_EACH (char, other, failing)
        if (other != name && g_hash_table_contains(reached, other))
            g_ptr_array_add(callees, other);
    if (reaches(uses, callees, NULL, name) || reaches(uses, caller, callees, "____"))
        g_ptr_array_set_size(callees, 0);
    return callees;
}

/* Whether the student has done nothing to a function. */
static bool is_as_given(const struct attempt *attempt, const char *name)
{
    g_autofree char *code = outline_code(attempt->source);
    g_autofree char *stub = outline_code(attempt->visible->suite->stub);
    return outline_same_function(code, stub, name);
}

/* The solution's version of the callees, and nothing of the caller; "" if that cannot be had, and
 * NULL on failure. */
static char *stand_in_source(const struct lesson *lesson, const GPtrArray *callees,
                             const char *caller, GError **error)
{
    g_autofree char *solution = file_read(lesson->solution, error);
    if (!solution)
        return NULL;
    g_autoptr(Uses) uses = uses_read(solution);
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    FOR_EACH (const struct function, function, lesson->functions)
        g_ptr_array_add(declared, function->name);
    return reaches(uses, callees, NULL, caller) ? g_strdup("")
                                                : uses_extract(solution, callees, declared);
}

/* The student's file, in which the callees give way to those of any file that it is linked with. */
static char *yielding_source(const char *source, const GPtrArray *callees)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const char, name, callees)
        g_string_append_printf(text, "#pragma weak %s\n", name);
    return g_string_free(g_string_append(text, source), FALSE);
}

/* Pass the groups that pass in the second trial, unless that fails one which passed before: the
 * function then leans on its callee's mistake. */
static void adopt_passes(struct trial *trial, const struct trial *second,
                         const struct function *function)
{
    for (guint i = 0; i < trial->groups->len; i++) {
        const struct group *group = trial->groups->pdata[i];
        const struct group *twin = second->groups->pdata[i];
        if (group->function == function && group->passed && !twin->passed)
            return;
    }
    for (guint i = 0; i < trial->groups->len; i++) {
        struct group *group = trial->groups->pdata[i];
        if (!group->passed && ((const struct group *)second->groups->pdata[i])->passed) {
            group->passed = group->excused = true;
            group->status = STATUS_PASSED;
        }
    }
}

/* The two files are compiled apart, so that the student's can neither include the solution's nor
 * change it with a macro. Empties callees if they cannot be put together, and returns false if
 * the machine failed. */
static bool run_with_stand_in(const struct attempt *attempt, const struct function *function,
                              GPtrArray *callees, const char *stand_in)
{
    g_autofree char *source = yielding_source(attempt->source, callees);
    g_autoptr(Program) program = program_start(attempt->sandbox, attempt->lesson, source,
                                               BUILD_CHECKED, attempt->helpers, NULL);
    g_autoptr(Program) correct = program_start(attempt->sandbox, attempt->lesson, stand_in,
                                               BUILD_CHECKED, attempt->helpers, NULL);
    const struct compilation *half = program && correct ? program_finish(correct, NULL) : NULL;
    const struct compilation *whole =
        half && half->compiled ? program_finish_with(program, correct, NULL) : half;
    if (!whole || !whole->compiled) {
        g_ptr_array_set_size(callees, 0);
        return whole && program_was_unhindered(whole == half ? correct : program, NULL);
    }

    g_autoptr(Trial) seen = trial_run_function(program, attempt->visible->suite, NULL, function);
    g_autoptr(Trial) unseen =
        seen && attempt->hidden
            ? trial_run_function(program, attempt->hidden->suite, seen, function)
            : NULL;
    if (!seen || (attempt->hidden && !unseen))
        return false;
    adopt_passes(attempt->visible, seen, function);
    if (unseen)
        adopt_passes(attempt->hidden, unseen, function);
    return !has_failed(attempt, function) || program_was_unhindered(program, NULL);
}

/* Empties callees if the function cannot be excused for them. */
static bool excuse(const struct attempt *attempt, const struct function *function,
                   GPtrArray *callees, GError **error)
{
    if (!attempt->has_solution) {
        FOR_EACH (struct group, group, attempt->visible->groups) {
            if (group->function == function && !group->passed) {
                group->excused = true;
                group->status = STATUS_UNJUDGED;
            }
        }
        return true;
    }
    g_autofree char *stand_in = stand_in_source(attempt->lesson, callees, function->name, error);
    if (!stand_in || !*stand_in) {
        g_ptr_array_set_size(callees, 0);
        return stand_in != NULL;
    }
    /* No reason is given, since it might quote the solution. */
    return run_with_stand_in(attempt, function, callees, stand_in) ||
           fail_with(error, "%s could not be run with a correct version of what it uses",
                     function->name);
}

GPtrArray *credit_excuse(const struct attempt *attempt, GError **error)
{
    g_autoptr(GPtrArray) failing = g_ptr_array_new();
    FOR_EACH (const struct function, function, attempt->lesson->functions)
        if (has_failed(attempt, function))
            g_ptr_array_add(failing, function->name);
    g_autoptr(Uses) uses = failing->len > 1 ? uses_read(attempt->source) : NULL;

    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const struct function, function, attempt->lesson->functions) {
        GPtrArray *callees = uses && g_ptr_array_find(failing, function->name, NULL)
                                 ? failing_callees(uses, failing, function->name)
                                 : g_ptr_array_new();
        g_ptr_array_add(all, callees);
        if (callees->len > 0 && is_as_given(attempt, function->name))
            g_ptr_array_set_size(callees, 0);
        if (callees->len > 0 && !excuse(attempt, function, callees, error))
            return NULL;
    }
    return g_steal_pointer(&all);
}
