/* The dialects of C that an exercise may be written in. A file is compiled in each in turn, until
 * one accepts it. Standard C comes first, so that a student may call a helper index or random. */
#ifndef CORE_RUN_DIALECT_H
#define CORE_RUN_DIALECT_H

#include "core/course/course.h"

enum dialect {
    DIALECT_C11_WITH_CONSTANTS, /* and M_PI and its like, which most textbooks take for granted */
    DIALECT_GNU,                /* with all that the compiler and the system's headers add */
    DIALECT_C11,                /* for a file that has a variable called M_PI */
    DIALECT_COUNT
};

/* The compiler's options for a dialect, ending with NULL. */
const char *const *dialect_flags(enum dialect dialect);

/* Whether a dialect could accept a source that those before it refused. */
bool dialect_may_help(enum dialect dialect, const char *source);

/* An exercise as the compiler is given it, line for line. An editor may have spelt the lesson's
 * header with its folder or in another letter case, or ended the file with DOS's Ctrl-Z. */
char *dialect_plain_source(const struct lesson *lesson, const char *source);

#endif
