/* Finding the people of a groups file in the sheet and among the submissions. */
#ifndef CLASS_DIRECTORY_H
#define CLASS_DIRECTORY_H

#include "class/group_file.h"
#include "class/run.h"

typedef struct directory {
    const struct run *run;
    GPtrArray *matches;      /* each submission's struct match, if there is a sheet */
    GHashTable *ids, *names; /* from a plain text to an int: a submission, or SEVERAL */
} Directory;

struct directory *directory_new(const struct run *run);
void directory_free(struct directory *directory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Directory, directory_free)

/* Where a person is. Each is a position or NOBODY. */
struct whereabouts {
    int row;        /* of the sheet */
    int submission; /* that came under their name or id; NOBODY if they have a row */
};

/* Fails if the clues fit several people, or contradict each other. */
bool directory_find(const struct directory *directory, char *const clues[CLUES],
                    struct whereabouts *found, GError **error);

/* Whether a key, name, id or email address is anyone's. */
bool directory_knows(const struct directory *directory, const char *text);

#endif
