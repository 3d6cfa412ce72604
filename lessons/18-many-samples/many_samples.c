/* Write your answers in exercises/18-many-samples/many_samples.c. */
#include "many_samples.h"

/* The perplexity of the scored tokens of a text: 1 over the geometric mean of their probabilities.
 *
 * The text has n tokens, perhaps thousands. logprobs[i] is the natural log of the probability that
 * token i had, and may be -INFINITY. Only the tokens marked in scored count; the others, such as
 * the prompt's, have no effect at all. If none is scored, return 1. If a scored token was
 * impossible, return INFINITY.
 *
 * Scored tokens with probabilities 1/2 and 1/8 give 4. */
double perplexity(const double *logprobs, const bool *scored, size_t n)
{
    ____;
}

/* Draw one of n tokens by the Gumbel-max trick, and return its id.
 *
 * Each token has a random number of its own, u[i], which is above 0 and below 1. Its noise is the
 * value at which the Gumbel distribution's running total, F(g) = e^(-e^(-g)), equals u[i]. The
 * winner has the largest score: its logit divided by the temperature, plus its noise, which is not
 * divided. At a temperature of 0 the largest logit wins, whatever the noise. On a tie, the lowest
 * id wins. Logits may be in the thousands, of either sign, or -INFINITY; at least one is finite.
 *
 * logits {2, 1, 0} and u {0.2, 0.9, 0.5} give 1 at a temperature of 1, and 0 at 0.25. */
size_t gumbel_max(const double *logits, const double *u, size_t n, double temperature)
{
    ____;
}

/* Return the index of the sample with the lowest perplexity; on a tie, the earliest.
 *
 * logprobs has a row of `width` numbers for each of the samples, one row after another. Sample s
 * has lengths[s] tokens, from 0 to width, whose log-probabilities, from -500 to 0, start its row.
 * The rest of the row is padding, which may hold anything. A sample of no tokens cannot win. If no
 * sample can, return `samples`.
 *
 * The rows {-1, 0, 0} and {-0.5, -1, -0.6}, with lengths {1, 3}, give 1. */
size_t best_of_n(const double *logprobs, const size_t *lengths, size_t samples, size_t width)
{
    ____;
}

/* Find the answer that is given most often, and return the index of the first sample to give it.
 *
 * There are at most 1,000 samples. Sample s gives answers[s], which may be any int, but only if
 * valid[s] is true. Otherwise no answer could be read from it, and its number means nothing. The
 * winner need not have half of the votes. Of answers with equal votes, the one that was given first
 * wins. If no sample is valid, return `samples`.
 *
 * Valid answers {54, 56, 63, 56, 48} give 1. */
size_t majority_vote(const int *answers, const bool *valid, size_t samples)
{
    ____;
}

/* Estimate pass@k: the share of questions for which k tries give at least one right answer.
 *
 * There is at least one question. Each was sampled `samples` times, up to 5,000, and correct[q] of
 * question q's samples were right. Its score is the exact chance that k different samples of its
 * own, picked at random, include a right one. k is from 1 to samples. Return the mean score.
 *
 * With 5 samples and k = 2, correct {2} gives 0.7, and correct {2, 0} gives 0.35. */
double pass_at_k(const size_t *correct, size_t questions, size_t samples, size_t k)
{
    ____;
}
