#include "class/similar/taught.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/edit/solution.h"

static void add_files(GHashTable *taught, const char *top, const struct lesson *lesson,
                      const char *pattern)
{
    g_autoptr(GPtrArray) paths = files_matching("%s/%s/%s", top, lesson->id, pattern);
    FOR_EACH (const char, path, paths) {
        g_autofree char *source = file_read(path, NULL);
        taught_add_source(taught, source ? source : "");
    }
}

static void add_lesson_text(GHashTable *taught, const struct lesson *lesson)
{
    g_autofree char *path = lesson_path(lesson, "lessons", "README.md");
    g_autofree char *marked = file_read(path, NULL);
    g_autofree char *text = text_replace(marked ? marked : "", "<!--.*?-->", "");
    taught_add_prose(taught, text);
    g_auto(GStrv) pieces = g_strsplit(text, "```", -1);
    for (char **piece = pieces; *piece; piece++) {
        if (!g_str_has_prefix(*piece, "c\n"))
            continue;
        g_autofree char *snippet = g_strconcat("void snippet(void) {", *piece + 1, "}", NULL);
        taught_add_source(taught, snippet);
    }
    FOR_EACH (const struct function, function, lesson->functions) {
        FOR_EACH (const char, hint, function->hints)
            taught_add_prose(taught, hint);
        FOR_EACH (const char, note, function->notes)
            taught_add_prose(taught, note);
    }
}

static void add_mistakes(GHashTable *taught, const struct lesson *lesson)
{
    g_autofree char *solution = file_read(lesson->solution, NULL);
    g_autoptr(GPtrArray) mistakes = solution ? mistakes_read(lesson, NULL) : NULL;
    FOR_EACH (const struct mistake, mistake, mistakes) {
        g_autofree char *source = source_with_mistake(solution, mistake, NULL);
        taught_add_source(taught, source ? source : "");
        taught_add_prose(taught, mistake->explanation);
    }
}

/* The few who never took an update share its stub's wording, and nobody else has that. */
static void add_earlier_releases(GHashTable *taught, const GPtrArray *lessons)
{
    const char *const command[] = {
        "git",        "log",           "--format=", "--patch", "--unified=9999",
        "--no-color", "--no-ext-diff", "--"};
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(command); i++)
        g_ptr_array_add(argv, (char *)command[i]);
    FOR_EACH (const struct lesson, lesson, lessons) {
        g_ptr_array_add(argv, lesson->stub);
        g_ptr_array_add(argv, lesson->solution);
    }
    g_ptr_array_add(argv, NULL);
    g_autofree char *log = NULL;
    if (!spawn((const char *const *)argv->pdata, &log, NULL))
        return; /* The course need not be in git. */
    g_autofree char *valid = g_utf8_make_valid(log, -1);
    g_auto(GStrv) patches = g_strsplit(valid, "\ndiff --git ", -1);
    for (char **patch = patches; *patch; patch++) {
        g_autofree char *version = text_replace(*patch, "^(?:\\+\\+\\+ .*\\n|[^ +].*\\n|.)", "");
        taught_add_source(taught, version);
    }
}

GHashTable *taught_read(const struct course *course, const GPtrArray *lessons)
{
    GHashTable *taught = taught_new();
    /* All lessons together are a fair sample of the idioms of C. */
    FOR_EACH (const struct lesson, lesson, course->lessons) {
        add_files(taught, "solutions", lesson, lesson->file);
        add_files(taught, "solutions", lesson, "right/*.c");
    }
    FOR_EACH (const struct lesson, lesson, lessons) {
        add_files(taught, "lessons", lesson, "*.[ch]");
        g_autofree char *stub = file_read(lesson->stub, NULL);
        taught_add_variations(taught, stub ? stub : "");
        add_lesson_text(taught, lesson);
        add_mistakes(taught, lesson);
    }
    add_earlier_releases(taught, lessons);
    return taught;
}
