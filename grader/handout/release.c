#include "handout/release.h"

#include "core/base/spawn.h"
#include "core/pack/bundle.h"
#include "handout/seed.h"

#include <stdio.h>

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

struct manifest *release_open(const char *folder, GError **error)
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
        return manifest_read(path, error);
    return !g_file_test(folder, G_FILE_TEST_EXISTS) || is_fresh(folder, error) ? manifest_new()
                                                                               : NULL;
}

static bool is_committed(const char *folder, const char *name)
{
    g_autofree char *object = g_strconcat("HEAD:./", name, NULL);
    const char *const argv[] = {"git", "-C", folder, "cat-file", "-e", object, NULL};
    return spawn(argv, NULL, NULL);
}

/* The stubs before this one that git has carried to students, oldest first. */
static struct stub_history *earlier_stubs(const char *folder, const struct lesson *lesson,
                                          const char *stub, const GPtrArray *histories)
{
    const struct stub_history *known = records_find(histories, lesson->exercise);
    struct stub_history *history = known ? record_copy(known) : record_new(&stub_history_schema);
    record_set(&history->exercise, lesson->exercise);
    GPtrArray *stubs = history->stubs;
    g_autofree char *path = g_build_filename(folder, lesson->table, NULL);
    g_autofree char *outgoing = table_read_stub(path, NULL);
    if (outgoing && *outgoing && strcmp(outgoing, stub) != 0 &&
        (stubs->len > 0 ? strcmp(stubs->pdata[stubs->len - 1], outgoing) != 0
                        : is_committed(folder, lesson->exercise)))
        g_ptr_array_add(stubs, g_steal_pointer(&outgoing));
    return history;
}

bool release_add_stubs(GTree *bundle, const char *folder, const GPtrArray *lessons, GError **error)
{
    g_autofree char *path = g_build_filename(folder, EARLIER_STUBS, NULL);
    g_autoptr(GPtrArray) histories = stub_histories_read(path, error);
    if (!histories)
        return false;
    g_autoptr(GPtrArray) changed = records_new();
    FOR_EACH (const struct lesson, lesson, lessons) {
        /* The instructor may have worked in exercises/, so stubs come from the tables. */
        g_autofree char *stub = table_read_stub(lesson->table, error);
        if (!stub)
            return false;
        g_autorecord struct stub_history *history = earlier_stubs(folder, lesson, stub, histories);
        bundle_add_text(bundle, lesson->stub, stub);
        bundle_add_text(bundle, lesson->exercise,
                        history->stubs->len ? history->stubs->pdata[0] : stub);
        if (history->stubs->len > 0)
            g_ptr_array_add(changed, g_steal_pointer(&history));
    }
    g_autofree char *text = stub_histories_format(changed);
    if (changed->len > 0)
        bundle_add_text(bundle, EARLIER_STUBS, text);
    return true;
}

/* The term counts across all folders, so that a handout in a new one follows the earlier ones too.
 * The same files keep their number. */
static int number_release(struct term *term, const struct manifest *before,
                          const struct manifest *after)
{
    g_autofree char *old_hash = manifest_hash(before);
    g_autofree char *hash = manifest_hash(after);
    if (before->release > 0 && before->release >= term->release && strcmp(old_hash, hash) == 0)
        term->release = before->release;
    else if (term->release < before->release || strcmp(term->release_sha256, hash) != 0)
        term->release = MAX(term->release, before->release) + 1;
    record_set(&term->release_sha256, hash);
    return term->release;
}

bool release_write(struct term *term, const char *folder, const struct manifest *before,
                   GTree *bundle, const GPtrArray *lessons, GError **error)
{
    g_autorecord struct manifest *after = manifest_new();
    record_set(&after->course, term->course);
    record_set(&after->seed_mark, term->seed_mark);
    FOR_EACH (const struct lesson, lesson, lessons)
        g_ptr_array_add(after->lessons, g_strdup(lesson->id));
    for (GTreeNode *node = g_tree_node_first(bundle); node; node = g_tree_node_next(node))
        g_tree_replace(after->files, g_strdup(g_tree_node_key(node)),
                       content_hash(g_tree_node_value(node)));
    after->release = number_release(term, before, after);

    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    if (!term_save(term, error) || !install(folder, before, after, bundle, kept, error))
        return false;
    FOR_EACH (const char, exercise, kept) {
        g_autofree char *stub = exercise_stub_path(exercise);
        bool same =
            g_strcmp0(g_tree_lookup(before->files, stub), g_tree_lookup(after->files, stub)) == 0;
        printf("kept     %s, which has been edited%s\n", exercise,
               same ? "" : "; its stub has changed");
    }
    if (kept->len > 0)
        puts("If you publish this folder, first delete the edited exercises and run this again.");
    return true;
}
