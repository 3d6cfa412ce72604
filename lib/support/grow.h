/* Arrays that grow by one item at a time. For the library's own use. */
#ifndef NEXTOK_GROW_H
#define NEXTOK_GROW_H

#include <stdint.h>
#include <stdlib.h>

/* Make room for an item after the first `count`, and return the array, which may have moved. If
 * memory runs out, this returns NULL and leaves the array and *capacity as they were. */
static inline void *nt_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    size_t larger = 2 * *capacity + 32;
    void *moved = larger <= SIZE_MAX / item_size ? realloc(items, larger * item_size) : NULL;
    if (moved)
        *capacity = larger;
    return moved;
}

#endif
