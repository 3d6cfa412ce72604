/* Running a suite's cases as Check tests. Check, the expected values and the verdict all stay in
 * this process, which never holds a student's code. */
#ifndef VERDICT_JUDGE_H
#define VERDICT_JUDGE_H

#include "course/suite.h"
#include "sandbox/runner.h"

/* The cases of one function that share a topic. */
struct group {
    const struct function *function;
    const char *topic;
    GArray *cases; /* of guint: positions in the suite */
    bool passed;
    int failure; /* the position of the case to blame, a wrong one before a blank; or -1 */
};

typedef struct trial {
    const struct suite *suite;
    bool hidden;
    struct outcome *outcomes; /* for each case; ENDING_NOT_RUN if it was skipped */
    GArray *groups;           /* of struct group */
} Trial;

/* Run a suite. Visible cases all run; a hidden group stops at its first
 * failure. earlier is NULL, or the visible trial, so that a function which keeps running out of
 * time is given up on. NULL for a fault of the grader. */
struct trial *trial_run(struct runner *runner, const struct suite *suite, bool hidden,
                        const struct trial *earlier, GError **error);

/* A trial in which nothing has run yet. */
struct trial *trial_new(const struct suite *suite, bool hidden);
void trial_free(struct trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

bool test_passed(const struct test *test, const struct outcome *outcome);

/* Whether a case that did not pass went on from a helper's answer that a handout does not have. */
bool test_unjudged(const struct outcome *outcome);

/* The known mistake that behaves as the function did on every visible case; NULL if none does. */
const json_t *trial_mistake(const struct trial *visible, const struct function *function);

#endif
