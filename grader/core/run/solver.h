/* Runs any function of the solutions, starting a worker for each lesson as it is needed. */
#ifndef CORE_RUN_SOLVER_H
#define CORE_RUN_SOLVER_H

#include "core/cases/suite.h"
#include "core/run/run.h"

typedef struct solver {
    const struct course *course;
    struct sandbox *sandbox;
    GHashTable *programs; /* by lesson */
    GPtrArray *answers; /* if set, gains a struct test for each new question that a harness asks */
} Solver;

/* Workers cannot be shared, so make a solver inside a pool's job, not before the pool. */
struct solver *solver_new(const struct course *course, struct sandbox *sandbox);
void solver_free(struct solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

/* As program_call, once. A file that is missing or does not compile is a failure. */
bool solver_call(struct solver *solver, const struct call *call, struct outcome *outcome,
                 GError **error);

/* Answer a harness by running the solver's functions, or from the calls that a table records.
 * *suite need not be set until the first call. */
struct helpers solver_helpers(struct solver *solver);
struct helpers recorded_helpers(const struct suite *const *suite);

#endif
