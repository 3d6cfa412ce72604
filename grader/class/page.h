/* Writing a page that stands alone: it has no script and loads nothing. */
#ifndef CLASS_PAGE_H
#define CLASS_PAGE_H

#include "class/run.h"
#include "class/table.h"

/* Start a page with a small line, and a heading below it. */
GString *page_begin(const struct run *run, const char *over, const char *heading);
char *page_end(GString *page);

const char *status_words(enum status status);

/* A score, or a dash for NaN. */
struct figure score_figure(double score);

/* The two kinds of page, in feedback.c and overview.c. files has each lesson's GBytes, or NULL.
 * *whole tells whether every tree could be drawn. */
char *feedback_page(const struct run *run, const struct student_result *result,
                    const GPtrArray *files, bool *whole);
char *overview_page(const struct run *run, const GPtrArray *moves);

#endif
