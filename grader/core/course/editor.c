#include "core/course/editor.h"

char *editor_flags(const GPtrArray *lessons)
{
    GString *text = g_string_new("-xc\n-std=gnu11\n-I../grader/include\n-I../lib/include\n-I.\n");
    FOR_EACH (const struct lesson, lesson, lessons)
        g_string_append_printf(text, "-I%s\n", lesson->id);
    return g_string_free(text, FALSE);
}
