/* One function of an exercise, ready to be interpreted on its visible cases. */
#ifndef CORE_DIAGNOSE_SUBJECT_H
#define CORE_DIAGNOSE_SUBJECT_H

#include "core/cases/suite.h"
#include "core/interpret/machine.h"
#include "core/verdict/result.h"

/* An exercise file, read. */
typedef struct exercise {
    const struct lesson *lesson;
    const struct suite *suite;
    struct suite *variations;
    const struct lesson_result *verdict; /* what the compiled file did */
    char **lines;
    int line_count;
    struct unit *unit;
    struct machine *machine;
    int64_t budget;      /* of work, for the search in all its functions: about a second */
    int64_t most_fuel;   /* for any one run. Only the fuzzer sets a limit */
    GHashTable *answers; /* by the bytes of a question to a helper: its outcome */
} Exercise;

/* variations is taken over. preprocessed is the preprocessor's output for unit_source. NULL if
 * there is no memory to run in.
 */
struct exercise *exercise_new(const struct lesson *lesson, const struct suite *suite,
                              struct suite *variations, const struct lesson_result *verdict,
                              const char *source, const char *preprocessed);
void exercise_free(struct exercise *exercise);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exercise, exercise_free)

/* A line of the source, counted from 1; "" if there is no such line. */
const char *exercise_line(const struct exercise *exercise, int line);

/* A case, with room for its arguments. */
struct probe {
    const struct test *test;
    unsigned char *data[MAX_ARGS], *unset[MAX_ARGS];
    size_t sizes[MAX_ARGS];
    /* The last run. The outputs are views of `data`. */
    struct outcome got;
    enum fault_kind fault;
    int64_t spent;
    /* The run of the function as it was written. */
    bool passed, endless;
    int64_t cost;
    int64_t allowance; /* the fuel that a small change should get by with */
};

typedef struct subject {
    struct exercise *exercise;
    const struct function *function;
    const struct routine *entry; /* what a case calls */
    struct routine *routine;     /* the student's */
    GPtrArray *routines;         /* that one, and the helpers of theirs that it may call */
    GPtrArray *tried;            /* of struct probe: every case that was run */
    GPtrArray *probes;           /* those on which the interpreter can stand in, smallest first */
    GPtrArray *variations;       /* of struct probe, and also among the tried */
    struct probe *shown;         /* the case that the verdict shows, or else the first */
    struct probe *failing;       /* that one, or else another that fails here; or NULL */
    GPtrArray *warm_ups; /* of struct probe, in the grader's order, if it has static variables */
    bool *given;         /* by line: whether the stub has that line too */
    bool has_given;      /* whether the stub gives any of its statements */
    bool intact;         /* whether it has all of the stub's lines */
    int64_t work;        /* the fuel used so far */
} Subject;

/* Whether a search must stop. All that it makes stays in the unit's memory, so that counts too. */
static inline bool subject_is_spent(const struct subject *subject, int64_t limit)
{
    return subject->work >= limit || subject->exercise->unit->used > (size_t)384 << 20;
}

/* Run the function on its cases. NULL if it cannot be interpreted. */
struct subject *subject_new(struct exercise *exercise, const struct function *function);
void subject_free(struct subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

/* Run the function as it now is. Returns whether it gives what is expected; leaks do not count. */
bool subject_run(struct subject *subject, struct probe *probe, int64_t fuel);

/* The known mistake that the function, as it now is, behaves as on every case; or NULL. */
const struct mistake *subject_mistake(struct subject *subject);

/* The argument that a block of a probe's run is; NULL if it is none. */
const struct arg *probe_argument(const struct probe *probe, const struct block *block);

/* After a run that returned: the address of the first element of an output array that is wrong,
 * with its argument and its index; 0 if there is none. The same case has the same addresses in each
 * run. */
uint64_t probe_first_wrong(const struct subject *subject, const struct probe *probe, size_t *arg,
                           size_t *index);

#endif
