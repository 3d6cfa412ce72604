/* A student's files in OUT: the result, the feedback page and the work that was graded. */
#ifndef CLASS_SAVE_H
#define CLASS_SAVE_H

#include "class/run.h"

/* Read a student's last result. *earlier is NULL if there is none. One that is there and cannot be
 * read is a failure: without it, older work could replace newer, or a review be forgotten. */
bool student_load(const struct run *run, const char *key, struct student_result **earlier,
                  GError **error);

/* Write everything, and return the student's row, which has STATE_ERROR if that failed. files has
 * each lesson's GBytes, or NULL. A file that is replaced is first copied to OUT/replaced/. */
struct row *student_save(const struct run *run, struct student_result *result,
                         const GPtrArray *files, const struct student_result *earlier);

/* The file under OUT/files/ that has this hash; NULL if OUT no longer has it. */
GBytes *student_file(const struct run *run, const char *key, const struct lesson *lesson,
                     const char *sha256);

/* Likewise for each lesson of a result. */
GPtrArray *student_files(const struct run *run, const struct student_result *result);

/* Write a saved result and its page again, after a change that has left the grader's scores alone.
 */
bool student_rewrite(const struct run *run, struct student_result *result, const GPtrArray *files,
                     GError **error);

#endif
