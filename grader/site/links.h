/* Decides what the site holds: whatever is linked to under lessons/, and the documents and data
 * sets that a lesson itself links to. A link to anything else, the solutions above all, is left as
 * plain text. */
#ifndef SITE_LINKS_H
#define SITE_LINKS_H

#include "site/page.h"

/* Where a file of the course goes in the site. */
char *link_destination(const char *source);

/* Have a file of the course written, unless it has been reached before. */
void link_reach(struct site *site, const char *file);

/* Whether a page's link leads into a lesson that is not published. */
bool link_is_withheld(const struct page *page, const char *url);

/* The address of what a page links to, which joins the site. NULL if the site must not hold it. */
char *link_follow(struct page *page, cmark_node *place, const char *url);

#endif
