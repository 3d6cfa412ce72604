/* The small changes that can be made to the functions of a C file, however it is laid out. */
#ifndef CORE_EDIT_EDITS_H
#define CORE_EDIT_EDITS_H

#include <glib.h>
#include <stdbool.h>

struct edit {
    size_t start, end; /* the part of the source that goes */
    char *text;        /* what takes its place */
    /* It only narrows a type, as from double to float or from size_t to int, or changes or drops
     * the cast of an integer. Such an edit often leaves a right answer right. */
    bool narrowing;
};

/* An array of struct edit. header, which may be "", declares more of the names that source uses.
 * Not every edit compiles. */
GArray *source_find_edits(const char *source, const char *header);

/* The source with one edit made. */
char *source_with_edit(const char *source, const struct edit *edit);

#endif
