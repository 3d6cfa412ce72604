#include "core/course/editor.h"

char *editor_flags(const GPtrArray *lessons)
{
    GString *text = g_string_new("-xc\n-std=gnu11\n-Igrader/include\n-Ilib/include\n-Ilessons\n");
    FOR_EACH (const struct lesson, lesson, lessons)
        g_string_append_printf(text, "-Ilessons/%s\n", lesson->id);
    return g_string_free(text, FALSE);
}
