/* Listing a download, and the archives within it. */
#ifndef CLASS_UNPACK_H
#define CLASS_UNPACK_H

#include "class/entries.h"

/* All that is in a folder or an archive, in the order of the paths, but for folders of results.
 * codepage is that of a zip's names, or NULL for UTF-8. An archive that cannot be read to its end
 * is a failure, since people would be missing. */
GPtrArray *entries_list(const struct grader *grader, const char *from, const char *codepage,
                        GError **error);

/* Add the contents of each archive among entries. One that cannot be read becomes ENTRY_REFUSED. */
void entries_open_archives(const struct grader *grader, GPtrArray *entries);

#endif
