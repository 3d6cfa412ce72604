#include "student/update/stubs.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/pack/install.h"

#include <stdio.h>

char *stub_table_path(const json_t *files, const char *name)
{
    if (!g_str_has_prefix(name, "exercises/") || !is_handout_path(name))
        return NULL;
    g_autofree char *id = text_match(name, "^exercises/([^/]+)/[^/]+\\.c$");
    g_autofree char *stub = g_strconcat("lessons", name + strlen("exercises"), NULL);
    return id && json_object_get(files, stub) ? g_strdup_printf("data/tables/%s.json", id) : NULL;
}

bool state_write(const char *path, const char *text, GError **error)
{
    const char *ignore = UPDATE_STATE "/.gitignore";
    return (g_file_test(ignore, G_FILE_TEST_EXISTS) || file_write(ignore, "*\n", error)) &&
           file_write(path, text, error);
}

static bool show_change(const char *exercise, const char *before, const char *now, GError **error)
{
    const char *const argv[] = {"diff",
                                "-u",
                                "-L",
                                "the stub before",
                                "-L",
                                "the stub now",
                                "build/stubs/before",
                                "build/stubs/now",
                                NULL};
    if (!file_write(argv[6], before, error) || !file_write(argv[7], now, error))
        return false;
    g_autofree char *difference = NULL;
    (void)spawn(argv, &difference, NULL); /* diff fails whenever the files differ */
    g_autofree char *safe = text_safe(difference ? difference : "(Install diff to see how.)\n");
    printf("\n%s has your work, and is left as it is. Its stub has changed:\n%s"
           "The whole new stub is lessons%s.\n\n",
           exercise, safe, exercise + strlen("exercises"));
    return fflush(stdout) == 0 || fail_with(error, "The change could not be shown.");
}

static bool is_stub(const char *work_hash, const char *stub)
{
    g_autofree char *hash = stub ? text_hash(stub) : NULL;
    return g_strcmp0(work_hash, hash) == 0;
}

/* The stub that the student last knew of is recorded last, so that a change is never missed. */
static bool catch_up(const char *exercise, const char *stub, const json_t *earlier, GError **error)
{
    g_autofree char *record = g_strconcat(UPDATE_STATE "/", exercise, ".stub", NULL);
    g_autofree char *recorded = file_read(record, NULL);
    const char *known = recorded ? recorded : json_string_value(json_array_get(earlier, 0));
    g_autoptr(GBytes) work = file_read_bytes(exercise, SIZE_MAX, NULL);
    g_autofree char *hash = work ? content_hash(work) : NULL;
    if (hash && !is_stub(hash, stub)) {
        bool untouched = is_stub(hash, known);
        for (size_t i = 0; i < json_array_size(earlier); i++)
            untouched |= is_stub(hash, json_string_value(json_array_get(earlier, i)));
        if (untouched && !g_file_test(exercise, G_FILE_TEST_IS_SYMLINK)) {
            if (!file_write(exercise, stub, error))
                return false;
            printf("%s had no work in it, and now has its latest stub.\n", exercise);
        } else if (known && strcmp(known, stub) != 0 &&
                   !show_change(exercise, known, stub, error)) {
            return false;
        }
    }
    return g_strcmp0(recorded, stub) == 0 || state_write(record, stub, error);
}

bool stubs_catch_up(GError **error)
{
    /* A damaged file is no reason to stop here, since make update is what mends it. */
    json_auto_t *manifest = json_read(MANIFEST, NULL);
    json_auto_t *history = json_read(EARLIER_STUBS, NULL);
    json_t *files = json_object_get(manifest, "files");
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *name = json_object_iter_key(at);
        g_autofree char *path = stub_table_path(files, name);
        json_auto_t *table = path ? json_read(path, NULL) : NULL;
        const json_t *earlier = json_object_get(json_object_get(history, "stubs"), name);
        if (*json_text(table, "stub") && !catch_up(name, json_text(table, "stub"), earlier, error))
            return false;
    }
    return true;
}
