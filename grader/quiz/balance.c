#include "quiz/balance.h"

#include <math.h>

#define CHANCE (1.0 / OPTIONS)

/* What is left of a lead after one more version. It bounds the weight of a rule that no offer can
 * hold back. */
#define FADING 0.99

/* How fast a rule's weight grows with its lead. One that lags tells a student what to cross out,
 * which is worth less, so its weight is negative and grows more slowly. */
#define STEEPNESS_AHEAD 0.7
#define STEEPNESS_BEHIND 0.35

static void weigh(struct balance *balance)
{
    for (size_t measure = 0; measure < MEASURES; measure++)
        for (size_t rank = 0; rank < OPTIONS; rank++) {
            double lead = balance->leads.of[measure][rank];
            balance->weights.of[measure][rank] =
                exp(STEEPNESS_AHEAD * lead) - exp(-STEEPNESS_BEHIND * lead);
        }
}

void balance_start(struct balance *balance, nt_rng *rng)
{
    *balance = (struct balance){0};
    for (size_t measure = 0; measure < MEASURES; measure++)
        for (size_t rank = 0; rank < OPTIONS; rank++)
            balance->leads.of[measure][rank] = nt_rng_uniform(rng);
    weigh(balance);
}

static void assess(const struct balance *balance, const struct looks *looks, struct offer *offer)
{
    looks_mark(looks, offer->options, &offer->marks);
    offer->excess = 0;
    for (size_t measure = 0; measure < MEASURES; measure++)
        for (size_t rank = 0; rank < OPTIONS; rank++)
            offer->excess +=
                balance->weights.of[measure][rank] * (offer->marks.of[measure][rank] - CHANCE);
}

static bool all_agree(const guint options[OPTIONS], options_agree *agree, const void *data)
{
    for (size_t i = 1; i < OPTIONS; i++)
        for (size_t j = 0; j < i; j++)
            if (!agree(options[j], options[i], data))
                return false;
    return true;
}

bool balance_choose(const struct balance *balance, const struct looks *looks, options_agree *agree,
                    const void *data, struct offer *best)
{
    G_STATIC_ASSERT(OPTIONS == 4);
    guint count = looks_count(looks);
    bool found = false;
    for (guint a = 1; a < count; a++)
        for (guint b = a + 1; b < count; b++)
            for (guint c = b + 1; c < count; c++) {
                if (!all_agree((const guint[]){0, a, b, c}, agree, data))
                    continue;
                struct offer offer = {.options = {0, a, b, c}};
                assess(balance, looks, &offer);
                if (!found || offer.excess < best->excess)
                    *best = offer;
                found = true;
            }
    return found;
}

void balance_add(struct balance *balance, const struct offer *offer)
{
    for (size_t measure = 0; measure < MEASURES; measure++)
        for (size_t rank = 0; rank < OPTIONS; rank++) {
            double mark = offer->marks.of[measure][rank];
            double *lead = &balance->leads.of[measure][rank];
            *lead = FADING * *lead + mark - CHANCE;
            balance->totals.of[measure][rank] += mark;
        }
    weigh(balance);
}

double balance_best_total(const struct balance *balance, enum measure *measure)
{
    double best = -1;
    for (enum measure tried = 0; tried < MEASURES; tried++)
        for (size_t rank = 0; rank < OPTIONS; rank++)
            if (balance->totals.of[tried][rank] > best) {
                best = balance->totals.of[tried][rank];
                *measure = tried;
            }
    return best;
}
