/* Write your answers in exercises/20-watermark/watermark.c. */
#include "watermark.h"

/* watermark.h gives you stir and token_u. Throughout, gamma is above 0 and below 1. */

/* Set green[i] to whether token i is on the green list that follows a text, for all n tokens.
 *
 * text holds `length` token ids, perhaps none. The context is the last `width` of them, and width
 * may be 0. The seed starts as key, and is stirred with each token of the context, oldest first. A
 * token is green if its token_u under that seed is under gamma; exactly on gamma, it is red. If the
 * text is shorter than width, there is no context, and no token is green.
 *
 * With key 990, width 1, gamma 0.5 and n = 5, the text {3, 0} gives the row for "the" in the
 * lesson's table. */
void green_list(uint64_t key, const size_t *text, size_t length, size_t width, double gamma,
                size_t n, bool *green)
{
    ____;
}

/* Fill marked with the probabilities that result from adding delta to every green token's logit.
 *
 * probs holds n probabilities that add up to 1, and so must marked. delta is anything from 0 up to
 * and including INFINITY, which leaves the red tokens nothing; e^delta may overflow even for a
 * finite delta. If no green token has a positive probability, there is nothing to favour, and
 * marked is the same as probs whatever delta is.
 *
 * probs {0.5, 0.25, 0.25}, green {false, true, false} and a delta of ln 5 give
 * {0.25, 0.625, 0.125}. */
void bias_green(const double *probs, const bool *green, size_t n, double delta, double *marked)
{
    ____;
}

/* Set colours[i] to GREEN, RED or SKIPPED for each of a text's `length` tokens, perhaps none.
 *
 * A token is GREEN if it is on the green list that follows the tokens before it, and otherwise RED.
 * But it is SKIPPED if fewer than `width` tokens come before it, or if the same token has come
 * after the same context earlier in the text. A skipped token is still context for later ones. Ids
 * may be in the billions, so do not make whole lists. Texts have at most a few thousand tokens.
 *
 * With width 1, the text {0, 1, 0, 1, 2} has its first and its fourth token skipped. */
void colour_text(uint64_t key, const size_t *text, size_t length, size_t width, double gamma,
                 int *colours)
{
    ____;
}

/* By how many standard deviations a text's count of GREEN tokens exceeds what chance would give.
 *
 * By chance, each token that is not SKIPPED is green with probability gamma, independently of the
 * others. Too few green tokens give a negative score. If no token is scored, return 0.
 *
 * {SKIPPED, GREEN, GREEN, RED, GREEN} with gamma 0.5 gives 1. */
double z_score(const int *colours, size_t length, double gamma)
{
    ____;
}

/* The base-10 log of the exact chance that at least `green` of `scored` tokens are green by luck.
 *
 * green is from 0 to scored, and scored from 0 to a few thousand. The chance itself may be far too
 * small for a double, and the number of ways to choose the green tokens far too large.
 *
 * At least 3 of 4 with gamma 0.5 has a chance of 5/16, which gives about -0.505. */
double log10_tail(size_t green, size_t scored, double gamma)
{
    ____;
}
