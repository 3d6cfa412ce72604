/* Check's part in grading: it runs each group of cases as a test, and says which passed. */
#ifndef CORE_VERDICT_CHECK_TESTS_H
#define CORE_VERDICT_CHECK_TESTS_H

#include "core/base/fail.h"

/* Run tests 0 to count - 1, in order and in this process, and fill in `passed` with Check's
 * results.
 */
bool check_tests_run(guint count, bool (*test)(guint index, void *data), void *data, bool *passed,
                     GError **error);

#endif
