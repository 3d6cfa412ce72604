/* What the terminal shows at the end of a run. */
#ifndef CLASS_REPORT_H
#define CLASS_REPORT_H

#include "class/fill.h"
#include "class/run.h"

void run_report(const struct run *run, const GPtrArray *moves, const struct filling *filling);

#endif
