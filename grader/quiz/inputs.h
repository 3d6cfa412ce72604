/* Draws a question's inputs from its recipe, as round numbers. */
#ifndef QUIZ_INPUTS_H
#define QUIZ_INPUTS_H

#include "core/oracle/recipe.h"
#include "quiz/question.h"

/* An input has no more decimals than this, so that what is printed is exactly what is run. */
enum {
    INPUT_DECIMALS = 4
};

/* A case with its inputs, names and prompt, and nothing expected; NULL on failure. */
struct test *inputs_draw(struct generator *generator, const struct question *question,
                         GError **error);

/* Whether an input can differ from one draw to the next. */
bool input_varies(const struct question *question, const struct input *input);

/* The elements of an input, for the caller to free. */
double *input_numbers(const struct call *call, size_t arg);

#endif
