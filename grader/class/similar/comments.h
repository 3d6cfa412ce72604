/* The traits of a file's comments. */
#ifndef CLASS_SIMILAR_COMMENTS_H
#define CLASS_SIMILAR_COMMENTS_H

#include "class/similar/traits.h"

/* A stretch of a source between two tokens. */
struct gap {
    const char *start, *end;
    guint32 line; /* of its start */
    guint8 part;
    bool opens_file, in_function;
};

/* Add the traits of the comments in a gap. */
void comments_read(GHashTable *taught, struct gap gap, GArray *traits);

static inline guint32 line_ends(const char *start, const char *end)
{
    guint32 count = 0;
    while (start < end)
        count += *start++ == '\n';
    return count;
}

#endif
