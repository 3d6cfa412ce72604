/* Run jobs on all cores, each in a process of its own. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/json.h"

/* Runs in a child that sees the caller's memory as it was. Returns a new JSON object or array. */
typedef json_t *pool_job(size_t index, void *data);

/* Runs in the caller as each job ends, in any order. result is borrowed, and is NULL if the job's
 * process could not start or died. */
typedef void pool_done(size_t index, json_t *result, void *data);

/* Run jobs 0 to count - 1. A single job runs in the calling process. */
void pool_run(size_t count, pool_job *job, pool_done *done, void *data);

/* Likewise, and return the results in order, with JSON null for a job that died. */
json_t *pool_collect(size_t count, pool_job *job, void *data);

/* Whether this process has more than one core to itself, as far as the pool knows. */
bool pool_has_spare_core(void);

/* End a forked child without the exit handlers of its parent. */
_Noreturn void child_exit(int code);

#endif
