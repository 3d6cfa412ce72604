/* Compiling and linking an exercise. */
#include "core/run/program.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/run/wrapped.h"

#include <errno.h>
#include <unistd.h>

#define BLANK_MARK "course blank at "

/* What is an error and what a warning differs between versions of the compilers, so it is set here.
 */
static const char *const language_flags[] = {"-ffp-contract=off",
                                             "-Wall",
                                             "-Wextra",
                                             "-Wno-unused-variable",
                                             "-Wno-unused-function",
                                             "-Wno-unused-parameter",
                                             "-Wno-sign-compare",
                                             "-Werror=implicit-function-declaration",
                                             "-Werror=implicit-int",
                                             "-Werror=int-conversion",
#ifdef __clang__
                                             "-ferror-limit=3",
                                             "-fno-caret-diagnostics",
                                             "-Wno-error=incompatible-function-pointer-types",
                                             "-Wno-error=incompatible-pointer-types",
                                             "-Wno-error=return-type",
                                             "-Wno-error=parentheses",
#else
                                             "-fmax-errors=3",
                                             "-fno-canonical-system-headers",
                                             "-fno-diagnostics-show-caret",
                                             "-ftrack-macro-expansion=0",
#if __GNUC__ >= 14
                                             "-Wno-error=incompatible-pointer-types",
                                             "-Wno-error=return-mismatch",
#endif
#endif
                                             NULL};

/* Without -Dinline=, a helper that is inline but not static would be left out of the object.
 * Without -fgnu89-inline, so would the helpers in Apple's headers be put in, and two objects would
 * not link. */
static const char *const grading_flags[] = {"-c",
                                            "-Dinline=",
                                            "-fgnu89-inline",
                                            "-fPIC",
                                            "-I.",
                                            "-DCOURSE_GRADING",
                                            "-Dexit=course_exit",
                                            "-Dabort=course_abort",
                                            "-D__assert_fail=course_assert",
                                            "-D__assert_rtn=course_assert_apple",
                                            "-fdiagnostics-color=never",
                                            NULL};

/* An empty array, or a null pointer to no bytes, harms nobody and is not worth a zero. The
 * three checks on pointers would add a tenth to the compile, and ASan or a signal finds the same.
 * The coverage counts the steps of a call; see worker/steps.c. */
static const char *const checked_flags[] = {"-O0",
                                            "-gdwarf-4",
                                            "-g1",
                                            "-fsanitize=address,undefined,float-cast-overflow",
                                            "-fno-sanitize=vla-bound,nonnull-attribute",
                                            "-fno-sanitize=null,alignment,pointer-overflow",
                                            "-fno-sanitize-recover=all",
#ifdef __clang__
                                            "-fsanitize-coverage=bb,no-prune,trace-pc",
#else
                                            "-fsanitize-coverage=trace-pc",
#endif
                                            NULL};

static const char *const fast_flags[] = {"-O2", NULL};

/* A lab loads several exercises together, so each exports only what its header declares. An array
 * that is too small for a whole vocabulary is the likeliest fault, so indexes are checked. */
#define EXPORTS_HEADER "course-exports.h"
static const char *const lab_flags[] = {"-O2",
                                        "-gdwarf-4",
                                        "-g1",
                                        "-fno-optimize-sibling-calls",
                                        "-fno-omit-frame-pointer",
                                        "-fstack-protector-strong",
                                        "-fsanitize=bounds",
                                        "-fno-sanitize-recover=all",
                                        "-fvisibility=hidden",
                                        "-include",
                                        EXPORTS_HEADER,
                                        NULL};

static void add_all(GPtrArray *argv, const char *const *words)
{
    for (; *words; words++)
        g_ptr_array_add(argv, (char *)*words);
}

/* Put a file where the job's user can read it. */
static bool place(const struct program *program, const char *name, const void *bytes, size_t size,
                  GError **error)
{
    g_autofree char *path = g_build_filename(program->folder, name, NULL);
    return g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644,
                                    error) &&
           (!program->sandbox->jail || chown(path, sandbox_user(), sandbox_user()) == 0 ||
            fail_with(error, "%s: cannot change its owner", path));
}

static bool place_copy(const struct program *program, const char *name, const char *from,
                       GError **error)
{
    g_autoptr(GBytes) bytes = file_read_bytes(from, SIZE_MAX, error);
    return bytes &&
           place(program, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

static GPtrArray *compiler_command(const struct program *program, enum build build)
{
    GPtrArray *argv = g_ptr_array_new();
    g_ptr_array_add(argv, program->sandbox->toolchain.compiler);
    add_all(argv, dialect_flags(program->dialect));
    add_all(argv, language_flags);
    add_all(argv, grading_flags);
    add_all(argv, build == BUILD_FAST  ? fast_flags
                  : build == BUILD_LAB ? lab_flags
                                       : checked_flags);
    return argv;
}

static void stamp_command(GString *stamp, const struct program *program, enum build build)
{
    g_autoptr(GPtrArray) argv = compiler_command(program, build);
    for (guint i = 0; i < argv->len; i++)
        g_string_append(stamp, argv->pdata[i]);
}

/* Put course.h, precompiled, in the job's folder: that saves gcc a fifth of a small file's time.
 * If it is not there gcc reads the header itself, so a failure here costs nothing else. */
static void place_precompiled_header(const struct program *program)
{
    g_autoptr(GString) stamp = g_string_new(NULL);
    file_stamp(stamp, "lessons/course.h");
    file_stamp(stamp, program->sandbox->toolchain.compiler);
    stamp_command(stamp, program, BUILD_CHECKED);
    g_autofree char *hash = text_hash(stamp->str);
    g_autofree char *kept = g_strdup_printf("build/cache/%.32s.gch", hash);
    g_autofree char *placed = g_build_filename(program->folder, "course.h.gch", NULL);
    if (link(kept, placed) == 0 || errno != ENOENT)
        return;
    /* The folder holds no student's file yet. */
    g_autoptr(GPtrArray) argv = compiler_command(program, BUILD_CHECKED);
    add_all(argv, (const char *const[]){"course.h", "-o", "course.h.gch", NULL});
    g_ptr_array_add(argv, NULL);
    struct tool tool;
    bool built = false;
    g_autofree char *said = NULL;
    if (tool_start(program->sandbox, program->folder, (const char *const *)argv->pdata, &tool,
                   NULL) &&
        tool_finish(&tool, &built, &said, NULL) && built)
        (void)file_copy(placed, kept, NULL);
    else
        unlink(placed);
}

static bool is_gcc(void)
{
    return g_str_has_prefix(compiler_version, "gcc");
}

static bool run_compiler(struct program *program, bool piped, GError **error)
{
    const struct lesson *lesson = program->lesson;
    g_autoptr(GPtrArray) argv = compiler_command(program, program->build);
    /* The prototypes bind even if the file has lost its #include. */
    add_all(argv,
            (const char *const[]){"-include", "course.h", "-include", lesson->header, lesson->file,
                                  "-o", "exercise.o", piped ? "-pipe" : NULL, NULL});
    g_ptr_array_add(argv, NULL);
    return tool_start(program->sandbox, program->folder, (const char *const *)argv->pdata,
                      &program->compiler, error);
}

static bool place_exports(const struct program *program, GError **error)
{
    g_autofree char *text = g_strdup_printf("#pragma GCC visibility push(default)\n"
                                            "#include \"%s\"\n#pragma GCC visibility pop\n",
                                            program->lesson->header);
    return place(program, EXPORTS_HEADER, text, strlen(text), error);
}

static bool start_compiler(struct program *program, GError **error)
{
    const struct lesson *lesson = program->lesson;
    g_autofree char *header = lesson_path(lesson, "lessons", lesson->header);
    if (!place_copy(program, "course.h", "lessons/course.h", error))
        return false;
    if (program->build == BUILD_LAB && !place_exports(program, error))
        return false;
    if (program->build != BUILD_FAST && program->build != BUILD_LAB && is_gcc())
        place_precompiled_header(program);
    if (!place(program, lesson->file, program->source, strlen(program->source), error) ||
        !place_copy(program, lesson->header, header, error))
        return false;

    return run_compiler(program, is_gcc(), error);
}

/* Where a solution's object is kept: under the contents of all that the compiler reads, and not
 * their dates, so that neither a checkout nor an edit of lesson.json compiles every mistake again.
 */
static char *kept_path(const struct program *program)
{
    g_autofree char *header_path = lesson_path(program->lesson, "lessons", program->lesson->header);
    g_autofree char *header = file_read(header_path, NULL);
    g_autofree char *course = file_read("lessons/course.h", NULL);
    g_autoptr(GString) stamp = g_string_new(program->source);
    g_string_append_printf(stamp, "\f%s\f%s\f%s\f", program->lesson->file, header ? header : "",
                           course ? course : "");
    file_stamp(stamp, program->sandbox->toolchain.compiler);
    file_stamp(stamp, program->sandbox->worker);
    stamp_command(stamp, program, program->build);
    g_autofree char *hash = text_hash(stamp->str);
    return g_strdup_printf("build/cache/solutions/%.32s.so", hash);
}

bool compile_start(struct program *program, GError **error)
{
    if (program->build == BUILD_SOLUTION || program->build == BUILD_LAB) {
        program->kept = kept_path(program);
        program->compilation.compiled = place_copy(program, EXERCISE_OBJECT, program->kept, NULL);
        program->compilation.diagnostics = program->compilation.compiled ? g_strdup("") : NULL;
    }
    return program->compilation.compiled || start_compiler(program, error);
}

static int compare_lines(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

/* Counting the marks in the object leaves out blanks in comments, strings and #if 0. */
static void find_blanks(struct program *program)
{
    g_autofree char *path = g_build_filename(program->folder, "exercise.o", NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return;
    const char *end = bytes + size;
    for (const char *at = bytes; program->compilation.blanks->len < 1000;) {
        at = memmem(at, (size_t)(end - at), BLANK_MARK, strlen(BLANK_MARK));
        if (!at)
            break;
        at += strlen(BLANK_MARK);
        int line = (int)MIN(g_ascii_strtoull(at, NULL, 10), 1000000);
        g_array_append_val(program->compilation.blanks, line);
    }
    g_array_sort(program->compilation.blanks, compare_lines);
}

#define WRAP(type, name, ...) "--wrap=" #name,

static bool link_object(struct program *program, GError **error)
{
    const struct sandbox *sandbox = program->sandbox;
    /* It comes into the folder only now, when the compiler can no longer be made to read it. */
    const char *partner = program->partner ? "partner.o" : NULL;
    g_autofree char *from =
        partner ? g_build_filename(program->partner->folder, "exercise.o", NULL) : NULL;
    if (partner && !place_copy(program, partner, from, error))
        return false;
#ifndef __linux__
    const char *argv[] = {sandbox->toolchain.compiler,
                          "-bundle",
                          "-Wl,-undefined,dynamic_lookup",
                          "exercise.o",
                          "-o",
                          EXERCISE_OBJECT,
                          partner,
                          NULL};
#else
    /* The linker is called directly, since the driver would only add time. -Bsymbolic lets students
     * give their helpers any name, main too. */
    const char *argv[] = {sandbox->toolchain.linker,
                          "-shared",
                          "-Bsymbolic",
                          "--eh-frame-hdr",
                          "-zlazy",
                          "exercise.o",
                          "-o",
                          EXERCISE_OBJECT,
                          program->build == BUILD_LAB ? NULL : "-zlazy", /* a lab wraps nothing */
                          COUNTED_FUNCTIONS(WRAP) WRAPPED_FUNCTIONS,
                          partner,
                          NULL};
#endif
    if (!argv[0])
        return fail_with(error, "there is no linker called ld");
    g_autofree char *said = NULL;
    if (!tool_start(sandbox, program->folder, argv, &program->compiler, error) ||
        !tool_finish(&program->compiler, &program->compilation.compiled, &said, error))
        return false;
    if (!program->compilation.compiled) {
        g_free(program->compilation.diagnostics);
        program->compilation.diagnostics = g_steal_pointer(&said);
    }
    return true;
}

/* The line of the first error; 0 if there is none, as when the compiler ran out of time. */
static guint64 first_error_line(const char *diagnostics)
{
    g_autofree char *line = text_match(diagnostics, ":(\\d+):\\d+: error: ");
    return line ? g_ascii_strtoull(line, NULL, 10) : 0;
}

/* If no dialect accepts the file, the one that got furthest is the one that it is written in. */
static bool try_other_dialects(struct program *program, GError **error)
{
    g_autofree char *precompiled = g_build_filename(program->folder, "course.h.gch", NULL);
    unlink(precompiled);
    while (!program->compilation.compiled && ++program->dialect < DIALECT_COUNT) {
        if (!dialect_may_help(program->dialect, program->source))
            continue;
        g_autofree char *said = NULL;
        if (!run_compiler(program, false, error) ||
            !tool_finish(&program->compiler, &program->compilation.compiled, &said, error))
            return false;
        /* With no line, the reason for the failure may be the machine's, and must be heard. */
        guint64 line = first_error_line(said);
        if (line == 0 || line > first_error_line(program->compilation.diagnostics)) {
            g_free(program->compilation.diagnostics);
            program->compilation.diagnostics = g_steal_pointer(&said);
        }
    }
    return true;
}

bool compile_finish(struct program *program, GError **error)
{
    if (!program->compiler.pid)
        return true;
    /* -pipe saves gcc a tenth of its time, but a file can include that pipe as /dev/stdout and wait
     * on it for ever. So a compile that is slow to end starts again without. */
    if (is_gcc() && !tool_ends_soon(&program->compiler)) {
        tool_stop(&program->compiler);
        if (!run_compiler(program, false, error))
            return false;
    }
    if (!tool_finish(&program->compiler, &program->compilation.compiled,
                     &program->compilation.diagnostics, error))
        return false;
    if (!program->compilation.compiled && first_error_line(program->compilation.diagnostics) &&
        !try_other_dialects(program, error))
        return false;
    if (!program->compilation.compiled)
        return true;
    find_blanks(program);
    if (!link_object(program, error))
        return false;
    g_autofree char *object = g_build_filename(program->folder, EXERCISE_OBJECT, NULL);
    return !program->compilation.compiled || !program->kept ||
           file_copy(object, program->kept, error);
}
