#include "quiz/wording.h"

#include "core/base/text.h"
#include "core/markdown/markdown.h"
#include "quiz/answer.h"

#include <cmark-gfm.h>
#include <math.h>
#include <stdlib.h>

enum {
    SUPPLIED_DECIMALS = 3
};

/* A course site shows a question without our style sheet. */
#define TABLE "<table border=\"1\" cellpadding=\"4\" style=\"border-collapse: collapse\">"

/* What looks like a tag stays text, and e^(x) is raised. */
static char *render(const char *markdown)
{
    cmark_node *root = markdown_parse(markdown);
    g_autoptr(GPtrArray) nodes = markdown_nodes(root);
    FOR_EACH (cmark_node, node, nodes) {
        cmark_node_type type = cmark_node_get_type(node);
        if (type != CMARK_NODE_HTML_INLINE && type != CMARK_NODE_HTML_BLOCK)
            continue;
        cmark_node *text = cmark_node_new(type == CMARK_NODE_HTML_INLINE ? CMARK_NODE_TEXT
                                                                         : CMARK_NODE_CODE_BLOCK);
        cmark_node_set_literal(text, cmark_node_get_literal(node));
        cmark_node_replace(node, text);
        cmark_node_free(node);
    }
    char *html = cmark_render_html(root, CMARK_OPT_DEFAULT, NULL);
    g_autofree char *raised = text_replace(html, "\\^\\(([^()<]*)\\)", "<sup>\\1</sup>");
    free(html);
    cmark_node_free(root);
    return text_replace(raised, "<table>", TABLE);
}

static char *render_phrase(const char *markdown)
{
    g_autofree char *html = render(markdown);
    return text_replace(html, "\\A<p>|</p>\\n\\z", "");
}

static void add_table_row(GString *html, const char *label, const char *cell, const char *name,
                          size_t first, size_t width)
{
    g_autofree char *words = render_phrase(label);
    g_string_append_printf(html, "<tr><th>%s</th>", words);
    for (size_t i = first; i < first + width; i++)
        html_add(html, "<%s>{%s[%zu]}</%s>", cell, name, i, cell);
    g_string_append(html, "</tr>\n");
}

/* Each member is an array with its label, an array with a label for each of its rows, or a list of
 * names, which is cut to the width of the arrays. */
static bool add_table(GString *html, json_t *table, const struct test *test, GError **error)
{
    const char *name;
    json_t *labels;
    size_t width = 0;
    json_object_foreach (table, name, labels) {
        int index = function_arg(test->call.function, name);
        size_t rows = MAX(json_array_size(labels), 1);
        if (index >= 0 && width && width * rows != test->call.counts[index])
            return fail_with(error, "\"table\": the rows of %s are not %zu long", name, width);
        width = index < 0 ? width : test->call.counts[index] / rows;
    }
    if (width == 0)
        return fail_with(error, "\"table\" must give the label of at least one array");
    g_string_append(html, TABLE "\n");
    json_object_foreach (table, name, labels)
        for (size_t row = 0; row < MAX(json_array_size(labels), 1); row++) {
            const char *label =
                json_string_value(json_is_array(labels) ? json_array_get(labels, row) : labels);
            if (!label)
                return fail_with(error, "\"table\": %s needs a label, or a list of them", name);
            add_table_row(html, label, function_arg(test->call.function, name) < 0 ? "th" : "td",
                          name, row * width, width);
        }
    g_string_append(html, "</table>\n");
    return true;
}

static bool add_supplied(GString *html, json_t *supply, GError **error)
{
    static const struct {
        const char *name, *before, *after;
        double (*function)(double);
    } known[] = {{"exp", "e<sup>", "</sup>", exp},
                 {"log", "ln ", "", log},
                 {"log2", "log<sub>2</sub> ", "", log2},
                 {"log10", "log<sub>10</sub> ", "", log10}};
    if (!json_is_object(supply) || !json_check_keys(supply, "exp log log2 log10", NULL))
        return fail_with(error, "\"supply\" lists numbers under exp, log, log2 or log10");
    g_string_append(html, "<p class=\"supplied\">Some of these may help:");
    const char *gap = " ";
    for (size_t k = 0; k < G_N_ELEMENTS(known); k++) {
        const json_t *list = json_object_get(supply, known[k].name);
        for (size_t i = 0; list && i < MAX(json_array_size(list), 1); i++, gap = ", ") {
            double x = json_number_value(json_array_get(list, i)), y = known[k].function(x);
            if (!json_is_number(json_array_get(list, i)) || !isfinite(y))
                return fail_with(error,
                                 "\"supply\": %s needs a list of numbers at which it is finite",
                                 known[k].name);
            g_string_append_printf(html, "%s<span data-supplies=\"%s\">%s", gap, known[k].name,
                                   known[k].before);
            html_add_number(html, x, number_decimals(x), false);
            g_string_append_printf(html, "%s = ", known[k].after);
            html_add_number(html, y, SUPPLIED_DECIMALS, false);
            g_string_append(html, "</span>");
        }
    }
    g_string_append(html, ".</p>\n");
    return true;
}

static void add_equation(GString *html, const struct arg *arg)
{
    html_add(html, "<code class=\"value\">%s = {%s}</code>", arg->label, arg->name);
}

/* Code comes with all of its inputs, apart from those that the text has given. */
static void add_arguments(GString *html, const struct question *question)
{
    const char *gap = "<p>Inputs: ";
    for (size_t i = 0; i < question->function->count; i++) {
        const struct arg *arg = &question->function->args[i];
        g_autofree char *placeholder = g_strdup_printf("{%s}", arg->name);
        if (!arg->reads || strstr(question->text, placeholder))
            continue;
        add_equation(g_string_append(html, gap), arg);
        gap = "; ";
    }
    g_string_append(html, *gap == ';' ? "</p>\n" : "");
}

static char *all_outputs(const struct function *function)
{
    GString *html = g_string_new(NULL);
    for (size_t i = 0; i < function->count; i++) {
        const struct arg *arg = &function->args[i];
        if (!arg->writes)
            continue;
        g_string_append(html, html->len ? "; " : "");
        if (strcmp(arg->name, "return") == 0)
            g_string_append(html, "returns <code>{return}</code>");
        else
            add_equation(html, arg);
    }
    return g_string_free(html, FALSE);
}

bool wording_make(const struct question *question, const struct test *test, struct wording *wording,
                  GError **error)
{
    /* A result's last paragraph is what it asks, and stands under the table. */
    bool is_result = question->kind == QUESTION_RESULT;
    const char *last = is_result ? g_strrstr(question->text, "\n\n") : NULL;
    g_autofree char *opening = last ? g_strndup(question->text, (size_t)(last - question->text))
                                    : g_strdup(question->text);
    g_autofree char *asked = render(last ? last : "");
    GString *inputs = g_string_new(NULL), *closing = g_string_new(asked);
    if (question->kind == QUESTION_CODE)
        g_string_append(closing,
                        "<p>The code may have a mistake, which need not show on these inputs. "
                        "What does it give, as written?</p>\n");
    bool fine = (!question->table || add_table(inputs, question->table, test, error)) &&
                (!question->supply || add_supplied(closing, question->supply, error));
    if (!is_result)
        add_arguments(inputs, question);
    *wording = (struct wording){
        render(opening), g_string_free(inputs, FALSE), g_string_free(closing, FALSE),
        *question->answer ? render_phrase(question->answer) : all_outputs(question->function)};
    return fine;
}

void wording_clear(struct wording *wording)
{
    g_free(wording->opening);
    g_free(wording->inputs);
    g_free(wording->closing);
    g_free(wording->answer);
}
