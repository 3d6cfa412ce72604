/* make generate: the student's own sampler writes a text. */
#include "core/base/text.h"
#include "core/verdict/command.h"
#include "student/generate/picture.h"
#include "student/generate/source.h"
#include "student/generate/timing.h"

#include <stdio.h>

static struct option_texts typed;

static void summarise(const struct generation *generation)
{
    guint count = generation->steps->len;
    double covered = 0;
    for (guint i = 0; i < count; i++)
        covered += g_array_index(generation->steps, struct step, i).covered;
    printf("Your sampler chose %u token%s, and stopped because %s.\n", count, count == 1 ? "" : "s",
           generation->reason);
    if (count > 0)
        printf("The candidates that it was given held %.0f%% of the model's probability, on "
               "average.\n",
               100 * covered / count);
}

/* Returns the exit code, and sets error if that is EXIT_FAULT. */
static int write_text(const struct plan *plan, const struct options *options, GError **error)
{
    g_auto(Source) source = {0};
    if (!source_open(&source, plan, &typed, error))
        return EXIT_FAULT;
    g_autofree char *model = text_safe(source.description);
    g_autofree char *settings = options_text(options);
    g_autofree char *warning = options_warning(options);
    printf("Model:    %s\nSettings: %s\n%s\n", model, settings, warning);

    picture_remove();
    g_autoptr(Programs) programs = programs_new(plan, BUILD_CHECKED);
    g_auto(Generation) generation = {0};
    bool fine = generation_run(&generation, source.model, programs, options, error);
    if (generation.reason)
        summarise(&generation);
    if (generation.steps->len > 0)
        fine = picture_write(&generation, settings, fine ? error : NULL) && fine;
    if (fine && programs->failure)
        puts(programs->failure);
    return !fine ? EXIT_FAULT : programs->failure ? EXIT_WRONG_WORK : EXIT_FINE;
}

static int command_write(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    struct options options;
    g_autoptr(Plan) plan =
        options_read(&typed, &options, &error) ? plan_open(grader, &error) : NULL;
    if (!plan || !plan_grade(plan, &options, settings->from, &error))
        return fault(error);

    /* The timing does not depend on the sampler, so it is run even if that is unfinished. */
    bool ready = plan_report(plan);
    int code = ready ? write_text(plan, &options, &error) : EXIT_WRONG_WORK;
    if (code == EXIT_FAULT)
        return fault(error);
    if (!plan->timed || (code != EXIT_FINE && !plan_passed(plan, plan->timed)))
        return code;
    putchar('\n');
    fflush(stdout);
    return timing_print(plan, &error) ? code : fault(error);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"write", command_write},
        {NULL, NULL},
    };
    g_autofree GOptionEntry *entries = options_entries(&typed);
    return command_main(argc, argv, commands, entries);
}
