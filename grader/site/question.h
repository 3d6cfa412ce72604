/* Predict-first questions. */
#ifndef SITE_QUESTION_H
#define SITE_QUESTION_H

#include "site/page.h"

/* The form for a <!--number or <!--choice comment. */
char *question_form(const struct page *page, cmark_node *place, const char *comment);

#endif
