/* Run jobs on all cores, each in a process of its own. */
#ifndef CORE_BASE_POOL_H
#define CORE_BASE_POOL_H

#include "core/base/record.h"

/* Runs in a child that sees the caller's memory as it was. Returns a new record, or NULL. */
typedef void *pool_job(size_t index, void *data);

/* Runs in the caller as each job ends, in any order, and takes the record over. That is NULL also
 * if the job's process could not start or died. */
typedef void pool_done(size_t index, void *record, void *data);

/* Run jobs 0 to count - 1, whose records have this schema. A single job runs in the caller. */
void pool_run(size_t count, pool_job *job, const struct schema *schema, pool_done *done,
              void *data);

/* Likewise, and return the records in order. */
GPtrArray *pool_collect(size_t count, pool_job *job, const struct schema *schema, void *data);

/* Whether this process has more than one core to itself, as far as the pool knows. */
bool pool_has_spare_core(void);

/* End a forked child without the exit handlers of its parent. */
_Noreturn void child_exit(int code);

#endif
