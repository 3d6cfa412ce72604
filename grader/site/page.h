/* A site that is being written, its pages, and what is wrong with them. */
#ifndef SITE_PAGE_H
#define SITE_PAGE_H

#include "core/base/record.h"
#include "site/site.h"

#include <cmark-gfm.h>

struct site {
    const struct site_options *options;
    GString *problems;
    GQueue *waiting;     /* the files that are still to be written, by their path in the course */
    GHashTable *reached; /* these and the finished ones */
    GPtrArray *pages;    /* of struct page */
    GPtrArray *figures;  /* of struct named_text */
    const GPtrArray *explorers; /* of struct explorer: all that explorers.json has */
    GPtrArray *sets;            /* of struct page_data: those that the pages' explorers use */
};

struct page {
    struct site *site;
    char *source; /* "lessons/05-top-p/README.md" */
    char *path;   /* "05-top-p/index.html" */
    char *root;   /* "../" */
    char *title;
    GString *body;
    GString *sections;    /* list items that link to its headings */
    GPtrArray *explorers; /* their names */
    GHashTable *ids;
};

/* An empty page, which the site owns and releases with page_free. */
struct page *page_new(struct site *site, const char *source, const char *path);
void page_free(void *data);
bool page_has_explorer(const struct page *page, const char *name);

void site_save(struct site *site, const char *path, const void *bytes, size_t size);
void site_report(struct site *site, GError *error); /* frees error */
void page_report(const struct page *page, cmark_node *place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
