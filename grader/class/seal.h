/* Knowing that a student's result and page in OUT are still what this grader would make of the same
 * files. A rerun then takes its verdicts from the result, which it must read anyway, and not from
 * the cache as well. The seal lies in the build's cache, so a result that was edited, copied or
 * made elsewhere never has one. */
#ifndef CLASS_SEAL_H
#define CLASS_SEAL_H

#include "class/run.h"

/* Record that a result and its page were just written from this grader's verdicts. */
void seal_write(const struct run *run, const struct student_result *result);

/* Whether neither file, nor any verdict that they were made from, has changed since. */
bool seal_holds(const struct run *run, const struct student_result *result);

#endif
