#include "export/grid.h"

#include "core/base/text.h"
#include "core/markdown/markdown.h"

#include <csv.h>
#include <stdlib.h>

struct grid *grid_new(void)
{
    struct grid *grid = g_new(struct grid, 1);
    *grid = (struct grid){g_string_new(NULL),
                          g_ptr_array_new_with_free_func((GDestroyNotify)cmark_node_free), false};
    return grid;
}

void grid_free(struct grid *grid)
{
    g_string_free(grid->aligns, TRUE);
    g_ptr_array_unref(grid->cells);
    g_free(grid);
}

void paragraph_add(cmark_node *paragraph, cmark_node_type type, const char *text)
{
    cmark_node *node = cmark_node_new(type);
    g_autofree char *safe = text_safe(text);
    cmark_node_set_literal(node, g_strdelimit(safe, "\n\t", ' '));
    cmark_node_append_child(paragraph, node);
}

cmark_node *grid_add_cell(struct grid *grid, const char *text)
{
    cmark_node *cell = cmark_node_new(CMARK_NODE_PARAGRAPH);
    if (*text)
        paragraph_add(cell, CMARK_NODE_TEXT, text);
    g_ptr_array_add(grid->cells, cell);
    return cell;
}

void grid_add_column(struct grid *grid, const char *title)
{
    g_string_append_c(grid->aligns, 'l');
    grid_add_cell(grid, title);
}

static bool ends_row(const struct grid *grid, guint cell)
{
    return (cell + 1) % grid->aligns->len == 0;
}

/* A negative number stays a number, with the minus sign that spreadsheets know. */
static char *csv_text(cmark_node *cell)
{
    g_autofree char *text = markdown_words(cell);
    g_autofree char *digits =
        strlen(text) < 40 ? text_match(text, "\\A(?:-|−)([\\d.,]*\\d(e[-+]?\\d+)?%?)\\z") : NULL;
    return digits ? g_strconcat("-", digits, NULL) : text_inert(text);
}

char *grid_csv(const struct grid *grid)
{
    /* The byte-order mark tells Excel that the file is UTF-8. */
    GString *csv = g_string_new("\xef\xbb\xbf");
    for (guint i = 0; i < grid->cells->len; i++) {
        g_autofree char *text = csv_text(grid->cells->pdata[i]);
        size_t size = csv_write(NULL, 0, text, strlen(text));
        g_autofree char *quoted = g_malloc0(size + 1);
        csv_write(quoted, size, text, strlen(text));
        g_string_append(csv, strpbrk(text, ",;\" ") ? quoted : text);
        g_string_append_c(csv, ends_row(grid, i) ? '\n' : ',');
    }
    return g_string_free(csv, FALSE);
}

static char *paragraph_markdown(cmark_node *paragraph)
{
    char *rendered = cmark_render_commonmark(paragraph, CMARK_OPT_NOBREAKS, 0);
    /* cmark guards the start of a line, as in "0\.5", which a cell or a heading does not need. */
    char *text = g_strchomp(text_replace(rendered, "\\A(\\d*)\\\\(?=[-+=.)])", "\\1"));
    free(rendered);
    return text;
}

char *markdown_escape(const char *text)
{
    g_autoptr(Grid) grid = grid_new();
    return paragraph_markdown(grid_add_cell(grid, text));
}

char *grid_markdown(const struct grid *grid)
{
    GString *table = g_string_new(NULL);
    for (guint i = 0; i < grid->cells->len; i++) {
        g_autofree char *text = paragraph_markdown(grid->cells->pdata[i]);
        g_autofree char *barred = text_replace(text, "\\|", "\\\\|");
        g_string_append_printf(table, "| %s %s", barred, ends_row(grid, i) ? "|\n" : "");
        if (i + 1 != grid->aligns->len)
            continue;
        for (const char *align = grid->aligns->str; *align; align++)
            g_string_append(table, *align == 'r' ? "|--:" : *align == 'c' ? "|:-:" : "|---");
        g_string_append(table, "|\n");
    }
    return g_string_free(table, FALSE);
}
