/* The pairs of students who have far more in common than this class makes likely. */
#ifndef CLASS_SIMILAR_PAIRS_H
#define CLASS_SIMILAR_PAIRS_H

#include "class/similar/index.h"

struct lesson_match {
    guint lesson;
    struct likeness likeness;
    double strength;
};

struct pair {
    guint one, other; /* one < other */
    double strength;  /* the evidence, as a multiple of what it takes to be listed */
    bool twins;       /* whether their code is the same throughout */
    guint ring;       /* from 1, and the same for all pairs that are linked through a student */
    GArray *matches;  /* of struct lesson_match, the strongest first */
};

/* An array of struct pair, the strongest first. The index must be finished. */
GArray *pairs_find(struct trait_index *index);

/* Sets of numbers: links[i] is i for the one that stands for a set, and leads to it for the rest.
 */
guint *links_new(guint count);
guint links_root(guint *links, guint member);
void links_join(guint *links, guint one, guint other);

#endif
