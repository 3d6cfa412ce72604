/* A spreadsheet that the instructor keeps, saved as text in whatever way their program saves it. */
#ifndef CLASS_TYPED_H
#define CLASS_TYPED_H

#include "class/table.h"

#define NO_HEADER G_MAXUINT

typedef struct typed {
    char *path;
    char *text; /* UTF-8, with LF line ends; the cells' positions are in it */
    char separator;
    GPtrArray *rows; /* for table_text */
    guint *numbers;  /* of each row in a spreadsheet, which also counts empty lines */
    guint header;    /* or NO_HEADER, if no row has a known title */
} Typed;

/* Read a file. `titles` is a pattern for the known titles of columns, as typed_title gives them.
 * The header is the first of the top rows that has the most of them, and it decides the separator.
 * Without one, the separator is that which gives the most cells. */
struct typed *typed_read(const char *path, const char *titles, GError **error);
void typed_free(struct typed *typed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Typed, typed_free)

/* A cell as a title: in lower case, with single spaces for _ and -, and without a remark in
 * brackets or a closing colon. */
char *typed_title(const struct typed *typed, guint row, guint column);

/* Whether such a title matches the whole of a pattern. */
bool typed_is(const struct typed *typed, guint row, guint column, const char *pattern);

/* "PATH, row 7", with the number that a spreadsheet shows, for the start of a message. */
char *typed_place(const struct typed *typed, guint row);

#endif
