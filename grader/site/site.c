/* Follows the links from the index of lessons, and writes a page or a copy for each file reached.
 */
#include "site/site.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/oracle/texts.h"
#include "site/explorer.h"
#include "site/layout.h"
#include "site/links.h"
#include "site/markdown.h"
#include "site/typeset.h"

static void copy(struct site *site, const char *source, const char *path)
{
    g_autofree char *whole = g_build_filename(site->options->out, path, NULL);
    GError *error = NULL;
    if (!file_copy(source, whole, &error))
        site_report(site, error);
}

static void list_code(struct page *page, const char *text)
{
    page->title = g_path_get_basename(page->source);
    g_autofree char *code = typeset_block(g_str_has_suffix(page->source, ".json") ? "" : "c", text);
    html_add(page->body,
             "<h1>%s</h1>\n<p class=\"note\">This is <code>%s</code>, to read. The blanks are "
             "filled in and graded in your own copy of the course.</p>\n",
             page->title, page->source);
    g_string_append(page->body, code);
}

static void visit(struct site *site, const char *source)
{
    g_autofree char *path = link_destination(source);
    if (!g_str_has_suffix(path, ".html")) {
        copy(site, source, path);
        return;
    }
    GError *error = NULL;
    g_autoptr(GBytes) saved = file_read_bytes(source, G_MAXINT, &error);
    if (!saved) {
        site_report(site, error);
        return;
    }
    g_autoptr(GString) decoded = text_decode_file(saved);
    g_autofree char *text = g_utf8_make_valid(decoded->str, (gssize)decoded->len);
    struct page *page = page_new(site, source, path);
    if (g_str_has_suffix(source, ".md"))
        markdown_render(page, text);
    else
        list_code(page, text);
}

/* An explorer's script is published only with a page that has the explorer. */
static bool is_wanted(const struct site *site, const char *asset)
{
    g_autofree char *explorer = text_match(asset, "^explore-(.*)\\.js$");
    FOR_EACH (const struct page, page, site->pages)
        if (explorer && page_has_explorer(page, explorer))
            return true;
    return !explorer && g_regex_match_simple("\\.(css|js|svg)$", asset, 0, 0);
}

static void copy_assets(struct site *site)
{
    g_autoptr(GDir) folder = g_dir_open(site->options->assets, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *source = g_build_filename(site->options->assets, name, NULL);
        g_autofree char *path = g_build_filename("assets", name, NULL);
        if (is_wanted(site, name))
            copy(site, source, path);
    }
}

static void save_pages(struct site *site)
{
    GError *error = NULL;
    g_autofree char *path = g_build_filename(site->options->assets, "page.html", NULL);
    g_autofree char *template = file_read(path, &error);
    if (!template) {
        site_report(site, error);
        return;
    }
    FOR_EACH (const struct page, page, site->pages) {
        g_autofree char *html = layout_page(page, template);
        site_save(site, page->path, html, strlen(html));
    }
}

static int by_source(const void *a, const void *b)
{
    return strcmp((*(struct page *const *)a)->source, (*(struct page *const *)b)->source);
}

size_t site_write(const struct site_options *options, GString *problems)
{
    g_autoptr(GQueue) waiting = g_queue_new();
    g_autoptr(GHashTable) reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(page_free);
    g_autoptr(GPtrArray) figures = figures_read_all();
    g_autoptr(GPtrArray) sets = records_new();
    GError *error = NULL;
    g_autofree char *path = g_build_filename(options->assets, "explorers.json", NULL);
    g_autoptr(GPtrArray) explorers = explorers_read(path, &error);
    struct site site = {options, problems, waiting, reached, pages, figures, explorers, sets};
    if (!explorers) {
        site_report(&site, error);
        return 0;
    }

    FOR_EACH (const char, id, options->chosen) {
        g_autofree char *readme = g_build_filename("lessons", id, "README.md", NULL);
        link_reach(&site, readme);
    }
    link_reach(&site, INDEX_FILE);
    for (const char *source; (source = g_queue_pop_head(waiting));)
        visit(&site, source);
    g_ptr_array_sort(pages, by_source);
    explorer_list(page_new(&site, "", "explorers.html"));
    save_pages(&site);
    copy_assets(&site);
    explorer_save_data(&site);
    return pages->len;
}
