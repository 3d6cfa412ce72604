#include "../support/fail.h"
#include "../support/text.h"
#include <nextok/published.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* clang-format off */
#define SMOLLM2_TOKENIZER \
    {"tokenizer_config.json", 3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"}, \
    {"tokenizer.json", 2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"}

static const nt_published_file smollm2_135m[] = {
    {"config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"},
    SMOLLM2_TOKENIZER,
    {"model.safetensors", 269060552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"},
};

static const nt_published_file smollm2_360m[] = {
    {"config.json", 846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"},
    SMOLLM2_TOKENIZER,
    {"model.safetensors", 723674912, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"},
};

#define FILES(list) list, sizeof(list) / sizeof *(list)
/* The first is the default. */
static const nt_published models[] = {
    {"smollm2-135m", "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac", FILES(smollm2_135m)},
    {"smollm2-360m", "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951", FILES(smollm2_360m)},
};
/* clang-format on */

enum {
    MODELS = sizeof models / sizeof *models
};

const nt_published *nt_published_named(const char *name)
{
    for (const nt_published *model = models; model < models + MODELS; model++)
        if (!name || !*name || strcasecmp(name, model->name) == 0 ||
            strcasecmp(name, model->repository) == 0)
            return model;
    return NULL;
}

static nt_status unknown(const char *name, const char *is_not, nt_error *error)
{
    char names[256] = "";
    for (size_t i = 0, length = 0; i < MODELS; i++, length = strlen(names))
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", models[i].name);
    return NT_FAIL(error, NT_INVALID, "\"%s\" is %s a model's name (%s)", name, is_not, names);
}

nt_status nt_published_find(const char *name, const nt_published **model, nt_error *error)
{
    *model = nt_published_named(name);
    return *model ? NT_OK : unknown(name, "not", error);
}

unsigned nt_published_megabytes(const nt_published *model)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < model->file_count; i++)
        bytes += model->files[i].size;
    return (unsigned)((bytes + 500000) / 1000000);
}

nt_status nt_published_folder(const nt_published *model, char **folder, nt_error *error)
{
    const char *own = getenv("NEXTOK_MODELS"), *cache = getenv("XDG_CACHE_HOME"),
               *home = getenv("HOME");
    nt_text path = {0};
    *folder = NULL;
    if (own && *own)
        nt_text_format(&path, "%s/%s", own, model->name);
    else if (cache && *cache == '/')
        nt_text_format(&path, "%s/nextok/models/%s", cache, model->name);
    else if (home && *home)
        nt_text_format(&path, "%s/.cache/nextok/models/%s", home, model->name);
    else
        return NT_FAIL(error, NT_IO, "HOME is not set; set NEXTOK_MODELS to a folder for models");
    *folder = nt_text_take(&path);
    return *folder ? NT_OK : nt_plainly(error, NT_NO_MEMORY);
}

/* A file gets its name only once its hash has been checked, so its size is enough here. */
bool nt_published_is_here(const nt_published *model)
{
    char *folder, path[4096];
    bool is_here = nt_published_folder(model, &folder, NULL) == NT_OK;
    for (size_t i = 0; i < model->file_count && is_here; i++) {
        struct stat file;
        snprintf(path, sizeof path, "%s/%s", folder, model->files[i].name);
        is_here = stat(path, &file) == 0 && (uint64_t)file.st_size == model->files[i].size;
    }
    free(folder);
    return is_here;
}

static nt_status own_folder(const char *path, char **folder, nt_error *error)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return unknown(path, "neither a folder nor", error);
    if (!S_ISDIR(file.st_mode))
        return NT_FAIL(error, NT_INVALID,
                       "%s is a file; name a folder with config.json, tokenizer.json and "
                       "model.safetensors in it",
                       path);
    *folder = nt_copy(path);
    return *folder ? NT_OK : nt_plainly(error, NT_NO_MEMORY);
}

nt_status nt_weights_folder(const char *weights, char **folder, nt_error *error)
{
    *folder = NULL;
    const nt_published *model = nt_published_named(weights);
    if (!model)
        return own_folder(weights, folder, error);
    if (!nt_published_is_here(model))
        return NT_FAIL(error, NT_IO,
                       "the model %s has not been fetched, or not whole. To fetch it (%u MB), "
                       "type: make model%s%s",
                       model->name, nt_published_megabytes(model),
                       model == models ? "" : " NAME=", model == models ? "" : model->name);
    return nt_published_folder(model, folder, error);
}
