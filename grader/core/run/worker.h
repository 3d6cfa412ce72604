/* A running worker, seen from the grader: start it, talk to it, and hold it to the caps. */
#ifndef CORE_RUN_WORKER_H
#define CORE_RUN_WORKER_H

#include "core/run/reply.h"
#include "core/run/sandbox.h"

struct worker {
    const struct caps *caps;
    pid_t pid;    /* 0 when there is no worker */
    int channel;  /* messages, both ways */
    int prints;   /* the worker's output, or -1 once that is closed */
    bool greeted; /* whether MESSAGE_READY has come */
    bool eager;   /* whether to wait for a quick reply without sleeping */
    GByteArray *received;
    size_t taken; /* how much of that was the last reply */
    GString *printed;
    /* Since worker_begin_call. */
    double cpu_at_start; /* negative until it is first read */
    double seconds_asleep, seconds_waited;
};

enum worker_event {
    WORKER_REPLY,
    WORKER_CLOSED,  /* the worker ended, or shut the channel */
    WORKER_GARBLED, /* it sent something that is no message */
    WORKER_TIMEOUT,
    WORKER_MEMORY,
    WORKER_STALLED, /* it sleeps, with nothing to wake it */
    WORKER_STARVED  /* the machine gives it no time */
};

/* Start a worker in an exercise's folder, with the path of its lesson's glue. It does not wait. */
bool worker_start(struct worker *worker, const struct sandbox *sandbox, const char *folder,
                  const char *glue, GError **error);

/* Kill the worker, if there is one, and return its wait status. */
int worker_stop(struct worker *worker);

/* Start the clocks afresh. */
void worker_begin_call(struct worker *worker);

/* Send message, which may be NULL, and wait for a reply. The reply lasts until the next exchange.
 */
enum worker_event worker_exchange(struct worker *worker, const GByteArray *message,
                                  struct reply *reply);

/* What the worker has printed since last asked, up to the cap, as safe text; NULL if nothing. */
char *worker_take_prints(struct worker *worker);

#endif
