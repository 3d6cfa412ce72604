/* Makes sure that everyone in a term is graded on hidden cases from one private seed. */
#ifndef CORE_COURSE_TERM_H
#define CORE_COURSE_TERM_H

#include "core/course/course.h"

/* What has gone out in handouts and autograders. The file is tracked from the start, so that it
 * reaches other clones even if the seed is never added. */
#define TERM_FILE "solutions/released.json"

/* A record, which is empty if nothing has gone out. */
struct term {
    char *generated;
    char *seed_sha256;
    char *seed_mark, *course; /* as in the manifest of a handout */
    int release;              /* the latest handout's number, and the hash of its files */
    char *release_sha256;
};
extern const struct schema term_schema;

/* NULL if the file is there and cannot be read. */
struct term *term_read(GError **error);

/* 64 hexadecimal digits from the system's source of randomness; NULL on failure. */
char *random_digits(GError **error);

/* Write a new private seed, say so, and return it; NULL on failure. */
char *seed_make(GError **error);

/* Fail if the private seed is absent or has changed since something went out. With ask_git, which
 * costs a process, a seed that only the repository's history knows of counts too. */
bool seed_check(const struct course *course, bool ask_git, GError **error);

/* Fail with the cause and the remedies. evidence completes "The seed is missing, but...". */
bool seed_refuse(const char *evidence, GError **error);

#endif
