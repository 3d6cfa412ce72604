/* The texts that differ in a handout: its course file, its README, and the lessons' links. */
#ifndef HANDOUT_PAGES_H
#define HANDOUT_PAGES_H

#include "core/course/course.h"

/* Add the course file and the README of a handout that has these lessons. */
bool pages_add(GTree *bundle, const struct course *course, const GPtrArray *lessons,
               GError **error);

/* Take the comments out of the bundle's Markdown, and make plain text of links that leave it. */
void pages_tidy(GTree *bundle);

#endif
