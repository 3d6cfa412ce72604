/* Running an exercise: compile it, call it, find a line in it, and close it. The file may be
 * anyone's, so all of this happens confined. A function that fails reports a fault of the grader or
 * the machine, which must never be held against the student. */
#ifndef CORE_RUN_RUN_H
#define CORE_RUN_RUN_H

#include "core/cases/call.h"
#include "core/course/course.h"

/* The compiler and the confinement. home is the folder of the build, which holds bin/worker. */
struct sandbox;
struct sandbox *sandbox_new(const char *home, const struct caps *caps, GError **error);
void sandbox_free(struct sandbox *sandbox);

/* Choose the confinement, and try it. Where none holds, only the second of these fails, saying why.
 * Compiling does the first by itself, but call it before starting a pool, so that it is done once.
 */
bool sandbox_prepare(struct sandbox *sandbox, GError **error);
bool sandbox_require_confinement(struct sandbox *sandbox, GError **error);

/* The compiler's path; and its name and version, for results. */
const char *sandbox_compiler(const struct sandbox *sandbox);
extern const char compiler_version[];

/* Add to stamp all that a compiled exercise depends on, apart from its source. */
void sandbox_stamp(GString *stamp, const struct sandbox *sandbox, const struct lesson *lesson);

/* For a program that reads an exercise instead of compiling it: the output of the preprocessor, run
 * confined, for a text that includes nothing; and then confining this process as a worker is. */
char *sandbox_preprocess(struct sandbox *sandbox, const char *text, GError **error);
bool sandbox_enter(struct sandbox *sandbox, GError **error);

enum build {
    BUILD_CHECKED,  /* with sanitizers: how all work is graded */
    BUILD_SOLUTION, /* the same, but kept for next time */
    BUILD_FAST,     /* optimised and without sanitizers, for timing */
    BUILD_LAB       /* the same with bounds checked, and kept, for a lab; it has no worker */
};

/* Who answers when a harness asks for another exercise. All NULL for nobody. */
struct helpers {
    /* The description of a helper, or NULL. */
    const struct function *(*find)(void *data, const char *name);
    /* Fill in answer, or leave it empty if it is not known. Any other ending but ENDING_RETURNED
     * refuses the question, with its detail as the reason. */
    bool (*answer)(void *data, const struct call *question, struct outcome *answer, GError **error);
    void *data;
};

struct compilation {
    bool compiled;
    char *diagnostics; /* what the compiler and the linker said, as safe text */
    GArray *blanks;    /* of int: the line of each blank, in order */
};

/* Start compiling source, and return at once. program_finish waits; a compile error is no failure.
 */
typedef struct program Program;
struct program *program_start(struct sandbox *sandbox, const struct lesson *lesson,
                              const char *source, enum build build, struct helpers helpers,
                              GError **error);
const struct compilation *program_finish(struct program *program, GError **error);

/* Finish a program by linking into it another, which has been compiled with BUILD_CHECKED. */
const struct compilation *program_finish_with(struct program *program, const struct program *other,
                                              GError **error);

/* Both steps, for a text or a file. Here a compile error is a failure. */
struct program *program_build(struct sandbox *sandbox, const struct lesson *lesson,
                              const char *source, enum build build, struct helpers helpers,
                              GError **error);
struct program *program_open(struct sandbox *sandbox, const struct lesson *lesson, const char *path,
                             enum build build, struct helpers helpers, GError **error);

/* The path of the compiled exercise, which lasts as long as the program. The caller frees it. */
char *program_object(const struct program *program);

/* How to make a call. Several may be joined with |, and with none it is simply made once. */
enum {
    CALL_PRINTS = 1,  /* keep what it prints */
    CALL_HURRIED = 2, /* allow it a fifth of the usual steps */
    CALL_JUDGED = 4,  /* count memory as leaked only if a second call leaks too */
    CALL_TWICE = 8    /* call again over a different stack; ENDING_UNSTEADY if the two disagree */
};

/* Make a measured call, and fill in an empty outcome. A crash fails this call only. */
bool program_call(struct program *program, const struct call *call, unsigned how,
                  struct outcome *outcome, GError **error);

/* The compiler's options for the dialect of C that accepted a program, ending with NULL. It must
 * have been compiled afresh, which BUILD_SOLUTION does not promise. */
const char *const *program_dialect_flags(const struct program *program);

/* The line of the exercise at which an outcome ended; 0 if that cannot be told. */
int program_line(struct program *program, const struct outcome *outcome);

/* Fail if a full disk, a limit of the shell or the like may be why the program did not compile or,
 * if it did, why a call of it crashed. */
bool program_was_unhindered(const struct program *program, GError **error);

/* Close the program. After program_dismiss, which takes no time, that will not have to wait. */
void program_dismiss(const struct program *program);
void program_free(struct program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

#endif
