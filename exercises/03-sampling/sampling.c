/* Write your answers in exercises/03-sampling/sampling.c. */
#include "sampling.h"

/* Lay the probabilities end to end from 0, in id order, so that each token owns a stretch of the
 * line. A stretch includes its start but not its end, so a token of probability 0 owns nothing.
 * A random number u, at least 0 and less than 1, picks the token that it lands on.
 *
 * Rounding can leave the probabilities adding up to a little under 1. A u that lands in that gap
 * picks the last token whose probability is above 0. There always is one. */

/* Return the id of the token that u picks.
 *
 * With {0.25, 0.5, 0.25}, u = 0.1 gives 0, u = 0.25 gives 1, and u = 0.9 gives 2. */
size_t sample_index(const double *probs, size_t n, double u)
{
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        total += probs[i];
        if (____) /* 1: have we walked past u? */
            return i;
    }

    /* We ran out of tokens, so u is in the gap. */
    size_t fallback = 0;
    for (size_t i = 0; i < n; i++) {
        if (____) /* 2: may this token be picked? */
            fallback = i;
    }
    return fallback;
}

/* u holds `draws` random numbers, perhaps none. Set counts[i] to how many of them pick token i,
 * for all n tokens. counts arrives holding old numbers, which must not show in the result.
 *
 * With {0.25, 0.5, 0.25} and u = {0.6, 0.1, 0.25}, counts becomes {1, 2, 0}. */
void count_draws(const double *probs, size_t n, const double *u, size_t draws, size_t *counts)
{
    /* The gap is taken care of here: the last real stretch is made to end at 1. */
    size_t last = n - 1;
    while (probs[last] == 0)
        last--;

    double start = 0;
    for (size_t i = 0; i < n; i++) {
        double end = i < last ? start + probs[i] : 1;

        /* 3: token i owns the stretch from start to end. Count the draws that land on it.
         * This blank takes a few lines, with a loop of your own. */
        ____;

        start = end;
    }
}
