/* One call of an exercise's function: what goes in, and what came of it. */
#ifndef CORE_CASES_CALL_H
#define CORE_CASES_CALL_H

#include "core/cases/values.h"

/* The most elements that one argument may have. */
enum {
    MAX_ELEMENTS = 1 << 20
};

typedef struct call {
    const struct function *function;
    GBytes *in[MAX_ARGS];    /* for each argument that the function reads */
    size_t counts[MAX_ARGS]; /* of elements, for every argument; call_measure sets them */
} Call;

typedef struct outcome {
    enum ending ending;
    GBytes *out[MAX_ARGS];          /* if it returned: for each argument that the function writes */
    char *detail;                   /* safe text about any other ending, or NULL */
    int line;                       /* in the exercise, or 0 */
    uint64_t address;               /* in the compiled exercise, where there is no line yet, or 0 */
    uint64_t leaked;                /* bytes */
    double seconds;                 /* of CPU time, as the worker tells it */
    char *printed;                  /* safe text, or NULL */
    const struct function *guessed; /* the first helper whose answer was not known, or NULL */
} Outcome;

/* Set the input of that name, taking value over. */
void call_set(struct call *call, const char *name, GBytes *value);

/* Work out an expression from the inputs set so far; NaN if it needs another. */
bool call_evaluate(const struct call *call, const char *text, double *value, GError **error);

/* Work out a length such as "(cached+1)*dim" from the inputs set so far. False if it cannot. */
bool call_length(const struct call *call, const char *length, size_t *count);

/* Check that every input is there and as long as the description says, and set the counts. */
bool call_measure(struct call *call, GError **error);

void call_copy(struct call *to, const struct call *from);
void call_clear(struct call *call);
void outcome_copy(struct outcome *to, const struct outcome *from);
void outcome_clear(struct outcome *outcome);
void outcome_free(void *outcome); /* clears one that is on the heap, and frees it */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* How many elements of an output count: all, unless it is "filled" only so far. */
size_t outcome_count(const struct call *call, const struct outcome *outcome, size_t arg);

/* The first element at which an output differs between two calls that returned; SIZE_MAX if none.
 * Doubles agree within TOLERANCE, and NaN agrees only with NaN. */
#define TOLERANCE 1e-6
size_t outcome_difference(const struct call *call, const struct outcome *a, const struct outcome *b,
                          size_t arg);

/* Whether two outcomes ended alike and, if they returned, with outputs that agree. */
bool outcomes_agree(const struct call *call, const struct outcome *a, const struct outcome *b);

/* Whether two calls are the same, with doubles that agree within tolerance. */
bool calls_agree(const struct call *a, const struct call *b, double tolerance);

/* Such as "crashed", as tables and results give them. */
extern const char *const ending_names[];

#endif
