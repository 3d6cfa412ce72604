/* What the instructor should know about the rows of a class. */
#ifndef CLASS_REMARKS_H
#define CLASS_REMARKS_H

#include "class/run.h"

/* Add it to the run's notes. */
void run_remark(const struct run *run);

#endif
