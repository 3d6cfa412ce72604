/* Writes cases out as a plain C program, for a debugger or for gcov. */
#include "student/commands.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/run/dialect.h"
#include "core/run/solver.h"

#include <math.h>

static void append_value(GString *text, GBytes *value, enum type type)
{
    for (size_t i = 0; i < value_count(value, type); i++) {
        double number = value_number(value, type, i);
        g_autoptr(GBytes) one = g_bytes_new_from_bytes(value, i * type_size(type), type_size(type));
        g_autofree char *digits = type == TYPE_CHAR || value_is_unset(value, type, i)
                                      ? g_strdup_printf("%.17g", number)
                                      : value_to_text(one, type, 0);
        g_string_append(text, i == 0 ? "" : i % 8 ? ", " : ",\n        ");
        g_string_append(text, isfinite(number) ? digits
                              : isnan(number)  ? "NAN"
                              : number < 0     ? "-INFINITY"
                                               : "INFINITY");
    }
}

/* Passes a harness's questions on to its helpers, and records their answers as a C string. */
struct recorder {
    struct helpers helpers;
    GString *literal;
};

static const struct function *recorder_find(void *data, const char *name)
{
    const struct recorder *recorder = data;
    return recorder->helpers.find(recorder->helpers.data, name);
}

static bool recorder_answer(void *data, const struct call *question, struct outcome *answer,
                            GError **error)
{
    const struct recorder *recorder = data;
    if (!recorder->helpers.answer(recorder->helpers.data, question, answer, error))
        return false;
    for (size_t i = 0; answer->ending == ENDING_RETURNED && i < question->function->count; i++)
        for (size_t at = 0; at < value_count(answer->out[i], TYPE_CHAR); at++)
            g_string_append_printf(recorder->literal, "\\%o",
                                   (unsigned)value_integer(answer->out[i], TYPE_CHAR, at));
    return true;
}

/* Grade a case once, to learn what its harness asks and is told. */
static bool append_answers(struct program *graded, const struct recorder *recorder,
                           const struct test *test, GString *text, GError **error)
{
    g_string_truncate(recorder->literal, 0);
    g_auto(Outcome) outcome = {0};
    if (!program_call(graded, &test->call, 0, &outcome, error))
        return false;
    g_string_append_printf(text,
                           "    static const char answers[] = \"%s\";\n"
                           "    standalone_answers = answers;\n"
                           "    standalone_answers_size = sizeof answers - 1;\n",
                           recorder->literal->str);
    return true;
}

static void append_call(GString *text, const struct call *call)
{
    const struct function *function = call->function;
    size_t count = function->count - function->returns;
    for (size_t i = 0; i < count; i++) {
        const struct arg *arg = &function->args[i];
        g_string_append_printf(text, "    static %s %s", type_name(arg->type), arg->name);
        if (arg->array)
            g_string_append_printf(text, "[%zu]", call->counts[i]);
        if (arg->reads) {
            g_string_append(text, " = {");
            append_value(text, call->in[i], arg->type);
            g_string_append(text, "};\n");
        } else {
            g_string_append_printf(text, ";\n    memset(%s, %d, sizeof %s); /* unset */\n",
                                   arg->name, UNSET_BYTE, arg->name);
        }
    }
    g_string_append_printf(text, "    %s(", function->entry);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", function->args[i].name);
    g_string_append(text, ");\n");
}

static bool write_cases(const struct lesson *lesson, struct program *graded,
                        const struct recorder *recorder, const GPtrArray *tests, const char *path,
                        GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *harness = lesson_path(lesson, "lessons", "harness.c");
    g_string_append_printf(
        text,
        "#include \"%s\"\n#include \"runtime.h\"\n"
        "void standalone_after_exercise(void) {}\n%s",
        lesson->header, g_file_test(harness, G_FILE_TEST_EXISTS) ? "#include \"harness.c\"\n" : "");
    for (guint i = 0; i < tests->len; i++) {
        const struct test *test = tests->pdata[i];
        g_string_append_printf(text, "\nstatic void case_%u(void)\n{\n", i + 1);
        if (test->call.function->helpers->len > 0 &&
            !append_answers(graded, recorder, test, text, error))
            return false;
        append_call(text, &test->call);
        g_string_append(text, "}\n");
    }
    g_string_append(text, "\nint main(void)\n{\n");
    for (guint i = 0; i < tests->len; i++)
        g_string_append_printf(
            text, tests->len > 1 ? "    standalone_try(case_%u);\n" : "    case_%u();\n", i + 1);
    g_string_append(text, "}\n");
    return file_write(path, text->str, error);
}

static bool compile(const struct grader *grader, const struct lesson *lesson,
                    const char *const *dialect, const char *flags, const char *const *rest,
                    GError **error)
{
    g_autofree char *common =
        g_strdup_printf("-g -O0 -Werror=implicit-function-declaration -ffp-contract=off -Ilessons "
                        "-Ilessons/%s -Igrader -Igrader/include -Igrader/student/standalone -Ilib "
                        "-Ilib/include %s",
                        lesson->id, flags);
    g_auto(GStrv) words = g_strsplit(common, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, sandbox_compiler(grader->sandbox));
    g_strv_builder_addv(builder, (const char **)dialect);
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_addv(builder, (const char **)rest);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return spawn((const char *const *)argv, NULL, error);
}

/* The file to compile: the exercise itself or, if the compiler, the debugger and lcov could not
 * read that as the grader does, a copy in UTF-8 with the same lines. */
static char *readable_source(const struct lesson *lesson, const char *exercise, GError **error)
{
    g_autofree char *decoded = file_read(exercise, error);
    g_autofree char *text = decoded ? dialect_plain_source(lesson, decoded) : NULL;
    g_autofree char *saved = NULL;
    if (!text || !g_file_get_contents(exercise, &saved, NULL, error))
        return NULL;
    g_autofree char *plain = text_replace(saved, "\\A\xef\xbb\xbf|\\r(?=\\n)", "");
    if (strcmp(plain, text) == 0)
        return g_strdup(exercise);
    g_autofree char *copy = lesson_path(lesson, "build/utf-8", lesson->file);
    return file_write(copy, text, error) ? g_steal_pointer(&copy) : NULL;
}

/* All that stands in for the worker, as one file: each start of the compiler adds to the wait. */
static const char support_source[] = "#include \"support/rank.c\"\n"
                                     "#include \"worker/helpers.c\"\n"
                                     "#include \"worker/outputs.c\"\n"
                                     "#include \"runtime.c\"\n";

bool standalone_build(struct grader *grader, const struct lesson *lesson, const char *exercise,
                      const GPtrArray *tests, const char *flags, const char *folder, GError **error)
{
    const struct suite *visible = grader_visible(grader, lesson, error);
    g_autofree char *source = visible ? readable_source(lesson, exercise, error) : NULL;
    if (!source)
        return false;
    /* The grader's own build of the file tells its dialect, and what its harness asks. */
    g_autoptr(Solver) solver = solver_new(grader->course, grader->sandbox);
    g_autoptr(GString) literal = g_string_new(NULL);
    struct recorder recorder = {
        lesson->has_solution ? solver_helpers(solver) : recorded_helpers(&visible), literal};
    g_autoptr(Program) graded =
        program_open(grader->sandbox, lesson, exercise, BUILD_CHECKED,
                     (struct helpers){recorder_find, recorder_answer, &recorder}, error);

    g_autofree char *cases = g_build_filename(folder, "cases.c", NULL);
    g_autofree char *support = g_build_filename(folder, "support.c", NULL);
    g_autofree char *object = g_build_filename(folder, "exercise.o", NULL);
    g_autofree char *program = g_build_filename(folder, "program", NULL);
    const char *const own[] = {"-Dmain=your_main",
                               "-Dinline=",
                               "-include",
                               lesson->header,
                               "-xc",
                               "-c",
                               source,
                               "-o",
                               object,
                               NULL};
    /* The order of the three files matters; see runtime.h. */
    const char *const whole[] = {support, object, cases, "-o", program, "-lm", NULL};
    files_remove(folder);
    return graded && file_write(support, support_source, error) &&
           write_cases(lesson, graded, &recorder, tests, cases, error) &&
           compile(grader, lesson, program_dialect_flags(graded), flags, own, error) &&
           compile(grader, lesson, dialect_flags(DIALECT_GNU), flags, whole, error);
}
