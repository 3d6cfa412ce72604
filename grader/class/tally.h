/* Counting and comparing over the rows of a class. */
#ifndef CLASS_TALLY_H
#define CLASS_TALLY_H

#include "class/run.h"

/* All but `late` are over the students whose state is STATE_GRADED. */
struct totals {
    size_t graded, late, perfect;
    double median, mean, maximum;
};
struct totals class_totals(const struct run *run);

/* A fault that some students share. It borrows its texts and students from the run. */
struct common_fault {
    const char *lesson;
    const char *id;                /* a known mistake's, or else the name of a group of cases */
    const struct mistake *mistake; /* NULL if it is no known one */
    GPtrArray *students;           /* of struct student */
};

/* The known mistakes that were met, or else the failures that match none; the commonest first. */
GPtrArray *common_faults(const struct run *run, bool known);

/* A struct move for each score that differs from that of the last run that finished. */
GPtrArray *find_moves(const struct run *run, const struct class_file *earlier);

#endif
