/* Write your answers in exercises/02-temperature/temperature.c. */
#include "temperature.h"

/* Fill probs with the softmax of the logits at a temperature, which is 0 or more.
 *
 * Above 0, each token's probability is in proportion to e raised to logit / temperature. Nothing
 * may overflow, even with logits in the thousands or a temperature of 0.001.
 * At 0, the best token gets 1 and all the others 0. On a tie, the lowest id is the best.
 * A logit may be -INFINITY, which always gets 0, but at least one is finite.
 *
 * {0, 2} gives about {0.119, 0.881} at temperature 1, {0.269, 0.731} at 2, and {0, 1} at 0. */
void softmax_at(const double *logits, size_t n, double temperature, double *probs)
{
    size_t order[n];
    rank_tokens(logits, n, order);
    size_t best = order[0]; /* the id of the best token */
    double largest = logits[best];

    if (temperature == 0) {
        for (size_t i = 0; i < n; i++)
            probs[i] = ____; /* 1: all or nothing */
        return;
    }

    double total = 0;
    for (size_t i = 0; i < n; i++) {
        /* 2: this token's weight at this temperature, safe from overflow */
        probs[i] = ____;
        total += probs[i];
    }
    for (size_t i = 0; i < n; i++)
        probs[i] = ____; /* 3: its share */
}

/* Return the entropy of n probabilities that add up to 1: the average surprise, in bits.
 *
 * A token of probability p has a surprise of log2(1 / p), and comes up p of the time. A token of
 * probability 0 never comes up, and adds nothing.
 *
 * {0.5, 0.25, 0.25} gives 1.5, and {0, 1} gives 0. */
double entropy_bits(const double *probs, size_t n)
{
    double bits = 0;
    for (size_t i = 0; i < n; i++) {
        if (____) { /* 4: can this token come up? */
            /* 5: its part of the average */
            bits += ____;
        }
    }
    return bits;
}
