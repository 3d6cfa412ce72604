/* A lesson's equivalent.json: the mutants that cannot differ from its solution. */
#ifndef AUTHOR_EQUIVALENT_H
#define AUTHOR_EQUIVALENT_H

#include "core/course/course.h"

struct mutant {
    char *line, *becomes, *reason;
};
extern const struct schema mutant_schema;

/* A list of struct mutant, which is empty if there is no such file. NULL on failure. */
GPtrArray *equivalent_read(const struct lesson *lesson, GError **error);

#endif
