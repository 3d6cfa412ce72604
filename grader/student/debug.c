/* make debug: open the failing visible case in a debugger. */
#include "student/commands.h"

#include "core/base/text.h"

#include <stdio.h>
#include <unistd.h>

/* The case to open: the one that the report shows or, if only hidden ones fail, the first. */
static const struct test *case_to_open(const struct suite *visible, const struct focus *focus)
{
    const struct test *test = records_find(visible->tests, focus->result->finding.case_name);
    FOR_EACH (const struct test, other, visible->tests)
        test = !test && other->call.function == focus->function ? other : test;
    return test;
}

static bool open_debugger(struct grader *grader, const struct focus *focus, GError **error)
{
    const struct suite *visible = grader_visible(grader, focus->lesson, error);
    if (!visible)
        return false;
    const struct test *test = case_to_open(visible, focus);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_ptr_array_add(tests, (void *)test);
    if (!standalone_build(grader, focus->lesson, focus->file, tests,
                          "-fsanitize=address,undefined -fno-sanitize-recover=all", "build/debug",
                          error))
        return false;

    g_autofree char *message = text_indent(focus->result->finding.message, "  ");
    printf("%s\nbuild/debug/program calls %s on \"%s\", and stops at its first line.\n"
           "  next        run one line      continue  run to the end, or to a crash\n"
           "  print NAME  show a variable   quit      leave; Ctrl-C stops a loop\n\n",
           message, focus->function->name, test->name);
    fflush(stdout);
    /* A sanitizer's report then stops in the debugger, with the faulty line on the stack. */
    g_setenv("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1:print_legend=0", TRUE);
    g_setenv("UBSAN_OPTIONS", "abort_on_error=1", TRUE);
    g_unsetenv("DEBUGINFOD_URLS"); /* or gdb would begin with a question about downloads */
    g_autofree char *stop = g_strconcat("b ", focus->function->name, NULL);
    execlp("gdb", "gdb", "-q", "-x", "grader/student/standalone/frames.gdb", "-ex", stop, "-ex",
           "run", "build/debug/program", (char *)NULL);
    execlp("lldb", "lldb", "-o", stop, "-o", "run", "build/debug/program", (char *)NULL);
    return fail_with(error, "Found neither gdb nor lldb.");
}

int command_debug(struct grader *grader, const struct settings *settings)
{
    return focus_run(grader, settings, open_debugger, "failing case to open in the debugger");
}
