/* Where students' code is compiled and run: the tools, the confinement and the folders for jobs. */
#ifndef SANDBOX_SANDBOX_H
#define SANDBOX_SANDBOX_H

#include "course/course.h"
#include "sandbox/system.h"
#include "sandbox/toolchain.h"

struct sandbox {
    const struct caps *caps;
    char *worker;
    struct toolchain toolchain;
    char *canary;
    /* Set by sandbox_prepare. */
    bool prepared;
    enum confinement_kind kind;
    char *unconfined_because; /* if kind is CONFINE_NONE */
    char *jail;               /* if kind is CONFINE_JAIL */
    char *jobs;               /* the folder that holds a folder for each exercise */
};

/* home is the folder of the build, which holds bin/worker. */
struct sandbox *sandbox_new(const char *home, const struct caps *caps, GError **error);
void sandbox_free(struct sandbox *sandbox);

/* Choose the confinement, and try it. Where none holds, that is no error: kind is CONFINE_NONE.
 * Does nothing the second time, so call it before starting a pool. */
bool sandbox_prepare(struct sandbox *sandbox, GError **error);

/* Fail, saying why, unless other people's code can be confined. */
bool sandbox_require_confinement(struct sandbox *sandbox, GError **error);

/* A fresh folder for one exercise, and the user that a jailed job runs as. */
char *sandbox_new_folder(struct sandbox *sandbox, GError **error);
uid_t sandbox_user(void);

struct confinement sandbox_tool_confinement(const struct sandbox *sandbox);

/* A confined run of the compiler or another tool. */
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

/* Kill a child that leads its own process group, with all that it started. Returns its status. */
int process_end(pid_t pid);

#endif
