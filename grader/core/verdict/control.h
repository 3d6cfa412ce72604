/* Before a file is blamed for a failure that the machine could cause, the grader proves that a
 * right file fares better. */
#ifndef CORE_VERDICT_CONTROL_H
#define CORE_VERDICT_CONTROL_H

#include "core/cases/suite.h"
#include "core/run/run.h"

/* Fail unless the lesson's stub, with all of C's standard headers, compiles and can be called. */
bool control_passes(struct sandbox *sandbox, const struct lesson *lesson,
                    const struct suite *visible, GError **error);

#endif
