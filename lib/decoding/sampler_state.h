/* The inside of a sampler, for its stages. Tests and benchmarks look in to choose its kernels. */
#ifndef NEXTOK_SAMPLER_STATE_H
#define NEXTOK_SAMPLER_STATE_H

#include "candidates.h"
#include "stages.h"

#include <nextok/random.h>

struct nt_sampler {
    nt_params params; /* without bias, which is in adjustments */
    nt_chain chain;
    nt_rng rng;
    nt_adjustments adjustments;
    nt_candidate_set candidates;
    /* What the stages so far have divided the logits by. The division waits until they are weighed.
     */
    double temperature;
};

#endif
