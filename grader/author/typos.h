/* Finds what is nearly a mark or a file of a lesson, and would otherwise be passed over in silence.
 */
#ifndef AUTHOR_TYPOS_H
#define AUTHOR_TYPOS_H

#include "core/course/course.h"

/* Fail, naming each line and file that is such a near miss. */
bool typos_check(const struct lesson *lesson, GError **error);

#endif
