/* Putting a failure into words. Every returned string is the caller's. */
#ifndef CORE_VERDICT_EXPLAIN_H
#define CORE_VERDICT_EXPLAIN_H

#include "core/cases/suite.h"

/* Why a case failed: a sentence, then its inputs and, for a wrong value, both outputs. */
char *explain_failure(const struct lesson *lesson, const struct caps *caps, const struct test *test,
                      const struct outcome *outcome);

/* What a student may know about a hidden failure: its kind, and nothing that the code chose. */
const char *explain_hidden(const struct test *test, const struct outcome *outcome);

/* A case's inputs as a table and, if outcome returned, the outputs that differ. */
char *show_case(const struct test *test, const struct outcome *outcome);

/* The first error in a compiler's output, with its source line and some advice. Sets *line to 0 if
 * no error points into the file. */
char *explain_compile_error(const struct course *course, const struct lesson *lesson,
                            const char *source, const char *diagnostics, int *line);

/* The first few warnings about the file; NULL if there are none. */
char *explain_warnings(const struct lesson *lesson, const char *diagnostics, bool has_blanks);

#endif
