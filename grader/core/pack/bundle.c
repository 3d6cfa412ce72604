#include "core/pack/bundle.h"

#include "core/base/files.h"

#include <archive.h>
#include <archive_entry.h>

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

GTree *bundle_new(void)
{
    return g_tree_new_full(compare_paths, NULL, g_free, (GDestroyNotify)g_bytes_unref);
}

void bundle_add_text(GTree *bundle, const char *path, const char *text)
{
    g_tree_replace(bundle, g_strdup(path), g_bytes_new(text, strlen(text)));
}

bool bundle_add_file(GTree *bundle, const char *path, const char *from, GError **error)
{
    GBytes *bytes = file_read_bytes(from, SIZE_MAX, error);
    if (bytes)
        g_tree_replace(bundle, g_strdup(path), bytes);
    return bytes != NULL;
}

bool bundle_check_zip_name(const char *zip, GError **error)
{
    const char *dot = strrchr(zip, '.');
    return (dot && g_ascii_strcasecmp(dot, ".zip") == 0) ||
           fail_with(error, "OUT must name a file that ends in .zip, not \"%s\".", zip);
}

static la_ssize_t collect(G_GNUC_UNUSED struct archive *archive, void *packed, const void *bytes,
                          size_t size)
{
    g_string_append_len(packed, bytes, (gssize)size);
    return (la_ssize_t)size;
}

static bool pack(struct archive *archive, const char *path, GBytes *file)
{
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, path);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_perm(entry, size > 2 && memcmp(bytes, "#!", 2) == 0 ? 0755 : 0644);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, time(NULL), 0);
    bool packed = archive_write_header(archive, entry) >= ARCHIVE_WARN &&
                  (size == 0 || archive_write_data(archive, bytes, size) == (la_ssize_t)size);
    archive_entry_free(entry);
    return packed;
}

bool bundle_write_zip(GTree *bundle, const char *zip, GError **error)
{
    if (!bundle_check_zip_name(zip, error))
        return false;
    g_autoptr(GString) packed = g_string_new(NULL);
    struct archive *archive = archive_write_new();
    bool fine = archive_write_set_format_zip(archive) == ARCHIVE_OK &&
                archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
                archive_write_open(archive, packed, NULL, collect, NULL) == ARCHIVE_OK;
    for (GTreeNode *node = g_tree_node_first(bundle); fine && node; node = g_tree_node_next(node))
        fine = pack(archive, g_tree_node_key(node), g_tree_node_value(node));
    fine = (fine && archive_write_close(archive) == ARCHIVE_OK) ||
           fail_with(error, "%s: %s", zip, archive_error_string(archive));
    archive_write_free(archive);
    return fine && file_write_bytes(zip, packed->str, packed->len, error);
}
