/* Write your answers in exercises/07-beam/beam.c. */
#include "beam.h"

/* One step of beam search: try every token after every beam, and keep the `width` best paths.
 *
 * scores[b] is the log-probability of beam b so far; the beams come in any order. logprobs has one
 * row of `vocab` log-probabilities for each beam, row after row. A candidate is one beam followed
 * by one token, and its score is the log-probability of that whole path, which may be so low that
 * exp of it rounds to 0. Either input may hold -INFINITY, and a path that scores -INFINITY is no
 * candidate. beams, vocab and width are at least 1.
 *
 * next has room for `width` picks. Fill it best first; on a tie, the lower parent goes first, then
 * the lower token. Return how many you filled, which may be fewer than width, or even 0.
 *
 * scores {-1, -2} with rows {-3, -0.5} and {-0.25, -4}, at width 2, gives
 * {parent 0, token 1, score -1.5} and {parent 1, token 0, score -2.25}, and returns 2. */
size_t beam_step(const double *scores, size_t beams, const double *logprobs, size_t vocab,
                 size_t width, struct beam_pick *next)
{
    size_t count = beams * vocab;
    double totals[count]; /* laid out like logprobs */
    size_t order[count];

    /* 1: give every candidate its score in totals */
    ____;

    /* order[0] becomes the place in totals of the best candidate. Ties go to the lower place. */
    rank_tokens(totals, count, order);

    size_t kept = 0;
    /* 2: a loop that copies the best candidates into next, counting them in kept */
    ____;
    return kept;
}

/* The score by which finished paths of different lengths are compared: logprob divided by length
 * to the power alpha. length is at least 1 and already counts just the right tokens. alpha is any
 * number from 0 up, not only a whole one. A logprob of -INFINITY stays -INFINITY.
 *
 * -3 over 4 tokens gives -3 at alpha 0, -1.5 at alpha 0.5 and -0.75 at alpha 1. */
double length_normalized(double logprob, size_t length, double alpha)
{
    return ____; /* 3: forgive a path its length */
}
