/* Write your answers in exercises/06-paths/paths.c. */
#include "paths.h"

/* Return the natural logarithm of a path's probability.
 *
 * step_probs[i] is the probability that the path's token i had, given all the text before it.
 * The path may be far too unlikely for its probability to fit in a double, and the result must
 * still be right. A step of probability 0 makes the result -INFINITY. With no steps it is 0.
 *
 * {0.5, 0.25} gives about -2.079, and 400 steps of 0.1 give about -921.034. */
double path_logprob(const double *step_probs, size_t steps)
{
    double logprob = ____; /* 1: the result before any step is taken */

    /* 2: a loop that takes each step into account */
    ____;

    return logprob;
}

/* Count the different texts of exactly `steps` tokens, when each token may be any of `vocab`, and
 * return the base-10 logarithm of that count.
 *
 * vocab is at least 1, and steps may be 0. The count itself may be far too large for a double.
 *
 * 10 tokens over 3 steps make 1,000 texts, which gives 3. 2 tokens over 10 give about 3.010. */
double log10_continuations(size_t vocab, size_t steps)
{
    return ____; /* 3: without forming the count */
}
