/* Files held in memory, so that nothing is written until all of them are ready. */
#ifndef CORE_PACK_BUNDLE_H
#define CORE_PACK_BUNDLE_H

#include "core/base/fail.h"

/* A bundle is a tree from relative paths to GBytes, which it keeps in byte order. */
GTree *bundle_new(void);

void bundle_add_text(GTree *bundle, const char *path, const char *text);

/* Add the bytes of the file `from`, as path. */
bool bundle_add_file(GTree *bundle, const char *path, const char *from, GError **error);

/* Write a zip in one step. Files that open with #! are executable in it. The name must end in .zip,
 * so that a slip of the hand cannot replace anyone's work. */
bool bundle_write_zip(GTree *bundle, const char *zip, GError **error);
bool bundle_check_zip_name(const char *zip, GError **error);

#endif
