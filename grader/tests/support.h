/* What the tests of the grader's programs share. They run from the top of the checkout. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "core/base/files.h"
#include "core/base/json.h"

#include <check.h>

/* Each test program defines this; support.c has main. */
Suite *test_suite(void);

/* Whether to run the sweeps too: the tests that repeat a check over every lesson or every step. */
bool sweeping(void);

/* Add a test case with room for a slow machine, whose tests each start in a clean scratch course.
 * They find there what the case's unchecked fixtures have added, and nothing of another test's. */
TCase *add_course_case(Suite *suite, const char *name);

/* The scratch course: a copy of the lessons, solutions and data in a folder with a space in its
 * name, with stubs in exercises/ whatever the checkout has there. Tests start in it. */
extern char *scratch;

/* Run a shell command in the scratch course and return its exit code. $BIN is the folder of the
 * programs under test, $TOP the checkout, and $LAUNCH is tests/launch.c. */
int run(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* What the last command printed, on both streams. */
extern char *output;

#define assert_run(code, ...)                                                            \
    do {                                                                                 \
        int exit_code = run(__VA_ARGS__);                                                \
        ck_assert_msg(exit_code == (code), "exit code %d:\n%.3000s", exit_code, output); \
    } while (0)
#define assert_has(text, part) \
    ck_assert_msg(strstr(text, part) != NULL, "no \"%s\" in:\n%.3000s", part, text)
#define assert_lacks(text, part) \
    ck_assert_msg(strstr(text, part) == NULL, "\"%s\" in:\n%.3000s", part, text)

/* Read or write a text file, and fail the test if that cannot be done. */
char *read_text(const char *path);
void write_text(const char *path, const char *text);

/* Replace the first `from` in a file, and fail the test if there is none. */
void edit_text(const char *path, const char *from, const char *to);

#endif
