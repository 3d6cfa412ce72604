/* The generation loop, in which the student's sampler makes every choice. */
#ifndef STUDENT_GENERATE_GENERATION_H
#define STUDENT_GENERATE_GENERATION_H

#include "student/generate/programs.h"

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

typedef struct generation {
    nt_model *model;
    GArray *steps;      /* of struct step */
    const char *reason; /* why it stopped, to follow "Stopped because"; NULL after a failure */
} Generation;

/* Continue the model's prompt, printing the text as it comes. Returns false for a fault of the
 * program or the server, and sets programs->failure for one of the student's. Either way,
 * generation holds the steps until then. */
bool generation_run(struct generation *generation, nt_model *model, struct programs *programs,
                    const struct options *options, GError **error);
void generation_clear(struct generation *generation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Generation, generation_clear)

#endif
