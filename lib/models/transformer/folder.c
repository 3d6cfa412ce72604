#define _DEFAULT_SOURCE /* madvise */
#include "folder.h"

#include "../../support/fail.h"
#include "../../support/json.h"
#include "../../support/text.h"
#include "weights.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_SHARDS 1024
#define TOUCH_BYTES 16384 /* systems map at least this much at a time */

/* The caller frees the path, which is NULL if memory ran out. */
static char *join(const char *folder, const char *name)
{
    nt_text path = {0};
    nt_text_format(&path, "%s/%s", folder, name);
    return nt_text_take(&path);
}

static nt_status read_config(const char *folder, nt_config *config, nt_error *error)
{
    char *path = join(folder, "config.json");
    json_t *root = NULL;
    nt_status status = path ? nt_json_load(path, 0, &root, error) : nt_plainly(error, NT_NO_MEMORY);
    if (status == NT_IO && access(path, F_OK) != 0 && errno == ENOENT)
        status = NT_FAIL(error, NT_IO,
                         "%s has no config.json, so it is not a model's folder. Name the one that "
                         "holds config.json, tokenizer.json and model.safetensors; it may lie "
                         "inside this one",
                         folder);
    if (status == NT_OK)
        status = nt_config_parse(root, path, config, error);
    json_decref(root);
    free(path);
    return status;
}

/* The system reads a mapped file as it is touched, and all processes share one copy of it. */
static nt_status map_file(const char *path, nt_mapping *mapping, nt_error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not hang us */
    if (file < 0)
        return NT_FAIL(error, NT_IO, "%s: %s", path, strerror(errno));
    struct stat facts;
    nt_status status = NT_OK;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        status = NT_FAIL(error, NT_IO, "%s is not a file", path);
    } else if (facts.st_size == 0) {
        status = NT_FAIL(error, NT_BAD_DATA, "%s is cut off: it is empty", path);
    } else {
        mapping->size = (size_t)facts.st_size;
        mapping->bytes = mmap(NULL, mapping->size, PROT_READ, MAP_PRIVATE, file, 0);
        if (mapping->bytes == MAP_FAILED)
            status = NT_FAIL(error, NT_IO, "%s cannot be mapped: %s", path, strerror(errno));
    }
    close(file);
    return status;
}

static nt_status add_file(nt_folder *folder, const char *folder_path, const char *name,
                          nt_tensor_list *list, nt_error *error)
{
    nt_mapping *grown = realloc(folder->mappings, (folder->mapping_count + 1) * sizeof *grown);
    if (!grown)
        return nt_plainly(error, NT_NO_MEMORY);
    folder->mappings = grown;
    char *path = join(folder_path, name);
    nt_mapping mapping = {0};
    nt_status status = path ? map_file(path, &mapping, error) : nt_plainly(error, NT_NO_MEMORY);
    if (status == NT_OK) {
        folder->mappings[folder->mapping_count++] = mapping;
        status = nt_tensor_list_add(list, mapping.bytes, mapping.size, path, error);
    }
    free(path);
    return status;
}

/* The index gives the file of each tensor. Add each of those files once. */
static nt_status add_shards(nt_folder *folder, const char *folder_path, const char *index_path,
                            nt_tensor_list *list, nt_error *error)
{
    json_t *index;
    nt_status status = nt_json_load(index_path, 0, &index, error);
    if (status != NT_OK)
        return status;
    json_t *files = json_object_get(index, "weight_map"), *added = json_object(), *file;
    if (json_object_size(files) == 0)
        status = NT_FAIL(error, NT_BAD_DATA, "%s: weight_map is missing or empty", index_path);
    const char *tensor;
    json_object_foreach (files, tensor, file) {
        const char *name = json_string_value(file);
        if (!name || strchr(name, '/'))
            status = NT_FAIL(error, NT_BAD_DATA, "%s: %.100s must be in a file of this folder",
                             index_path, tensor);
        else if (json_object_get(added, name))
            continue;
        else if (json_object_size(added) == MAX_SHARDS)
            status = NT_FAIL(error, NT_BAD_DATA, "%s: more shards than the limit of %d", index_path,
                             MAX_SHARDS);
        else if (json_object_set_new(added, name, json_true()) != 0)
            status = nt_plainly(error, NT_NO_MEMORY);
        else
            status = add_file(folder, folder_path, name, list, error);
        if (status != NT_OK)
            break;
    }
    json_decref(added);
    json_decref(index);
    return status;
}

static nt_status add_files(nt_folder *folder, const char *path, nt_tensor_list *list,
                           nt_error *error)
{
    static const char whole_name[] = "model.safetensors";
    char *whole = join(path, whole_name), *index = join(path, "model.safetensors.index.json");
    nt_status status;
    if (!whole || !index)
        status = nt_plainly(error, NT_NO_MEMORY);
    else if (access(whole, F_OK) != 0 && access(index, F_OK) == 0)
        status = add_shards(folder, path, index, list, error);
    else
        status = add_file(folder, path, whole_name, list, error);
    free(whole);
    free(index);
    return status;
}

/* Every token reads all the weights, and a mapped page is slow the first time that it is read. So
 * read each now, while the caller may still be loading a tokenizer. */
static void prepare_to_read(const nt_mapping *mapping)
{
#ifdef MADV_HUGEPAGE
    madvise(mapping->bytes, mapping->size, MADV_HUGEPAGE); /* a hint: large pages read faster */
#endif
    const volatile char *bytes = mapping->bytes;
    for (size_t i = 0; i < mapping->size; i += TOUCH_BYTES)
        (void)bytes[i];
}

nt_status nt_folder_open(nt_folder *folder, const char *path, nt_error *error)
{
    nt_config config;
    nt_status status = read_config(path, &config, error);
    if (status != NT_OK)
        return status;
    folder->shape = config.shape;
    folder->layers = calloc(config.shape.layers, sizeof *folder->layers);
    if (!folder->layers)
        return nt_plainly(error, NT_NO_MEMORY);
    nt_tensor_list list = {0};
    status = add_files(folder, path, &list, error);
    if (status == NT_OK)
        status = nt_weights_find(&list, &config, path, folder->layers, &folder->weights, error);
    nt_tensor_list_free(&list);
    for (size_t i = 0; status == NT_OK && i < folder->mapping_count; i++)
        prepare_to_read(&folder->mappings[i]);
    return status;
}

void nt_folder_close(nt_folder *folder)
{
    for (size_t i = 0; i < folder->mapping_count; i++)
        munmap(folder->mappings[i].bytes, folder->mappings[i].size);
    free(folder->mappings);
    free(folder->layers);
}
