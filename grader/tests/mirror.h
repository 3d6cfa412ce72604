/* Copying a folder again and again, at the cost of only what has changed. */
#ifndef TESTS_MIRROR_H
#define TESTS_MIRROR_H

#include <stdbool.h>

/* Make `to` a copy of `from`, with the same modes, owners and dates. A file that has the same size
 * and date in both is left alone, and so is any path on either side for which `skip` holds. skip
 * may be NULL. A copy that cannot be made fails the test. */
void mirror(const char *from, const char *to, bool (*skip)(const char *path));

#endif
