#include "export/credits.h"

#include "core/base/files.h"
#include "core/base/text.h"

GPtrArray *catalogue_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)nt_data_free);
}

static char *name_in_path(const char *path)
{
    char *name = g_path_get_basename(path);
    name[strlen(name) - strlen(".json")] = '\0';
    return name;
}

char *set_name(const nt_data *set)
{
    return name_in_path(set->path);
}

/* As "parcel", or as the start of "parcel:prompt" or <!--=parcel.top-p.kept-->. */
static bool is_named(const char *name, const char *text)
{
    for (const char *at = strstr(text, name); at; at = strstr(at + 1, name)) {
        const char *end = at + strlen(name);
        if (at > text && strchr("\"=", at[-1]) &&
            (*end == '"' || ((*end == '.' || *end == ':') && g_ascii_isalnum(end[1]))))
            return true;
    }
    return false;
}

void credits_add_named(GPtrArray *sets, const GPtrArray *among, const char *text)
{
    FOR_EACH (nt_data, set, among) {
        g_autofree char *name = set_name(set);
        if (is_named(name, text))
            g_ptr_array_add(sets, set);
    }
}

static nt_data *catalogue_get(GPtrArray *catalogue, const char *path, GError **error)
{
    FOR_EACH (nt_data, known, catalogue)
        if (strcmp(known->path, path) == 0)
            return known;
    nt_data *set = NULL;
    nt_error problem;
    if (nt_data_load_file(path, &set, &problem) == NT_OK)
        g_ptr_array_add(catalogue, set);
    else
        (void)fail_with(error, "%s", problem.message);
    return set;
}

bool credits_find(GPtrArray *catalogue, const char *id, GPtrArray *sets, GError **error)
{
    /* Nothing but the names of data sets is taken from figures.c. */
    static const char *const places[][2] = {
        {"lessons", "README.md"}, {"lessons", "cases.json"}, {"solutions", "figures.c"}};
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(places[i][0], id, places[i][1], NULL);
        g_autofree char *text = file_read(path, NULL);
        g_string_append(all, text ? text : "");
    }
    g_autoptr(GPtrArray) paths = files_matching("data/*.json");
    FOR_EACH (const char, path, paths) {
        g_autofree char *name = name_in_path(path);
        if (!is_named(name, all->str))
            continue;
        nt_data *set = catalogue_get(catalogue, path, error);
        if (!set)
            return false;
        g_ptr_array_add(sets, set);
    }
    return true;
}

char *set_credit(const nt_data *set)
{
    g_autofree char *name = set_name(set);
    const char *const details[][2] = {{": ", set->origin},
                                      {"; model ", set->model},
                                      {"; server ", set->server},
                                      {"; ", set->date}};
    g_autoptr(GString) line = g_string_new(name);
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++)
        if (*details[i][1])
            g_string_append_printf(line, "%s%s", details[i][0], details[i][1]);
    g_string_append_printf(line, ".%s%s", *set->credit ? " " : "", set->credit);
    return g_strdelimit(text_safe(line->str), "\n\t", ' ');
}
