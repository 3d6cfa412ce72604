#include "site/links.h"

#include "core/base/files.h"
#include "core/base/text.h"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

char *link_destination(const char *source)
{
    const char *path = source + (g_str_has_prefix(source, "lessons/") ? strlen("lessons/") : 0);
    g_autofree char *indexed = text_replace(path, "(^|/)README\\.md$", "\\1index.md");
    return text_replace(indexed, "\\.md$|(\\.(?:c|h|json))$", "\\1.html");
}

/* A file's path from the top of the course, with symbolic links resolved: "" if it lies outside,
 * and NULL if it does not exist. */
static char *from_top(const char *path)
{
    g_autofree char *top = path_resolve(".");
    g_autofree char *whole = path_resolve(path);
    if (!whole)
        return NULL;
    bool inside = path_is_within(whole, top) && strcmp(whole, top) != 0;
    return g_strdup(inside ? whole + strlen(top) + 1 : "");
}

/* As from_top, for the file that a page's link names. */
static char *linked_file(const struct page *page, const char *url)
{
    g_autofree char *link = g_uri_unescape_segment(url, url + strcspn(url, "?#"), NULL);
    if (!link)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(page->source);
    g_autofree char *named = g_build_filename(*link == '/' ? "." : folder, link, NULL);
    /* The link to an exercise holds even while the student's copy is missing. */
    g_autofree char *as_stub = text_replace(named, "/\\.\\./exercises/", "/../lessons/");
    g_autofree char *file = from_top(g_file_test(named, G_FILE_TEST_EXISTS) ? named : as_stub);
    if (!file)
        return NULL;
    /* A working copy may hold answers, so its stub stands in for it. */
    g_autofree char *stub = text_replace(file, "\\Aexercises(?=/|$)", "lessons");
    g_autofree char *readme = g_build_filename(stub, "README.md", NULL);
    return *file ? from_top(g_file_test(readme, G_FILE_TEST_EXISTS) ? readme : stub) : g_strdup("");
}

static bool is_withheld(const struct site *site, const char *file)
{
    g_autofree char *id = text_match(file, "\\Alessons/([^/]+)");
    return id && words_have(site->options->withheld, id);
}

bool link_is_withheld(const struct page *page, const char *url)
{
    g_autofree char *file = linked_file(page, url);
    return file && is_withheld(page->site, file);
}

void link_reach(struct site *site, const char *file)
{
    if (g_hash_table_contains(site->reached, file))
        return;
    char *kept = g_strdup(file);
    g_hash_table_add(site->reached, kept);
    /* Lessons go first, so that every document is known before the links between them are met. */
    (g_str_has_prefix(file, "lessons/") ? g_queue_push_head : g_queue_push_tail)(site->waiting,
                                                                                 kept);
}

/* Whether the site holds a file that this page links to. If so, it will be written. */
static bool publishes(struct page *page, const char *file)
{
    struct site *site = page->site;
    if (g_hash_table_contains(site->reached, file))
        return true;
    bool is_lesson = g_str_has_prefix(file, "lessons/") && !is_withheld(site, file);
    bool is_picture = matches("^docs/.*\\.(png|svg)$", file);
    bool is_cited = g_str_has_prefix(page->source, "lessons/") &&
                    matches("^(docs/.*\\.md|data/[^/]*\\.json)$", file);
    if (!(is_lesson || is_picture || is_cited) || !g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return false;
    link_reach(site, file);
    return true;
}

char *link_follow(struct page *page, cmark_node *place, const char *url)
{
    if (matches("^(#|https?:|mailto:)", url))
        return g_strdup(url);
    g_autofree char *file = linked_file(page, url);
    if (!file)
        page_report(page, place, "the link to %s leads nowhere", url);
    if (!file || !publishes(page, file))
        return NULL;
    g_autofree char *path = link_destination(file);
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return g_strconcat(page->root, escaped, url + strcspn(url, "?#"), NULL);
}
