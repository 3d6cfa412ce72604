/* Places the explorers of explorers.json, and writes what they load. A page opened from disk may
 * load scripts but fetch nothing, so the engine and the data sets are written as scripts. */
#include "site/site.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "site/packet.h"
#include "site/typeset.h"

#include <stdlib.h>

enum {
    LABEL_PROMPT_LENGTH = 28 /* characters */
};

/* A data set's description, which from now on is part of the site. NULL if it cannot be read. */
static json_t *want_set(struct site *site, const char *name)
{
    GError *error = NULL;
    if (!json_object_get(site->sets, name))
        json_object_set_new(site->sets, name, packet_describe(name, &error));
    if (error)
        site_report(site, error);
    return json_object_get(site->sets, name);
}

/* What {prompt}, {model} or {tokens} stands for in the label of a data set. */
static char *label_field(const json_t *set, const char *field)
{
    if (strcmp(field, "tokens") == 0)
        return g_strdup_printf("%zu", json_array_size(json_object_get(set, "labels")));
    if (strcmp(field, "model") == 0)
        return g_strdup(json_text(set, *json_text(set, "model") ? "model" : "origin"));
    g_autofree char *prompt = text_replace(json_text(set, "prompt"), "\\s+", " ");
    if (g_utf8_strlen(prompt, -1) <= LABEL_PROMPT_LENGTH)
        return g_strdup_printf(*prompt ? "“%s”" : "No prompt%s", prompt);
    *g_utf8_offset_to_pointer(prompt, LABEL_PROMPT_LENGTH) = '\0';
    g_autofree char *words = text_replace(prompt, "(?<=\\S) \\S*$", "");
    return g_strdup_printf("“%s…”", words);
}

/* A choice of several sets lists the field of each, but does not repeat itself. */
static gboolean fill_label(const GMatchInfo *match, GString *label, void *sets)
{
    g_autofree char *field = g_match_info_fetch(match, 1);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size((json_t *)sets); i++) {
        char *text = label_field(json_array_get(sets, i), field);
        if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
            g_string_append_printf(label, "%s%s", i ? " and " : "", text);
        g_ptr_array_add(texts, text);
    }
    return FALSE;
}

/* An explorer's choices of data, with their labels filled in. A key is names joined by commas. */
static json_t *offer_sets(struct site *site, json_t *choices)
{
    g_autoptr(GRegex) fields = g_regex_new("\\{(prompt|model|tokens)\\}", 0, 0, NULL);
    json_t *offered = json_object();
    for (void *at = json_object_iter(choices); at; at = json_object_iter_next(choices, at)) {
        const char *key = json_object_iter_key(at);
        g_auto(GStrv) names = g_strsplit(key, ",", -1);
        json_auto_t *sets = json_array();
        for (char **name = names; *name; name++)
            json_array_append(sets, want_set(site, *name));
        g_autofree char *label =
            g_regex_replace_eval(fields, json_text(choices, key), -1, 0, 0, fill_label, sets, NULL);
        json_set_text(offered, key, label);
    }
    return offered;
}

char *explorer_frame(struct page *page, cmark_node *place, const char *mark)
{
    g_autofree char *name = g_strndup(mark, strcspn(mark, " "));
    const json_t *explorer = json_object_get(page->site->explorers, name);
    if (!explorer || g_ptr_array_find_with_equal_func(page->explorers, name, g_str_equal, NULL)) {
        page_report(page, place,
                    explorer ? "the explorer %s is here twice" : "there is no explorer called %s",
                    name);
        return NULL;
    }
    json_auto_t *choices = offer_sets(page->site, json_object_get(explorer, "sets"));
    g_ptr_array_add(page->explorers, g_strdup(name));
    html_add(page->sections, "<li class=\"explore\"><a href=\"#explore-%s\">%s</a></li>\n", name,
             json_text(explorer, "title"));

    char *sets = json_dumps(choices, JSON_COMPACT);
    char *html = g_markup_printf_escaped(
        "<section class=\"explorer\" id=\"explore-%s\" aria-label=\"Explorer: %s\" "
        "data-name=\"%s\" data-sets=\"%s\" data-start=\"%s\">\n"
        "<header><h3><a href=\"#explore-%s\">%s</a></h3><p>%s</p></header>\n"
        "<div class=\"stage\"><p class=\"note\">This explorer needs JavaScript and "
        "WebAssembly.</p></div>\n</section>\n",
        name, json_text(explorer, "title"), name, sets, mark + strlen(name), name,
        json_text(explorer, "title"), json_text(explorer, "task"));
    free(sets);
    return html;
}

/* A link to an explorer in each lesson that has it. */
static void add_card(struct page *list, const char *name, const json_t *explorer)
{
    g_autoptr(GString) links = g_string_new(NULL);
    for (guint i = 0; i < list->site->pages->len; i++) {
        const struct page *page = list->site->pages->pdata[i];
        if (g_ptr_array_find_with_equal_func(page->explorers, name, g_str_equal, NULL))
            html_add(links, "<a href=\"%s#explore-%s\">%s</a>\n", page->path, name, page->title);
    }
    if (!links->len)
        return;
    html_add(list->body, "<li><h2>%s</h2><p>%s</p>\n", json_text(explorer, "title"),
             json_text(explorer, "task"));
    g_string_append_printf(list->body, "%s</li>\n", links->str);
}

void explorer_list(struct page *page)
{
    page->title = g_strdup("Explorers");
    g_string_append(page->body,
                    "<h1>Explorers</h1>\n<p>Each explorer runs the course's own C library in your "
                    "browser. Its settings are kept in the page's address, so a link brings "
                    "someone else to just what you see.</p>\n<ul class=\"cards\">\n");
    const char *name;
    json_t *explorer;
    json_object_foreach (page->site->explorers, name, explorer)
        add_card(page, name, explorer);
    g_string_append(page->body, "</ul>\n");
}

static void save_script(struct site *site, const char *name, const json_t *value)
{
    json_auto_t *call = json_pack("[sO]", name, value);
    char *arguments = json_dumps(call, JSON_COMPACT);
    g_autofree char *script = g_strdup_printf("Nextok.receive(...%s);\n", arguments);
    g_autofree char *path = g_strdup_printf("assets/%s.js", name);
    site_save(site, path, script, strlen(script));
    free(arguments);
}

void explorer_save_data(struct site *site)
{
    GError *error = NULL;
    g_autoptr(GBytes) engine = file_read_bytes(site->options->engine, 16 << 20, &error);
    if (!engine) {
        site_report(site, error);
        return;
    }
    g_autofree char *coded =
        g_base64_encode(g_bytes_get_data(engine, NULL), g_bytes_get_size(engine));
    json_auto_t *module = json_string(coded);
    save_script(site, "wasm", module);

    const char *name;
    json_t *set;
    json_object_foreach (site->sets, name, set) {
        g_autofree char *script = g_strconcat("data/", name, NULL);
        save_script(site, script, set);
    }
}
