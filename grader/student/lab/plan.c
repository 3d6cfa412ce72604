#include "student/lab/plan.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/verdict/work.h"

#include <stdio.h>

#define LAB_FILE "lab.c"
#define GENERATE_FILE "generate.json"
/* For a lesson that has a generate.json and no lab. */
#define PLAIN_LAB "grader/student/lab/plain/lab.c"

#define UNTIL_RELEASED "`make update` brings it, once your instructor has released it."

static void fail_for_lack_of(const char *function, GError **error)
{
    (void)fail_with(
        error,
        "This needs %s, from a lesson that is not in this copy of the course.\n" UNTIL_RELEASED
        "\nUntil then, leave out any setting that calls for it.",
        function);
}

static bool lesson_has(const struct lesson *lesson, const char *name)
{
    g_autofree char *path = lesson_path(lesson, "lessons", name);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool has_lab(const struct lesson *lesson)
{
    return lesson_has(lesson, LAB_FILE) || lesson_has(lesson, GENERATE_FILE);
}

static struct plan *plan_new(struct grader *grader, const struct lesson *lesson, const char *own)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->grader = grader;
    plan->needed = g_ptr_array_new();
    plan->lesson = own ? NULL : lesson;
    plan->source = own                            ? path_typed(own)
                   : lesson_has(lesson, LAB_FILE) ? lesson_path(lesson, "lessons", LAB_FILE)
                                                  : g_strdup(PLAIN_LAB);
    plan->name = own                                 ? g_strdup("lab")
                 : lesson_has(lesson, GENERATE_FILE) ? g_strdup("generate")
                                                     : g_strconcat(lesson->id, "-lab", NULL);
    return plan;
}

static struct plan *ask_which_lab(const GPtrArray *lessons, const char *why, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH (const struct lesson, lesson, lessons)
        if (has_lab(lesson))
            g_string_append_printf(list, "\n  make lab LESSON=%-20s %s", lesson->id, lesson->title);
    (void)fail_with(error, "%s%s%s", why, list->len ? " Choose from:" : "", list->str);
    return NULL;
}

struct plan *plan_lab(struct grader *grader, const char *words, const char *own, GError **error)
{
    if (own)
        return plan_new(grader, NULL, own);
    const GPtrArray *all = grader->course->lessons;
    if (!words)
        return ask_which_lab(all, "Say which lab to run.", error);
    g_autoptr(GPtrArray) chosen = course_select(grader->course, words, error);
    if (!chosen)
        return NULL;
    if (chosen->len != 1)
        return ask_which_lab(chosen, "Labs run one at a time.", error);
    if (!has_lab(chosen->pdata[0]))
        return ask_which_lab(all, "That lesson has no " LAB_FILE " in its folder.", error);
    return plan_new(grader, chosen->pdata[0], NULL);
}

/* The lab's own lesson if it has a generate.json, or else the last that has. */
static const struct lesson *sampler_lesson(const struct grader *grader, const struct lesson *own,
                                           GError **error)
{
    const struct lesson *last = NULL;
    FOR_EACH (const struct lesson, lesson, grader->course->lessons)
        if (lesson_has(lesson, GENERATE_FILE) && (!own || last != own))
            last = lesson;
    if (!last)
        (void)fail_with(
            error,
            "The lesson with the whole sampler is not in this copy of the course.\n" UNTIL_RELEASED
            "\nUntil then, `make lab` lists the labs that you have.");
    return last;
}

struct plan *plan_generate(struct grader *grader, bool searches, GError **error)
{
    const struct lesson *search = NULL;
    if (searches && !sampler_lesson(grader, NULL, NULL) &&
        course_function(grader->course, "beam_step", &search) && has_lab(search)) {
        printf("This copy lacks the whole sampler, so the search runs in the lab of %s.\n\n",
               search->id);
        fflush(stdout);
        return plan_new(grader, search, NULL);
    }
    const struct lesson *lesson = sampler_lesson(grader, NULL, error);
    return lesson ? plan_new(grader, lesson, NULL) : NULL;
}

void plan_free(struct plan *plan)
{
    record_free(plan->file);
    record_free(plan->result);
    g_ptr_array_unref(plan->needed);
    g_free(plan->source);
    g_free(plan->name);
    g_free(plan);
}

/* The function of that name, which must have all of args, a list divided by spaces. */
static const struct function *named_function(const struct plan *plan, const char *name,
                                             const char *args, GError **error)
{
    const struct function *function = course_function(plan->grader->course, name, NULL);
    if (!function) {
        fail_for_lack_of(name, error);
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

/* Add to names the sampler, and the stages that its settings turn on. */
static bool add_sampler(struct plan *plan, const struct order *order, GPtrArray *names,
                        GError **error)
{
    const struct lesson *lesson = sampler_lesson(plan->grader, plan->lesson, error);
    g_autofree char *path = lesson ? lesson_path(lesson, "lessons", GENERATE_FILE) : NULL;
    plan->file = path ? record_read(&generate_file_schema, path, error) : NULL;
    if (!plan->file)
        return false;
    if (!read_functions(plan, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    /* The race belongs to the sampler's own lab. */
    if (lesson != plan->lesson)
        plan->timed = plan->softmax = NULL;

    /* An instructor's own sampler may take fewer settings than are offered. */
    FOR_EACH (const char, name, order->sampler_uses)
        if (function_arg(plan->sampler, name) < 0)
            return fail_with(error,
                             "%s has no argument called %s, so that setting would do nothing.",
                             plan->sampler->name, name);
    g_ptr_array_add(names, plan->sampler->name);
    FOR_EACH (const struct stage_need, need, plan->file->needs) {
        bool is_on = need->settings->len == 0;
        FOR_EACH (const char, setting, need->settings)
            is_on |= words_have(order->sampler_uses, setting);
        if (is_on)
            g_ptr_array_add(names, need->function);
    }
    return true;
}

bool plan_grade(struct plan *plan, const struct order *order, const char *from, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_extend(names, order->functions, NULL, NULL);
    if (order->wants_sampler && !add_sampler(plan, order, names, error))
        return false;
    FOR_EACH (const char, name, names)
        if (!named_function(plan, name, "", error))
            return false;

    g_autoptr(GPtrArray) lessons = g_ptr_array_new();
    FOR_EACH (struct lesson, lesson, plan->grader->course->lessons) {
        bool wanted = false;
        FOR_EACH (struct function, function, lesson->functions) {
            bool needed = words_have(names, function->name);
            if (needed)
                g_ptr_array_add(plan->needed, function);
            wanted |= needed || function == plan->timed || function == plan->softmax;
        }
        if (wanted)
            g_ptr_array_add(lessons, lesson);
    }
    if (lessons->len == 0)
        return true;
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

struct program *plan_compile(const struct plan *plan, const struct lesson *lesson, enum build build,
                             GError **error)
{
    const struct lesson_result *result = records_find(plan->result->lessons, lesson->id);
    g_autofree char *source = file_read(result->file, error);
    return source ? program_start(plan->grader->sandbox, lesson, source, build, (struct helpers){0},
                                  error)
                  : NULL;
}

const char *plan_recording(const struct plan *plan)
{
    return plan->file && *plan->file->data ? plan->file->data : NULL;
}

/* A function's status, or its lesson's if the file is missing or does not compile. */
static enum status status_of(const struct plan *plan, const struct function *function)
{
    const struct lesson_result *lesson =
        records_find(plan->result->lessons, plan_lesson(plan, function)->id);
    if (lesson->status == STATUS_MISSING || lesson->status == STATUS_COMPILE_ERROR)
        return lesson->status;
    const struct function_result *result = records_find(lesson->functions, function->name);
    /* It may have passed only with right versions of the functions that it calls. */
    if (result && result->status == STATUS_PASSED && result->relies_on->len > 0)
        return STATUS_FAILED;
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
            g_string_append_printf(
                warnings,
                "Your %s fails its tests, so what follows may be off: make grade "
                "LESSON=%s\n",
                function->name, lesson->number);
        }
    }
    if (first)
        printf("This lab is not ready to run yet. With these settings it still needs:\n\n%s\n"
               "Next: make grade LESSON=%s\n",
               missing->str, first->number);
    else if (warnings->len > 0)
        printf("%s\n", warnings->str);
    return !first;
}
