/* The program behind the make commands for writing lessons. */
#include "author/commands.h"

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"tables", command_tables},
        {"current", command_current},
        {"check", command_check},
        {"mutants", command_mutants},
        {NULL, NULL},
    };
    return command_main(argc, argv, commands, NULL);
}
