/* The student's commands. Each returns the program's exit code. */
#ifndef STUDENT_COMMANDS_H
#define STUDENT_COMMANDS_H

#include "core/verdict/command.h"
#include "core/verdict/grader.h"
#include "core/verdict/report.h"

int command_grade(struct grader *grader, const struct settings *settings);
int command_watch(struct grader *grader, const struct settings *settings);
int command_hint(struct grader *grader, const struct settings *settings);
int command_trace(struct grader *grader, const struct settings *settings);
int command_reset(struct grader *grader, const struct settings *settings);
int command_debug(struct grader *grader, const struct settings *settings);
int command_coverage(struct grader *grader, const struct settings *settings);

/* grade.c: the two halves of a report. The first draws the trees too, and the second diagnoses the
 * result. */
void print_verdict(const struct grader *grader, const struct result *result,
                   struct report_style style);
void print_diagnosis(struct grader *grader, struct result *result, struct report_style style);

/* focus.c: where a student is stuck. */
struct focus {
    const struct lesson *lesson;
    const char *file; /* the one that was graded */
    const struct function *function;
    const struct function_result *result;
    struct lesson_result *whole; /* which holds that result */
};
typedef bool focus_action(struct grader *grader, const struct focus *focus, GError **error);

/* Note the lesson that a result's report has told the student to work on. */
void focus_remember(const struct result *result);

/* Grade the lessons that LESSON names, or else the one last noted if it still needs work, and act
 * on the first function that does not pass, or the one that LESSON names. If there is none to work
 * on, say why, with `lacking` for what there then is not: "case to trace". Returns the exit code.
 */
int focus_run(struct grader *grader, const struct settings *settings, focus_action *act,
              const char *lacking);

/* standalone.c: build an ordinary, unconfined program at folder/program that calls an exercise on
 * some cases. flags, divided by spaces, are for the exercise. Several cases each run in a process
 * of their own. */
bool standalone_build(struct grader *grader, const struct lesson *lesson, const char *exercise,
                      const GPtrArray *tests, const char *flags, const char *folder,
                      GError **error);

#endif
