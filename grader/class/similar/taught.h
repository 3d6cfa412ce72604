/* The course's own text, which is no evidence of anything. */
#ifndef CLASS_SIMILAR_TAUGHT_H
#define CLASS_SIMILAR_TAUGHT_H

#include "class/similar/traits.h"

/* A set as in traits.h, for work on these lessons. It has their text, hints and named mistakes, the
 * earlier stubs and solutions that git remembers, and the right answers to every lesson. */
GHashTable *taught_read(const struct course *course, const GPtrArray *lessons);

#endif
