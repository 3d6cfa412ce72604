/* The values of a call as a reader sees them, and how far apart two results are. */
#ifndef QUIZ_ANSWER_H
#define QUIZ_ANSWER_H

#include "quiz/question.h"

/* A text whose {names} have been filled in. */
typedef struct answer {
    GString *html;
    GString *exact;        /* the values in it that are not doubles */
    GArray *numbers;       /* those that are, before they were rounded for print */
    double last;           /* the last value of either kind */
    bool printable;        /* false if an output is missing, unset, not finite or implausible */
    bool inputs[MAX_ARGS]; /* which of the inputs it shows */
} Answer;

struct answer *answer_new(void);
void answer_free(void *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)

/* Where the values come from. With an outcome, a name means the output if there is one. */
struct values {
    const struct question *question;
    const struct test *test;
    const struct outcome *outcome;
};

/* Append HTML in which {name}, {name[2]} and {prompt} are replaced. Fails on an unknown name. */
bool answer_fill(struct answer *answer, const char *html, struct values values, GError **error);

/* Whether a reader who rounds could not take one for the other. */
bool answers_are_apart(const struct answer *a, const struct answer *b);

/* Whether a result lies half way between those for an input that is a little lower and a little
 * higher. If it does not, the input is at a boundary. */
bool answer_is_between(const struct answer *answer, const struct answer *lower,
                       const struct answer *higher);

/* Append a number with so many decimals. Outside C code, its minus sign is a real one. */
void html_add_number(GString *html, double number, int decimals, bool as_c);

/* The fewest decimals that print an input exactly. */
int number_decimals(double number);

#endif
