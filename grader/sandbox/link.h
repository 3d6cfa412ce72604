/* A running worker, seen from the grader: start it, talk to it, and hold it to the caps. */
#ifndef SANDBOX_LINK_H
#define SANDBOX_LINK_H

#include "sandbox/program.h"
#include "sandbox/reply.h"

struct link {
    const struct caps *caps;
    pid_t pid;    /* 0 when there is no worker */
    int channel;  /* messages, both ways */
    int prints;   /* the worker's output, or -1 where that is discarded */
    bool greeted; /* whether MESSAGE_READY has come */
    bool eager;   /* whether to wait for a quick reply without sleeping */
    GByteArray *received;
    size_t taken; /* how much of that was the last reply */
    GString *printed;
    /* Since link_begin_call. */
    double cpu_at_start; /* negative until it is first read */
    double seconds_asleep, seconds_waited;
};

enum link_event {
    LINK_REPLY,
    LINK_CLOSED,  /* the worker ended, or shut the channel */
    LINK_GARBLED, /* it sent something that is no message */
    LINK_TIMEOUT,
    LINK_MEMORY,
    LINK_STALLED, /* it sleeps, with nothing to wake it */
    LINK_STARVED  /* the machine gives it no time */
};

/* Start a worker in the program's folder, without waiting for it. */
bool link_open(struct link *link, const struct program *program, bool keep_prints, GError **error);

/* Kill the worker, if there is one, and return its wait status. */
int link_close(struct link *link);

/* Start the clocks afresh. */
void link_begin_call(struct link *link);

/* Send message, which may be NULL, and wait for a reply. The reply lasts until the next exchange.
 */
enum link_event link_exchange(struct link *link, const GByteArray *message, struct reply *reply);

/* What the worker has printed since last asked, up to the cap, as safe text; NULL if nothing. */
char *link_take_prints(struct link *link);

#endif
