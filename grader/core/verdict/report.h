/* A result as text for a student. */
#ifndef CORE_VERDICT_REPORT_H
#define CORE_VERDICT_REPORT_H

#include "core/course/course.h"
#include "core/verdict/result.h"

struct report_style {
    bool colour;
    bool own_work; /* the files are in exercises/, so hints and next steps apply */
    bool moves_on; /* after a pass, the caller itself shows the next lesson */
};

/* Whether standard output is a terminal that wants colour. */
bool report_wants_colour(void);

/* The report in two parts, so that the first need not wait for the diagnosis: what went wrong and
 * the progress; and then where to look, if the result has been diagnosed, and the next step. */
char *report_verdict(const struct course *course, const struct result *result,
                     struct report_style style);
char *report_advice(const struct course *course, const struct result *result,
                    struct report_style style);

/* Both parts. */
char *report_text(const struct course *course, const struct result *result,
                  struct report_style style);

/* The file under lessons/ that the student has typed into, and that is not graded; NULL if none.
 * It is the lesson's stub, or the copy that was kept when that was restored. A copy counts until
 * the lesson passes or the graded file has its code. The caller frees the path. */
char *report_misplaced_work(const struct lesson *lesson, const struct lesson_result *result);

#endif
