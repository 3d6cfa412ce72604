/* The bare form of a stub, which `make reset HARD=1` gives: only its comments and prototypes. */
#ifndef CORE_EDIT_BARE_H
#define CORE_EDIT_BARE_H

#include <stdbool.h>

/* The stub with one blank for the body of each function that has any. The caller frees it. */
char *bare_stub(const char *stub);

/* Whether a file began as a bare stub, by the comment that heads one. */
bool bare_was_chosen(const char *source);

/* Whether two texts are equal, but for the mark that began the stubs of earlier releases. */
bool stubs_alike(const char *a, const char *b);

/* Whether a text is the stub in either of its forms. Either may be NULL, which matches nothing. */
bool bare_or_stub(const char *text, const char *stub);

#endif
