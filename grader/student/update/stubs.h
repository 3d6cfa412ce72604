/* Tells a student that a stub has changed, however the release arrived. */
#ifndef STUDENT_UPDATE_STUBS_H
#define STUDENT_UPDATE_STUBS_H

#include "core/base/json.h"

/* An exercise that is out in git never changes there, so that no pull can conflict with work on it.
 * Its later stubs arrive in the lesson's table, and "stubs" in this file lists the earlier ones by
 * exercise, oldest first. A handout has the file only once such a stub has changed. */
#define EARLIER_STUBS ".earlier-stubs.json"

/* The table whose "stub" is that of a file among a manifest's files; NULL if it is no exercise. */
char *stub_table_path(const json_t *files, const char *name);

/* Write a file under UPDATE_STATE, making that folder, hidden from git, if need be. */
bool state_write(const char *path, const char *text, GError **error);

/* For each exercise in the current folder whose stub has changed since the last call: give it the
 * new stub if nobody has edited it, and otherwise leave it alone and print the difference. */
bool stubs_catch_up(GError **error);

#endif
