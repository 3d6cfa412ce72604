/* Markdown as GitHub reads it, on top of cmark-gfm. Only the instructor's programs link this. */
#ifndef CORE_MARKDOWN_MARKDOWN_H
#define CORE_MARKDOWN_MARKDOWN_H

#include <glib.h>
#include <stdbool.h>

struct cmark_node;

/* Release the tree with cmark_node_free. */
struct cmark_node *markdown_parse(const char *text);

/* The nodes of a tree as they are now, each after its children. */
GPtrArray *markdown_nodes(struct cmark_node *root);

/* The words under a node, without their formatting. */
char *markdown_words(struct cmark_node *node);

/* These two only delete. What is left of the text keeps every byte, and so its layout. */

/* text without its HTML comments, and without the lines that held nothing else. */
char *markdown_without_comments(const char *text);

/* text in which each [link](target) or ![picture](target) that `keeps` refuses is just its words.
 */
char *markdown_without_links(const char *text, bool (*keeps)(const char *target, void *context),
                             void *context);

#endif
