/* Visits every file that the index of lessons leads to, and writes what it makes of each. */
#include "site/site.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "site/typeset.h"

void site_report(struct site *site, GError *error)
{
    g_string_append_printf(site->problems, "%s\n", error->message);
    g_error_free(error);
}

void page_report(const struct page *page, cmark_node *place, const char *format, ...)
{
    GString *problems = page->site->problems;
    g_string_append_printf(problems, "%s:%d: ", page->source, cmark_node_get_start_line(place));
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(problems, format, arguments);
    va_end(arguments);
    g_string_append_c(problems, '\n');
}

void site_save(struct site *site, const char *path, const void *bytes, size_t size)
{
    g_autofree char *whole = g_build_filename(site->options->out, path, NULL);
    GError *error = NULL;
    if (!file_write_bytes(whole, bytes, size, &error))
        site_report(site, error);
}

static void copy(struct site *site, const char *source, const char *path)
{
    g_autofree char *whole = g_build_filename(site->options->out, path, NULL);
    GError *error = NULL;
    if (!file_copy(source, whole, &error))
        site_report(site, error);
}

static struct page *page_new(struct site *site, const char *source, const char *path)
{
    GString *root = g_string_new(NULL);
    for (const char *c = path; *c; c++)
        if (*c == '/')
            g_string_append(root, "../");
    struct page *page = g_new(struct page, 1);
    *page = (struct page){.site = site,
                          .source = g_strdup(source),
                          .path = g_strdup(path),
                          .root = g_string_free(root, FALSE),
                          .body = g_string_new(NULL),
                          .sections = g_string_new(NULL),
                          .explorers = g_ptr_array_new_with_free_func(g_free),
                          .ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_ptr_array_add(site->pages, page);
    return page;
}

static void page_free(void *data)
{
    struct page *page = data;
    g_free(page->source);
    g_free(page->path);
    g_free(page->root);
    g_free(page->title);
    g_string_free(page->body, TRUE);
    g_string_free(page->sections, TRUE);
    g_ptr_array_unref(page->explorers);
    g_hash_table_unref(page->ids);
    g_free(page);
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
    g_autoptr(GString) decoded =
        text_decode(g_bytes_get_data(saved, NULL), g_bytes_get_size(saved));
    g_autofree char *text = g_utf8_make_valid(decoded->str, (gssize)decoded->len);
    struct page *page = page_new(site, source, path);
    if (g_str_has_suffix(source, ".md"))
        markdown_render(page, text);
    else
        list_code(page, text);
}

/* Add one member of a JSON file, an object, to `into`. */
static void gather(struct site *site, const char *path, const char *key, json_t *into)
{
    GError *error = NULL;
    json_auto_t *file = json_read(path, &error);
    if (file)
        json_object_update(into, json_object_get(file, key));
    else
        site_report(site, error);
}

static void read_tables(struct site *site)
{
    g_autoptr(GPtrArray) tables = files_matching("data/tables/*.figures.json");
    for (guint i = 0; i < tables->len; i++)
        gather(site, tables->pdata[i], "figures", site->figures);
    g_autofree char *explorers = g_build_filename(site->options->assets, "explorers.json", NULL);
    gather(site, explorers, "explorers", site->explorers);
}

/* An explorer's script is published only with a page that has the explorer. */
static bool is_wanted(const struct site *site, const char *asset)
{
    g_autofree char *explorer = text_match(asset, "^explore-(.*)\\.js$");
    for (guint i = 0; explorer && i < site->pages->len; i++) {
        const struct page *page = site->pages->pdata[i];
        if (g_ptr_array_find_with_equal_func(page->explorers, explorer, g_str_equal, NULL))
            return true;
    }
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
    if (!template)
        site_report(site, error);
    for (guint i = 0; template && i < site->pages->len; i++) {
        const struct page *page = site->pages->pdata[i];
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
    json_auto_t *figures = json_object();
    json_auto_t *explorers = json_object();
    json_auto_t *sets = json_object();
    struct site site = {options, problems, waiting, reached, pages, figures, explorers, sets};

    read_tables(&site);
    for (guint i = 0; options->chosen && i < options->chosen->len; i++) {
        g_autofree char *readme =
            g_build_filename("lessons", options->chosen->pdata[i], "README.md", NULL);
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
