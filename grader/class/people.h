/* Everyone whom an adjustment can name: a submission, a group, a member, or a row of the sheet. */
#ifndef CLASS_PEOPLE_H
#define CLASS_PEOPLE_H

#include "class/run.h"

/* A member of a group, or else whoever has a submission or a row, or a group as a whole. */
struct person {
    char *name;
    struct group_member *member; /* or NULL */
    int work;                    /* the position among the run's rows of what they are graded on */
    int sheet_row;               /* both may be NOBODY */
    bool stands_in;       /* Canvas may pass their score on to a group whose members are unknown */
    struct person *rival; /* whose work fits the same row of the sheet, or NULL */
    GPtrArray *adjustments; /* borrowed; for the caller to fill */
};

typedef struct people {
    GPtrArray *all;    /* of struct person */
    GPtrArray *owners; /* for each of the run's rows, the person or the whole group whose it is */
    GHashTable *keys;  /* from an exact key to its person */
    GHashTable
        *words; /* from either spelling of anything that names people, to a GPtrArray of them */
} People;

/* The run must have its groups. */
struct people *people_new(const struct run *run);
void people_free(struct people *people);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(People, people_free)

/* The one person, or group, with this key, name, id or email address. */
struct person *people_find(const struct people *people, const struct run *run, const char *typed,
                           GError **error);

#endif
