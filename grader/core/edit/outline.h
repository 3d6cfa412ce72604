/* What a C file defines, found without a compiler, since the file may not compile. */
#ifndef CORE_EDIT_OUTLINE_H
#define CORE_EDIT_OUTLINE_H

#include "core/course/course.h"

/* text without its comments, and with a space only between two words. The caller frees it. */
char *outline_code(const char *text);

/* Where such code defines a function: from its name to its closing brace. NULL if it does not.
 * length may be NULL. */
const char *outline_function(const char *code, const char *name, size_t *length);

/* Whether two such codes both define a function, and in the same words. */
bool outline_same_function(const char *a, const char *b, const char *name);

/* How many of a lesson's functions the code defines. */
guint outline_defined(const char *code, const struct lesson *lesson, bool count_static);

guint outline_blanks(const char *code, size_t length);

/* Whether code has no work in it: it is empty, or is the lesson's stub, of this release or another.
 * Another release's is known by having no fewer blanks in any function, and little more code.
 * The bare form of a stub has none either. */
bool outline_is_untouched(const char *code, const char *stub_code, const struct lesson *lesson);

#endif
