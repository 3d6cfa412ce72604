/* The tables and the pictures that a lesson's README shows. */
#include "export/item.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/markdown/markdown.h"
#include "export/credits.h"

#include <cmark-gfm-core-extensions.h>

/* The name of the figure whose mark this node is; NULL if it is none. */
static char *figure_marked(cmark_node *node)
{
    const char *literal = node ? cmark_node_get_literal(node) : NULL;
    return literal ? text_match(literal, "\\A<!--=(.*?)-->") : NULL;
}

/* Copy a cell's contents, without what means nothing outside the lesson: its HTML, and its links'
 * targets. The name of each figure in it is added to figures. */
static void copy_inlines(cmark_node *from, cmark_node *to, GString *figures)
{
    for (cmark_node *node = cmark_node_first_child(from); node; node = cmark_node_next(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE) {
            paragraph_add(to, type, cmark_node_get_literal(node));
        } else if (type == CMARK_NODE_HTML_INLINE) {
            g_autofree char *figure = figure_marked(node);
            if (figure)
                g_string_append_printf(figures, "\"%s\"", figure);
            if (g_str_has_prefix(cmark_node_get_literal(node), "<br"))
                paragraph_add(to, CMARK_NODE_TEXT, " ");
        } else if (type == CMARK_NODE_STRONG || type == CMARK_NODE_EMPH) {
            cmark_node_append_child(to, cmark_node_new(type));
            copy_inlines(node, cmark_node_last_child(to), figures);
        } else {
            copy_inlines(node, to, figures);
        }
    }
}

static struct grid *grid_of(cmark_node *table, GString *figures)
{
    struct grid *grid = grid_new();
    const uint8_t *aligns = cmark_gfm_extensions_get_table_alignments(table);
    for (uint16_t i = 0; i < cmark_gfm_extensions_get_table_columns(table); i++)
        g_string_append_c(grid->aligns, aligns[i] ? (char)aligns[i] : 'l');
    for (cmark_node *row = cmark_node_first_child(table); row; row = cmark_node_next(row))
        for (cmark_node *from = cmark_node_first_child(row); from; from = cmark_node_next(from))
            copy_inlines(from, grid_add_cell(grid, ""), figures);
    return grid;
}

/* Whether a table names a model, by the first word of its name, that none of its own sets is of. */
static bool names_another_model(const struct chapter *chapter, const struct item *item)
{
    g_autofree char *text = grid_csv(item->table);
    FOR_EACH (const nt_data, set, chapter->sets) {
        g_autofree char *family = g_strndup(set->model, strcspn(set->model, " "));
        bool own = false;
        FOR_EACH (const nt_data, named, item->sets)
            own |= g_str_has_prefix(named->model, family);
        if (*family && !own && strstr(text, family))
            return true;
    }
    return false;
}

/* A table without a figure was typed, and comes from no data set. A figure is usually named after
 * its set. Where that does not settle it, all of the lesson's sets are credited. */
static void add_table(struct chapter *chapter, cmark_node *table, const char *heading)
{
    g_autofree char *figure = figure_marked(cmark_node_previous(table));
    g_autoptr(GString) figures = g_string_new(NULL);
    if (figure)
        g_string_printf(figures, "\"%s\"", figure);
    struct item *item = chapter_add(chapter, figure ? figure : heading, heading);
    item->table = grid_of(table, figures);
    credits_add_named(item->sets, chapter->sets, figures->str);
    if (figures->len > 0 && (item->sets->len == 0 || names_another_model(chapter, item)))
        item_credit_all(item, chapter);
}

/* Each picture in the lesson's folder, under the words that the README has for it. */
static void add_pictures(struct chapter *chapter, GTree *descriptions)
{
    g_autoptr(GPtrArray) paths = files_matching("lessons/%s/*.svg", chapter->id);
    FOR_EACH (const char, path, paths) {
        g_autofree char *file = g_path_get_basename(path);
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".svg"));
        const char *description = g_tree_lookup(descriptions, file);
        struct item *item = chapter_add(chapter, name, description ? description : name);
        item->picture = g_strdup(path);
        item_credit_all(item, chapter);
    }
}

bool chapter_add_shown(struct chapter *chapter, GError **error)
{
    g_autofree char *path = g_build_filename("lessons", chapter->id, "README.md", NULL);
    g_autofree char *text = file_read(path, error);
    if (!text)
        return false;
    g_autofree char *safe = text_safe(text);
    cmark_node *document = markdown_parse(safe);
    g_autoptr(GPtrArray) nodes = markdown_nodes(document);
    g_autoptr(GTree) descriptions = map_new();
    g_autofree char *heading = g_strdup(chapter->id);
    FOR_EACH (cmark_node, node, nodes) {
        cmark_node_type type = cmark_node_get_type(node);
        bool has_words = type == CMARK_NODE_HEADING || type == CMARK_NODE_IMAGE;
        g_autofree char *words = has_words ? markdown_words(node) : NULL;
        if (type == CMARK_NODE_HEADING)
            record_set(&heading, words);
        if (type == CMARK_NODE_HEADING && cmark_node_get_heading_level(node) == 1)
            record_set(&chapter->title, words);
        if (type == CMARK_NODE_IMAGE)
            map_set(descriptions, cmark_node_get_url(node), words);
        if (strcmp(cmark_node_get_type_string(node), "table") == 0)
            add_table(chapter, node, heading);
    }
    cmark_node_free(document);
    add_pictures(chapter, descriptions);
    return true;
}
