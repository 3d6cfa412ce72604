/* The commands for whoever writes lessons. */
#ifndef AUTHOR_COMMANDS_H
#define AUTHOR_COMMANDS_H

#include "core/verdict/command.h"

int command_tables(struct grader *grader, const struct settings *settings);
int command_check(struct grader *grader, const struct settings *settings);
int command_mutants(struct grader *grader, const struct settings *settings);

/* For make handout and make gradescope: fail, naming the first generated file that is out of date.
 */
int command_current(struct grader *grader, const struct settings *settings);

#endif
