/* One student: from what FROM offers and what OUT has, to a saved result. */
#ifndef CLASS_ASSESS_H
#define CLASS_ASSESS_H

#include "class/offers.h"

/* Grade a student, write their files in OUT, and return their row. offers is NULL for a student
 * whom FROM lacks. listing, of struct listed_file, says what became of each file handed in. */
struct row *student_grade(const struct run *run, const struct student *who, const GArray *offers,
                          GPtrArray *listing);

/* The same for a student who could not be graded: every lesson is an error. */
struct row *student_fail(const struct run *run, const struct student *who, const char *message);

/* Give a submission the key that it has in OUT already, if it has come under another name or, for a
 * Canvas group, under another member's id. */
void run_follow_renames(const struct run *run, const GPtrArray *submissions);

/* Add a row for each student who has a result in OUT and none in this run. FROM may hold only the
 * late work, so they stay in the class, and are graded again from the files kept in OUT. */
bool run_keep_absent(struct run *run, GError **error);

#endif
