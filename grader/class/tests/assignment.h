/* An assignment called cut, small classes that hand it in, and the tables that grading writes. */
#ifndef CLASS_TESTS_ASSIGNMENT_H
#define CLASS_TESTS_ASSIGNMENT_H

#include "class/tests/work.h"

#define HEADER "student,lesson,add,set,due,excused,comment\n"
#define RUN "\"$BIN/class\" grade --assignment=cut --out=out --from=work "
#define RUN_SHEET RUN "--sheet=sheet.csv"

/* Add it to the course file. `more` is its further lines, as a format for printf(1). */
void set_assignment(const char *more);

/* Ann and Bo have full marks, Bo late. The two Lees share a name. Cy has handed in nothing. */
void canvas_class(const char *rule);

/* Everyone has full marks. Each has a name, the end of a status, a time and a group. */
void moodle_class(const char *const people[][4], size_t count);

/* The cell of a table in out/, in the first row that has `who` in a cell. It lasts a while. */
const char *cell_in(const char *file, const char *who, const char *title);

#define assert_grade(who, title, text) ck_assert_str_eq(cell_in("grades.csv", who, title), text)
#define assert_entered(who, text) ck_assert_str_eq(cell_in("gradebook.csv", who, "Cut (9)"), text)

#endif
