/* Tells a student that a stub has changed, however the release arrived. */
#ifndef STUDENT_UPDATE_STUBS_H
#define STUDENT_UPDATE_STUBS_H

#include "core/pack/manifest.h"

/* The table whose "stub" is that of a file among a manifest's files; NULL if it is no exercise. */
char *stub_table_path(const struct manifest *manifest, const char *name);

/* Read or write one of the texts that are kept under UPDATE_STATE, which is hidden from git. */
char *state_read(const char *name);
bool state_write(const char *name, const char *text, GError **error);

/* For each exercise in the current folder whose stub has changed since the last call: give it the
 * new stub if nobody has edited it, and otherwise leave it alone and print the difference. */
bool stubs_catch_up(GError **error);

#endif
