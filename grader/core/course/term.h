/* Makes sure that everyone in a term is graded on hidden cases from one private seed. */
#ifndef CORE_COURSE_TERM_H
#define CORE_COURSE_TERM_H

#include "core/course/course.h"

/* What handouts and autograders have gone out. Its "seed_sha256" says with which seed. The file is
 * tracked from the start, so that it reaches other clones even if the seed is never added. */
#define RELEASE_RECORD "solutions/released.json"

/* The record, which is an empty object if nothing has gone out. NULL if it cannot be read. */
json_t *seed_read_record(GError **error);

/* Fail if the private seed is absent or has changed since something went out. With ask_git, which
 * costs a process, a seed that only the repository's history knows of counts too. */
bool seed_check(const struct course *course, bool ask_git, GError **error);

/* Fail with the cause and the ways out. evidence ends the sentence "The seed is missing, but...".
 */
bool seed_refuse(const char *evidence, GError **error);

#endif
