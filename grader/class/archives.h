/* Reading archives, on top of libarchive. */
#ifndef CLASS_ARCHIVES_H
#define CLASS_ARCHIVES_H

#include "class/entries.h"

/* What one submission's archives, or a whole download, may still unpack to. */
struct allowance {
    gint64 bytes, files;
};

/* Add what an archive holds, under its own path. On failure, what could be read has been added. */
bool archive_list(const struct grader *grader, const struct entry *archive, const char *codepage,
                  struct allowance *allowance, GPtrArray *entries, GError **error);

#endif
