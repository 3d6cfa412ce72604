/* Write your answers in exercises/13-speculative/speculative.c. */
#include "speculative.h"

/* The draft model has written `drafted` tokens in a row, at least 1. Return how many are accepted.
 *
 * Here i is a place in the draft, not a token id. The token there has probability p[i] under the
 * target and q[i] > 0 under the draft, and u[i] is its random number, at least 0 and less than 1.
 * It passes when u[i] is under the ratio of p[i] to q[i]; exactly on the ratio, it fails. The first
 * token that fails is rejected, along with all that come after it.
 *
 * p = {0.6, 0.2, 0.9}, q = {0.5, 0.5, 0.3} and u = {0.9, 0.7, 0.1} give 1. */
size_t count_accepted(const double *p, const double *q, const double *u, size_t drafted)
{
    /* 1: check the tokens in order, for as long as it makes sense to go on */
    ____;
}

/* Fill residual with the distribution that replaces a rejected token.
 *
 * target and draft each hold n probabilities that add up to 1. A token's weight is how much more
 * the target gives it than the draft does, or 0 if the target gives it no more. Scale the weights
 * to add up to 1. If every weight is 0, the two models are the same, and residual is the target.
 *
 * target {0.4, 0.4, 0.2} and draft {0.8, 0.1, 0.1} give {0, 0.75, 0.25}. */
void residual_probs(const double *target, const double *draft, size_t n, double *residual)
{
    /* 2: what does the draft still owe each token, and what share of the whole debt is that? */
    ____;
}

/* The chance that one drafted token is accepted, when the draft model samples with a cut.
 *
 * target and draft each hold n probabilities that add up to 1, and draft is from before the cut.
 * The draft model draws only among the tokens marked in keep, in proportion to draft; at least one
 * of those has a positive probability. The target is not cut. With q as the chance that a token
 * is really drawn, it is both drawn and accepted with the smaller of q and its target probability.
 *
 * target {0.4, 0.4, 0.2} and draft {0.5, 0.3, 0.2} give 0.9 if all three tokens are kept, and
 * 0.775 if only the first two are. */
double acceptance_rate(const double *target, const double *draft, const bool *keep, size_t n)
{
    /* 3: find what the draft really draws from, then how much of that the target agrees with */
    ____;
}

/* The mean number of tokens that one run of the target adds to the text.
 *
 * The draft has `drafted` tokens, perhaps none. Each one that is reached passes with chance rate,
 * which may be anything from 0 to 1, both included. Count the accepted tokens, and also the one
 * token that the target always adds itself: a replacement, or an extra after a perfect draft.
 *
 * A rate of 0.5 with 2 drafted tokens gives 1.75. */
double tokens_per_step(double rate, size_t drafted)
{
    /* 4: add up, for each token that the step might gain, the chance that it does */
    ____;
}
