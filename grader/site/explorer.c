/* A page opened from disk may load scripts but fetch nothing, so the engine and the data sets
 * are written as scripts. */
#include "site/explorer.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "decoding/params.h"
#include "site/packet.h"

#include <stdlib.h>

enum {
    LABEL_PROMPT_LENGTH = 28 /* characters */
};

struct choice {
    char *sets;  /* names, joined by commas */
    char *label; /* may hold {prompt}, {model} and {tokens} */
};

struct explorers_file {
    GPtrArray *explorers;
};

static DEFINE_SCHEMA(choice_schema, struct choice, {"sets", TEXT_AT(struct choice, sets)},
                     {"", TEXT_AT(struct choice, label)});
static DEFINE_SCHEMA(explorer_schema, struct explorer, {"name", TEXT_AT(struct explorer, name)},
                     {"title", TEXT_AT(struct explorer, title), MEMBER_NEEDED},
                     {"task", TEXT_AT(struct explorer, task)},
                     {"sets", NAMED_AT(struct explorer, choices, choice_schema)});
static DEFINE_SCHEMA(file_schema, struct explorers_file, FORMAT_MEMBER,
                     {"explorers", NAMED_AT(struct explorers_file, explorers, explorer_schema)});

GPtrArray *explorers_read(const char *path, GError **error)
{
    g_autorecord struct explorers_file *file = record_read(&file_schema, path, error);
    return file ? g_ptr_array_ref(file->explorers) : NULL;
}

/* A data set, which from now on is part of the site. NULL if it cannot be read. */
static struct page_data *publish_set(struct site *site, const char *name)
{
    GError *error = NULL;
    struct page_data *set = records_find(site->sets, name);
    if (!set && (set = page_data_read(name, &error)))
        g_ptr_array_add(site->sets, set);
    if (error)
        site_report(site, error);
    return set;
}

/* What {prompt}, {model} or {tokens} stands for in the label of a data set. */
static char *label_field(const struct page_data *set, const char *field)
{
    if (strcmp(field, "tokens") == 0)
        return g_strdup_printf("%u", set->labels->len);
    if (strcmp(field, "model") == 0)
        return g_strdup(*set->model ? set->model : set->origin);
    g_autofree char *prompt = text_replace(set->prompt, "\\s+", " ");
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
    FOR_EACH (const struct page_data, set, sets) {
        char *text = label_field(set, field);
        if (!words_have(texts, text))
            g_string_append_printf(label, "%s%s", texts->len ? " and " : "", text);
        g_ptr_array_add(texts, text);
    }
    return FALSE;
}

/* An explorer's menu of data for its script: a JSON object of the labels, filled in. */
static char *data_menu(struct site *site, const struct explorer *explorer)
{
    g_autoptr(GRegex) fields = g_regex_new("\\{(prompt|model|tokens)\\}", 0, 0, NULL);
    json_auto_t *menu = json_object();
    FOR_EACH (const struct choice, choice, explorer->choices) {
        g_auto(GStrv) names = g_strsplit(choice->sets, ",", -1);
        g_autoptr(GPtrArray) sets = g_ptr_array_new();
        for (char **name = names; *name; name++) {
            struct page_data *set = publish_set(site, *name);
            if (set)
                g_ptr_array_add(sets, set);
        }
        g_autofree char *label =
            g_regex_replace_eval(fields, choice->label, -1, 0, 0, fill_label, sets, NULL);
        json_set_text(menu, choice->sets, label);
    }
    return json_dumps(menu, JSON_COMPACT);
}

char *explorer_frame(struct page *page, cmark_node *place, const char *mark)
{
    g_autofree char *name = g_strndup(mark, strcspn(mark, " "));
    const struct explorer *explorer = records_find(page->site->explorers, name);
    if (!explorer || page_has_explorer(page, name)) {
        page_report(page, place,
                    explorer ? "the explorer %s is here twice" : "there is no explorer called %s",
                    name);
        return NULL;
    }
    g_ptr_array_add(page->explorers, g_strdup(name));
    html_add(page->sections, "<li class=\"explore\"><a href=\"#explore-%s\">%s</a></li>\n", name,
             explorer->title);

    char *sets = data_menu(page->site, explorer);
    char *html = g_markup_printf_escaped(
        "<section class=\"explorer\" id=\"explore-%s\" aria-label=\"Explorer: %s\" "
        "data-name=\"%s\" data-sets=\"%s\" data-start=\"%s\">\n"
        "<header><h3><a href=\"#explore-%s\">%s</a></h3><p>%s</p></header>\n"
        "<div class=\"stage\"><p class=\"note\">This explorer needs JavaScript and "
        "WebAssembly.</p></div>\n</section>\n",
        name, explorer->title, name, sets, mark + strlen(name), name, explorer->title,
        explorer->task);
    free(sets);
    return html;
}

/* A link to an explorer in each lesson that has it. */
static void add_card(struct page *list, const struct explorer *explorer)
{
    g_autoptr(GString) links = g_string_new(NULL);
    FOR_EACH (const struct page, page, list->site->pages)
        if (page_has_explorer(page, explorer->name))
            html_add(links, "<a href=\"%s#explore-%s\">%s</a>\n", page->path, explorer->name,
                     page->title);
    if (!links->len)
        return;
    html_add(list->body, "<li><h2>%s</h2><p>%s</p>\n", explorer->title, explorer->task);
    g_string_append_printf(list->body, "%s</li>\n", links->str);
}

void explorer_list(struct page *page)
{
    page->title = g_strdup("Explorers");
    g_string_append(page->body,
                    "<h1>Explorers</h1>\n<p>Each explorer runs the course's own C library in your "
                    "browser. Its settings are kept in the page's address, so a link brings "
                    "someone else to just what you see.</p>\n<ul class=\"cards\">\n");
    FOR_EACH (const struct explorer, explorer, page->site->explorers)
        add_card(page, explorer);
    g_string_append(page->body, "</ul>\n");
}

/* Write assets/NAME.js, which is `start`, then value, which is released, and a closing bracket. */
static void save_script(struct site *site, const char *name, const char *start, json_t *value)
{
    char *json = json_dumps(value, JSON_COMPACT);
    g_autofree char *script = g_strdup_printf("%s%s);\n", start, json);
    g_autofree char *path = g_strdup_printf("assets/%s.js", name);
    site_save(site, path, script, strlen(script));
    free(json);
    json_decref(value);
}

/* The sampler's numeric settings, from which settings.js makes sliders. */
static json_t *sampler_settings(void)
{
    json_t *rows = json_object();
    for (const nt_setting *s = nt_settings; s < nt_settings + NT_SETTING_ROWS; s++) {
        bool whole = s->type == NT_SETTING_COUNT;
        nt_range range = s->course.most > s->course.least ? s->course : s->range;
        if (whole || s->type == NT_SETTING_REAL)
            json_object_set_new(rows, s->name,
                                json_pack("{ss sf sb sb sf sf sb}", "option", s->option, "start",
                                          s->initial, "whole", whole, "isCut", s->is_cut, "least",
                                          MAX(range.least, -1e9), "most", MIN(range.most, 1e9),
                                          "excludesLeast", range.excludes_least));
    }
    return rows;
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
    save_script(site, "wasm", "Nextok.receive(...", json_pack("[ss]", "wasm", coded));
    save_script(site, "sampler", "Nextok.sampler = Object.freeze(", sampler_settings());
    FOR_EACH (const struct page_data, set, site->sets) {
        g_autofree char *name = g_strconcat("data/", set->name, NULL);
        save_script(site, name, "Nextok.receive(...", json_pack("[so]", name, record_to_json(set)));
    }
}
