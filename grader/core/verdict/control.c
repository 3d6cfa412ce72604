#include "core/verdict/control.h"

/* C's standard headers, and the two others that students most often use. */
static const char headers[] =
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal "
    "stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string time wchar "
    "wctype unistd sys/time "
#ifdef __linux__
    "threads uchar "
#endif
    "tgmath";

bool control_passes(struct sandbox *sandbox, const struct lesson *lesson,
                    const struct suite *visible, GError **error)
{
    g_autoptr(GString) source = g_string_new(visible->stub);
    g_auto(GStrv) names = g_strsplit(headers, " ", -1);
    for (char **name = names; *name; name++)
        g_string_append_printf(source, "\n#include <%s.h>", *name);
    g_autoptr(Program) program =
        program_build(sandbox, lesson, source->str, BUILD_CHECKED, (struct helpers){0}, error);
    const struct test *test = visible->tests->pdata[0];
    g_auto(Outcome) outcome = {0};
    if (program && program_call(program, &test->call, 0, &outcome, error) &&
        (outcome.ending != ENDING_UNDEFINED || fail_with(error, "%s", outcome.detail)))
        return true;
    g_prefix_error(error, "the lesson's own stub, with C's standard headers, fails here too: ");
    return false;
}
