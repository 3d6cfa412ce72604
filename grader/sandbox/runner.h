/* Calls to a compiled exercise. A worker that dies fails one call, and is replaced. */
#ifndef SANDBOX_RUNNER_H
#define SANDBOX_RUNNER_H

#include "sandbox/link.h"

/* Who answers when a harness asks for another exercise. */
struct helpers {
    /* The description of a helper, or NULL. */
    const struct function *(*find)(void *data, const char *name);
    /* Fill in answer, or leave it empty if it is not known. Any other ending but ENDING_RETURNED
     * refuses the question, with its detail as the reason. Returns false only for a fault of the
     * grader. */
    bool (*answer)(void *data, const struct call *question, struct outcome *answer, GError **error);
    void *data;
};

typedef struct runner {
    const struct program *program;
    struct program *owned;  /* the same, if runner_open built it */
    bool keep_prints;       /* may be cleared between calls */
    bool hurried;           /* set this to give calls a fifth of the usual steps */
    struct helpers helpers; /* all NULL for none */
    struct link link;
} Runner;

/* Start a worker, which may be done while the program is still compiling. helpers may be NULL. */
struct runner *runner_new(const struct program *program, bool keep_prints,
                          const struct helpers *helpers, GError **error);
/* Compile a file, and start a worker whose prints are discarded. A compile error is a failure. */
struct runner *runner_open(struct sandbox *sandbox, const struct lesson *lesson, const char *path,
                           enum build build, const struct helpers *helpers, GError **error);
void runner_free(struct runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Start killing the worker, so that runner_free need not wait for it. Make no call after this. */
void runner_dismiss(const struct runner *runner);

/* Make a measured call once, and fill in an empty outcome. Returns false only for a fault of the
 * grader or the machine, which must never be held against the student. */
bool runner_call(struct runner *runner, const struct call *call, struct outcome *outcome,
                 GError **error);

/* The same, but memory counts as leaked only if a second call leaks too. If thorough, there is
 * always a second call, over a different stack, and ENDING_UNSTEADY if the two disagree. */
bool runner_observe(struct runner *runner, const struct call *call, bool thorough,
                    struct outcome *outcome, GError **error);

#endif
