/* make trace: the variables of the failing function, pass by pass. */
#include "student/commands.h"

#include "core/verdict/diagnosis.h"

#include <stdio.h>

static bool show_trace(struct grader *grader, const struct focus *focus,
                       G_GNUC_UNUSED GError **error)
{
    diagnosis_add_traces(grader, focus->whole);
    const struct function_result *function = focus->result;
    if (*function->trace)
        printf("%s: %s\n\n", focus->file, function->trace);
    else
        printf(
            "The trace cannot follow the C that %s is written in. `make debug LESSON=%s` can.\n\n",
            function->name, focus->lesson->number);
    puts(function->finding.message);
    return true;
}

int command_trace(struct grader *grader, const struct settings *settings)
{
    return focus_run(grader, settings, show_trace, "failing case to trace");
}
