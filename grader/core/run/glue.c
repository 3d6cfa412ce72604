#include "core/run/glue.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"

#include <stdio.h>
#include <unistd.h>

/* Just before each call, a large local array is filled and goes out of scope. The function's own
 * variables then lie on those bytes, so one that is read before it is set holds the same garbage
 * on every machine. */
static const char preamble[] =
    "#include \"harness.h\"\n"
    "static void (*course_function)(void);\n"
    "static int course_paint;\n"
    "static volatile size_t course_depth = 32768;\n"
    "#define COURSE_ENTER(type, ...) __extension__({ \\\n"
    "    { char area[course_depth]; memset(area, course_paint, sizeof area); } \\\n"
    "    ((type *)course_function)(__VA_ARGS__); })\n";

static void append_call(GString *text, const struct function *function)
{
    g_string_append_printf(text,
                           "void " GLUE_PREFIX "%s(void (*function)(void), void *const *args, "
                           "int paint)\n{\n    course_function = function;\n"
                           "    course_paint = paint;\n    ",
                           function->name);
    size_t count = function->count - function->returns;
    if (function->returns)
        g_string_append_printf(text, "*(%s *)args[%zu] = ", type_name(function->args[count].type),
                               count);
    g_string_append_printf(text, "%s(", function->entry);
    for (size_t i = 0; i < count; i++) {
        const struct arg *arg = &function->args[i];
        g_string_append_printf(text, "%s%s(%s *)args[%zu]", i ? ", " : "", arg->array ? "" : "*",
                               type_name(arg->type), i);
    }
    g_string_append(text, ");\n}\n");
}

static char *glue_source(const struct lesson *lesson)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "#include \"%s\"\n%s", lesson->header, preamble);
    FOR_EACH (const struct function, function, lesson->functions)
        g_string_append_printf(text, "#define %s(...) COURSE_ENTER(__typeof__(%s), __VA_ARGS__)\n",
                               function->name, function->name);
    g_autofree char *harness = lesson_path(lesson, "lessons", "harness.c");
    if (g_file_test(harness, G_FILE_TEST_EXISTS))
        g_string_append(text, "#include \"harness.c\"\n");
    FOR_EACH (const struct function, function, lesson->functions)
        append_call(text, function);
    return g_string_free(text, FALSE);
}

static bool compile(const struct sandbox *sandbox, const struct lesson *lesson, const char *source,
                    const char *object, GError **error)
{
    g_autofree char *include = lesson_path(lesson, "-Ilessons", NULL);
    const char *argv[] = {sandbox->toolchain.compiler,
                          "-std=gnu11",
                          "-O0",
                          "-pipe",
                          "-fPIC",
                          "-shared",
#ifndef __linux__
                          "-Wl,-undefined,dynamic_lookup",
#endif
                          "-Werror=implicit-function-declaration",
                          "-Werror=incompatible-pointer-types",
                          "-Werror=int-conversion",
                          include,
                          "-Ilessons",
                          "-Igrader/include",
                          source,
                          "-o",
                          object,
                          "-lm",
                          NULL};
    if (spawn(argv, NULL, error))
        return true;
    g_prefix_error(error, "The header, harness and lesson.json of lessons/%s do not fit together: ",
                   lesson->id);
    return false;
}

/* The glue is kept under the contents of its sources, and not their dates, so that a checkout or an
 * update compiles only that of the lessons which changed. */
static char *kept_glue_path(const struct sandbox *sandbox, const struct lesson *lesson,
                            const char *text)
{
    g_autoptr(GString) stamp = g_string_new(text);
    g_autofree char *header = lesson_path(lesson, "lessons", lesson->header);
    g_autofree char *harness = lesson_path(lesson, "lessons", "harness.c");
    const char *const sources[] = {header, harness, "lessons/course.h", "grader/include/harness.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autofree char *source = file_read(sources[i], NULL);
        g_string_append_printf(stamp, "\f%s\f%s", sources[i], source ? source : "");
    }
    file_stamp(stamp, sandbox->toolchain.compiler);
    file_stamp(stamp, sandbox->worker);
    g_autofree char *hash = text_hash(stamp->str);
    return g_strdup_printf("build/cache/glue/%.32s.so", hash);
}

char *glue_build(const struct sandbox *sandbox, const struct lesson *lesson, GError **error)
{
    g_autofree char *text = glue_source(lesson);
    g_autofree char *path = kept_glue_path(sandbox, lesson, text);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *source = g_strdup_printf("%s.%d.c", path, (int)getpid());
        g_autofree char *draft = g_strconcat(source, ".so", NULL);
        bool built = file_write(source, text, error) &&
                     compile(sandbox, lesson, source, draft, error) &&
                     (rename(draft, path) == 0 || fail_with(error, "%s: cannot be written", path));
        remove(source);
        if (!built)
            return NULL;
    }
    return g_canonicalize_filename(path, NULL);
}
