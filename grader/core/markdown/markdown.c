#include "core/markdown/markdown.h"

#include "core/base/record.h"
#include "core/base/text.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <stdlib.h>
#include <string.h>

cmark_node *markdown_parse(const char *text)
{
    static const char *const extensions[] = {"table", "strikethrough", "autolink"};
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(extensions[i]));
    cmark_parser_feed(parser, text, strlen(text));
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return document;
}

GPtrArray *markdown_nodes(cmark_node *root)
{
    GPtrArray *nodes = g_ptr_array_new();
    cmark_iter *iter = cmark_iter_new(root);
    for (cmark_event_type event; (event = cmark_iter_next(iter)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(iter);
        bool seen = nodes->len && nodes->pdata[nodes->len - 1] == node;
        if (!seen && (event == CMARK_EVENT_EXIT || !cmark_node_first_child(node)))
            g_ptr_array_add(nodes, node);
    }
    cmark_iter_free(iter);
    return nodes;
}

char *markdown_words(cmark_node *node)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) nodes = markdown_nodes(node);
    FOR_EACH (cmark_node, part, nodes) {
        cmark_node_type type = cmark_node_get_type(part);
        if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE)
            g_string_append(text, cmark_node_get_literal(part));
        else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
            g_string_append_c(text, ' ');
    }
    return g_string_free(text, FALSE);
}

/* cmark's lines and columns are wrong for inline nodes after a line break, so they cannot say what
 * to delete. Instead, a copy of the text is parsed in which each piece of punctuation that may
 * matter is followed by a tag with its offset. The node that a tag ends up in shows what it belongs
 * to. */
#define TAG "\xEF\xB7\x90" /* U+FDD0, which Unicode sets aside for a program's own use */

static gboolean add_tag(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *unused)
{
    int start, end;
    g_match_info_fetch_pos(match, 0, &start, &end);
    g_string_append_printf(out, "%.*s" TAG "%d;", end - start,
                           g_match_info_get_string(match) + start, start);
    return FALSE;
}

static cmark_node *parse_tagged(const char *text, const char *punctuation)
{
    g_autoptr(GRegex) regex = g_regex_new(punctuation, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *tagged = g_regex_replace_eval(regex, text, -1, 0, 0, add_tag, NULL, NULL);
    return markdown_parse(tagged);
}

/* The offset in the tag that starts a node's text, which may be NULL. `size` if there is none. */
static size_t tagged_offset(const char *literal, size_t size)
{
    bool is_tagged = literal && g_str_has_prefix(literal, TAG);
    size_t offset = is_tagged ? strtoul(literal + strlen(TAG), NULL, 10) : size;
    return MIN(offset, size);
}

/* What is left of a copy of the text, of this size, in which deleted bytes were set to 0. */
static char *close_gaps(char *copy, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if (copy[i])
            copy[kept++] = copy[i];
    copy[kept] = '\0';
    return copy;
}

char *markdown_without_comments(const char *text)
{
    size_t size = strlen(text);
    g_autofree bool *in_code = g_new0(bool, size + 1);
    cmark_node *document = parse_tagged(text, "<!--");
    g_autoptr(GPtrArray) nodes = markdown_nodes(document);
    FOR_EACH (cmark_node, node, nodes) {
        cmark_node_type type = cmark_node_get_type(node);
        if (type != CMARK_NODE_CODE && type != CMARK_NODE_CODE_BLOCK)
            continue;
        for (const char *tag = cmark_node_get_literal(node); (tag = strstr(tag, TAG)); tag++)
            in_code[tagged_offset(tag, size)] = true;
    }
    cmark_node_free(document);

    char *copy = g_strdup(text);
    for (const char *start = text, *end; (start = strstr(start, "<!--")); start = end) {
        const char *close = in_code[start - text] ? NULL : strstr(start + strlen("<!--"), "-->");
        end = close ? close + strlen("-->") : start + 1;
        if (close && *end == '\n' && (start == text || start[-1] == '\n'))
            end++;
        if (close)
            memset(copy + (start - text), 0, (size_t)(end - start));
    }
    return close_gaps(copy, size);
}

/* "[", "](" and ")", but not the ")" of a list's number, where a tag would undo the list. */
#define LINK_PUNCTUATION "^[ >]*\\d+\\)(*SKIP)(*FAIL)|\\[|\\]\\(\\s*<?|\\)"

char *markdown_without_links(const char *text, bool (*keeps)(const char *target, void *context),
                             void *context)
{
    size_t size = strlen(text);
    char *copy = g_strdup(text);
    cmark_node *document = parse_tagged(text, LINK_PUNCTUATION);
    g_autoptr(GPtrArray) nodes = markdown_nodes(document);
    FOR_EACH (cmark_node, node, nodes) {
        const char *url = cmark_node_get_url(node); /* NULL except in a link or a picture */
        size_t open = tagged_offset(cmark_node_get_literal(cmark_node_first_child(node)), size);
        size_t middle = tagged_offset(url, size);
        size_t close = tagged_offset(cmark_node_get_literal(cmark_node_next(node)), size);
        if (!(open < middle && middle < close && close < size))
            continue;
        g_autofree char *target = text_replace(url, TAG "\\d+;", "");
        if (keeps(target, context))
            continue;
        size_t marks =
            cmark_node_get_type(node) == CMARK_NODE_IMAGE && open > 0 ? 2 : 1; /* ![ or [ */
        memset(copy + open + 1 - marks, 0, marks);
        memset(copy + middle, 0, close + 1 - middle);
    }
    cmark_node_free(document);
    return close_gaps(copy, size);
}
