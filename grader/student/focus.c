/* Finds the function that a student's hint or debugger should be about. */
#include "student/commands.h"

#include "core/base/files.h"
#include "core/verdict/work.h"

#include <stdio.h>

#define LAST_LESSON "build/hints/.lesson"

void focus_remember(const struct result *result)
{
    const struct lesson_result *next = result_next_lesson(result);
    g_autofree char *before = file_read(LAST_LESSON, NULL);
    if (next && g_strcmp0(before, next->id) != 0)
        (void)file_write(LAST_LESSON, next->id, NULL);
}

static struct result *grade_named(struct grader *grader, const char *words, GError **error)
{
    g_autoptr(GPtrArray) lessons = course_select(grader->course, words, error);
    return lessons ? grade_work(grader, lessons, NULL, error) : NULL;
}

int focus_run(struct grader *grader, const struct settings *settings, focus_action *act,
              const char *lacking)
{
    GError *error = NULL;
    g_autofree char *last = settings->lesson ? NULL : file_read(LAST_LESSON, NULL);
    g_autorecord struct result *whole = last ? grade_named(grader, last, NULL) : NULL;
    if (!whole || !result_next_lesson(whole)) {
        record_free(whole);
        whole = grade_named(grader, settings->lesson, &error);
    }
    if (!whole)
        return fault(error);
    const struct lesson_result *lesson = result_next_lesson(whole);
    struct focus focus = {.file = lesson ? lesson->file : "",
                          .result = result_next_function(lesson),
                          .whole = (struct lesson_result *)lesson};
    const struct function_result *named =
        lesson ? records_find(lesson->functions, settings->lesson) : NULL;
    if (named && named->status != STATUS_PASSED)
        focus.result = named;

    if (!focus.result) {
        /* It all passes, or the file cannot be run; the report says which. */
        struct report_style style = {.colour = report_wants_colour(), .own_work = true};
        g_autofree char *report = report_text(grader->course, whole, style);
        printf("%s, so there is no %s.\n\n%s",
               lesson ? "The exercise cannot be run yet" : "Every case passes", lacking, report);
        return result_exit_code(whole, false) == EXIT_FAULT ? EXIT_FAULT : EXIT_FINE;
    }
    focus.function = course_function(grader->course, focus.result->name, &focus.lesson);
    return act(grader, &focus, &error) ? EXIT_FINE : fault(error);
}
