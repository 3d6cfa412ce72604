/* The changes of one token that may make a file compile. */
#ifndef CLASS_SLIPS_H
#define CLASS_SLIPS_H

#include <glib.h>
#include <stdbool.h>

struct slip {
    size_t start, end; /* the bytes to replace; equal for an insertion */
    char *text;        /* what goes there; "" for a removal */
    int rank;          /* the lower, the likelier */
    bool is_bracket;   /* it may compile in several places, with different meanings */
};

/* An array of struct slip, the likeliest first. line is that of the compiler's first error, or 0,
 * and message is what the compiler said, which may suggest a name. */
GArray *slips_find(const char *source, int line, const char *message);

char *slip_apply(const struct slip *slip, const char *source);

/* Such as: ";" added in line 12. */
char *slip_words(const struct slip *slip, const char *source);

#endif
