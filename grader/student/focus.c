/* Finds the function that a student's hint or debugger should be about. */
#include "student/commands.h"

#include "core/verdict/report.h"
#include "core/verdict/work.h"

#include <stdio.h>

int focus_run(struct grader *grader, const struct settings *settings, focus_action *act)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    g_autorecord struct result *whole = lessons ? grade_work(grader, lessons, NULL, &error) : NULL;
    if (!whole)
        return fault(error);
    const struct lesson_result *lesson = result_next_lesson(whole);
    struct focus focus = {.file = lesson ? lesson->file : "",
                          .result = result_next_function(lesson)};
    const struct function_result *named =
        lesson ? records_find(lesson->functions, settings->lesson) : NULL;
    if (named && named->status != STATUS_PASSED)
        focus.result = named;

    if (!focus.result) {
        /* It all passes, or the file cannot be run; the report says which. */
        struct report_style style = {.colour = report_wants_colour(), .own_work = true};
        g_autofree char *report = report_text(grader->course, whole, style);
        fputs(report, stdout);
        return result_exit_code(whole, false) == EXIT_FAULT ? EXIT_FAULT : EXIT_FINE;
    }
    focus.function = course_function(grader->course, focus.result->name, &focus.lesson);
    return act(grader, &focus, &error) ? EXIT_FINE : fault(error);
}
