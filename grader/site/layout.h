/* What surrounds a page's body. */
#ifndef SITE_LAYOUT_H
#define SITE_LAYOUT_H

#include "site/page.h"

/* A whole page, from the template. */
char *layout_page(const struct page *page, const char *template);

#endif
