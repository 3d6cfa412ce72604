/* One exercise file, compiled in a folder of its own. */
#ifndef SANDBOX_PROGRAM_H
#define SANDBOX_PROGRAM_H

#include "sandbox/dialect.h"
#include "sandbox/sandbox.h"

enum build {
    BUILD_CHECKED,  /* with sanitizers: how all work is graded */
    BUILD_SOLUTION, /* the same, but kept for next time */
    BUILD_FAST      /* optimised and without sanitizers, for timing */
};

typedef struct program {
    const struct sandbox *sandbox;
    const struct lesson *lesson;
    enum build build;
    char *source;
    enum dialect dialect; /* the one being tried, or the one that accepted the file */
    char *folder;
    char *glue;
    char *kept; /* where a solution's object is cached */
    struct tool compiler;
    /* Set by program_finish. */
    bool compiled;
    char *diagnostics; /* what the compiler and the linker said, as safe text */
    GArray *blanks;    /* of int: the line of each blank, in order */
} Program;

/* Start compiling source, which text_decode has been through, and return at once. */
struct program *program_start(struct sandbox *sandbox, const struct lesson *lesson,
                              const GString *source, enum build build, GError **error);

/* Wait for the compiler. A compile error is no failure: it leaves `compiled` false. */
bool program_finish(struct program *program, GError **error);

/* Both steps, for a text of the course's own; here a compile error is a failure. */
struct program *program_build(struct sandbox *sandbox, const struct lesson *lesson,
                              const char *source, enum build build, GError **error);

/* The line of the exercise that an address belongs to; 0 if that cannot be told. */
int program_line(const struct program *program, uint64_t address);

void program_free(struct program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

#endif
