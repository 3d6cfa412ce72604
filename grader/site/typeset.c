#include "site/typeset.h"

#include "core/base/text.h"

#include <string.h>

/* Group n of the pattern gets the class of index n. */
static const char *const c_classes[] = {NULL, "comment", "string", "blank", "keyword", "number"};
static const char c_pattern[] =
    "(/\\*(?s:.*?)\\*/|//.*)"
    "|(\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])++'|(?<=#include )<.*>)"
    "|\\b(____)\\b"
    "|(^#\\w+|\\b(?:bool|break|case|char|const|continue|default|do|double|else|enum|float|for|goto"
    "|if|int|long|return|sizeof|static|struct|switch|typedef|unsigned|void|while|\\w+_t)\\b)"
    "|\\b(\\d[\\w.]*|true|false|NULL|INFINITY)\\b";

char *replace_characters(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *typeset_prose(const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    if (!strchr(text, '^') && !strstr(text, "\u2423"))
        return g_steal_pointer(&escaped);
    /* Few book faces have a readable mark for a space. */
    g_autofree char *spaced = text_replace(escaped, "\u2423", "<span class=\"space\">\\0</span>");
    return replace_characters(spaced,
                              "(?<=[\\w)])\\^(?:\\(((?:[^()]|\\((?1)\\))++)\\)"
                              "|([\u2212-]?(?:\\d+(?:[.,]\\d+)*|\\p{L}+)))",
                              "<sup>\\1\\2</sup>");
}

static void add_plain(GString *html, const char *from, const char *to)
{
    g_autofree char *escaped = g_markup_escape_text(from, to - from);
    g_string_append(html, escaped);
}

static void add_c(GString *html, const char *code)
{
    g_autoptr(GRegex) regex = g_regex_new(c_pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0, start, end;
    for (g_regex_match(regex, code, 0, &match); g_match_info_fetch_pos(match, 0, &start, &end);) {
        add_plain(html, code + done, code + start);
        html_add(html, "<span class=\"%s\">", c_classes[g_match_info_get_match_count(match) - 1]);
        add_plain(html, code + start, code + end);
        g_string_append(html, "</span>");
        done = end;
        if (!g_match_info_next(match, NULL))
            break;
    }
    html_add(html, "%s", code + done);
}

/* Whether a block is equations or a single line, with no drawing. */
static gboolean is_formula(const char *text)
{
    const char *one_line = "\\A[^\\n]+\\n?\\z", *equations = "\\A(\\S.* = .*(\\n|\\z))+\\z";
    return !g_regex_match_simple("[\\x{2500}-\\x{257F}]", text, 0, 0) &&
           (g_regex_match_simple(one_line, text, 0, 0) ||
            g_regex_match_simple(equations, text, 0, 0));
}

/* A wide gap divides formulas that share a line. Each is cut into terms, before an equals sign or
 * at a double space, which is where it breaks if it must. */
static void add_formulas(GString *html, const char *text)
{
    g_autofree char *prose = typeset_prose(text);
    g_autofree char *parted = text_replace(prose, " {3,}+(?!=)", "</i></span><span><i>");
    g_autofree char *terms = text_replace(parted, " +(?== )|  (?=\\S+  )", "</i> <i>");
    g_autofree char *lines = text_replace(terms, "^(.+)$", "<p><span><i>\\1</i></span></p>");
    g_string_append_printf(html, "<div class=\"formula\">%s</div>\n", lines);
}

char *typeset_block(const char *language, const char *text)
{
    GString *html = g_string_new(NULL);
    if (strcmp(language, "text") == 0 && is_formula(text)) {
        add_formulas(html, text);
        return g_string_free(html, FALSE);
    }
    html_add(html, "<pre tabindex=\"0\" data-language=\"%s\"><code>", language);
    if (strcmp(language, "c") == 0)
        add_c(html, text);
    else
        html_add(html, "%s", text);
    return g_string_free(g_string_append(html, "</code></pre>\n"), FALSE);
}
