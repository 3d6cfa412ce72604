/* Renders a lesson's Markdown. cmark-gfm parses it, the tree is edited here, and cmark-gfm writes
 * it out. Of the HTML in a lesson only a few plain tags are kept; the rest shows as text. */
#include "site/markdown.h"

#include "core/base/text.h"
#include "core/markdown/markdown.h"
#include "site/explorer.h"
#include "site/links.h"
#include "site/question.h"
#include "site/typeset.h"

#include <stdlib.h>

#define COMMENT "<!--(?s:.*?)-->"

static bool is_inline(cmark_node *node)
{
    return (cmark_node_get_type(node) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_INLINE;
}

/* A node of finished HTML that can stand beside `like`. */
static cmark_node *html_node(cmark_node *like, const char *html)
{
    cmark_node *node =
        cmark_node_new(is_inline(like) ? CMARK_NODE_HTML_INLINE : CMARK_NODE_HTML_BLOCK);
    cmark_node_set_literal(node, html);
    return node;
}

/* Put html, which is freed, in a node's place. */
static void replace(cmark_node *node, char *html)
{
    cmark_node_replace(node, html_node(node, html));
    cmark_node_free(node);
    g_free(html);
}

static void wrap(cmark_node *node, const char *open, const char *close)
{
    cmark_node_insert_before(node, html_node(node, open));
    cmark_node_insert_after(node, html_node(node, close));
}

/* Give a heading the anchor that GitHub gives it. */
static void edit_heading(struct page *page, cmark_node *node)
{
    g_autofree char *title = markdown_words(node);
    g_autofree char *lower = g_utf8_strdown(title, -1);
    g_autofree char *slug = g_strdelimit(replace_characters(lower, "[^\\w -]", ""), " ", '-');
    char *id = g_strdup(slug);
    for (int repeat = 1; g_hash_table_contains(page->ids, id); repeat++) {
        g_free(id);
        id = g_strdup_printf("%s-%d", slug, repeat);
    }
    g_hash_table_add(page->ids, id);
    g_autofree char *anchor = g_markup_printf_escaped("<span id=\"%s\"></span>", id);
    cmark_node *mark = cmark_node_new(CMARK_NODE_HTML_INLINE);
    cmark_node_set_literal(mark, anchor);
    cmark_node_prepend_child(node, mark);
    if (cmark_node_get_heading_level(node) == 1 && !page->title)
        page->title = g_strdup(title);
    if (cmark_node_get_heading_level(node) == 2)
        html_add(page->sections, "<li><a href=\"#%s\">%s</a></li>\n", id, title);
}

static void edit_link(struct page *page, cmark_node *node)
{
    g_autofree char *url = link_follow(page, node, cmark_node_get_url(node));
    if (url) {
        cmark_node_set_url(node, url);
        return;
    }
    while (cmark_node_first_child(node))
        cmark_node_insert_before(node, cmark_node_first_child(node));
    cmark_node_free(node);
}

/* A picture from elsewhere becomes a link, since the site asks nothing of the network. */
static void edit_image(struct page *page, cmark_node *node)
{
    g_autofree char *url = link_follow(page, node, cmark_node_get_url(node));
    g_autofree char *words = markdown_words(node);
    if (!url)
        replace(node, g_markup_escape_text(words, -1));
    else if (g_uri_peek_scheme(url))
        replace(node, g_markup_printf_escaped("<a href=\"%s\">%s</a>", url, words));
    else
        replace(node, g_markup_printf_escaped("<a class=\"picture\" href=\"%s\">"
                                              "<img src=\"%s\" alt=\"%s\"></a>",
                                              url, url, words));
}

/* Where the question that ends at `answer` begins: the nearest paragraph that opens in bold. */
static cmark_node *question_start(cmark_node *answer)
{
    for (cmark_node *node = cmark_node_previous(answer); node; node = cmark_node_previous(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_HEADING ||
            (type == CMARK_NODE_HTML_BLOCK && strstr(cmark_node_get_literal(node), "</details>")))
            break;
        if (type == CMARK_NODE_PARAGRAPH &&
            cmark_node_get_type(cmark_node_first_child(node)) == CMARK_NODE_STRONG)
            return node;
    }
    return answer;
}

static char *with_safe_tags(const char *html)
{
    g_autofree char *bare = text_replace(html, COMMENT, "");
    g_autofree char *escaped = g_markup_escape_text(bare, -1);
    return text_replace(escaped, "&lt;(/?(?:details|summary|sub|sup|kbd)|br ?/?)&gt;", "<\\1>");
}

/* *in_question says whether a question's section is open. */
static void edit_html(struct page *page, cmark_node *node, bool *in_question)
{
    const char *html = cmark_node_get_literal(node);
    g_autofree char *mark = text_match(html, "<!--explorer +(.*?) *-->");
    g_autofree char *comment = text_match(html, "<!--((?:number|choice)\\b(?s:.*?))-->");
    g_autofree char *safe = with_safe_tags(html);
    g_autofree char *added = NULL;
    if (mark && !is_inline(node)) {
        added = explorer_frame(page, node, mark);
    } else if (comment && strstr(safe, "<details>")) {
        added = question_form(page, node, comment);
        cmark_node_insert_before(question_start(node),
                                 html_node(node, "<section class=\"question\">"));
        *in_question = true;
    } else if (mark || comment) {
        page_report(page, node,
                    mark ? "an explorer's mark needs a line to itself"
                         : "a question's comment must directly follow its <summary>");
    }
    if (strstr(safe, "&lt;!--"))
        page_report(page, node, "a comment is not closed; a blank line may have cut it short");
    bool closes = *in_question && strstr(safe, "</details>");
    *in_question &= !closes;
    g_autofree char *whole =
        g_strconcat(added ? added : "", safe, closes ? "</section>" : "", NULL);
    cmark_node_set_literal(node, whole);
}

/* Whether a part of the page has links, and all of them lead to lessons that are not published. */
static bool leads_only_to_withheld(const struct page *page, cmark_node *part)
{
    g_autoptr(GPtrArray) nodes = markdown_nodes(part);
    bool has_link = false;
    FOR_EACH (cmark_node, node, nodes) {
        if (cmark_node_get_type(node) != CMARK_NODE_LINK)
            continue;
        if (!link_is_withheld(page, cmark_node_get_url(node)))
            return false;
        has_link = true;
    }
    return has_link;
}

/* Take the lessons that are not published out of the index: their rows, items and paragraphs, and
 * any table or list that holds nothing else. */
static void shorten_index(const struct page *page, cmark_node *parent)
{
    for (cmark_node *node = cmark_node_first_child(parent), *next; node; node = next) {
        next = cmark_node_next(node);
        if (leads_only_to_withheld(page, node))
            cmark_node_free(node);
        else if (cmark_node_get_type(node) == CMARK_NODE_LIST ||
                 strcmp(cmark_node_get_type_string(node), "table") == 0)
            shorten_index(page, node);
    }
}

static void edit_structure(struct page *page, cmark_node *document)
{
    g_autoptr(GPtrArray) nodes = markdown_nodes(document);
    bool in_question = false;
    FOR_EACH (cmark_node, node, nodes) {
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
            edit_html(page, node, &in_question);
        else if (type == CMARK_NODE_HEADING)
            edit_heading(page, node);
        else if (type == CMARK_NODE_LINK)
            edit_link(page, node);
        else if (type == CMARK_NODE_IMAGE)
            edit_image(page, node);
        else if (strcmp(cmark_node_get_type_string(node), "table") == 0)
            wrap(node, "<div class=\"scroll\" tabindex=\"0\">", "</div>");
    }
}

/* A setting such as "T = 2" stays on one line. */
static char *running_text(const char *text)
{
    g_autofree char *tied = replace_characters(text, "\\b(\\pL) = ", "\\1\u00A0=\u00A0");
    return typeset_prose(tied);
}

/* Run after edit_structure, which reads the plain text that this replaces. */
static void edit_text(cmark_node *document)
{
    g_autoptr(GPtrArray) nodes = markdown_nodes(document);
    FOR_EACH (cmark_node, node, nodes) {
        const char *text = cmark_node_get_literal(node);
        if (cmark_node_get_type(node) == CMARK_NODE_TEXT)
            replace(node, running_text(text));
        else if (cmark_node_get_type(node) == CMARK_NODE_CODE_BLOCK)
            replace(node, typeset_block(cmark_node_get_fence_info(node), text));
    }
}

void markdown_render(struct page *page, const char *text)
{
    cmark_node *document = markdown_parse(text);
    if (strcmp(page->source, INDEX_FILE) == 0)
        shorten_index(page, document);
    edit_structure(page, document);
    edit_text(document);
    char *html = cmark_render_html(document, CMARK_OPT_UNSAFE, NULL);
    g_string_append(page->body, html);
    if (!page->title)
        page->title = g_strdup(page->source);
    free(html);
    cmark_node_free(document);
}
