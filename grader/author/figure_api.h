/* Runs a lesson's figures.c, and provides what include/figures.h promises it. */
#ifndef AUTHOR_FIGURE_API_H
#define AUTHOR_FIGURE_API_H

#include "core/course/course.h"
#include "core/oracle/texts.h"

/* Add the lesson's figures to texts, and its pictures to files. Both are lists of struct
 * named_text. */
bool figures_make(const char *home, const struct lesson *lesson, GPtrArray *texts, GPtrArray *files,
                  GError **error);

/* Add a picture to files. One that was drawn from the same DOT is kept as it is, since versions of
 * Graphviz and fonts lay it out differently. */
bool figures_add_picture(GPtrArray *files, const char *path, const char *dot, GError **error);

#endif
