/* Write your answers in exercises/05-top-p/top_p.c. */
#include "top_p.h"

/* Keep the likeliest tokens until they hold p of the probability.
 *
 * Walk the tokens from best to worst (on a tie, the lower id first). A token is kept while the
 * tokens ranked above it add up to less than p. The best token is always kept, even at p = 0.
 * probs adds up to 1, and p is anything from 0 to 1. Set all n entries of keep, by token id.
 * A token of probability 0 may be marked either way.
 *
 * {0.15, 0.5, 0.05, 0.3} at p = 0.6 gives {false, true, false, true}. */
void top_p_mask(const double *probs, size_t n, double p, bool *keep)
{
    size_t order[n];
    rank_tokens(probs, n, order); /* order[0] is now the id of the best token */

    /* 1: walk down the ranking with a running total, and decide each token */
    ____;
}

/* Keep each token whose probability is at least ratio times the largest probability.
 * ratio is anything from 0 to 1. Set all n entries of keep. A token of probability 0 may be marked
 * either way.
 *
 * {0.15, 0.5, 0.05, 0.3} at ratio 0.2 gives {true, true, false, true}. */
void min_p_mask(const double *probs, size_t n, double ratio, bool *keep)
{
    double largest = probs[0];
    for (size_t i = 1; i < n; i++)
        largest = fmax(largest, probs[i]);

    for (size_t i = 0; i < n; i++)
        keep[i] = ____; /* 2: does this token clear the bar? */
}
