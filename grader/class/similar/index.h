/* A class's traits, with who holds each, and what any two students have in common. */
#ifndef CLASS_SIMILAR_INDEX_H
#define CLASS_SIMILAR_INDEX_H

#include "class/similar/traits.h"

enum {
    /* The most students who can share something and still stand out. So that no work grows with the
     * square of the class, only this many holders of a trait are ever visited. */
    RING_MOST = 12
};

typedef struct trait_index TraitIndex;

struct trait_index *index_new(guint students, guint lessons);
void index_free(struct trait_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraitIndex, index_free)

/* Add one file's traits. Students of one party, such as a group, count as one and are never
 * matched. Add a party's files together, and each student's in the order of the lessons. */
void index_add(struct trait_index *index, guint student, guint party, guint lesson,
               const GArray *traits);

/* End the adding. */
void index_finish(struct trait_index *index);

guint index_students(const struct trait_index *index);
guint index_lessons(const struct trait_index *index);
bool index_has_work(const struct trait_index *index, guint student);

struct neighbour {
    guint student;
    double weight;
};

/* Up to RING_MOST others who share rare traits with a student in `count` lessons from `first` on,
 * as an array of struct neighbour. The weightiest come first. */
GArray *index_neighbours(struct trait_index *index, guint student, guint first, guint count);

/* Passages are measured apart for those that a few students share, and those that a ring does, so
 * that a class in which many have the same answers does not drown what only two have. */
enum {
    FOR_FEW,
    FOR_CLOSE, /* as for few, but also for a ring whose files all have the same code */
    FOR_RING,
    MEASURES
};

/* What a student does, wrong outputs included, and what they say. */
enum {
    IN_CODE,
    IN_COMMENTS,
    MEDIA
};

/* The bits of the passages in a student's work that nobody else has. */
double index_solitary_bits(const struct trait_index *index, guint student, guint medium);

/* How two students' files for one lesson compare. */
struct likeness {
    /* In bits: how much likelier their choices are if one file came from the other than if both
     * were drawn from the class. Each choice that differs counts against it. */
    double agreement;
    /* In bits: the length of the passages that they share, less for each other holder and for all
     * that they do not share. */
    double passages[MEASURES];
    double with_common[MEASURES]; /* the same, with the passages that still more students have */
    /* In bits: the comments that they share, less for each other holder. Loose ones are those whose
     * holders do not all have the same code. */
    double remarks, loose_remarks;
    /* In bits: the rare passages that they share. A confined one is only in files that have the
     * same code, and counts less for each other holder. A scattered one is also in files that
     * differ, or has more than a few holders. */
    double confined[MEDIA], scattered[MEDIA];
    double ordinary_agreement; /* in the code of the parts that have no confined code */
    double share;              /* of the shorter file's own work */
    guint holders;             /* of the rarest trait that they share; 0 if there is none */
    /* For each kind of trait, a bit for each part in which they share a rare one. */
    guint parts[TRAIT_KEY];
};

/* Quickest when many calls in a row have the same `one`. */
struct likeness index_compare(struct trait_index *index, guint one, guint other, guint lesson);

/* In how many lessons two students have work, if their code is the same in every lesson; else 0. */
guint index_twin_lessons(const struct trait_index *index, guint one, guint other);

/* A table from each line of other's file that has a trait of one's, to the fewest holders of such a
 * trait. Both are kept in pointers. */
GHashTable *index_shared_lines(struct trait_index *index, guint one, guint other, guint lesson);

#endif
