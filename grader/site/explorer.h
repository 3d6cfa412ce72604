/* The explorers of explorers.json, and the files that they load. */
#ifndef SITE_EXPLORER_H
#define SITE_EXPLORER_H

#include "site/page.h"

struct explorer {
    char *name, *title, *task;
    GPtrArray *choices; /* of data, in the order of its menu */
};

/* The list of struct explorer in a file; NULL on failure. */
GPtrArray *explorers_read(const char *path, GError **error);

/* The frame of the explorer that a mark names: "cuts", or with settings, "cuts k=3 p=1". */
char *explorer_frame(struct page *page, cmark_node *place, const char *mark);

/* Fill in the page that lists every explorer. */
void explorer_list(struct page *page);

/* Write the engine, the sampler's settings and the data sets as scripts. */
void explorer_save_data(struct site *site);

#endif
