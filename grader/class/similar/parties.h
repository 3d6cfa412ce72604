/* Who is meant to have the same work. */
#ifndef CLASS_SIMILAR_PARTIES_H
#define CLASS_SIMILAR_PARTIES_H

#include <glib.h>

/* For each struct row, the position of the first that belongs to the same group or person. */
guint *parties_find(const GPtrArray *rows);

#endif
