/* From trials to the scores and messages of a lesson's result. */
#ifndef CORE_VERDICT_SCORE_H
#define CORE_VERDICT_SCORE_H

#include "core/verdict/judge.h"

/* Set a result's status, scores, mistakes, functions and groups. hidden may be NULL. */
void score_lesson(struct lesson_result *result, const struct course *course,
                  const struct lesson *lesson, struct program *program, const struct trial *visible,
                  const struct trial *hidden);

#endif
