/* make tables: everything is computed first, and written only if all of it could be. */
#include "author/commands.h"

#include "author/generated.h"
#include "author/stale.h"
#include "core/base/files.h"
#include "core/course/editor.h"

#include <errno.h>
#include <stdio.h>

/* A student may have written in the exercise or in the stub. Keep that before the new stub lands.
 */
static bool protect_work(const struct lesson *lesson, GPtrArray *files, GError **error)
{
    g_autofree char *old_stub = suite_read_stub(lesson);
    const char *stub = texts_get(files, lesson->stub);
    if (!g_file_test(lesson->exercise, G_FILE_TEST_EXISTS) ||
        (*old_stub && file_holds(lesson->exercise, old_stub)))
        texts_set(files, lesson->exercise, stub);
    else if (strcmp(old_stub, stub) != 0 && !file_holds(lesson->exercise, stub))
        printf("kept     %s, which has been edited\n", lesson->exercise);

    if (!g_file_test(lesson->stub, G_FILE_TEST_EXISTS) || file_holds(lesson->stub, old_stub) ||
        file_holds(lesson->stub, stub))
        return true;
    g_autofree char *copy = file_keep_copy(lesson->stub, error);
    if (copy)
        printf("saved    %s, since the stub had been edited\n", copy);
    return copy != NULL;
}

#define DRAFT "%s.draft"

/* Every changed file is drafted before any is replaced, so a full disk leaves the old set whole. */
static bool write_files(const GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    bool fine = true;
    FOR_EACH (const struct named_text, file, files) {
        if (!fine || file_holds(file->name, file->text))
            continue;
        g_autofree char *draft = g_strdup_printf(DRAFT, file->name);
        g_ptr_array_add(changed, file->name);
        fine = file_write(draft, file->text, error);
    }
    FOR_EACH (const char, path, changed) {
        g_autofree char *draft = g_strdup_printf(DRAFT, path);
        const char *news = g_file_test(path, G_FILE_TEST_EXISTS) ? "changed" : "new";
        fine = fine &&
               (rename(draft, path) == 0 || fail_with(error, "%s: %s", path, g_strerror(errno)));
        if (fine)
            printf("%-8s %s\n", news, path);
        else
            remove(draft);
    }
    if (fine)
        printf(changed->len ? "Generated files changed: %u\n"
                            : "Every generated file is current.\n",
               changed->len);
    return fine;
}

int command_tables(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    g_autoptr(GPtrArray) files = lessons ? generated_files(grader, lessons, &error) : NULL;
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autofree char *words = files ? stale_check(grader->course, notes, &error) : NULL;
    if (notes->len > 0)
        printf("Check these lines:\n%s", notes->str);
    if (!words)
        return fault(error);
    texts_set(files, WORDS_FILE, words);
    g_autofree char *flags = editor_flags(grader->course->lessons);
    texts_set(files, EDITOR_FLAGS_FILE, flags);
    FOR_EACH (const struct lesson, lesson, lessons)
        if (!protect_work(lesson, files, &error))
            return fault(error);
    return write_files(files, &error) ? EXIT_FINE : fault(error);
}
