/* Grading one person's folder of work. */
#ifndef CORE_VERDICT_WORK_H
#define CORE_VERDICT_WORK_H

#include "core/verdict/grader.h"

/* Grade the lessons on all cores, and return the whole result. from is a folder or one file, or
 * NULL for exercises/. Fails if it holds no exercise at all, or if it lies outside this checkout
 * and cannot be confined. */
struct result *grade_work(struct grader *grader, const GPtrArray *lessons, const char *from,
                          GError **error);

/* The student's own files, as locate_exercise takes them, with paths from exercises/. Those in the
 * usual places may be links, or lie in linked folders. */
GPtrArray *own_files(const struct grader *grader);

/* Write build/trees/ID.dot and .svg for each lesson of a whole result that has a tree, and remove
 * those of the lessons that have none. */
void write_trees(const struct result *result);

#endif
