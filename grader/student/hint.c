/* make hint: one more step each time, for the function that is failing. */
#include "student/commands.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/verdict/diagnosis.h"

#include <stdio.h>

static bool give_hint(struct grader *grader, const struct focus *focus, GError **error)
{
    /* The file holds a character for each step given so far. */
    g_autofree char *path = g_build_filename("build", "hints", focus->function->name, NULL);
    g_autofree char *before = file_read(path, NULL);
    size_t steps = MIN(HINT_STEPS, (before ? strlen(before) : 0) + 1);
    g_autofree char *after = g_strnfill(steps, '#');
    if (!file_write(path, after, error))
        return false;

    static const char *const kinds[HINT_STEPS] = {"A question", "The principle", "The method"};
    printf("%s, in %s\n\n", focus->function->name, focus->file);
    for (size_t i = 0; i < steps; i++) {
        g_autofree char *wrapped = text_wrap(focus->function->hints->pdata[i], 86);
        g_autofree char *hint = text_indent(wrapped, "  ");
        printf("%s (%zu of %d)\n%s\n", kinds[i], i + 1, HINT_STEPS, hint);
    }
    if (steps < HINT_STEPS) {
        puts("Try it. If you are still stuck, ask again for the next step.");
        return true;
    }
    g_autoptr(GBytes) file = file_read_bytes(focus->file, grader_source_limit(grader), NULL);
    if (file)
        diagnosis_add(grader, file, focus->whole);
    g_autofree char *diagnosis = text_indent(focus->result->diagnosis, "  ");
    if (*diagnosis)
        printf("In your code, which first fails on the case \"%s\"\n%s\n",
               focus->result->finding.case_name, diagnosis);
    printf(
        "That was the last hint. `make trace LESSON=%s` shows your variables as they change, and\n"
        "`make debug LESSON=%s` lets you step through your code.\n",
        focus->lesson->number, focus->lesson->number);
    return true;
}

int command_hint(struct grader *grader, const struct settings *settings)
{
    return focus_run(grader, settings, give_hint, "hint to give");
}
