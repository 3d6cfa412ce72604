/* Writing an export into a folder that may hold an earlier one, and anyone's own files. */
#ifndef EXPORT_FOLDER_H
#define EXPORT_FOLDER_H

#include "core/base/fail.h"

/* Write a bundle. Nothing is written if that would replace a file which is not just as an export
 * left it. What an earlier export wrote stays, unless it is in one of the bundle's subfolders,
 * unchanged, and no longer exported. */
bool folder_write(const char *out, GTree *bundle, GError **error);

#endif
