/* Draws the versions of a question, and throws away those that are not fit to be asked. */
#ifndef QUIZ_DRAW_H
#define QUIZ_DRAW_H

#include "core/oracle/recipe.h"
#include "quiz/bank.h"
#include "quiz/question.h"

/* NULL on failure. Asking for more versions leaves the earlier ones as they were. */
struct bank *bank_draw(struct generator *generator, const struct lesson *lesson,
                       const struct question *question, const char *seed, guint versions,
                       GError **error);

#endif
