/* A lesson's glue: generated C that calls each function with the arguments of a case. */
#ifndef CORE_RUN_GLUE_H
#define CORE_RUN_GLUE_H

#include "core/run/sandbox.h"

/* The absolute path of the compiled glue, which is built once and kept. NULL on failure. */
char *glue_build(const struct sandbox *sandbox, const struct lesson *lesson, GError **error);

#endif
