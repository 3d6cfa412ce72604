#include "site/page.h"

#include "core/base/files.h"
#include "core/base/text.h"

struct page *page_new(struct site *site, const char *source, const char *path)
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

void page_free(void *data)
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

bool page_has_explorer(const struct page *page, const char *name)
{
    return words_have(page->explorers, name);
}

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
