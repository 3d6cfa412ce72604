/* Files and folders. */
#ifndef CORE_BASE_FILES_H
#define CORE_BASE_FILES_H

#include "core/base/fail.h"

/* The first `most` bytes of a regular file; NULL on failure. */
GBytes *file_read_bytes(const char *path, size_t most, GError **error);

/* One of the course's own text files, through text_decode; NULL on failure. */
char *file_read(const char *path, GError **error);

/* Replace a file in one step, making its folders. A reader sees the old or the new, never a part.
 */
bool file_write(const char *path, const char *text, GError **error);
bool file_write_bytes(const char *path, const void *bytes, size_t size, GError **error);

/* Remove the drafts that killed writers left in a folder. Writing there does so too. */
void folder_remove_drafts(const char *folder);

bool file_copy(const char *from, const char *to, GError **error);

/* Copy a file to the first free name among PATH.1.bak, PATH.2.bak..., and return that name. */
char *file_keep_copy(const char *path, GError **error);

/* Add to stamp a line that changes whenever the file does, or comes or goes. */
void file_stamp(GString *stamp, const char *path);

/* The paths that match a shell pattern, in byte order. */
GPtrArray *files_matching(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Remove a file, or a folder and all in it. Links are not followed. */
void files_remove(const char *path);

/* The absolute path with links resolved; NULL if there is no such file. */
char *path_resolve(const char *path);

/* Whether both exist, and path is folder or lies in it. */
bool path_is_within(const char *path, const char *folder);

/* A path as typed after FROM= or OUT=, where not every shell expands a leading ~. */
char *path_typed(const char *path);

/* Whether this is the NAME:Zone.Identifier that Windows puts beside each downloaded file which it
 * copies into WSL. */
bool path_is_download_mark(const char *path);

#endif
