/* Who handed the work in: a person or a group. */
#ifndef CLASS_STUDENT_H
#define CLASS_STUDENT_H

#include "core/base/record.h"

enum source {
    FROM_FOLDERS,
    FROM_CANVAS,
    FROM_MOODLE,
    FROM_GRADESCOPE,
    FROM_BRIGHTSPACE,
    FROM_BLACKBOARD,
    SOURCES
};
extern const char *const source_names[];

/* Whether a service's download has every attempt, each under a name that holds its time. */
bool source_dates_attempts(enum source source);

struct student {
    char *key; /* names their files in OUT */
    char *name, *id, *email;
    enum source source;
    bool late;
    bool id_unsure; /* the id may be the number at the end of a group's name */
    /* When the work was handed in, for moment_parse; "" if the service does not say. It is ISO
     * 8601 with no more than the service gives, so it may lack the seconds and the zone. */
    char *submitted;
    char *due;          /* likewise, the deadline that a Moodle worksheet has for them */
    char *zone;         /* the letters, such as EST, in their latest receipt from Blackboard */
    char *attachment;   /* Canvas's number for a file of the submission, which feedback must name */
    char *listed_as;    /* the name in the download, if a sheet has since given a better one */
    char *status;       /* as an English Moodle worksheet gives it */
    char *unsubmitted;  /* Moodle's status, if it says that the work was not handed in */
    char *sender;       /* a second name or id that Brightspace or Blackboard gives the work */
    GPtrArray *members; /* the names in a group */
};
extern const struct schema student_schema;

/* Overwrite a student who lies within another record. */
void student_assign(struct student *to, const struct student *from);

/* A name that any file system takes. One that had to be changed ends in a hash of the original. */
char *student_key(const char *name);

/* The position of the one student whose key, id, email or name is `typed`; -1 on failure. */
int student_find(const GPtrArray *students, const char *typed, GError **error);

/* The name that a student has in the download. */
const char *listed_name(const struct student *who);

/* The plain words of a name in byte order, so that "Doe, Jane" and jane-doe are alike. */
char *name_words(const char *name);

/* The letters and digits of a name, without accents. Canvas's file names keep no more. */
char *name_letters(const char *name);

/* Whether two names could be one person's, as they could if either is empty. */
bool names_share_a_word(const char *a, const char *b);

/* A pattern for what the name of a group often holds. */
#define GROUP_WORD "(?:team|gr(?:oup|upp|upo)[eo]?|quipe|pair)"

/* A number that is higher for a later submission to Gradescope; 0 for other work. */
guint64 submission_order(const struct student *who);

#endif
