#include "handout/template.h"

#include "core/base/files.h"

#define TEMPLATES "grader/handout/templates/"

static gboolean fill_name(const GMatchInfo *match, GString *out, void *values)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_string_append(out, json_text(values, name));
    return FALSE;
}

char *template_fill(const char *text, const json_t *values)
{
    g_autoptr(GRegex) regex = g_regex_new("@([a-z_]+)@", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, text, -1, 0, 0, fill_name, (void *)values, NULL);
}

bool template_add(GTree *bundle, const char *path, const char *template, const json_t *values,
                  GError **error)
{
    g_autofree char *from = g_strconcat(TEMPLATES, template, NULL);
    g_autofree char *text = file_read(from, error);
    if (!text)
        return false;
    g_autofree char *filled = template_fill(text, values);
    bundle_add_text(bundle, path, filled);
    return true;
}
