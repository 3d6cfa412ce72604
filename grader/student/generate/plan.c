#include "student/generate/plan.h"

#include "core/base/files.h"
#include "core/verdict/work.h"

#include <stdio.h>

/* The function of that name, which must have all of args, a list divided by spaces. */
static const struct function *named_function(const struct plan *plan, const char *name,
                                             const char *args, GError **error)
{
    const struct function *function = course_function(plan->grader->course, name, NULL);
    if (!function) {
        (void)fail_with(
            error, "This needs %s, from a lesson that is not in this copy of the course.", name);
        return NULL;
    }
    g_auto(GStrv) names = g_strsplit(args, " ", -1);
    for (char **arg = names; *arg; arg++) {
        if (function_arg(function, *arg) < 0) {
            (void)fail_with(error, "%s has no argument called %s", name, *arg);
            return NULL;
        }
    }
    return function;
}

static bool read_functions(struct plan *plan, GError **error)
{
    const struct timing_plan *timing = &plan->file->timing;
    plan->sampler = named_function(plan, plan->file->sampler, "logits n u probs return", error);
    if (!plan->sampler || !*timing->function)
        return plan->sampler != NULL;
    plan->timed = named_function(plan, timing->function, "probs n p", error);
    if (plan->timed)
        plan->softmax = named_function(plan, timing->softmax, "logits n temperature probs", error);
    return plan->softmax != NULL;
}

struct plan *plan_open(struct grader *grader, GError **error)
{
    g_autoptr(GPtrArray) paths = files_matching("lessons/*/generate.json");
    if (paths->len == 0) {
        (void)fail_with(error,
                        "The lesson with the whole sampler is not in this copy of the course.");
        return NULL;
    }
    const char *path = paths->pdata[paths->len - 1];
    g_autoptr(Plan) plan = g_new0(struct plan, 1);
    plan->grader = grader;
    plan->needed = g_ptr_array_new();
    plan->file = record_read(&generate_file_schema, path, error);
    if (!plan->file)
        return NULL;
    if (read_functions(plan, error))
        return g_steal_pointer(&plan);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

void plan_free(struct plan *plan)
{
    record_free(plan->file);
    record_free(plan->result);
    g_ptr_array_unref(plan->needed);
    g_free(plan);
}

static bool is_needed(const struct plan *plan, const struct options *options, const char *name)
{
    const struct stage_need *need = records_find(plan->file->needs, name);
    if (strcmp(name, plan->sampler->name) == 0 || (need && need->settings->len == 0))
        return true;
    FOR_EACH (const char, setting, need ? need->settings : NULL)
        if (options_use(options, setting))
            return true;
    return false;
}

/* An instructor's own sampler may take fewer settings than make generate offers, and a handout may
 * hold only some of the lessons. */
static bool can_serve(const struct plan *plan, const struct options *options, GError **error)
{
    for (size_t i = 0; i < NT_SETTING_ROWS; i++) {
        const char *name = sampler_settings[i].name;
        if (options_use(options, name) && function_arg(plan->sampler, name) < 0)
            return fail_with(error,
                             "%s has no argument called %s, so that setting would do nothing.",
                             plan->sampler->name, name);
    }
    FOR_EACH (const struct stage_need, need, plan->file->needs)
        if (is_needed(plan, options, need->function) &&
            !named_function(plan, need->function, "", error))
            return false;
    return true;
}

bool plan_grade(struct plan *plan, const struct options *options, const char *from, GError **error)
{
    if (!can_serve(plan, options, error))
        return false;
    g_autoptr(GPtrArray) lessons = g_ptr_array_new();
    FOR_EACH (struct lesson, lesson, plan->grader->course->lessons) {
        bool wanted = false;
        FOR_EACH (struct function, function, lesson->functions) {
            bool needed = is_needed(plan, options, function->name);
            if (needed)
                g_ptr_array_add(plan->needed, function);
            wanted |= needed || function == plan->timed || function == plan->softmax;
        }
        if (wanted)
            g_ptr_array_add(lessons, lesson);
    }
    plan->result = grade_work(plan->grader, lessons, from, error);
    if (!plan->result)
        return false;
    FOR_EACH (const struct lesson_result, lesson, plan->result->lessons)
        if (lesson->status == STATUS_ERROR)
            return fail_with(error, "The grader failed on %s: %s", lesson->id,
                             lesson->finding.message);
    return true;
}

const struct lesson *plan_lesson(const struct plan *plan, const struct function *function)
{
    const struct lesson *lesson = NULL;
    course_function(plan->grader->course, function->name, &lesson);
    return lesson;
}

const char *plan_file(const struct plan *plan, const struct lesson *lesson)
{
    const struct lesson_result *result = records_find(plan->result->lessons, lesson->id);
    return result ? result->file : "";
}

/* A function's status, or its lesson's if the file is missing or does not compile. */
static enum status status_of(const struct plan *plan, const struct function *function)
{
    const struct lesson_result *lesson =
        records_find(plan->result->lessons, plan_lesson(plan, function)->id);
    if (lesson->status == STATUS_MISSING || lesson->status == STATUS_COMPILE_ERROR)
        return lesson->status;
    const struct function_result *result = records_find(lesson->functions, function->name);
    return result ? result->status : STATUS_UNJUDGED;
}

bool plan_passed(const struct plan *plan, const struct function *function)
{
    return status_of(plan, function) == STATUS_PASSED;
}

/* Why a function with a status cannot be run; NULL if it can. */
static const char *const obstacles[STATUS_PASSED + 1] = {
    [STATUS_MISSING] = "is in a file that is missing",
    [STATUS_COMPILE_ERROR] = "is in a file that does not compile",
    [STATUS_UNFINISHED] = "still has a blank",
};

bool plan_report(const struct plan *plan)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    g_autoptr(GString) warnings = g_string_new(NULL);
    const struct lesson *first = NULL;
    FOR_EACH (const struct function, function, plan->needed) {
        const struct lesson *lesson = plan_lesson(plan, function);
        const char *why = obstacles[status_of(plan, function)];
        if (why) {
            g_string_append_printf(missing, "  %-16s %s %s\n", lesson->id, function->name, why);
            first = first ? first : lesson;
        } else if (!plan_passed(plan, function)) {
            g_string_append_printf(warnings,
                                   "Your %s fails its tests, so the text may be off: make grade "
                                   "LESSON=%s\n",
                                   function->name, lesson->number);
        }
    }
    if (first)
        printf("Your sampler is not ready to write yet. With these settings it still needs:\n\n%s\n"
               "Next: make grade LESSON=%s\n",
               missing->str, first->number);
    else if (warnings->len > 0)
        printf("%s\n", warnings->str);
    return !first;
}
