/* What goes into a handout or an autograder. */
#ifndef HANDOUT_CONTENTS_H
#define HANDOUT_CONTENTS_H

#include "core/pack/bundle.h"
#include "core/verdict/grader.h"

/* Add the files that contents.txt lists for these groups, which end with NULL. */
bool contents_add(GTree *bundle, const char *const *groups, const GPtrArray *lessons,
                  GError **error);

#endif
