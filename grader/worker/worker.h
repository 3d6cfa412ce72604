/* The worker: the only process that holds a student's code. Nothing in it is trusted once that code
 * is loaded, so it sends back outputs and never a verdict. */
#ifndef WORKER_WORKER_H
#define WORKER_WORKER_H

#include "worker/wire.h"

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

/* faults.c: turn crashes, sanitizer reports, exit and the caps into results. */
void faults_install(const struct arguments *args, size_t cap);
size_t faults_allocated_bytes(void);

/* Send this result, with the place in the exercise if line is 0, and end the worker. */
_Noreturn void faults_die(enum ending ending, unsigned line, const char *what);

/* steps.c: let the exercise take the steps of so many milliseconds from now; 0 lifts the cap. */
void steps_allow(long milliseconds);
void steps_charge(size_t steps);
/* For the handler of SIGPROF. in_exercise tells whether that interrupted the exercise's own code.
 */
void steps_tick(bool (*in_exercise)(void));
uint64_t steps_taken(void); /* since the worker started */

/* main.c: leave the current call with this result, and stay ready for the next. */
_Noreturn void abandon_call(enum ending ending, int line, const char *text);

#endif
