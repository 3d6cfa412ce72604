/* The files of an export, added to a bundle. */
#ifndef EXPORT_RENDER_H
#define EXPORT_RENDER_H

#include "export/item.h"

/* Each table in its three forms, and each picture in its two. */
bool render_items(GTree *bundle, const GPtrArray *chapters, GError **error);

/* index.md, and all.tex, which is a document with everything in it. */
void render_indexes(GTree *bundle, const char *title, const GPtrArray *chapters,
                    const GPtrArray *catalogue);

#endif
