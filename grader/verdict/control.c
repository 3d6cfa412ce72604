#include "verdict/control.h"

#include "sandbox/limits.h"

/* C's standard headers, and the two others that students most often use. */
static const char headers[] =
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal "
    "stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string time wchar "
    "wctype unistd sys/time "
#ifndef __APPLE__
    "threads uchar "
#endif
    "tgmath";

/* Compile the lesson's stub with every header after it, and call it on the first case. */
static bool stub_runs(struct sandbox *sandbox, const struct lesson *lesson,
                      const struct suite *visible, GError **error)
{
    g_autoptr(GString) source = g_string_new(json_text(visible->about, "stub"));
    g_auto(GStrv) names = g_strsplit(headers, " ", -1);
    for (char **name = names; *name; name++)
        g_string_append_printf(source, "\n#include <%s.h>", *name);
    g_autoptr(Program) program = program_build(sandbox, lesson, source->str, BUILD_CHECKED, error);
    g_autoptr(Runner) runner = program ? runner_new(program, false, NULL, error) : NULL;
    const struct test *test = visible->tests->pdata[0];
    g_auto(Outcome) outcome = {0};
    if (runner && runner_call(runner, &test->call, &outcome, error) &&
        (outcome.ending != ENDING_UNDEFINED || fail_with(error, "%s", outcome.detail)))
        return true;
    g_prefix_error(error, "the lesson's own stub, with C's standard headers, fails here too: ");
    return false;
}

bool control_compile(struct sandbox *sandbox, const struct program *program, int line,
                     const struct suite *visible, GError **error)
{
    if (!tool_was_unhindered(program->folder, program->diagnostics, error))
        return false;
    /* A missing header and a failed write are "fatal", and are told at a line of the file. */
    if (line != 0 && !strstr(program->diagnostics, "fatal error"))
        return true;
    return limits_suffice(CHILD_TOOL, sandbox->caps, error) &&
           stub_runs(sandbox, program->lesson, visible, error);
}

static bool has_ending(const struct trial *trial, enum ending ending)
{
    for (guint i = 0; trial && i < trial->suite->tests->len; i++)
        if (trial->outcomes[i].ending == ending)
            return true;
    return false;
}

bool control_run(struct sandbox *sandbox, const struct program *program,
                 const struct trial *visible, const struct trial *hidden, GError **error)
{
    const enum ending abrupt[] = {ENDING_UNDEFINED, ENDING_CRASHED, ENDING_EXITED, ENDING_UNSTEADY};
    for (size_t i = 0; i < G_N_ELEMENTS(abrupt); i++)
        if ((has_ending(visible, abrupt[i]) || has_ending(hidden, abrupt[i])) &&
            !limits_suffice(CHILD_WORKER, sandbox->caps, error))
            return false;
    return !has_ending(visible, ENDING_UNDEFINED) ||
           stub_runs(sandbox, program->lesson, visible->suite, error);
}
