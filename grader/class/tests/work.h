/* Submissions and downloads for the tests to grade. */
#ifndef CLASS_TESTS_WORK_H
#define CLASS_TESTS_WORK_H

#include "tests/support.h"

/* Answers to lesson 05, the one that these tests grade. */
#define USUAL "exercises/05-top-p/top_p.c"
extern char *right, *mistaken, *stub;
#define MISTAKE "drops-the-crossing-token"

/* The right answer with some code at the start of its function. */
char *right_but(const char *code);

/* A test case in a scratch course. Each test starts without work/ and out/. */
TCase *add_class_case(Suite *suite, const char *name);

/* Write an archive from pairs of a path and its text, ending with NULL. A text that starts
 * with < names a file to copy, and one that starts with > is the target of a link. */
void zip_up(const char *path, ...) G_GNUC_NULL_TERMINATED;
void zip_list(const char *path, const GPtrArray *pairs);

#define GRADE "\"$BIN/class\" grade --lesson=05 --out=out "

/* A student's result in out/, which lasts until the next call. */
const json_t *result_of(const char *key);
const json_t *lesson_of(const char *key);

/* Why a student's file was not graded; "" if it was. */
const char *reason_for(const char *key, const char *path);

/* Make out/ as versions wrote it that kept no history of files or of entered scores. */
void forget_history(void);

#define assert_student(key, state, score)                                 \
    do {                                                                  \
        ck_assert_str_eq(json_text(result_of(key), "state"), state);      \
        ck_assert_double_eq(json_number(result_of(key), "score"), score); \
    } while (0)

#define assert_file_has(path, part)               \
    do {                                          \
        g_autofree char *whole = read_text(path); \
        assert_has(whole, part);                  \
    } while (0)

#endif
