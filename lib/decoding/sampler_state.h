/* The inside of a sampler, for its stages. Tests and benchmarks look in to choose its kernels. */
#ifndef NEXTOK_SAMPLER_STATE_H
#define NEXTOK_SAMPLER_STATE_H

#include "candidates.h"
#include "history.h"
#include "params.h"
#include "stages.h"

/* Arrays whose sizes follow the settings and the history's capacity. They share one block with the
 * history's counts and the candidates' patches, and those of a stage that is off are empty. */
typedef struct nt_workspace {
    void *block;
    size_t size;
    nt_edit *edits;    /* those of one stage */
    uint32_t *repeats; /* one for each token of the history that DRY or no-repeat looks at */
    float *keys;       /* typical's ranking of the tokens */
    float *mixture;    /* each token's probability over both outcomes of XTC */
} nt_workspace;

struct nt_sampler {
    nt_candidate_set candidates;
    nt_rng rng;
    nt_chain chain;
    nt_history history;

    /* During a pick: what the logits have been divided by so far, and log2(e) over that. The
     * division waits until they are weighed. */
    double temperature, scale;
    bool skips_xtc;
    /* If only a draw follows, top-p need not list the many survivors of a flat row. It may instead
     * set draw_floor, which is otherwise -infinity, and the draw skips the tokens below that. */
    bool draws_after_top_p;
    float draw_floor;

    /* Mirostat's limit, and the last pick with its surprise; picked is -1 once that is spent. */
    double mu, surprise;
    int32_t picked;
    bool holds_final; /* the candidates are still those that the next token comes from */

    /* From nt_prepare_cuts. */
    double fixed_scale, top_p_mass, min_p_gap;

    nt_params params;
    nt_lists lists;
    nt_workspace work;
};

/* The surprise of a token among the weighed candidates, in bits. Infinity if it is not one. */
static inline double nt_surprise(const nt_sampler *sampler, int32_t token)
{
    return -NT_LOG2_E * nt_candidates_logprob(&sampler->candidates, token, sampler->scale);
}

#endif
