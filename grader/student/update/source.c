#include "student/update/source.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/pack/bundle.h"
#include "core/pack/install.h"
#include "student/update/stubs.h"

#include <archive.h>
#include <archive_entry.h>

#define CLONES "build/update-clones"
#define NO_HANDOUT "It is not a handout: it has no " MANIFEST "."

enum {
    ZIP_LIMIT_MB = 512,
    BLOCK_SIZE = 65536
};

void release_free(struct release *release)
{
    record_free(release->manifest);
    g_tree_unref(release->bundle);
    g_free(release);
}

char *source_name(const char *from)
{
    return text_replace(from, "://[^/]*@", "://");
}

/* Where a handout's files are: under top in the unpacked entries of a zip, or else on the disk. */
struct place {
    GTree *entries;
    const char *top;
};

/* *bytes is NULL if there is no such file. */
static bool fetch(const struct place *place, const char *name, GBytes **bytes, GError **error)
{
    g_autofree char *path = g_build_filename(place->top, name, NULL);
    if (place->entries) {
        GBytes *entry = g_tree_lookup(place->entries, path);
        *bytes = entry ? g_bytes_ref(entry) : NULL;
        return true;
    }
    *bytes = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return true;
    if (!path_is_within(path, place->top))
        return fail_with(error, "Its %s is a link that leads outside it.", name);
    *bytes = file_read_bytes(path, SIZE_MAX, error);
    return *bytes != NULL;
}

/* The shell cannot run a script that a checkout on Windows has given other line ends. */
static GBytes *with_unix_line_ends(GBytes *bytes)
{
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0 || !g_utf8_validate_len(data, size, NULL))
        return g_bytes_ref(bytes);
    GString *text = g_string_new_len(data, (gssize)size);
    g_string_replace(text, "\r\n", "\n", 0);
    return g_string_free_to_bytes(text);
}

/* An instructor may change or delete these in the handout itself: grading needs none of them. */
static bool is_optional(const char *name)
{
    return *name == '.' || g_str_has_suffix(name, ".md") || is_exercise_path(name);
}

static bool add_file(struct release *release, const struct place *place, const char *name,
                     GError **error)
{
    g_autoptr(GBytes) bytes = NULL;
    if (!fetch(place, name, &bytes, error))
        return false;
    g_autofree char *hash = bytes ? content_hash(bytes) : NULL;
    if (!is_optional(name) && !manifest_has(release->manifest, name, hash))
        return fail_with(error,
                         "Its %s %s. Fetch the handout again; if that does not help, ask your "
                         "instructor to run make handout again.",
                         name, bytes ? "is not as it was handed out" : "is missing");
    if (!bytes) {
        g_tree_remove(release->manifest->files, name);
        return true;
    }
    map_set(release->manifest->files, name, hash);
    g_tree_replace(release->bundle, g_strdup(name), with_unix_line_ends(bytes));
    return true;
}

/* The source's own exercise may be an earlier stub, or somebody's answer. */
static bool add_stub(struct release *release, const struct place *place, const char *name,
                     const char *table_path, GError **error)
{
    g_autoptr(GBytes) bytes = NULL;
    if (!fetch(place, table_path, &bytes, error))
        return false;
    if (!bytes)
        return fail_with(error, "Its %s is missing. Fetch the handout again.", table_path);
    g_autoptr(GString) table = text_decode_file(bytes);
    g_autofree char *stub = table_parse_stub(table->str, table_path, error);
    if (stub)
        bundle_add_text(release->bundle, name, stub);
    return stub != NULL;
}

static bool read_files(struct release *release, const struct place *place, GError **error)
{
    if (release->manifest->partial)
        return fail_with(error, "It was only partly written. Ask your instructor to run make "
                                "handout again.");
    g_autorecord struct manifest *listed = record_copy(release->manifest);
    if (!g_tree_lookup(listed->files, "Makefile"))
        return fail_with(error, "It is not a whole handout: its " MANIFEST " lists no Makefile.");
    for (GTreeNode *node = g_tree_node_first(listed->files); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        if (!is_handout_path(name))
            return fail_with(error, "It lists %s, which lies outside a handout's files.", name);
        g_autofree char *table = stub_table_path(listed, name);
        if (!(table ? add_stub(release, place, name, table, error)
                    : add_file(release, place, name, error)))
            return false;
    }
    return true;
}

static struct release *read_place(const struct place *place, GError **error)
{
    g_autoptr(GBytes) bytes = NULL;
    if (!fetch(place, MANIFEST, &bytes, error) || !(bytes || fail_with(error, NO_HANDOUT)))
        return NULL;
    g_autoptr(Release) release = g_new0(struct release, 1);
    release->bundle = bundle_new();
    g_autoptr(GString) text = text_decode_file(bytes);
    release->manifest = manifest_parse(text->str, MANIFEST, error);
    return release->manifest && read_files(release, place, error) ? g_steal_pointer(&release)
                                                                  : NULL;
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Unpacking a zip often leaves the handout one folder down. */
static struct release *read_folder(const char *folder, GError **error)
{
    g_autofree char *inner = NULL;
    g_autoptr(GDir) dir = holds(folder, MANIFEST) ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!holds(path, MANIFEST) || !path_is_within(path, folder) || path_is_within(".", path))
            continue;
        if (inner) {
            (void)fail_with(error, "It holds several handouts. Name one of them.");
            return NULL;
        }
        inner = g_steal_pointer(&path);
    }
    return read_place(&(struct place){.top = inner ? inner : folder}, error);
}

static struct release *read_repository(const char *url, GError **error)
{
    /* The git of a killed run may still be writing, so each run has a folder of its own. */
    files_remove(CLONES);
    g_autofree char *clone = g_strdup_printf(CLONES "/%u", g_random_int());
    const char *const argv[] = {"git", "clone", "--quiet", "--depth=1", "--", url, clone, NULL};
    struct release *release = spawn(argv, NULL, error) ? read_folder(clone, error) : NULL;
    files_remove(CLONES);
    return release;
}

/* Whether a path leaves the folder that it starts from. */
static bool climbs_out(const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    int depth = *path == '/' ? -1 : 0;
    for (char **step = steps; *step && depth >= 0; step++)
        depth += strcmp(*step, "..") == 0 ? -1 : **step && strcmp(*step, ".") != 0;
    return depth < 0;
}

static bool zip_failed(struct archive *zip, GError **error)
{
    const char *cause = archive_error_string(zip);
    return fail_with(error, "It cannot be read as a zip (%s). Download it again.",
                     cause ? cause : "damaged");
}

/* room is the number of bytes that may still be unpacked. */
static bool unpack_entry(struct archive *zip, struct archive_entry *entry, GTree *entries,
                         la_ssize_t *room, GError **error)
{
    const char *stored = archive_entry_pathname(entry);
    g_autofree char *name = g_strdelimit(g_strdup(stored ? stored : ""), "\\", '/');
    const char *link = archive_entry_symlink(entry);
    g_autofree char *folder = g_path_get_dirname(name);
    g_autofree char *target = g_build_filename(folder, link, NULL);
    if (climbs_out(name) || (link && (*link == '/' || climbs_out(target))))
        return fail_with(error, "Its entry %s leads outside it.", name);
    g_autofree char *path = g_canonicalize_filename(name, "/");
    if (archive_entry_filetype(entry) != AE_IFREG || strstr(path, "/__MACOSX/") ||
        strstr(path, "/.git/"))
        return true;
    g_autoptr(GString) data = g_string_new(NULL);
    char block[BLOCK_SIZE];
    for (la_ssize_t got; (got = archive_read_data(zip, block, sizeof block)) != 0;) {
        if (got < 0)
            return zip_failed(zip, error);
        *room -= got;
        if (*room < 0)
            return fail_with(error, "It unpacks to over %d MB, as no handout does.", ZIP_LIMIT_MB);
        g_string_append_len(data, block, got);
    }
    g_tree_replace(entries, g_steal_pointer(&path), g_string_free_to_bytes(g_steal_pointer(&data)));
    return true;
}

/* Entries get absolute paths, with the zip for their root. */
static bool unpack(const char *path, GTree *entries, GError **error)
{
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip(zip);
    bool fine =
        archive_read_open_filename(zip, path, BLOCK_SIZE) == ARCHIVE_OK || zip_failed(zip, error);
    la_ssize_t room = (la_ssize_t)ZIP_LIMIT_MB * 1024 * 1024;
    struct archive_entry *entry;
    for (int status; fine && (status = archive_read_next_header(zip, &entry)) != ARCHIVE_EOF;)
        fine = status < ARCHIVE_WARN ? zip_failed(zip, error)
                                     : unpack_entry(zip, entry, entries, &room, error);
    archive_read_free(zip);
    return fine;
}

/* The handout may be wrapped in folders of any name. */
static struct release *read_zip(const char *path, GError **error)
{
    g_autoptr(GTree) entries = bundle_new();
    if (!unpack(path, entries, error))
        return NULL;
    g_autofree char *top = NULL;
    for (GTreeNode *node = g_tree_node_first(entries); node; node = g_tree_node_next(node)) {
        if (!g_str_has_suffix(g_tree_node_key(node), "/" MANIFEST))
            continue;
        if (top) {
            (void)fail_with(error, "It holds several handouts. Unpack it, and name one of them.");
            return NULL;
        }
        top = g_path_get_dirname(g_tree_node_key(node));
    }
    return read_place(&(struct place){entries, top ? top : "/"}, error);
}

struct release *source_read(const char *from, GError **error)
{
    bool is_url = g_regex_match_simple("^[^/]+:", from, G_REGEX_RAW, 0);
    if (g_file_test(from, G_FILE_TEST_IS_DIR))
        return holds(from, "HEAD") && holds(from, "objects") ? read_repository(from, error)
                                                             : read_folder(from, error);
    if (g_file_test(from, G_FILE_TEST_EXISTS))
        return read_zip(from, error);
    if (is_url && !g_str_has_suffix(from, ".zip"))
        return read_repository(from, error);
    (void)fail_with(error, is_url ? "Download the zip first, and give FROM that file."
                                  : "There is no such file or folder.");
    return NULL;
}
