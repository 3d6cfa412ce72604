#include "student/generate/source.h"

#include "core/base/files.h"
#include "live/live.h"

#include <dlfcn.h>

typedef nt_status live_opener(const nt_live_options *options, nt_model **model, nt_live_info *info,
                              nt_error *error);

static bool open_server(struct source *source, const char *home, const nt_live_options *options,
                        GError **error)
{
    /* The model runs the plug-in's code for as long as it lives, so the plug-in is never closed. */
    g_autofree char *path = g_build_filename(home, "plugins", "live.so", NULL);
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    live_opener *open_live = plugin ? (live_opener *)dlsym(plugin, "nt_live_model_new") : NULL;
    if (!open_live)
        return fail_with(error, "The part that talks to servers did not load: %s", dlerror());
    nt_live_info info;
    nt_error why;
    if (open_live(options, &source->model, &info, &why) != NT_OK)
        return fail_with(error, "%s", why.message);
    source->description = g_strdup_printf("%s, live on %s", info.model, info.server);
    return true;
}

nt_data *data_open(const char *name, GError **error)
{
    g_autofree char *path = path_typed(name);
    nt_data *data = NULL;
    nt_error why;
    nt_status status = g_str_has_suffix(name, ".json") ? nt_data_load_file(path, &data, &why)
                                                       : nt_data_load("data", name, &data, &why);
    if (status != NT_OK)
        (void)fail_with(error, "%s", why.message);
    return data;
}

bool source_open(struct source *source, const struct plan *plan, const struct option_texts *typed,
                 GError **error)
{
    const char *name = typed->data ? typed->data : plan->file->data;
    g_autoptr(nt_data) data = typed->prompt ? NULL : data_open(name, error);
    if (!typed->prompt && !data)
        return false;
    if (typed->server) {
        nt_live_options options = {
            .url = typed->server,
            .model = typed->model,
            .prompt = data ? data->prompt : typed->prompt,
        };
        return open_server(source, plan->grader->home, &options, error);
    }
    if (!data || data->kind != NT_DATA_TREE)
        return fail_with(
            error, "DATA=%s is not a tree of tokens, so there is nothing to write from.", name);
    nt_error why;
    if (nt_data_tree_model(data, &source->model, &why) != NT_OK)
        return fail_with(error, "%s", why.message);
    source->description = g_strdup_printf("the %s tree \"%s\"%s%s", data->origin, name,
                                          *data->model ? " of " : "", data->model);
    return true;
}

void source_clear(struct source *source)
{
    nt_model_free(source->model);
    g_free(source->description);
}
