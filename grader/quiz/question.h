/* The one reader of quiz.json, which docs/writing-a-lesson.md describes. */
#ifndef QUIZ_QUESTION_H
#define QUIZ_QUESTION_H

#include "core/oracle/input.h"

#define QUIZ_FILE "quiz.json"

enum {
    OPTIONS = 4,       /* of every question */
    MOST_MISTAKES = 12 /* from mistakes.json, and as many of its own */
};

enum question_kind {
    QUESTION_RESULT, /* work out the result */
    QUESTION_CODE,   /* say what this code gives */
    QUESTION_FAULT   /* find the faulty line */
};

/* How an input is made fit for paper. Numbers that were left out are NaN. */
struct rounding {
    char *arg;
    double step, least, most, total;
    int vary; /* steps, either way */
};

/* A record. */
struct question {
    char *id, *function_name;
    enum question_kind kind;
    char *text, *answer;
    json_t *args, *names, *table, *supply;
    GPtrArray *roundings;    /* of struct rounding */
    GPtrArray *mistake_ids;  /* of texts */
    GPtrArray *own_mistakes; /* of struct mistake: those that only this question has */
    double least, most;      /* of a plausible option's numbers; NaN for no limit */
    /* Set by questions_read. */
    const struct function *function;
    struct recipe *recipe;
    GPtrArray *mistakes; /* of struct mistake: one for each id, then its own */
};

/* A lesson's checked questions, none if it has no such file; NULL on failure. */
GPtrArray *questions_read(const struct lesson *lesson, GError **error);

/* Put a question's place before the message of an error. */
void question_blame(const struct lesson *lesson, const struct question *question, GError **error);

#endif
