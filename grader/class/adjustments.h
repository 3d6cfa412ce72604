/* Reading the instructor's adjustments: the files OUT/adjustments*.csv and OUT/adjustments/. */
#ifndef CLASS_ADJUSTMENTS_H
#define CLASS_ADJUSTMENTS_H

#include "class/run.h"

#define ADJUSTMENTS_FILE "adjustments.csv"
#define ADJUSTMENTS_HEADER "student,lesson,add,set,due,excused,comment\n"

/* The rows of all the files, as struct adjustment. Fails on any cell that is unclear. */
GPtrArray *adjustments_read(const struct run *run, GError **error);

/* Write a file with only the header, if OUT has no adjustments at all. */
void adjustments_offer(const struct run *run);

#endif
