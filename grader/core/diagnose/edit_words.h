/* An edit in words. They quote only what the student wrote, and never give the change itself. */
#ifndef CORE_DIAGNOSE_EDIT_WORDS_H
#define CORE_DIAGNOSE_EDIT_WORDS_H

#include "core/diagnose/edit.h"

/* Whether the edit adds a statement where there is no code of the student's to quote. */
bool edit_fills_gap(const struct edit *edit);

/* The kind of statement that such an edit adds: "a step that sets all of `keep`". */
char *edit_lack(const struct edit *edit);

/* What to look at: "the comparison `a < b`, on line 12", or "the gap between lines 3 and 5". */
char *edit_words(const struct edit *edit);

/* Whether the statement that the edit adds gives every element of an array a first value. */
bool edit_clears(const struct edit *edit);

#endif
