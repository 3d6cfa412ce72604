/* A confined run of the compiler, the linker or addr2line, which all read what a student wrote. */
#ifndef CORE_RUN_TOOL_H
#define CORE_RUN_TOOL_H

#include "core/run/sandbox.h"

struct tool {
    pid_t pid; /* 0 when it is not running */
    int output;
};
bool tool_start(const struct sandbox *sandbox, const char *folder, const char *const *argv,
                struct tool *tool, GError **error);

/* Wait for the tool, and give its output as safe text. Fails only if the machine is to blame. */
bool tool_finish(struct tool *tool, bool *succeeded, char **output, GError **error);

/* Wait for the tool, but for half a second at most. */
bool tool_ends_soon(const struct tool *tool);
/* Kill the tool, and return its status. */
int tool_stop(struct tool *tool);

/* Fail if a tool that gave this output in a job's folder was stopped by the machine: by a full
 * disk, or for want of memory or processes. */
bool tool_was_unhindered(const char *folder, const char *output, GError **error);

#endif
