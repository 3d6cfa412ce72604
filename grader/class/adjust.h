/* Bringing the deadline and the adjustments to bear on a class whose work has been graded. */
#ifndef CLASS_ADJUST_H
#define CLASS_ADJUST_H

#include "class/run.h"

/* Give every row its standing, and write the results and pages that this changes. It also fills in
 * the groups' rows apart. Changes nothing if an adjustment names nobody or several, or is at odds
 * with another.
 */
bool run_adjust(struct run *run, GError **error);

#endif
