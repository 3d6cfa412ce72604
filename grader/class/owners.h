/* Whose work goes on each row of a sheet, once the whole class and its groups are known. */
#ifndef CLASS_OWNERS_H
#define CLASS_OWNERS_H

#include "class/groups.h"
#include "class/sheet.h"

struct owners {
    const struct sheet *sheet;
    const GPtrArray *students;   /* of struct row */
    const struct groups *groups; /* or NULL */
    GPtrArray *notes;            /* gains everyone who has no row */
    int *of_row;                 /* for each row, the position of its student, NOBODY or SEVERAL */
    bool *is_group; /* for each student, whether Canvas passes their score on to a group */
};

/* Fill in the last two arrays, which are the caller's. */
void owners_find(const struct owners *owners);

#endif
