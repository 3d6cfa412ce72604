/* A student's row: the grader's scores, and the final ones that follow from their standing. */
#ifndef CLASS_MARKS_H
#define CLASS_MARKS_H

#include "class/class_file.h"

struct row *row_new(const struct student_result *result);

/* A hash of the work that an adjustment speaks of; NULL if it holds for any work. */
char *row_work_hash(const struct row *row, const struct adjustment *adjustment);

/* Whether the work counts as late, after any grace or extension. */
bool row_is_late(const struct row *row);

/* What the adjustments have added in all; NaN if there is no score. */
double row_adjustment(const struct row *row);

#endif
