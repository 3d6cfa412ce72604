/* The program behind the commands that grade a class. */
#include "class/commands.h"

#include "class/run.h"

#include <locale.h>

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"grade", command_class}, {"one", command_one},       {"list", command_list},
        {"merge", command_merge}, {"replay", command_replay}, {NULL, NULL},
    };
    struct class_settings *own = &class_settings;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &own->out, "The folder of results", "DIR"},
        {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &own->assignment, "Its lessons", "NAME"},
        {"sheet", 0, 0, G_OPTION_ARG_FILENAME, &own->sheet, "A gradebook to fill in", "FILE"},
        {"column", 0, 0, G_OPTION_ARG_FILENAME, &own->column, "Its column", "TITLE"},
        {"student", 0, 0, G_OPTION_ARG_FILENAME, &own->student, "A key, id or name", "WHO"},
        {"due", 0, 0, G_OPTION_ARG_FILENAME, &own->due, "The deadline", "TIME"},
        {"codepage", 0, 0, G_OPTION_ARG_FILENAME, &own->codepage, "Of a zip's names", "CP850"},
        {"groups", 0, 0, G_OPTION_ARG_FILENAME, &own->groups, "Who is in which group", "FILE"},
        {0},
    };
    /* libarchive gives names in the locale's encoding, and drops those that do not fit it. */
    setlocale(LC_CTYPE, "C.UTF-8");
    return command_main(argc, argv, commands, options);
}
