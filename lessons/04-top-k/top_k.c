/* Write your answers in exercises/04-top-k/top_k.c. */
#include "top_k.h"

/* Keep the k likeliest tokens: set keep[id] to true for those, and to false for all the others.
 *
 * k is at least 1, and may be more than n, which keeps everything. On a tie, the lower id ranks
 * first, so never more than k are kept. A token of probability 0 may be marked either way.
 *
 * {0.15, 0.5, 0.05, 0.3} with k = 2 gives {false, true, false, true}. */
void top_k_mask(const double *probs, size_t n, size_t k, bool *keep)
{
    size_t order[n];
    rank_tokens(probs, n, order); /* order[0] is now the id of the best token */

    for (size_t rank = 0; rank < n; rank++) {
        size_t token = ____; /* 1: the id of the token in this place */
        keep[token] = ____;     /* 2: does this place make the cut? */
    }
}

/* Change probs so that the dropped tokens get 0 and the kept ones add up to 1, in the same
 * proportions as before.
 *
 * At least one kept token has a probability above 0. probs may arrive adding up to less than 1,
 * as it does when an engine reports only its best few tokens.
 *
 * {0.2, 0.6, 0.2} with keep = {false, true, true} becomes {0, 0.75, 0.25}. */
void renormalize(double *probs, const bool *keep, size_t n)
{
    double kept = 0;

    /* 3: a loop that adds up, in kept, the probability that survives */
    ____;

    /* 4: a loop that gives every token its new probability */
    ____;
}
