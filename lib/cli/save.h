/* Writing the file that --out names. */
#ifndef NEXTOK_CLI_SAVE_H
#define NEXTOK_CLI_SAVE_H

#include <stddef.h>

/* Write a file whole or not at all. An old file that differs is kept beside it. */
void save_file(const char *path, const char *bytes, size_t length);

#endif
