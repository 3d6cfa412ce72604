/* The program behind make handout, make gradescope and make lesson. */
#include "core/base/files.h"
#include "handout/handout.h"
#include "handout/lesson.h"

static struct {
    char *out, *assignment;
    gboolean decoding, new_seed;
} options;

static int pack(const struct grader *grader, const char *words, const char *typed_out,
                bool (*write)(const struct grader *, const struct packing *, GError **))
{
    GError *error = NULL;
    g_autofree char *out = path_typed(typed_out);
    g_autoptr(GPtrArray) lessons =
        course_choose(grader->course, options.assignment, words, NULL, &error);
    struct packing packing = {out, lessons, options.assignment || words, options.decoding,
                              options.new_seed};
    return lessons && write(grader, &packing, &error) ? EXIT_FINE : fault(error);
}

static int command_handout(struct grader *grader, const struct settings *settings)
{
    if (options.out)
        return pack(grader, settings->lesson, options.out, handout_write);
    GError *error = NULL;
    (void)fail_with(&error, "Say where the handout goes: make handout OUT=../students");
    return fault(error);
}

static int command_gradescope(struct grader *grader, const struct settings *settings)
{
    return pack(grader, settings->lesson, options.out ? options.out : "build/autograder.zip",
                gradescope_write);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"handout", command_handout},
        {"gradescope", command_gradescope},
        {"lesson", command_lesson},
        {NULL, NULL},
    };
    static const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options.out, "Where to write", "PATH"},
        {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &options.assignment, "Its lessons", "NAME"},
        {"decoding", 0, 0, G_OPTION_ARG_NONE, &options.decoding, "Hand out lib/decoding", NULL},
        {"new-seed", 0, 0, G_OPTION_ARG_NONE, &options.new_seed, "Allow another seed", NULL},
        {0},
    };
    return command_main(argc, argv, commands, entries);
}
