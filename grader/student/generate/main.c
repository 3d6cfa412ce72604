/* make generate: the student's own sampler writes a text. */
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/verdict/command.h"
#include "core/verdict/picture.h"
#include "student/generate/race.h"
#include "student/generate/source.h"
#include "student/generate/walk.h"

#include <stdio.h>
#include <stdlib.h>

#define PICTURE "build/trees/generate"

static struct typed typed;

static bool draw(const struct walk *walk, const char *settings, GError **error)
{
    g_autofree char *title = g_strdup_printf("The path that your sampler took with %s", settings);
    char *dot = walk_dot(walk, title);
    g_autofree char *svg = file_write(PICTURE ".dot", dot, error) ? picture_svg(dot, error) : NULL;
    free(dot);
    if (!svg || !file_write(PICTURE ".svg", svg, error))
        return false;
    if (walk->steps->len > DRAWN_STEPS)
        printf("The first %d tokens are drawn in " PICTURE ".svg\n", DRAWN_STEPS);
    else
        puts("The path is drawn in " PICTURE ".svg");
    return true;
}

static void summarise(const struct walk *walk)
{
    guint count = walk->steps->len;
    double covered = 0;
    for (guint i = 0; i < count; i++)
        covered += g_array_index(walk->steps, struct step, i).covered;
    printf("Your sampler chose %u token%s, and stopped because %s.\n", count, count == 1 ? "" : "s",
           walk->reason);
    if (count > 0)
        printf("The candidates that it was given held %.0f%% of the model's probability, on "
               "average.\n",
               100 * covered / count);
}

/* Returns the exit code, and sets error if that is EXIT_FAULT. */
static int write_text(const struct plan *plan, const struct wishes *wishes, GError **error)
{
    g_auto(Source) source = {0};
    if (!source_open(&source, plan, &typed, error))
        return EXIT_FAULT;
    g_autofree char *model = text_safe(source.description);
    g_autofree char *settings = wishes_text(wishes);
    printf("Model:    %s\nSettings: %s\n%s\n", model, settings,
           wishes_cut_in_vain(wishes)
               ? "TEMPERATURE=0 always takes the best token, so TOP_K, TOP_P "
                 "and MIN_P change nothing.\n"
               : "");

    /* An earlier run's picture must not pass for this one's. */
    remove(PICTURE ".dot");
    remove(PICTURE ".svg");
    g_autoptr(Crew) crew = crew_new(plan, BUILD_CHECKED);
    g_auto(Walk) walk = {0};
    bool fine = walk_run(&walk, source.model, crew, wishes, error);
    if (walk.reason)
        summarise(&walk);
    if (walk.steps->len > 0)
        fine = draw(&walk, settings, fine ? error : NULL) && fine;
    if (fine && crew->trouble)
        puts(crew->trouble);
    return !fine ? EXIT_FAULT : crew->trouble ? EXIT_WRONG_WORK : EXIT_FINE;
}

static int command_write(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    struct wishes wishes;
    g_autoptr(Plan) plan = wishes_read(&typed, &wishes, &error) ? plan_open(grader, &error) : NULL;
    if (!plan || !plan_grade(plan, &wishes, settings->from, &error))
        return fault(error);

    /* The race does not depend on the sampler, so it is run even if that is unfinished. */
    bool ready = plan_report(plan);
    int code = ready ? write_text(plan, &wishes, &error) : EXIT_WRONG_WORK;
    if (code == EXIT_FAULT)
        return fault(error);
    if (!plan->race || (code != EXIT_FINE && !plan_passed(plan, plan->racer)))
        return code;
    putchar('\n');
    fflush(stdout);
    return race_run(plan, &error) ? code : fault(error);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"write", command_write},
        {NULL, NULL},
    };
    g_autofree GOptionEntry *options = wishes_options(&typed);
    return command_main(argc, argv, commands, options);
}
