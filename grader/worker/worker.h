/* The worker: the only process that holds a student's code. Nothing in it is trusted once that code
 * is loaded, so it sends back outputs and never a verdict. */
#ifndef WORKER_WORKER_H
#define WORKER_WORKER_H

#include "core/base/system.h"
#include "core/base/wire.h"

#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

/* Those of the current call. */
struct arguments {
    struct request request;
    size_t count;
    void *values[MAX_ARGS];    /* each exactly as large as it should be */
    void *originals[MAX_ARGS]; /* copies of those that must not change */
};

/* channel.c. If the grader has gone, these end the process. */
void channel_open(void);
void channel_read(void *bytes, size_t size);
void channel_send(const struct header *header, const void *const *parts);
void channel_send_text(struct header header, const char *text);

/* ending.c: send this result. The first then returns to call_site, ready for the next call. The
 * second adds the place in the exercise if line is 0, and ends the worker. */
_Noreturn void abandon_call(enum ending ending, int line, const char *text);
_Noreturn void end_worker(enum ending ending, unsigned line, const char *what);
extern jmp_buf call_site;
extern volatile sig_atomic_t call_is_running;
extern const struct interruption *interruption; /* NULL outside the handlers of signals */

/* Whether the innermost of the calls that are under way is the exercise's own. */
bool exercise_is_innermost(void);

/* faults.c: turn crashes, sanitizer reports, exit and the caps into results. */
void faults_install(const struct arguments *args, size_t cap);
size_t faults_allocated_bytes(void);

/* steps.c: let the exercise take the steps of so many milliseconds from now; 0 lifts the cap. */
void steps_allow(long milliseconds);
void steps_charge(size_t steps);
/* For the handler of SIGPROF. in_counted_code tells whether that interrupted code which counts its
 * steps.
 */
void steps_tick(bool (*in_counted_code)(void));
uint64_t steps_taken(void); /* since the worker started */

#endif
