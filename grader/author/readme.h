/* Brings the figures in a lesson's text up to date. */
#ifndef AUTHOR_README_H
#define AUTHOR_README_H

#include "core/oracle/texts.h"

/* figures is a list of struct named_text. NULL on failure. */
char *readme_fill(const char *path, const char *text, const GPtrArray *figures, const char *stub,
                  GError **error);

/* The number, from 1, of the line of text that holds place. */
int readme_line(const char *text, const char *place);

#endif
