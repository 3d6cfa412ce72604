/* The changes of a line that could be offered as the mend of one faulty listing.
 *
 * Each option changes a line of its own. Two on one line would give the answer away, since both
 * the fault and a wrong change are one step from the right line, and two steps from each other. */
#ifndef QUIZ_CHANGES_H
#define QUIZ_CHANGES_H

#include "quiz/balance.h"
#include "quiz/listing.h"

struct changes {
    /* For each option, the listing whose changed line it is about. The first is the faulty one,
     * whose line it puts right. Each of the others brings in its listing's mistake. */
    GPtrArray *sources;
    struct looks *looks;
    bool may_share; /* a line, because the question's mistakes are on fewer than four */
};

struct changes *changes_new(const struct listings *listings, const struct listing *faulty);
void changes_free(void *data);

/* As balance_choose, without the options whose bits are set in `barred`. */
bool changes_choose(const struct changes *changes, const struct balance *balance, guint32 barred,
                    struct offer *offer);

#endif
