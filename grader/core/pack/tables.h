/* Nothing goes out, and nobody is graded, on tables that are out of date. */
#ifndef CORE_PACK_TABLES_H
#define CORE_PACK_TABLES_H

#include "core/verdict/grader.h"

/* Fail unless the generated files of these lessons are what `make tables` would write. */
bool require_current_tables(const struct grader *grader, const GPtrArray *lessons, GError **error);

/* The ids of the lessons, divided by spaces. */
char *lesson_ids(const GPtrArray *lessons);

#endif
