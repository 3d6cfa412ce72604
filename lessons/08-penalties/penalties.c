/* Write your answers in exercises/08-penalties/penalties.c. */
#include "penalties.h"

/* Turn counts into probabilities, leaving a little for the words that were never seen.
 *
 * The share `mix` of the probability, from 0 to 1, is spread evenly over all n words, seen or not.
 * The rest is shared in proportion to the counts. If every count is 0, all of the probability is
 * spread evenly, whatever mix is. The counts may add up to more than an int can hold. Set all n
 * entries of probs.
 *
 * {3, 1, 0, 0} at mix 0.2 gives {0.65, 0.25, 0.05, 0.05}. */
void smoothed_probs(const size_t *counts, size_t n, double mix, double *probs)
{
    double total = 0;
    /* 1: how many words were counted in all? */
    ____;

    /* 2: give each word its probability */
    ____;
}

/* The score of a token that has already been written `times` times.
 *
 * logprob is its score so far: ln p, or any other logit. The token loses `frequency` for each of
 * those times, and `presence` once if there were any. Either penalty may be negative, which rewards
 * repeats. A logprob of -INFINITY stays -INFINITY.
 *
 * -1, written 3 times, at frequency 0.5 and presence 0.25, gives -2.75. */
double penalty_score(double logprob, size_t times, double frequency, double presence)
{
    double score = logprob;
    /* 3: charge the two penalties */
    ____;
    return score;
}

/* The logit of a token under a repetition factor, which is above 0 and may be below 1.
 *
 * A token that was never written keeps its logit. Otherwise the factor applies once, however many
 * times it was written: it divides a positive logit, and multiplies any other, -INFINITY too.
 *
 * At factor 1.5, a written token goes from 3 to 2, or from -2 to -3. */
double repetition_score(double logit, size_t times, double factor)
{
    double score = logit;
    /* 4: apply the factor, if it is due */
    ____;
    return score;
}
