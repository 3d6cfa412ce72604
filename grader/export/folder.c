#include "export/folder.h"

#include "core/base/files.h"
#include "core/base/record.h"
#include "core/pack/install.h"

#include <stdio.h>
#include <sys/stat.h>

#define WRITTEN_FILE ".export.json"

enum {
    LISTED = 10 /* of the files that are in the way */
};

/* Hashes by path. */
struct written {
    GTree *files;
    GTree *unfinished; /* those that files will have, while an export is under way */
};

static DEFINE_SCHEMA(written_schema, struct written, FORMAT_MEMBER,
                     {"files", MAP_AT(struct written, files)},
                     {"unfinished", MAP_AT(struct written, unfinished)});

/* The hash of what is at a path: NULL for nothing, and "" for a link, a folder or the like. */
static char *hash_at(const char *out, const char *name)
{
    g_autofree char *path = g_build_filename(out, name, NULL);
    struct stat info;
    if (lstat(path, &info) != 0)
        return NULL;
    g_autoptr(GBytes) bytes = S_ISREG(info.st_mode) ? file_read_bytes(path, SIZE_MAX, NULL) : NULL;
    return bytes ? content_hash(bytes) : g_strdup("");
}

static bool is_ours(const struct written *written, const char *name, const char *hash)
{
    return g_strcmp0(g_tree_lookup(written->files, name), hash) == 0 ||
           g_strcmp0(g_tree_lookup(written->unfinished, name), hash) == 0;
}

/* Note in `written` what each of the bundle's files holds now, and what it will if that differs. */
static bool survey(const char *out, GTree *bundle, struct written *written, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (GTreeNode *node = g_tree_node_first(bundle); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        g_autofree char *old = hash_at(out, name);
        g_autofree char *new = content_hash(g_tree_node_value(node));
        if (old && !is_ours(written, name, old) && strcmp(old, new) != 0 && ++count <= LISTED)
            g_string_append_printf(names, "\n  %s", name);
        if (old)
            map_set(written->files, name, old);
        if (g_strcmp0(old, new) != 0)
            map_set(written->unfinished, name, new);
        else
            g_tree_remove(written->unfinished, name);
    }
    return count == 0 ||
           fail_with(
               error,
               "Nothing was written, since %s has %d file%s that `make export` did not write, "
               "or that someone has changed. Move %s away, or choose another OUT.%s%s",
               out, count, count == 1 ? "" : "s", count == 1 ? "it" : "them", names->str,
               count > LISTED ? "\n  ..." : "");
}

/* Remove, for instance, a table that its lesson no longer shows. */
static void remove_former(const char *out, GTree *bundle, struct written *written)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (GTreeNode *node = g_tree_node_first(bundle); node; node = g_tree_node_next(node))
        g_hash_table_add(folders, g_path_get_dirname(g_tree_node_key(node)));
    g_autoptr(GPtrArray) former = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *node = g_tree_node_first(written->files); node; node = g_tree_node_next(node)) {
        g_autofree char *folder = g_path_get_dirname(g_tree_node_key(node));
        if (g_hash_table_contains(folders, folder) && !g_tree_lookup(bundle, g_tree_node_key(node)))
            g_ptr_array_add(former, g_strdup(g_tree_node_key(node)));
    }
    FOR_EACH (const char, name, former) {
        g_autofree char *hash = hash_at(out, name);
        g_autofree char *path = g_build_filename(out, name, NULL);
        if (hash && *hash && is_ours(written, name, hash))
            remove(path);
        g_tree_remove(written->files, name);
    }
}

bool folder_write(const char *out, GTree *bundle, GError **error)
{
    g_autofree char *list = g_build_filename(out, WRITTEN_FILE, NULL);
    g_autorecord struct written *written = g_file_test(list, G_FILE_TEST_EXISTS)
                                               ? record_read(&written_schema, list, error)
                                               : record_new(&written_schema);
    if (!written || !survey(out, bundle, written, error) || !record_write(written, list, error))
        return false;
    for (GTreeNode *node = g_tree_node_first(bundle); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        const char *hash = g_tree_lookup(written->unfinished, name);
        if (!hash)
            continue;
        g_autofree char *path = g_build_filename(out, name, NULL);
        size_t size = 0;
        const void *bytes = g_bytes_get_data(g_tree_node_value(node), &size);
        if (!file_write_bytes(path, bytes, size, error))
            return false;
        map_set(written->files, name, hash);
        g_tree_remove(written->unfinished, name);
    }
    remove_former(out, bundle, written);
    return record_write(written, list, error);
}
