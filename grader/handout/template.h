/* The files of grader/handout/templates, and other texts with names to fill in. */
#ifndef HANDOUT_TEMPLATE_H
#define HANDOUT_TEMPLATE_H

#include "core/base/json.h"
#include "core/pack/bundle.h"

/* text with each @name@ replaced by that member of values. A value is never searched in turn. */
char *template_fill(const char *text, const json_t *values);

/* Add a file of grader/handout/templates, filled in, as path. */
bool template_add(GTree *bundle, const char *path, const char *template, const json_t *values,
                  GError **error);

#endif
