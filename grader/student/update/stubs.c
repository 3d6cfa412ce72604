#include "student/update/stubs.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/edit/bare.h"
#include "core/pack/install.h"

#include <stdio.h>

#define BEFORE "build/stubs/before"
#define NOW "build/stubs/now"

char *stub_table_path(const struct manifest *manifest, const char *name)
{
    if (!is_exercise_path(name) || !is_handout_path(name))
        return NULL;
    g_autofree char *id = text_match(name, "^[^/]+/([^/]+)/[^/]+\\.c$");
    g_autofree char *stub = exercise_stub_path(name);
    return id && g_tree_lookup(manifest->files, stub) ? g_strdup_printf("data/tables/%s.json", id)
                                                      : NULL;
}

char *state_read(const char *name)
{
    g_autofree char *path = g_build_filename(UPDATE_STATE, name, NULL);
    return file_read(path, NULL);
}

bool state_write(const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(UPDATE_STATE, name, NULL);
    const char *ignore = UPDATE_STATE "/.gitignore";
    return (g_file_test(ignore, G_FILE_TEST_EXISTS) || file_write(ignore, "*\n", error)) &&
           file_write(path, text, error);
}

static bool show_change(const char *exercise, const char *before, const char *now, GError **error)
{
    const char *const argv[] = {"diff", "-u", "-L", "the stub before", "-L", "the stub now",
                                BEFORE, NOW,  NULL};
    if (!file_write(BEFORE, before, error) || !file_write(NOW, now, error))
        return false;
    g_autofree char *difference = NULL;
    (void)spawn(argv, &difference, NULL); /* diff fails whenever the files differ */
    g_autofree char *safe = text_safe(difference ? difference : "(Install diff to see how.)\n");
    g_autofree char *stub = exercise_stub_path(exercise);
    printf("\n%s has your work, and is left as it is. Its stub has changed:\n%s"
           "The whole new stub is %s.\n\n",
           exercise, safe, stub);
    return fflush(stdout) == 0 || fail_with(error, "The change could not be shown.");
}

static bool is_stub(const char *work_hash, const char *stub)
{
    g_autofree char *hash = stub ? text_hash(stub) : NULL;
    return g_strcmp0(work_hash, hash) == 0;
}

/* A stub in the form that the student chose; NULL for NULL. */
static char *as_chosen(const char *stub, bool hard)
{
    return stub && hard ? bare_stub(stub) : g_strdup(stub);
}

/* The stub that the student last knew of is recorded last, so that a change is never missed. */
static bool catch_up(const char *exercise, const char *stub, const GPtrArray *earlier,
                     GError **error)
{
    g_autofree char *record = g_strconcat(exercise, ".stub", NULL);
    g_autofree char *recorded = state_read(record);
    const char *known = recorded ? recorded : earlier && earlier->len ? earlier->pdata[0] : NULL;
    g_autoptr(GBytes) work = file_read_bytes(exercise, SIZE_MAX, NULL);
    g_autofree char *hash = work ? content_hash(work) : NULL;
    g_autofree char *text = file_read(exercise, NULL);
    bool hard = bare_was_chosen(text);
    g_autofree char *before = as_chosen(known, hard);
    g_autofree char *now = as_chosen(stub, hard);
    if (hash && !is_stub(hash, now)) {
        bool untouched = is_stub(hash, before) || (text && stubs_alike(text, now));
        FOR_EACH (const char, old_stub, earlier) {
            g_autofree char *old = as_chosen(old_stub, hard);
            untouched |= is_stub(hash, old);
        }
        if (untouched && !g_file_test(exercise, G_FILE_TEST_IS_SYMLINK)) {
            if (!file_write(exercise, now, error))
                return false;
            printf("%s had no work in it, and now has its latest stub.\n", exercise);
        } else if (before && !stubs_alike(before, now) &&
                   !show_change(exercise, before, now, error)) {
            return false;
        }
    }
    return g_strcmp0(recorded, stub) == 0 || state_write(record, stub, error);
}

bool stubs_catch_up(GError **error)
{
    /* A damaged file is no reason to stop here, since make update is what mends it. */
    g_autorecord struct manifest *manifest = manifest_read(MANIFEST, NULL);
    g_autoptr(GPtrArray) histories = stub_histories_read(EARLIER_STUBS, NULL);
    for (GTreeNode *node = manifest ? g_tree_node_first(manifest->files) : NULL; node;
         node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        g_autofree char *path = stub_table_path(manifest, name);
        g_autofree char *stub = path ? table_read_stub(path, NULL) : NULL;
        const struct stub_history *history = histories ? records_find(histories, name) : NULL;
        if (stub && *stub && !catch_up(name, stub, history ? history->stubs : NULL, error))
            return false;
    }
    return true;
}
