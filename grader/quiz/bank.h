/* Questions as they have been drawn, and a quiz of them. The texts here are HTML, unless they are
 * said to be plain. */
#ifndef QUIZ_BANK_H
#define QUIZ_BANK_H

#include "core/base/record.h"

struct choice {
    char *text;
    char *why; /* for whoever chose it; "" for a right result */
    bool right;
};

/* One version of a question. */
struct item {
    char *stem;
    GPtrArray *choices; /* of struct choice, in the order of the page */
};

/* All the versions of a question. */
struct bank {
    char *name;  /* plain: "05-top-p/nucleus" */
    char *title; /* plain: the lesson's */
    bool shows_code;
    int draws;        /* of inputs, with those that were thrown away */
    double guessed;   /* the share of them that the best blind rule gets right */
    char *guessed_by; /* plain: what that rule ranks the options by */
    GPtrArray *items;
};

extern const struct schema choice_schema, item_schema, bank_schema;

struct quiz {
    const char *title; /* plain */
    const char *code;  /* a few digits that change with its contents, to match sheets and key */
    const char *seed;
    const GPtrArray *banks;
    guint versions;
};

/* The banks in the order in which a version, counted from 0, asks them. They stay the quiz's. */
GPtrArray *quiz_order(const struct quiz *quiz, guint version);

/* Plain text that says what the quiz gives away, for the caller to free; NULL if nothing. */
char *quiz_warning(const struct quiz *quiz);

/* Which of an item's choices is right. */
guint item_right(const struct item *item);

#endif
