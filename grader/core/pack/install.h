/* Writes a release into a folder that may hold an earlier one, and someone's work. make handout and
 * make update both end here. */
#ifndef CORE_PACK_INSTALL_H
#define CORE_PACK_INSTALL_H

#include "core/pack/manifest.h"

/* A student's copy keeps what make update remembers here, out of git's sight. */
#define UPDATE_STATE ".update"

/* make reads this file in preference to the Makefile. It exists while an update is under way. */
#define RESUME_MAKEFILE "GNUmakefile"

/* A hash that ignores line ends, since a checkout on Windows changes them, and that is no edit. */
char *content_hash(GBytes *bytes);

/* Whether a handout may have this file: the path stays inside, and is not git's or make's own. */
bool is_handout_path(const char *name);

/* Fail if writing the bundle would reach outside the folder, or meet a folder in a file's place. */
bool install_check(const char *folder, GTree *bundle, GError **error);

/* Take the folder from the manifest `before` to `after`, whose files the bundle holds, and say what
 * changed. Any edited file is copied before it is replaced, except that edited exercises stay:
 * their names, which remain the bundle's, are added to kept unless it is NULL. A call that was cut
 * short may be followed by one with any release. */
bool install(const char *folder, const struct manifest *before, const struct manifest *after,
             GTree *bundle, GPtrArray *kept, GError **error);

#endif
