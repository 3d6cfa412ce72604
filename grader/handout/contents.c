#include "handout/contents.h"

#include "core/base/files.h"
#include "core/course/generate_file.h"

#include "handout/template.h"

#define CONTENTS "grader/handout/contents.txt"

/* A data set, with the files that hold its logits and vocabulary if it has them apart. */
static bool add_data_set(GTree *bundle, const char *path, GError **error)
{
    json_auto_t *set = json_read(path, error);
    const char *const keys[] = {"logits", "vocabulary"};
    for (size_t i = 0; set && i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *beside = g_build_filename("data", json_text(set, keys[i]), NULL);
        if (!*json_text(set, keys[i]))
            continue;
        if (strstr(beside, "/../"))
            return fail_with(error, "%s: \"%s\" must name a file under data/", path, keys[i]);
        if (!bundle_add_file(bundle, beside, beside, error))
            return false;
    }
    return set && bundle_add_file(bundle, path, path, error);
}

/* The data sets that `make generate` uses. */
static bool add_planned_sets(GTree *bundle, const char *plan_path, GError **error)
{
    g_autorecord struct generate_file *plan = record_read(&generate_file_schema, plan_path, error);
    if (plan && *plan->data)
        g_ptr_array_insert(plan->timing.data, 0, g_strdup(plan->data));
    FOR_EACH (const char, name, plan ? plan->timing.data : NULL) {
        g_autofree char *path = g_strconcat("data/", name, ".json", NULL);
        if (!add_data_set(bundle, path, error))
            return false;
    }
    return plan != NULL;
}

static bool add_matches(GTree *bundle, const char *pattern, const char *name, GError **error)
{
    /* Not every C library's glob knows {one,other}. */
    g_auto(GStrv) parts =
        g_regex_split_simple("^(.*?)\\{([^{}]*,[^{}]*)\\}", pattern, G_REGEX_RAW, 0);
    if (g_strv_length(parts) > 2) {
        g_auto(GStrv) choices = g_strsplit(parts[2], ",", -1);
        for (char **choice = choices; *choice; choice++) {
            g_autofree char *one = g_strconcat(parts[1], *choice, parts[3], NULL);
            if (!add_matches(bundle, one, name, error))
                return false;
        }
        return true;
    }
    g_autoptr(GPtrArray) paths = files_matching("%s", pattern);
    FOR_EACH (const char, path, paths) {
        bool added = g_regex_match_simple("^data/[^/]*\\.json$", path, G_REGEX_RAW, 0)
                         ? add_data_set(bundle, path, error)
                         : bundle_add_file(bundle, name ? name : path, path, error);
        if (!added ||
            (g_str_has_suffix(path, "/generate.json") && !add_planned_sets(bundle, path, error)))
            return false;
    }
    return true;
}

static bool add_line(GTree *bundle, const char *pattern, const char *name, const GPtrArray *lessons,
                     GError **error)
{
    if (!strstr(pattern, "@id@"))
        return add_matches(bundle, pattern, name, error);
    FOR_EACH (const struct lesson, lesson, lessons) {
        json_auto_t *values = json_pack("{ss ss}", "id", lesson->id, "header", lesson->header);
        g_autofree char *filled = template_fill(pattern, values);
        g_autofree char *filled_name = name ? template_fill(name, values) : NULL;
        if (!add_matches(bundle, filled, filled_name, error))
            return false;
    }
    return true;
}

bool contents_add(GTree *bundle, const char *const *groups, const GPtrArray *lessons,
                  GError **error)
{
    g_autofree char *text = file_read(CONTENTS, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        if (strchr("#", *g_strstrip(lines[i])))
            continue;
        g_auto(GStrv) words = g_regex_split_simple("\\s+", lines[i], G_REGEX_RAW, 0);
        if (!words[1] || (words[2] && words[3]) ||
            !g_regex_match_simple("^(core|lesson|student|decoding|autograder)$", words[0],
                                  G_REGEX_RAW, 0))
            return fail_with(error, CONTENTS ":%zu: expected a group, a pattern and perhaps a name",
                             i + 1);
        if (g_strv_contains(groups, words[0]) &&
            !add_line(bundle, words[1], words[2], lessons, error))
            return false;
    }
    return true;
}
