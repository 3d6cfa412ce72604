/* A table of formatted text, and its forms as CSV and Markdown. */
#ifndef EXPORT_GRID_H
#define EXPORT_GRID_H

#include "core/base/record.h"

#include <cmark-gfm.h>

typedef struct grid {
    GString *aligns;  /* l, c or r for each column */
    GPtrArray *cells; /* of cmark's paragraphs, row by row, with the titles first */
    bool is_long;     /* it may need several pages, and has a rule after each row */
} Grid;

struct grid *grid_new(void);
void grid_free(struct grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Add a column with its title. All columns come before any other cell. */
void grid_add_column(struct grid *grid, const char *title);

/* Add the next cell, which starts with this plain text. It stays the grid's. */
cmark_node *grid_add_cell(struct grid *grid, const char *text);

/* Add CMARK_NODE_TEXT or CMARK_NODE_CODE to a paragraph. */
void paragraph_add(cmark_node *paragraph, cmark_node_type type, const char *text);

/* Plain text as one line of Markdown. */
char *markdown_escape(const char *text);

char *grid_csv(const struct grid *grid);
char *grid_markdown(const struct grid *grid);

#endif
