/* A lesson's Markdown as HTML. */
#ifndef SITE_MARKDOWN_H
#define SITE_MARKDOWN_H

#include "site/page.h"

/* Fill in a page's title, body, sections and explorers. */
void markdown_render(struct page *page, const char *text);

#endif
