/* Writes the course as static pages. It starts from the index of lessons and follows the links. */
#ifndef SITE_SITE_H
#define SITE_SITE_H

#include "core/base/json.h"

#include <cmark-gfm.h>

#define INDEX_FILE "lessons/README.md"

struct site_options {
    const char *title;
    const char *assets; /* the folder of page.html, explorers.json, the styles and the scripts */
    const char *engine; /* the WebAssembly module */
    const char *out;
    /* For a part of the course, and otherwise NULL: the ids of its lessons, and of the others. */
    const GPtrArray *chosen, *withheld;
};

/* Write the site of the course in the current folder. Each thing that is wrong, such as a broken
 * link, adds a line to problems, and the rest is still written. Returns the number of pages. */
size_t site_write(const struct site_options *options, GString *problems);

/* ---- What the generator's files share. ---- */

struct site {
    const struct site_options *options;
    GString *problems;
    GQueue *waiting;     /* the files that are still to be written, by their path in the course */
    GHashTable *reached; /* these and the finished ones */
    GPtrArray *pages;    /* of struct page */
    json_t *figures;     /* the texts of all figures, by name */
    json_t *explorers;   /* explorers.json's */
    json_t *sets;        /* the data sets that the pages' explorers use, described, by name */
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

/* site.c */
void site_save(struct site *site, const char *path, const void *bytes, size_t size);
void site_report(struct site *site, GError *error); /* frees error */
void page_report(const struct page *page, cmark_node *place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* links.c */

/* Where a file of the course goes in the site. */
char *link_destination(const char *source);

/* Have a file of the course written, unless it has been reached before. */
void link_reach(struct site *site, const char *file);

/* Whether a page's link leads into a lesson that is not published. */
bool link_is_withheld(const struct page *page, const char *url);

/* The address of what a page links to, which joins the site. NULL if the site must not hold it. */
char *link_follow(struct page *page, cmark_node *place, const char *url);

/* markdown.c: fill in a page's title, body, sections and explorers. */
void markdown_render(struct page *page, const char *text);

/* question.c: the form for a <!--number or <!--choice comment. */
char *question_form(const struct page *page, cmark_node *place, const char *comment);

/* explorer.c */

/* The frame of the explorer that a mark names: "cuts", or with settings, "cuts k=3 p=1". */
char *explorer_frame(struct page *page, cmark_node *place, const char *mark);

/* Fill in the page that lists every explorer. */
void explorer_list(struct page *page);

/* Write the engine and the data sets as scripts. */
void explorer_save_data(struct site *site);

/* layout.c: a whole page, from the template. */
char *layout_page(const struct page *page, const char *template);

#endif
