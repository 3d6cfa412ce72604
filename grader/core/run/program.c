#include "core/run/program.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/run/glue.h"
#include "core/run/limits.h"

#include <signal.h>

struct program *program_start(struct sandbox *sandbox, const struct lesson *lesson,
                              const char *source, enum build build, struct helpers helpers,
                              GError **error)
{
    g_autoptr(Program) program = g_new(struct program, 1);
    *program = (struct program){sandbox,
                                lesson,
                                build,
                                helpers,
                                dialect_plain_source(lesson, source),
                                .folder = sandbox_new_folder(sandbox, error),
                                .compilation.blanks = g_array_new(FALSE, FALSE, sizeof(int))};
    if (!program->folder || !compile_start(program, error))
        return NULL;
    if (build == BUILD_LAB)
        return g_steal_pointer(&program);
    /* The worker gets ready while the compiler works. */
    program->glue = glue_build(sandbox, lesson, error);
    bool started = program->glue &&
                   worker_start(&program->worker, sandbox, program->folder, program->glue, error);
    return started ? g_steal_pointer(&program) : NULL;
}

const struct compilation *program_finish(struct program *program, GError **error)
{
    return compile_finish(program, error) ? &program->compilation : NULL;
}

const struct compilation *program_finish_with(struct program *program, const struct program *other,
                                              GError **error)
{
    program->partner = other;
    const struct compilation *compilation = program_finish(program, error);
    program->partner = NULL;
    return compilation;
}

const char *const *program_dialect_flags(const struct program *program)
{
    return dialect_flags(program->dialect);
}

struct program *program_build(struct sandbox *sandbox, const struct lesson *lesson,
                              const char *source, enum build build, struct helpers helpers,
                              GError **error)
{
    g_autoptr(Program) program = program_start(sandbox, lesson, source, build, helpers, error);
    if (!program || !program_finish(program, error))
        return NULL;
    if (program->compilation.compiled)
        return g_steal_pointer(&program);
    (void)fail_with(error, "it does not compile:\n%s", program->compilation.diagnostics);
    return NULL;
}

struct program *program_open(struct sandbox *sandbox, const struct lesson *lesson, const char *path,
                             enum build build, struct helpers helpers, GError **error)
{
    g_autofree char *source = file_read(path, error);
    struct program *program =
        source ? program_build(sandbox, lesson, source, build, helpers, error) : NULL;
    if (source && !program)
        g_prefix_error(error, "%s: ", path);
    return program;
}

char *program_object(const struct program *program)
{
    return g_build_filename(program->folder, EXERCISE_OBJECT, NULL);
}

static int look_up_line(const struct program *program, uint64_t address)
{
    g_autofree char *number = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", (guint64)address);
    const struct toolchain *tools = &program->sandbox->toolchain;
    const char *argv[] = {tools->atos ? tools->atos : tools->addr2line, tools->atos ? "-o" : "-e",
                          EXERCISE_OBJECT, number, NULL};
    struct tool tool = {0};
    bool succeeded = false;
    g_autofree char *said = NULL;
    if (!argv[0] || !tool_start(program->sandbox, program->folder, argv, &tool, NULL) ||
        !tool_finish(&tool, &succeeded, &said, NULL))
        return 0;
    g_autofree char *line = text_match(said, "\\.c:(\\d{1,6})\\b");
    return line ? (int)g_ascii_strtoull(line, NULL, 10) : 0;
}

int program_line(struct program *program, const struct outcome *outcome)
{
    if (outcome->address && outcome->address != program->address) {
        program->address = outcome->address;
        program->line = look_up_line(program, outcome->address);
    }
    return outcome->address ? program->line : outcome->line;
}

bool program_was_unhindered(const struct program *program, GError **error)
{
    if (program->compilation.compiled)
        return limits_suffice(CHILD_WORKER, program->sandbox->caps, error);
    return tool_was_unhindered(program->folder, program->compilation.diagnostics, error) &&
           limits_suffice(CHILD_TOOL, program->sandbox->caps, error);
}

void program_dismiss(const struct program *program)
{
    if (program->worker.pid)
        kill(program->worker.pid, SIGKILL);
}

void program_free(struct program *program)
{
    if (!program)
        return;
    worker_stop(&program->worker);
    if (program->compiler.pid)
        tool_stop(&program->compiler);
    if (program->folder)
        files_remove(program->folder);
    g_free(program->folder);
    g_free(program->source);
    g_free(program->glue);
    g_free(program->kept);
    g_free(program->compilation.diagnostics);
    g_array_unref(program->compilation.blanks);
    g_free(program);
}
