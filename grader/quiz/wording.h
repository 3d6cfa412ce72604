/* The words of a question, as HTML with its {names} still to be filled in. */
#ifndef QUIZ_WORDING_H
#define QUIZ_WORDING_H

#include "quiz/question.h"

struct wording {
    char *opening; /* before the code, or before the table */
    char *inputs;  /* the table, or the inputs that the text leaves out */
    char *closing; /* what is asked, and the values that are supplied */
    char *answer;  /* the form of a result */
};

/* Word a question for inputs with the lengths and names of these. Clear it even on failure. */
bool wording_make(const struct question *question, const struct test *test, struct wording *wording,
                  GError **error);
void wording_clear(struct wording *wording);

#endif
