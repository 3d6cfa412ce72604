/* What can be seen by watching the function, as it was written, on a case that it fails. */
#ifndef CORE_DIAGNOSE_OBSERVE_H
#define CORE_DIAGNOSE_OBSERVE_H

#include "core/diagnose/subject.h"

/* Something to tell the student, and the lines that it points at, the likeliest first. */
typedef struct remark {
    char *text; /* or NULL */
    int lines[3];
} Remark;

static inline void remark_clear(struct remark *remark)
{
    g_free(remark->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Remark, remark_clear)

/* A loop that is running. */
struct running_loop {
    const struct node *loop;
    const struct frame *frame;
    int64_t passes, started; /* by the clock below */
};

/* The latest store that changed a variable, or an element of it. */
struct last_change {
    uint64_t value, address;
    int64_t clock;
};

typedef struct observation {
    struct subject *subject;
    struct probe *probe;
    int64_t clock;       /* counts the events */
    GArray *loops;       /* of struct running_loop, the outermost first */
    GHashTable *changes; /* by variable: a struct last_change */
    /* By node: the first event in which it lost a fraction, or went below 0 though unsigned. */
    GHashTable *oddities;
    struct event below_zero, infinite, not_a_number; /* the node is NULL if there was none */
    const struct node *last_return;
    enum fault_kind ending;
    struct remark fault;
    uint64_t wrong;    /* the address of the first wrong element of an output, or 0 */
    char *wrong_write; /* where that was last written, and from what; or NULL */
} Observation;

void observe(struct subject *subject, struct probe *probe, struct observation *seen);
void observation_clear(struct observation *seen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)

#endif
