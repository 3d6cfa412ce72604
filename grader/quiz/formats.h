/* The files that a quiz is written as. Each text is the caller's. */
#ifndef QUIZ_FORMATS_H
#define QUIZ_FORMATS_H

#include "quiz/bank.h"

/* The students' sheets, which hold no answer, and the instructor's key. style is their CSS. */
char *quiz_sheets(const struct quiz *quiz, const char *style);
char *quiz_key(const struct quiz *quiz, const char *style);

/* Moodle XML, with a category for each question. */
char *quiz_moodle(const struct quiz *quiz);

/* The bundle of a QTI 1.2 package for Canvas, with a group for each question. */
GTree *quiz_qti(const struct quiz *quiz);

#endif
