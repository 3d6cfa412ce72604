/* The generation loop, in which the student's sampler makes every choice. */
#ifndef STUDENT_GENERATE_WALK_H
#define STUDENT_GENERATE_WALK_H

#include "student/generate/crew.h"

#include <nextok/model.h>

struct candidate {
    int32_t id;
    double logprob; /* the model's */
    double prob;    /* what the sampler drew from; any number at all if the sampler is wrong */
};

struct step {
    size_t n, chosen;
    struct candidate *candidates; /* in id order */
    double covered;
};

typedef struct walk {
    nt_model *model;
    GArray *steps;      /* of struct step */
    const char *reason; /* why it stopped, to follow "Stopped because"; NULL after a failure */
} Walk;

/* Continue the model's prompt, printing the text as it comes. Returns false for a fault of the
 * program or the server, and sets crew->trouble for one of the student's. Either way, walk holds
 * the steps until then. */
bool walk_run(struct walk *walk, nt_model *model, struct crew *crew, const struct wishes *wishes,
              GError **error);
void walk_clear(struct walk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

/* path.c: DOT for the first DRAWN_STEPS tokens, each with the likeliest that were passed over. */
enum {
    DRAWN_STEPS = 40
};
char *walk_dot(const struct walk *walk, const char *title);

#endif
