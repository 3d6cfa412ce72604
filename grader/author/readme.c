#include "author/readme.h"

#include "author/facts.h"
#include "core/edit/solution.h"

#define OPEN "<!--="
#define CLOSE "<!--/-->"

static char *figure_text(const char *name, const GPtrArray *figures, const char *stub,
                         GError **error)
{
    if (texts_get(figures, name))
        return g_strchomp(g_strdup(texts_get(figures, name)));
    if (!g_str_has_prefix(name, "stub:"))
        return facts_text(name, error);
    g_autofree char *function = source_function(stub, name + strlen("stub:"));
    if (!function)
        (void)fail_with(error, "there is no figure called %s", name);
    return function ? g_strdup_printf("```c\n%s\n```", function) : NULL;
}

int readme_line(const char *text, const char *place)
{
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

/* Append the figure whose mark opens at *at, and move *at to its closing mark. */
static bool fill_one(GString *out, const char **at, const GPtrArray *figures, const char *stub,
                     GError **error)
{
    const char *start = *at + strlen(OPEN);
    const char *end = strstr(start, "-->");
    const char *close = strstr(start, CLOSE);
    const char *next = strstr(start, OPEN);
    if (!close || end > close || (next && next < close))
        return fail_with(error, "a figure lacks its closing " CLOSE);
    g_autofree char *name = g_strndup(start, (size_t)(end - start));
    g_autofree char *text = figure_text(name, figures, stub, error);
    if (!text)
        return false;

    const char *line = strrchr(out->str, '\n');
    line = line ? line + 1 : out->str;
    bool starts_line =
        !line[strspn(line, " >-*" G_CSET_DIGITS ".")] && !g_str_has_suffix(line, "**");
    bool block = end[strlen("-->")] == '\n';
    if (!block && (starts_line || strchr(text, '\n')))
        return fail_with(error,
                         starts_line
                             ? "%s starts a line of prose, which Markdown would take for HTML"
                             : "%s has several lines, so its marks need their own",
                         name);
    g_string_append_printf(out, block ? OPEN "%s-->\n\n%s\n\n" : OPEN "%s-->%s", name, text);
    *at = close;
    return true;
}

char *readme_fill(const char *path, const char *text, const GPtrArray *figures, const char *stub,
                  GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const char *at = text;
    for (const char *mark; (mark = strstr(at, OPEN));) {
        g_string_append_len(out, at, mark - at);
        at = mark;
        if (fill_one(out, &at, figures, stub, error))
            continue;
        g_prefix_error(error, "%s:%d: ", path, readme_line(text, mark));
        return NULL;
    }
    return g_strconcat(out->str, at, NULL);
}
