/* Running other programs on the course's own files. Anything that reads a student's goes through
 * run/ instead. */
#ifndef CORE_BASE_SPAWN_H
#define CORE_BASE_SPAWN_H

#include "core/base/fail.h"

#include <sys/types.h>

/* Run a program, found along PATH, to its end. Its standard output goes to *output, or to ours if
 * that is NULL. Fails, with what it complained of, unless it exits with 0. */
bool spawn(const char *const *argv, char **output, GError **error);

/* Kill a child that leads its own process group, with all that it started. Returns its status. */
int process_end(pid_t pid);

#endif
