/* make lab and make generate: an experiment on a model, with the student's own functions. */
#include "core/base/files.h"
#include "core/verdict/command.h"
#include "core/verdict/picture.h"
#include "student/lab/session.h"
#include "student/lab/timing.h"

#include <stdio.h>
#include <stdlib.h>

static char *own_lab;
static char **lab_settings; /* NAME=value */

static char *picture_path(const struct plan *plan, const char *kind)
{
    return g_strdup_printf("build/trees/%s.%s", plan->name, kind);
}

/* An empty tree leaves no picture, and no earlier one either. */
static bool write_picture(const struct plan *plan, const nt_tree *tree, GError **error)
{
    g_autofree char *dot_path = picture_path(plan, "dot"), *svg_path = picture_path(plan, "svg");
    remove(dot_path);
    remove(svg_path);
    if (nt_tree_size(tree) == 0)
        return true;
    char *dot = NULL;
    if (nt_tree_dot(tree, &dot) != NT_OK)
        g_error("out of memory");
    g_autofree char *svg = file_write(dot_path, dot, error) ? picture_svg(dot, error) : NULL;
    free(dot);
    if (!svg || !file_write(svg_path, svg, error))
        return false;
    printf("\nTree: %s\n", svg_path);
    return true;
}

/* Say how a run ended. Returns the exit code, and sets error if that is EXIT_FAULT. */
static int conclude(const struct session *session, GError **error)
{
    if (session->ending == LAB_DONE)
        return session->lab_failed ? EXIT_WRONG_WORK : EXIT_FINE;
    if (session->ending == LAB_REFUSED) {
        (void)fail_with(error, "%s", session->why);
        return EXIT_FAULT;
    }
    const struct plan *plan = session->job->plan;
    const struct lesson *lesson = session->blamed ? session->blamed : plan->lesson;
    FOR_EACH (const struct function, function, session->blamed ? NULL : plan->needed)
        lesson = plan_passed(plan, function) ? lesson : plan_lesson(plan, function);
    printf("\n%s\n", session->why);
    if (lesson)
        printf("\nNext: make grade LESSON=%s\n", lesson->number);
    return EXIT_WRONG_WORK;
}

static int run_order(const struct job *job, const struct model_source *source, struct order *order,
                     GError **error)
{
    for (;;) {
        g_auto(Session) session = {.job = job, .settings = lab_settings, .source = source};
        bool fine = session_run(&session, order, error);
        if (fine && session.ending == LAB_TOO_SLOW && !order->narrow) {
            printf("\n%s has not returned within %g seconds, which is too slow for a whole\n"
                   "vocabulary. Starting again with fewer tokens.\n\n",
                   session.why, order->call_seconds / 2);
            order->narrow = true;
            continue;
        }
        fine = write_picture(job->plan, session.tree, fine ? error : NULL) && fine;
        return fine ? conclude(&session, error) : EXIT_FAULT;
    }
}

static int run_lab(struct plan *plan, const char *from, GError **error)
{
    for (char **setting = lab_settings; setting && *setting; setting++) {
        if (!g_utf8_validate(*setting, -1, NULL)) {
            (void)fail_with(error, "%.*s is not UTF-8 text. Is the terminal set to UTF-8?",
                            (int)strcspn(*setting, "="), *setting);
            return EXIT_FAULT;
        }
    }
    g_auto(Job) job = {0};
    g_auto(Session) first = {.job = &job, .settings = lab_settings};
    if (!job_open(&job, plan, error) || !session_run(&first, NULL, error))
        return EXIT_FAULT;
    if (!first.order) {
        (void)fail_with(error, "%s", first.why);
        return EXIT_FAULT;
    }
    if (!plan_grade(plan, first.order, from, error))
        return EXIT_FAULT;
    if (!plan_report(plan))
        return EXIT_WRONG_WORK;
    g_auto(Source) source = {0};
    if (!source_open(&source, plan, first.order, lab_settings, error) ||
        !job_add_exercises(&job, first.order, error))
        return EXIT_FAULT;
    return run_order(&job, &source, first.order, error);
}

static int run_plan(struct plan *plan, const char *from)
{
    GError *error = NULL;
    int code = run_lab(plan, from, &error);
    fflush(stdout);
    if (code == EXIT_FAULT)
        return fault(error);
    /* The timing does not depend on the sampler, so it is run even if that is unfinished. */
    if (!plan->timed || (code != EXIT_FINE && !plan_passed(plan, plan->timed)))
        return code;
    putchar('\n');
    fflush(stdout);
    return timing_print(plan, &error) ? code : fault(error);
}

static int command_run(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(Plan) plan = plan_lab(grader, settings->lesson, own_lab, &error);
    return plan ? run_plan(plan, settings->from) : fault(error);
}

static int command_generate(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    bool searches = false;
    for (char **setting = lab_settings; setting && *setting; setting++)
        searches |= g_str_has_prefix(*setting, "BEAMS=");
    g_autoptr(Plan) plan = plan_generate(grader, searches, &error);
    return plan ? run_plan(plan, settings->from) : fault(error);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"run", command_run},
        {"generate", command_generate},
        {NULL, NULL},
    };
    /* GLib passes a "filename" on untouched, where it would convert a string from the locale. */
    static const GOptionEntry options[] = {
        {"lab", 0, 0, G_OPTION_ARG_FILENAME, &own_lab, "A lab of your own", "FILE"},
        {"set", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &lab_settings, "A setting", "NAME=value"},
        {0},
    };
    return command_main(argc, argv, commands, options);
}
