/* The compiler that built the worker, whose sanitizers an exercise must share, and its tools. */
#ifndef CORE_RUN_TOOLCHAIN_H
#define CORE_RUN_TOOLCHAIN_H

#include "core/base/fail.h"

struct toolchain {
    char *list; /* the file that setup/toolchain.sh wrote */
    char *compiler;
    char *linker, *addr2line, *atos; /* NULL where the system has none */
    char **environment;              /* of the tools */
    GPtrArray *readable;             /* the paths that the tools may read, ending with NULL */
};

/* Fill in an empty toolchain from the list in home, the folder of the build. */
bool toolchain_read(struct toolchain *toolchain, const char *home, GError **error);
void toolchain_clear(struct toolchain *toolchain);

#endif
