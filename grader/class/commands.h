/* The commands that grade a class. docs/class.md describes them and all that they write. */
#ifndef CLASS_COMMANDS_H
#define CLASS_COMMANDS_H

#include "core/verdict/command.h"

int command_class(struct grader *grader, const struct settings *settings);
int command_one(struct grader *grader, const struct settings *settings);
int command_list(struct grader *grader, const struct settings *settings);
int command_merge(struct grader *grader, const struct settings *settings);
int command_replay(struct grader *grader, const struct settings *settings);

#endif
