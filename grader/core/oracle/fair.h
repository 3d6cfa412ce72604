/* Finds the cases whose expected outputs depend on how an answer rounds. */
#ifndef CORE_ORACLE_FAIR_H
#define CORE_ORACLE_FAIR_H

#include "core/run/solver.h"

/* Set *fair to whether every right answer, however it rounds, gives what the test expects. */
bool test_is_fair(struct solver *solver, const struct test *test, bool *fair, GError **error);

/* Whether a number is a short binary fraction, with which sums and comparisons are exact. */
bool number_is_exact(double number);

#endif
