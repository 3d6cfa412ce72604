/* A first exercise to make mistakes in. */
#ifndef TESTS_EXERCISE_H
#define TESTS_EXERCISE_H

#include "tests/support.h"

#define EXERCISE "exercises/01-softmax/softmax.c"

/* Shell commands that leave no room for a job, in a jail or out of it, and that make room again. */
#define BLOCK_JOBS "find build -maxdepth 2 -name jobs -prune -exec rm -r {} \\; -exec touch {} \\;"
#define UNBLOCK_JOBS "find build -maxdepth 2 -name jobs -delete"

/* A right answer to lesson 01 with `top` as line 2, and `inside` as line 12, the first of softmax.
 */
char *right_answer(const char *top, const char *inside);
void write_answer(const char *top, const char *inside);

/* Grade lesson 01 with a prefix to the command, such as "$LAUNCH --user", and return the lesson's
 * result, which lasts until the next call. The report is in `output`. */
const json_t *grade_first(const char *prefix);

#define assert_verdict(lesson, status, score)                                              \
    ck_assert_msg(                                                                         \
        json_text_is(lesson, "status", status) && json_number(lesson, "score") == (score), \
        "%s with %g:\n%.3000s", json_text(lesson, "status"), json_number(lesson, "score"), output)

#endif
