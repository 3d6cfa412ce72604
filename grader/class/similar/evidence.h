/* Showing the pairs that were found. */
#ifndef CLASS_SIMILAR_EVIDENCE_H
#define CLASS_SIMILAR_EVIDENCE_H

#include "class/run.h"
#include "class/similar/pairs.h"

/* Students are numbered as the run's rows, and lessons as its lessons. */
struct comparison {
    const struct run *run;
    struct trait_index *index;
    GArray *pairs; /* of struct pair */
};

/* The text of a graded file; NULL if OUT does not have it. */
char *graded_source(const struct run *run, guint student, guint lesson);

char *evidence_table(const struct comparison *comparison);
char *evidence_page(const struct comparison *comparison);

#endif
