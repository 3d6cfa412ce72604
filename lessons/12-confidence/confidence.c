/* Write your answers in exercises/12-confidence/confidence.c. */
#include "confidence.h"

/* The probability, from 0 to 1, that the model gave to a whole answer.
 *
 * logprobs holds the natural log of the probability of each of the answer's tokens, as a server
 * reports them. steps is at least 1. A logprob may be 0 (certain) or -INFINITY (impossible).
 *
 * {-0.1, -0.6} gives about 0.497. */
double answer_confidence(const double *logprobs, size_t steps)
{
    /* 1: combine the tokens, and come back from logs to a probability */
    ____;
}

/* Keep the model's answer when its confidence is at least threshold; a person gets the others.
 *
 * correct[i] says whether answer i was right. Return how many of the n answers are kept, and set
 * *wrong to how many of the kept ones are wrong. *wrong holds garbage when you get it.
 *
 * {0.95, 0.6, 0.9} with {true, false, false} at 0.8 returns 2 and sets *wrong to 1. */
size_t route(const double *confidences, const bool *correct, size_t n, double threshold,
             size_t *wrong)
{
    /* 2: count what is kept, and the errors that slip through with it */
    ____;
}

/* Sort n answers into bins of equal width by their confidence, which is from 0 to 1.
 *
 * With 4 bins, bin 0 starts at 0, bin 1 at 0.25, bin 2 at 0.5 and bin 3 at 0.75. A confidence on
 * an edge goes to the bin that starts there, and a confidence of exactly 1 goes to the last bin.
 * bins is at least 1. For each bin b, set
 *     counts[b]     how many answers it holds
 *     claimed[b]    their mean confidence
 *     accuracy[b]   the share of them that are correct, from 0 to 1
 * An empty bin gets 0 in all three.
 *
 * {0.4, 0.7, 0.9} with {false, true, false} in 2 bins gives counts {1, 2}, claimed {0.4, 0.8} and
 * accuracy {0, 0.5}. */
void reliability_bins(const double *confidences, const bool *correct, size_t n, size_t bins,
                      size_t *counts, double *claimed, double *accuracy)
{
    for (size_t b = 0; b < bins; b++) {
        counts[b] = 0;
        claimed[b] = 0;
        accuracy[b] = 0;
    }

    /* 3: find each answer's bin, and add the answer to that bin's three totals */
    ____;

    /* 4: turn the totals into means */
    ____;
}

/* How far confidence is from accuracy, on average over all the answers.
 *
 * The arrays describe the bins, as above. A bin's gap is the distance between what it claimed and
 * its accuracy. The gap is never negative, and counts once for each answer in the bin. Return 0 if
 * there are no answers at all.
 *
 * counts {1, 3}, claimed {0.4, 0.8} and accuracy {1, 0.6} give 0.3. */
double calibration_error(const size_t *counts, const double *claimed, const double *accuracy,
                         size_t bins)
{
    /* 5: the mean gap, in which a full bin matters more than a thin one */
    ____;
}
