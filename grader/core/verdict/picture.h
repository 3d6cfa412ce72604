/* A lesson's token tree, drawn from a student's outputs. */
#ifndef CORE_VERDICT_PICTURE_H
#define CORE_VERDICT_PICTURE_H

#include "core/cases/suite.h"

#include <nextok/tree.h>

/* The path of the lesson's compiled tree.c. */
char *picture_plugin(const char *home, const struct lesson *lesson);

/* DOT for one outcome of each visible case, with differences from the expected ones marked. NULL
 * outcomes draws the expected ones. Returns NULL if the lesson has no picture. */
char *picture_dot(const char *home, const struct lesson *lesson, const struct suite *visible,
                  const struct outcome *outcomes);

/* SVG for some DOT, through Graphviz unless that picture has been drawn before; NULL on failure. */
char *picture_svg(const char *dot, GError **error);

/* Fail if the lesson's tree.c does not load or names something that is not there, or if nothing
 * reads one of a case's lists of names. */
bool picture_check(const char *home, const struct lesson *lesson, const struct suite *visible,
                   GError **error);

/* What a picture asked for. */
struct drawing_log {
    GError *error;     /* about the first name that referred to nothing */
    GHashTable *lists; /* the set of the lists of names that it read */
};

/* drawing.c: run a lesson's draw_lesson. The caller frees the tree. log may be NULL. */
struct drawing;
nt_tree *drawing_run(void (*draw)(struct drawing *), const char *title, const struct suite *visible,
                     const struct outcome *outcomes, struct drawing_log *log);

#endif
