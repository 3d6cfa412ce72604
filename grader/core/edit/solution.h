/* The texts that are derived from a solution: its stub, and its mistaken variations. */
#ifndef CORE_EDIT_SOLUTION_H
#define CORE_EDIT_SOLUTION_H

#include "core/cases/suite.h"

char *source_stub(const struct lesson *lesson, const char *solution, GError **error);
char *source_plain(const char *solution); /* without its marks */
char *source_with_mistake(const char *solution, const struct mistake *mistake, GError **error);

/* One function of a source with the comment above it; NULL if it is not there. */
char *source_function(const char *source, const char *name);

/* The checked list of a lesson's mistakes.json, as struct mistake; NULL on failure. */
GPtrArray *mistakes_read(const struct lesson *lesson, GError **error);

#endif
