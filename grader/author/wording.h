/* A data set's words and numbers in forms that are safe in a lesson's Markdown. */
#ifndef AUTHOR_WORDING_H
#define AUTHOR_WORDING_H

#include <stddef.h>

char *wording_token(const char *token); /* as code, with its spaces shown */
char *wording_plain(const char *text);  /* as one line of prose */
char *wording_count(size_t count);      /* as "five" or "49,152" */

#endif
