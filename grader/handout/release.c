/* What a handout's folder has had so far, and how the next release follows on from it. */
#include "handout/handout.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "student/update/stubs.h"

#include <stdio.h>

#define GENERATED "by make handout; keep it with the handout"

/* What a hosting service puts in a new repository does not make a folder someone else's. */
static bool is_fresh(const char *folder, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (*name != '.' && !g_str_has_prefix(name, "README") && !g_str_has_prefix(name, "LICEN"))
            return fail_with(error,
                             "%s holds other files and is not a handout. Give OUT a new folder, an "
                             "empty one or an earlier handout.",
                             folder);
    return dir != NULL;
}

/* A clone of the course that has been emptied still has the solutions in its history. */
static bool check_history(const char *folder, GError **error)
{
    g_autofree char *history = g_build_filename(folder, ".git", NULL);
    const char *const argv[] = {"git",           "--git-dir", history,       "rev-list", "--all",
                                "--max-count=1", "--",        ":/solutions", NULL};
    g_autofree char *commit = NULL;
    if (g_file_test(history, G_FILE_TEST_EXISTS) && spawn(argv, &commit, NULL) && *commit)
        return fail_with(
            error,
            "%s has solutions/ in its git history, so it cannot be a handout. Give OUT "
            "a new folder, and start a new repository there.",
            folder);
    return true;
}

json_t *release_open(const char *folder, GError **error)
{
    g_autofree char *secrets = g_build_filename(folder, "solutions", NULL);
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    if (g_file_test(secrets, G_FILE_TEST_EXISTS)) {
        (void)fail_with(error, "%s holds solutions/, so it cannot be a handout.", folder);
        return NULL;
    }
    if (!check_history(folder, error))
        return NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return json_read(path, error);
    return !g_file_test(folder, G_FILE_TEST_EXISTS) || is_fresh(folder, error) ? json_object()
                                                                               : NULL;
}

static bool is_committed(const char *folder, const char *name)
{
    g_autofree char *object = g_strconcat("HEAD:./", name, NULL);
    const char *const argv[] = {"git", "-C", folder, "cat-file", "-e", object, NULL};
    return spawn(argv, NULL, NULL);
}

/* The stubs before this one that git has carried to students, oldest first. */
static json_t *earlier_stubs(const char *folder, const struct lesson *lesson, const char *stub,
                             const json_t *history)
{
    json_t *stubs = json_array();
    json_array_extend(stubs, json_object_get(json_object_get(history, "stubs"), lesson->exercise));
    size_t count = json_array_size(stubs);
    g_autofree char *path = g_build_filename(folder, lesson->table, NULL);
    json_auto_t *table = json_read(path, NULL);
    json_t *outgoing = json_object_get(table, "stub");
    if (json_is_string(outgoing) && !json_text_is(table, "stub", stub) &&
        (count > 0 ? !json_equal(json_array_get(stubs, count - 1), outgoing)
                   : is_committed(folder, lesson->exercise)))
        json_array_append(stubs, outgoing);
    return stubs;
}

bool release_add_stubs(GTree *bundle, const char *folder, const GPtrArray *lessons, GError **error)
{
    g_autofree char *path = g_build_filename(folder, EARLIER_STUBS, NULL);
    json_auto_t *history =
        g_file_test(path, G_FILE_TEST_EXISTS) ? json_read(path, error) : json_object();
    if (!history)
        return false;
    json_auto_t *changed = json_object();
    for (guint i = 0; i < lessons->len; i++) {
        const struct lesson *lesson = lessons->pdata[i];
        /* The instructor may have worked in exercises/, so stubs come from the tables. */
        json_auto_t *table = json_read(lesson->table, error);
        if (!table)
            return false;
        const char *stub = json_text(table, "stub");
        json_auto_t *earlier = earlier_stubs(folder, lesson, stub, history);
        const char *first = json_string_value(json_array_get(earlier, 0));
        bundle_add_text(bundle, lesson->stub, stub);
        bundle_add_text(bundle, lesson->exercise, first ? first : stub);
        if (first)
            json_object_set(changed, lesson->exercise, earlier);
    }
    if (json_object_size(changed) > 0) {
        json_auto_t *file = json_pack("{si ss sO}", "format", FILE_FORMAT, "generated", GENERATED,
                                      "stubs", changed);
        g_autofree char *text = json_format(file);
        bundle_add_text(bundle, EARLIER_STUBS, text);
    }
    return true;
}

static json_t *hash_files(GTree *bundle)
{
    json_t *files = json_object();
    for (GTreeNode *node = g_tree_node_first(bundle); node; node = g_tree_node_next(node)) {
        g_autofree char *hash = content_hash(g_tree_node_value(node));
        json_set_text(files, g_tree_node_key(node), hash);
    }
    return files;
}

/* The record counts across all folders, so that a handout in a new one follows the earlier ones
 * too. The same files keep their number. */
static json_int_t number_release(json_t *record, const json_t *before, const json_t *files)
{
    json_int_t in_folder = (json_int_t)json_number(before, "release");
    json_int_t recorded = (json_int_t)json_number(record, "release");
    g_autofree char *listing = json_format(files);
    g_autofree char *hash = text_hash(listing);
    if (in_folder > 0 && in_folder >= recorded &&
        json_equal(json_object_get(before, "files"), files))
        recorded = in_folder;
    else if (recorded < in_folder || !json_text_is(record, "release_sha256", hash))
        recorded = MAX(recorded, in_folder) + 1;
    json_object_set_new(record, "release", json_integer(recorded));
    json_set_text(record, "release_sha256", hash);
    return recorded;
}

static void list_kept(const GPtrArray *kept, const json_t *before, const json_t *files)
{
    for (guint i = 0; i < kept->len; i++) {
        const char *name = kept->pdata[i];
        g_autofree char *stub = g_strconcat("lessons", name + strlen("exercises"), NULL);
        bool same = json_text_is(json_object_get(before, "files"), stub, json_text(files, stub));
        printf("kept     %s, which has been edited%s\n", name,
               same ? "" : "; its stub has changed");
    }
    if (kept->len > 0)
        puts("If you publish this folder, first delete the edited exercises and run this again.");
}

bool release_write(const struct course *course, const char *folder, const json_t *before,
                   GTree *bundle, const GPtrArray *lessons, GError **error)
{
    json_auto_t *record =
        install_check(folder, bundle, error) ? term_begin(course, before, error) : NULL;
    if (!record)
        return false;
    json_t *ids = json_array();
    for (guint i = 0; i < lessons->len; i++)
        json_array_append_new(ids, json_string(((const struct lesson *)lessons->pdata[i])->id));
    json_auto_t *files = hash_files(bundle);
    json_int_t number = number_release(record, before, files);
    json_auto_t *after =
        json_pack("{si ss ss ss sI so sO}", "format", FILE_FORMAT, "generated", GENERATED, "course",
                  json_text(record, "course"), "seed_mark", json_text(record, "seed_mark"),
                  "release", number, "lessons", ids, "files", files);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    if (!term_save(record, error) || !install(folder, before, after, bundle, kept, error))
        return false;
    list_kept(kept, before, files);
    return true;
}
