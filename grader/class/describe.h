/* What a sheet tells of a submission, besides whose it is. */
#ifndef CLASS_DESCRIBE_H
#define CLASS_DESCRIBE_H

#include "class/sheet.h"

/* Add to a student what the sheet says: the real name, a group's members, and Moodle's status,
 * time and deadline. */
void sheet_describe(const struct sheet *sheet, struct student *who);

/* When a Moodle worksheet says that a student last changed their submission, in seconds,
 * as if its unknown zone were UTC; 0 if it does not say. */
gint64 sheet_submission_time(const struct sheet *sheet, const struct student *who);

/* Whether Moodle says that the grade on a row cannot be changed. */
bool sheet_is_locked(const struct sheet *sheet, guint row);

#endif
