/* Chooses wrong options so that no blind rule gets ahead of chance.
 *
 * Wrong options are made by spoiling the right one, which therefore tends to be the one in the
 * middle, the fullest, and the most like the rest. So each version offers the options that do
 * least for the rules which the earlier versions have favoured. */
#ifndef QUIZ_BALANCE_H
#define QUIZ_BALANCE_H

#include "quiz/looks.h"

#include <nextok/random.h>

/* How the rules have done on the versions of one question. */
struct balance {
    struct marks totals;
    struct marks leads;   /* over chance, with the older versions fading */
    struct marks weights; /* from the leads */
};

/* Four options, by their numbers in a struct looks. The first is the right one. */
struct offer {
    guint options[OPTIONS];
    struct marks marks;
    double excess; /* the weighted sum of the marks above chance; 0 or less does no harm */
};

/* Whether two options may be offered together. */
typedef bool options_agree(guint a, guint b, const void *data);

/* The rules start with random leads, so that the first version does not always lean one way. */
void balance_start(struct balance *balance, nt_rng *rng);

/* Find the offer with the least excess. Returns false if no four options agree. */
bool balance_choose(const struct balance *balance, const struct looks *looks, options_agree *agree,
                    const void *data, struct offer *best);

/* Count a version that has been asked. */
void balance_add(struct balance *balance, const struct offer *offer);

/* The highest total of any rule, and that rule's measure. */
double balance_best_total(const struct balance *balance, enum measure *measure);

#endif
