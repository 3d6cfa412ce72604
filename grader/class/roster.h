/* Whose work is whose, in a folder or a download. */
#ifndef CLASS_ROSTER_H
#define CLASS_ROSTER_H

#include "class/entries.h"
#include "class/student.h"

struct submission {
    struct student *who;
    GPtrArray *entries; /* with paths from the top of the submission */
    guint64 latest;     /* the highest of their uploads */
    bool undated;       /* the date in one of their names could not be read */
};

/* The submissions of a class, in the order of their keys. What belongs to nobody is added to notes.
 * codepage is as for entries_list in unpack.h. */
GPtrArray *roster_read(const struct grader *grader, const char *from, const char *codepage,
                       GPtrArray *notes, GError **error);

/* A roster of one, for a folder, an archive or a file that is one person's work. name may be NULL,
 * to go by what the submission is called. */
GPtrArray *roster_of_one(const struct grader *grader, const char *from, const char *name,
                         GError **error);

#endif
