/* The functions of a C file, with all taken out that a formatter or a renaming would change. */
#ifndef CLASS_SIMILAR_SYMBOLS_H
#define CLASS_SIMILAR_SYMBOLS_H

#include "core/edit/tokens.h"

struct symbol {
    guint64 hash; /* the same for all the names that the file's author chose */
    guint next;   /* for such a name: how many symbols on it comes again; 0 if it does not */
    const struct token *token;
};

struct body {
    const struct token *name, *close;
    GArray *symbols; /* of struct symbol */
    GArray *idle;    /* likewise, and apart: the statements about variables that are never used */
};

/* An array of struct body, in the order of the file. It points into the tokens. */
GArray *bodies_read(const GArray *tokens);

#endif
