#include "core/pack/install.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

struct installation {
    const char *folder;
    GTree *handed_out; /* the hashes of the folder's files before anyone edited them, by path */
    GPtrArray *kept;
    size_t added, updated;
};

char *content_hash(GBytes *bytes)
{
    g_autoptr(GString) text = text_decode_file(bytes);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text->str, text->len);
}

bool is_handout_path(const char *name)
{
    static const char forbidden[] =
        "(^|/)(\\.{0,2}|\\.git)(/|$)|[\\x00-\\x1f\\x7f\\\\]|"
        "^(solutions|build|\\Q" UPDATE_STATE "\\E|\\Q" MANIFEST "\\E|" RESUME_MAKEFILE ")(/|$)";
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new(forbidden, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    return !g_regex_match(regex, name, 0, NULL);
}

/* Whether the folders that lead to a file, as far as they exist, are folders inside top. */
static bool lies_inside(const char *top, const char *name)
{
    g_autofree char *parent = g_strdup(name);
    for (char *slash; (slash = strrchr(parent, '/'));) {
        *slash = '\0';
        g_autofree char *path = g_build_filename(top, parent, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return g_file_test(path, G_FILE_TEST_IS_DIR) && path_is_within(path, top);
    }
    return true;
}

bool install_check(const char *folder, GTree *bundle, GError **error)
{
    for (GTreeNode *node = g_tree_node_first(bundle); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_handout_path(name))
            return fail_with(error, "A handout cannot have a file called %s.", name);
        /* Students may keep their exercises elsewhere, behind a link. No edited one is written. */
        if (!is_exercise_path(name) && !lies_inside(folder, name))
            return fail_with(error,
                             "%s cannot be written: one of its folders is a file, or a link that "
                             "leads outside. Move that away.",
                             path);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            return fail_with(error, "%s is a folder, where a file belongs. Move it away.", path);
    }
    return true;
}

static bool has_hash(const char *path, const char *hash)
{
    g_autoptr(GBytes) bytes = file_read_bytes(path, SIZE_MAX, NULL);
    g_autofree char *found = bytes ? content_hash(bytes) : NULL;
    return found && g_strcmp0(found, hash) == 0;
}

static bool has_bytes(const char *path, GBytes *bytes)
{
    g_autoptr(GBytes) found = file_read_bytes(path, SIZE_MAX, NULL);
    return found && g_bytes_equal(found, bytes);
}

/* A run that was cut short may have made the copy already. */
static bool keep_copy(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read_bytes(path, SIZE_MAX, error);
    if (!bytes)
        return false;
    g_autofree char *copy = NULL;
    for (unsigned number = 1; !copy || !has_bytes(copy, bytes); number++) {
        g_free(copy);
        copy = g_strdup_printf("%s.%u.bak", path, number);
        if (!g_file_test(copy, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) &&
            !file_copy(path, copy, error))
            return false;
    }
    printf("saved    %s, since the file had been edited\n", copy);
    return true;
}

static bool install_file(struct installation *job, const char *name, GBytes *bytes, GError **error)
{
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    if (has_bytes(path, bytes))
        return true;
    g_autofree char *hash = content_hash(bytes);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    bool current = has_hash(path, hash);
    bool edited = exists && !current && !has_hash(path, g_tree_lookup(job->handed_out, name));
    if (is_exercise_path(name) &&
        (current || edited || g_file_test(path, G_FILE_TEST_IS_SYMLINK))) {
        if (!current && job->kept)
            g_ptr_array_add(job->kept, (void *)name);
        return true;
    }
    if (edited && !keep_copy(path, error))
        return false;
    job->updated += exists;
    job->added += !exists;
    return file_write_bytes(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

/* Remove a file that handouts no longer have: the build would still pick up an old source. */
static bool withdraw(const struct installation *job, const char *name, GError **error)
{
    if (is_exercise_path(name) || !is_handout_path(name) || !lies_inside(job->folder, name))
        return true;
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        if (!has_hash(path, g_tree_lookup(job->handed_out, name)) && !keep_copy(path, error))
            return false;
        if (remove(path) != 0)
            return fail_with(error, "%s cannot be removed: %s", path, g_strerror(errno));
        printf("removed  %s\n", name);
    }
    /* Its folders go too, if that was their last file. */
    g_autofree char *parent = g_strdup(name);
    for (char *slash; (slash = strrchr(parent, '/'));) {
        *slash = '\0';
        g_autofree char *emptied = g_build_filename(job->folder, parent, NULL);
        (void)rmdir(emptied);
    }
    return true;
}

/* The first version of make handout called its drafts NAME.PID.tmp. Among the exercises, such a
 * file is taken for a draft only if it is the start of the stub. */
static void remove_numbered_drafts(const char *top, const char *within, GTree *bundle)
{
    g_autofree char *folder = g_build_filename(top, within, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *entry; dir && (entry = g_dir_read_name(dir));) {
        g_autofree char *stem =
            g_str_has_suffix(entry, ".tmp") ? text_match(entry, "^(.+)\\.\\d+\\.tmp$") : NULL;
        if (!stem)
            continue;
        g_autofree char *name = g_strconcat(within, stem, NULL);
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        GBytes *bytes = g_tree_lookup(bundle, name);
        if (bytes && is_exercise_path(name)) {
            g_autofree char *stub =
                g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
            g_autofree char *draft = file_read(path, NULL);
            if (!draft || !g_str_has_prefix(stub ? stub : "", draft))
                continue;
        }
        if (bytes || strcmp(name, MANIFEST) == 0)
            unlink(path);
    }
}

/* Look through the folder of each of these files once. */
static void remove_drafts(const char *top, GTree *files, GTree *bundle)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (GTreeNode *node = g_tree_node_first(files); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        const char *slash = strrchr(name, '/');
        g_autofree char *within = g_strndup(name, slash ? (size_t)(slash - name) + 1 : 0);
        if (!g_hash_table_add(seen, g_strdup(within)) || !is_handout_path(name) ||
            !lies_inside(top, name))
            continue;
        g_autofree char *folder = g_build_filename(top, within, NULL);
        folder_remove_drafts(folder);
        remove_numbered_drafts(top, within, bundle);
    }
}

/* What a run that was cut short has written counts as handed out, and not as someone's edit. */
static GTree *handed_out(const char *folder, const struct manifest *manifest)
{
    GTree *files = map_new();
    for (GTreeNode *node = g_tree_node_first(manifest->files); node; node = g_tree_node_next(node))
        map_set(files, g_tree_node_key(node), g_tree_node_value(node));
    for (GTreeNode *node = g_tree_node_first(manifest->unfinished); node;
         node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_tree_lookup(files, name) || has_hash(path, g_tree_node_value(node)))
            map_set(files, name, g_tree_node_value(node));
    }
    return files;
}

static bool write_manifest(const char *folder, const struct manifest *manifest, GError **error)
{
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    g_autofree char *text = manifest_format(manifest);
    return file_write(path, text, error);
}

bool install(const char *folder, const struct manifest *before, const struct manifest *after,
             GTree *bundle, GPtrArray *kept, GError **error)
{
    if (!install_check(folder, bundle, error))
        return false;
    g_autoptr(GTree) earlier = handed_out(folder, before);
    struct installation job = {.folder = folder, .handed_out = earlier, .kept = kept};
    remove_drafts(folder, earlier, bundle);
    remove_drafts(folder, after->files, bundle);

    struct manifest meanwhile = *after;
    meanwhile.files = earlier;
    meanwhile.unfinished = after->files;
    if (!write_manifest(folder, &meanwhile, error))
        return false;

    /* Removing comes first: where case does not count, a new name may stand for an old file. */
    for (GTreeNode *node = g_tree_node_first(earlier); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        if (!g_tree_lookup(after->files, name) && !withdraw(&job, name, error))
            return false;
    }
    for (GTreeNode *node = g_tree_node_first(bundle); node; node = g_tree_node_next(node))
        if (!install_file(&job, g_tree_node_key(node), g_tree_node_value(node), error))
            return false;
    printf("Files added: %zu. Files updated: %zu.\n", job.added, job.updated);
    return write_manifest(folder, after, error);
}
