/* make lesson: lays out the sources of a small lesson. `make tables` then generates the rest. */
#ifndef HANDOUT_LESSON_H
#define HANDOUT_LESSON_H

#include "core/verdict/command.h"

/* Prints the new lesson's id and nothing else, for make to pass on. */
int command_lesson(struct grader *grader, const struct settings *settings);

#endif
