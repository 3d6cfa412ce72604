/* Whose work is whose, in a folder or a download. */
#ifndef CLASS_ROSTER_H
#define CLASS_ROSTER_H

#include "class/entries.h"

struct student {
    json_t *who;        /* a result's "student": see docs/class.md */
    GPtrArray *entries; /* with paths from the top of the submission */
};

/* The students of a class, in the order of their keys. What belongs to nobody is added to notes.
 * codepage is as for entries_list. */
GPtrArray *roster_read(const struct grader *grader, const char *from, const char *codepage,
                       json_t *notes, GError **error);

/* A roster of one, for a folder, an archive or a file that is one person's work. name may be NULL,
 * to go by what the submission is called. */
GPtrArray *roster_of_one(const struct grader *grader, const char *from, const char *name,
                         GError **error);

/* A name that any file system takes. One that had to be changed ends in a hash of the original. */
char *roster_key(const char *name);

/* The position of the one person whose key, id, email or name is `typed`, in an array of objects
 * with a "student"; -1 on failure. */
int roster_find(const json_t *people, const char *typed, GError **error);

/* The name that a "student" has in the download, which a sheet may since have improved on. */
const char *listed_name(const json_t *who);

/* The plain words of a name in byte order, so that "Doe, Jane" and jane-doe are alike. */
char *name_words(const char *name);

/* A number that is higher for a later submission to Gradescope; 0 for other work. */
guint64 submission_order(const json_t *who);

/* A pattern for what the name of a group often holds. */
#define GROUP_WORD "(?:team|gr(?:oup|upp|upo)[eo]?|quipe|pair)"

/* Add something for the instructor to look at. about is a student's key, a name or a path. */
void note_add(json_t *notes, const char *about, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Add a note that heads the page: something in the sheet that is at odds with the results. */
void note_conflict(json_t *notes, const char *about, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* submitters.c: for each submission's folder, an array of objects with "name", "id", "email"
 * and the time that it was "submitted". */
json_t *gradescope_submitters(const struct entry *names, GError **error);

/* A time with its zone, as in that file; the seconds may be left out. NULL for any other text. */
GDateTime *time_parse(const char *text);

#endif
