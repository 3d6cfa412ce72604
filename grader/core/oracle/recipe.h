/* The inputs of a case, from the JSON that docs/writing-a-lesson.md describes. */
#ifndef CORE_ORACLE_RECIPE_H
#define CORE_ORACLE_RECIPE_H

#include "core/run/solver.h"

#include <nextok/columns.h>
#include <nextok/random.h>

struct kitchen {
    struct solver *solver;
    const json_t *figures;
    nt_rng rng;
    bool for_table;  /* keep names, and round away digits that depend on the maths library */
    json_t *sources; /* an object, which gains a key for each data set and figure that is read */
    double shift;    /* how far to move a data set's numbers, to get a case off a boundary */
};

/* The argument that an input is being made for. */
struct order {
    const struct call *call; /* with the arguments made so far */
    const struct arg *arg;
    enum type type;
    size_t count; /* SIZE_MAX while it is not known */
};

/* Set and measure the inputs of an empty call. about gains the "names" and "prompt" that the data
 * sets bring, unless it has its own. */
bool recipe_make_call(struct kitchen *kitchen, const json_t *args, struct call *call, json_t *about,
                      GError **error);

/* rules.c: the kind of an input that is an object. Fails unless each key suits that kind. */
enum input_kind {
    INPUT_CALL,
    INPUT_DATA,
    INPUT_FIGURE,
    INPUT_JOIN,
    INPUT_ONE_OF,
    INPUT_FILL,
    INPUT_STREAM,
    INPUT_BETWEEN,
    INPUT_RANDOM
};
bool recipe_kind(const json_t *input, enum input_kind *kind, GError **error);

/* The members of a "call" input that are its function's inputs, as a new object. */
json_t *recipe_call_args(const json_t *input);

/* Fail unless the argument can hold each of the numbers as it is. */
bool recipe_check_numbers(const struct arg *arg, const GArray *numbers, GError **error);

/* random.c: append the numbers of a "between", "random", "stream" or "fill" input. */

bool recipe_make_random(nt_rng *rng, const json_t *input, struct order order, GArray *numbers,
                        GError **error);

/* A number, "inf", "-inf", "unset", or an expression over the earlier arguments. */
bool recipe_number(const struct call *call, const json_t *json, double *number, GError **error);

/* The same for an element of the argument, which may also be true or false if that is a bool. */
bool recipe_element(struct order order, const json_t *json, double *number, GError **error);

/* The same for a length, which is whole and at most MAX_ELEMENTS. */
bool recipe_count(const struct call *call, const json_t *json, size_t *count, GError **error);

/* column.c: read the column that a "data" input names, moved by shift. It is empty if its "after"
 * goes by rank beyond the end of a recording. */
bool recipe_column(const json_t *input, double shift, nt_column *column, GError **error);

/* fair.c: set *fair to whether every right answer gives what the test expects, however it rounds.
 */
bool test_is_fair(struct solver *solver, const struct test *test, bool *fair, GError **error);

/* Whether a number is a short binary fraction, with which sums and comparisons are exact. */
bool number_is_exact(double number);

/* A uniform integer below limit. */
size_t random_below(nt_rng *rng, size_t limit);

#endif
