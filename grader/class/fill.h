/* Deciding what goes in each cell of a sheet's column. */
#ifndef CLASS_FILL_H
#define CLASS_FILL_H

#include "class/entered.h"
#include "class/groups.h"

/* What filling in a sheet came to. */
struct filling {
    size_t matched;   /* rows that have a final score */
    size_t written;   /* grades that change */
    size_t commented; /* comments that change */
    int *owners;      /* for each row, the position of its student, NOBODY or SEVERAL; to g_free */
};

/* The file to upload, with the scores of students, a list of struct row. Adds to notes everyone who
 * was left out, and every cell that was kept or replaced. groups may be NULL. */
GBytes *sheet_fill(const struct sheet *sheet, const GPtrArray *students,
                   const struct groups *groups, struct entered *entered, GPtrArray *notes,
                   struct filling *filling);

#endif
