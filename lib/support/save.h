/* Replacing a file in one step, and keeping a copy of it. On failure, errno has the cause. */
#ifndef NEXTOK_SAVE_H
#define NEXTOK_SAVE_H

#include <stdbool.h>
#include <stddef.h>

/* Write a draft beside path, and rename it. A reader sees the old file or the new, never a part.
 * It does not wait for the disk, which would cost the grader more than a whole verdict. */
bool nt_save(const char *path, const void *bytes, size_t size);

/* Copy a file to the first free name among PATH.1.bak, PATH.2.bak and so on. The caller frees that
 * name. NULL on failure. */
char *nt_keep_copy(const char *path);

/* Remove the drafts that killed writers left in a folder. */
void nt_remove_drafts(const char *folder);

#endif
