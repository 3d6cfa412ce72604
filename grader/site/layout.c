/* Puts a page's body into page.html, with the list of lessons and the scripts that it needs. */
#include "site/layout.h"

#include "core/base/text.h"

/* In the order that they run. An explorer's own script follows them. */
static const char *const explorer_scripts[] = {"engine", "sampler",  "view",     "format",
                                               "charts", "branches", "settings", "explorer"};

/* A title such as "05. Top-p" has its number set apart. */
static void add_entry(GString *menu, const struct page *here, const struct page *page)
{
    g_autofree char *number = text_match(page->title, "^(\\d+)\\. ");
    g_autofree char *address = g_uri_escape_string(page->path, "/", FALSE);
    html_add(menu, "<li><a href=\"%s%s\"", here->root, address);
    g_string_append(menu, page == here ? " aria-current=\"page\">" : ">");
    html_add(menu, "<span class=\"number\">%s</span> %s</a>", number ? number : "",
             page->title + (number ? strlen(number) + strlen(". ") : 0));
    if (page == here && page->sections->len)
        g_string_append_printf(menu, "\n<ul>\n%s</ul>", page->sections->str);
    g_string_append(menu, "</li>\n");
}

static char *entries(const struct page *here, const char *pattern)
{
    GString *menu = g_string_new(NULL);
    FOR_EACH (const struct page, page, here->site->pages)
        if (g_regex_match_simple(pattern, page->source, 0, 0))
            add_entry(menu, here, page);
    return g_string_free(menu, FALSE);
}

static char *scripts(const struct page *page)
{
    GString *html = g_string_new(NULL);
    size_t shared = page->explorers->len ? G_N_ELEMENTS(explorer_scripts) : 0;
    for (size_t i = 0; i < shared + page->explorers->len; i++)
        html_add(html, "<script defer src=\"%sassets/%s%s.js\"></script>\n", page->root,
                 i < shared ? "" : "explore-",
                 i < shared ? explorer_scripts[i] : (char *)page->explorers->pdata[i - shared]);
    return g_string_free(html, FALSE);
}

static gboolean fill_slot(const GMatchInfo *match, GString *html, void *slots)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    for (const char *const *slot = slots; *slot; slot += 2)
        if (strcmp(slot[0], name) == 0)
            g_string_append(html, slot[1]);
    return FALSE;
}

char *layout_page(const struct page *page, const char *template)
{
    g_autofree char *title = g_markup_escape_text(page->title, -1);
    g_autofree char *course = g_markup_escape_text(page->site->options->title, -1);
    g_autofree char *lessons = entries(page, "^lessons/[^/]+/README\\.md$");
    g_autofree char *others = entries(page, "^(docs/.*\\.md)?$");
    g_autofree char *needed = scripts(page);
    const char *slots[] = {"title",    title,     "course", course,          "root",
                           page->root, "lessons", lessons,  "others",        others,
                           "scripts",  needed,    "body",   page->body->str, NULL};
    g_autoptr(GRegex) slot = g_regex_new("\\{\\{(\\w+)\\}\\}", 0, 0, NULL);
    return g_regex_replace_eval(slot, template, -1, 0, 0, fill_slot, slots, NULL);
}
