#include "student/generate/plan.h"

#include "core/base/files.h"
#include "core/verdict/untyped.h"
#include "core/verdict/work.h"

#include <stdio.h>

#define PLAN_FILE "generate.json"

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
    if (!json_check_keys(plan->json, "format sampler data needs race", error))
        return false;
    plan->sampler =
        named_function(plan, json_text(plan->json, "sampler"), "logits n u probs return", error);
    if (!plan->sampler)
        return false;
    plan->race = json_object_get(plan->json, "race");
    if (!plan->race)
        return true;
    if (!json_check_keys(plan->race, "function baseline softmax p data", error))
        return false;
    plan->racer = named_function(plan, json_text(plan->race, "function"), "probs n p", error);
    if (plan->racer)
        plan->softmax = named_function(plan, json_text(plan->race, "softmax"),
                                       "logits n temperature probs", error);
    return plan->softmax != NULL;
}

struct plan *plan_open(struct grader *grader, GError **error)
{
    g_autoptr(GPtrArray) paths = files_matching("lessons/*/" PLAN_FILE);
    if (paths->len == 0) {
        (void)fail_with(error,
                        "The lesson with the whole sampler is not in this copy of the course.");
        return NULL;
    }
    const char *path = paths->pdata[paths->len - 1];
    g_autoptr(Plan) plan = g_new0(struct plan, 1);
    plan->grader = grader;
    plan->needed = g_ptr_array_new();
    plan->json = json_read(path, error);
    if (!plan->json)
        return NULL;
    if (read_functions(plan, error))
        return g_steal_pointer(&plan);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

void plan_free(struct plan *plan)
{
    json_decref(plan->json);
    json_decref(plan->result);
    g_ptr_array_unref(plan->needed);
    g_free(plan);
}

static bool is_needed(const struct plan *plan, const struct wishes *wishes, const char *name)
{
    const json_t *settings = json_object_get(json_object_get(plan->json, "needs"), name);
    for (size_t i = 0; i < json_array_size(settings); i++)
        if (wishes_uses(wishes, json_string_value(json_array_get(settings, i))))
            return true;
    return strcmp(name, plan->sampler->name) == 0 || (settings && json_array_size(settings) == 0);
}

/* A handout may hold only some of the lessons. */
static bool has_stages(const struct plan *plan, const struct wishes *wishes, GError **error)
{
    json_t *needs = json_object_get(plan->json, "needs");
    for (void *at = json_object_iter(needs); at; at = json_object_iter_next(needs, at)) {
        const char *name = json_object_iter_key(at);
        if (is_needed(plan, wishes, name) && !named_function(plan, name, "", error))
            return false;
    }
    return true;
}

/* An instructor's own sampler may take fewer settings than make generate offers. */
static bool takes_settings(const struct plan *plan, const struct wishes *wishes, GError **error)
{
    for (size_t i = 0; i < DIALS; i++) {
        if (wishes_uses(wishes, dials[i].name) && function_arg(plan->sampler, dials[i].name) < 0)
            return fail_with(error,
                             "%s has no argument called %s, so that setting would do nothing.",
                             plan->sampler->name, dials[i].name);
    }
    return true;
}

bool plan_grade(struct plan *plan, const struct wishes *wishes, const char *from, GError **error)
{
    if (!takes_settings(plan, wishes, error) || !has_stages(plan, wishes, error))
        return false;
    const struct course *course = plan->grader->course;
    g_autoptr(GPtrArray) lessons = g_ptr_array_new();
    for (guint i = 0; i < course->lessons->len; i++) {
        struct lesson *lesson = course->lessons->pdata[i];
        bool wanted = false;
        for (guint j = 0; j < lesson->functions->len; j++) {
            struct function *function = lesson->functions->pdata[j];
            bool needed = is_needed(plan, wishes, function->name);
            if (needed)
                g_ptr_array_add(plan->needed, function);
            wanted |= needed || function == plan->racer || function == plan->softmax;
        }
        if (wanted)
            g_ptr_array_add(lessons, lesson);
    }
    plan->result = untyped(grade_work(plan->grader, lessons, from, error));
    const json_t *broken = json_find(json_object_get(plan->result, "lessons"), "status", "error");
    if (broken)
        return fail_with(error, "The grader failed on %s: %s", json_text(broken, "id"),
                         json_text(broken, "message"));
    return plan->result != NULL;
}

const struct lesson *plan_lesson(const struct plan *plan, const struct function *function)
{
    const struct lesson *lesson = NULL;
    course_function(plan->grader->course, function->name, &lesson);
    return lesson;
}

static const json_t *result_of(const struct plan *plan, const struct lesson *lesson)
{
    return json_find(json_object_get(plan->result, "lessons"), "id", lesson->id);
}

const char *plan_file(const struct plan *plan, const struct lesson *lesson)
{
    return json_text(result_of(plan, lesson), "file");
}

/* A function's status, or its lesson's if the file is missing or does not compile. */
static const char *status_of(const struct plan *plan, const struct function *function)
{
    const json_t *lesson = result_of(plan, plan_lesson(plan, function));
    if (json_text_is(lesson, "status", "missing") ||
        json_text_is(lesson, "status", "compile_error"))
        return json_text(lesson, "status");
    return json_text(json_find(json_object_get(lesson, "functions"), "name", function->name),
                     "status");
}

bool plan_passed(const struct plan *plan, const struct function *function)
{
    return strcmp(status_of(plan, function), "passed") == 0;
}

/* Why a function cannot be run; NULL if it can. */
static const char *obstacle(const char *status)
{
    if (strcmp(status, "unfinished") == 0)
        return "still has a blank";
    if (strcmp(status, "compile_error") == 0)
        return "is in a file that does not compile";
    return strcmp(status, "missing") == 0 ? "is in a file that is missing" : NULL;
}

bool plan_report(const struct plan *plan)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    g_autoptr(GString) doubts = g_string_new(NULL);
    const struct lesson *first = NULL;
    for (guint i = 0; i < plan->needed->len; i++) {
        const struct function *function = plan->needed->pdata[i];
        const struct lesson *lesson = plan_lesson(plan, function);
        const char *why = obstacle(status_of(plan, function));
        if (why) {
            g_string_append_printf(missing, "  %-16s %s %s\n", lesson->id, function->name, why);
            first = first ? first : lesson;
        } else if (!plan_passed(plan, function)) {
            g_string_append_printf(doubts,
                                   "Your %s fails its tests, so the text may be off: make grade "
                                   "LESSON=%s\n",
                                   function->name, lesson->number);
        }
    }
    if (first)
        printf("Your sampler is not ready to write yet. With these settings it still needs:\n\n%s\n"
               "Next: make grade LESSON=%s\n",
               missing->str, first->number);
    else if (doubts->len > 0)
        printf("%s\n", doubts->str);
    return !first;
}
