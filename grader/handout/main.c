/* The program behind make handout, make gradescope and make lesson. */
#include "handout/handout.h"

struct handout_options options;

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
