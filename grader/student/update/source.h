/* Reads a handout from wherever a student got it. */
#ifndef STUDENT_UPDATE_SOURCE_H
#define STUDENT_UPDATE_SOURCE_H

#include "core/pack/manifest.h"

typedef struct release {
    struct manifest *manifest;
    GTree *bundle; /* the files that the manifest lists, with the latest stubs for exercises */
} Release;

void release_free(struct release *release);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Release, release_free)

/* The whole handout in a folder, a zip or a git repository, held in memory; NULL if there is none.
 */
struct release *source_read(const char *from, GError **error);

/* A source's name for a message, without the password that a URL may have. */
char *source_name(const char *from);

#endif
