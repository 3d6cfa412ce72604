/* Write your answers in exercises/01-softmax/softmax.c. */
#include "softmax.h"

/* Each ____ is a blank. Replace it with one C expression, save, and run `make grade`.
 *
 * In both functions, logits[i] is the model's score for the token whose id is i, and n is at
 * least 1. A logit may be -INFINITY, which means "never this token", but at least one is finite. */

/* Return the id of the token with the highest logit. On a tie, the lowest id wins.
 *
 * {1.5, 2.0, -1.0} gives 1, and {-3.0, -2.0, -2.0} also gives 1. */
size_t greedy_pick(const double *logits, size_t n)
{
    size_t best = 0; /* the id of the best token so far */
    for (size_t i = 0; i < n; i++) {
        if (____) /* 1: does token i beat it? */
            best = i;
    }
    return best;
}

/* Turn the logits into n probabilities that add up to 1.
 *
 * Each token's probability is in proportion to e raised to its logit, so -INFINITY gets 0.
 * Logits may be in the thousands, of either sign, and far apart.
 *
 * {0, 1} and {1000, 1001} both give about {0.269, 0.731}. */
void softmax(const double *logits, size_t n, double *probs)
{
    double largest = logits[0];
    for (size_t i = 1; i < n; i++)
        largest = fmax(largest, logits[i]);

    /* First pass: probs holds each token's weight for now. */
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        probs[i] = ____; /* 2: a weight that cannot overflow */
        total += probs[i];
    }

    /* Second pass: the total is complete, and weights can become probabilities. */
    for (size_t i = 0; i < n; i++)
        probs[i] = ____; /* 3: this token's share */
}
