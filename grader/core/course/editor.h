/* What lets an editor understand the exercises. */
#ifndef CORE_COURSE_EDITOR_H
#define CORE_COURSE_EDITOR_H

#include "core/course/course.h"

/* clangd reads this file for the lessons and, as .clangd tells it to, for the exercises. */
#define EDITOR_FLAGS_FILE "lessons/compile_flags.txt"

/* Its text, which leads to the headers of these lessons. */
char *editor_flags(const GPtrArray *lessons);

#endif
