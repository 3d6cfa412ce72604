/* Write your answers in exercises/14-sampler/sampler.c. */
#include "sampler.h"

/* Choose the next token, and return its id. sampler.h describes stages and settings.
 *
 * logits holds the model's n scores, times[i] says how often token i has been written already,
 * and u is this step's random number. Leave in probs the distribution that you drew from.
 *
 * Let the stages do all the arithmetic, in exactly this order:
 *     for each token, repetition_score on its logit, then penalty_score on the result
 *     softmax_at
 *     top_k_mask, then renormalize; skip both when top_k is 0
 *     top_p_mask, then renormalize; you may skip both when top_p is 1 or more
 *     min_p_mask, then renormalize; you may skip both when min_p is 0
 *     sample_index
 * Give each stage all n tokens in id order, with 0 for those that are already cut.
 *
 * Logits {2, 1, 0.5, -1} with top_k = 2 alone leave {0.731, 0.269, 0, 0}; u = 0.8 picks 1. */
size_t sample_token(const struct stages *stages, const struct settings *settings,
                    const double *logits, const size_t *times, size_t n, double u, double *probs)
{
    double scores[n]; /* the logits are not yours to change, so work on these */
    bool keep[n];

    /* 1: from logits to scores, with the penalties of lesson 08 */
    ____;

    /* 2: from scores to probabilities */
    ____;

    /* 3: the three cuts, each working on what the one before left */
    ____;

    return ____; /* 4: the draw */
}

/* Top-p as in lesson 05, but on a whole vocabulary of some 50,000 tokens.
 *
 * A token is kept while the tokens ranked above it add up to less than p; on a tie, the lower id
 * ranks first. The best token is always kept. probs adds up to 1, and p is at least 0 and under 1.
 * Set all n entries of keep. A token of probability 0 may be marked either way.
 *
 * The grade is for the right mask alone, and calling rank_tokens on all n tokens passes. A method
 * that takes n * n steps runs out of time, and so does a pass over all the tokens for each one
 * that is kept, since tens of thousands may be. `make generate` gives you a time to beat.
 *
 * {0.15, 0.5, 0.01, 0.34} at p = 0.6 gives {false, true, false, true}. */
void fast_top_p(const double *probs, size_t n, double p, bool *keep)
{
    /* This plan ranks only a shortlist. Replace it if you have a better one. */
    double bar = ____; /* 5: no token under this can be kept */

    size_t ids[n];    /* the id of each token on the shortlist... */
    double values[n]; /* ...and its probability */
    size_t listed = 0;

    /* 6: start every token as cut, and put those that reach the bar on the shortlist */
    ____;

    size_t order[n];
    rank_tokens(values, listed, order); /* order[0] is now the best token's place on the list */

    /* 7: walk down the ranked shortlist, and mark the tokens that stay */
    ____;
}
