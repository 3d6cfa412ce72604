/* Before a file is blamed for a failure that the machine could cause, the grader proves that a
 * right file fares better. Each of these fails, with the cause, if the machine is to blame. */
#ifndef VERDICT_CONTROL_H
#define VERDICT_CONTROL_H

#include "verdict/judge.h"

/* For a program that did not compile. line is that of its first error, or 0. */
bool control_compile(struct sandbox *sandbox, const struct program *program, int line,
                     const struct suite *visible, GError **error);

/* For a program that has run. hidden may be NULL. */
bool control_run(struct sandbox *sandbox, const struct program *program,
                 const struct trial *visible, const struct trial *hidden, GError **error);

#endif
