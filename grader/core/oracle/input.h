/* The one reader of cases.json and hidden.json, which docs/writing-a-lesson.md describes. */
#ifndef CORE_ORACLE_INPUT_H
#define CORE_ORACLE_INPUT_H

#include "core/cases/suite.h"

enum input_kind {
    /* Objects, each known by a key of its own. */
    INPUT_CALL,
    INPUT_DATA,
    INPUT_FIGURE,
    INPUT_JOIN,
    INPUT_ONE_OF,
    INPUT_FILL,
    INPUT_STREAM,
    INPUT_BETWEEN,
    INPUT_RANDOM,
    /* Plain values. */
    INPUT_LIST,
    INPUT_NUMBER,
    INPUT_FLAG,
    INPUT_TEXT
};

enum random_kind {
    RANDOM_PROBS,
    RANDOM_LOGPROBS,
    RANDOM_FRACTIONS,
    RANDOM_MASK
};

/* How to make the value of an argument, or a part of it. What was left out is NULL, "" or 0. */
struct input {
    const char *name; /* of the argument, where it is a whole one */
    enum input_kind kind;
    double number;    /* of a number or a flag */
    const char *text; /* a text, or the name of the function, data set or figure */
    /* Of struct input: the elements, parts, choices or bounds, the arguments of a call, the one
     * value of "fill" or "stream", or the tokens that a column comes "after". */
    GPtrArray *items;
    const char *output, *column;
    enum random_kind random;
    struct input *count, *first, *row, *pad, *pieces;
    double add, step, masked;
    bool shuffle;
};

/* One entry of the file, which makes `repeat` cases. */
struct recipe {
    const struct function *function;
    size_t index; /* among its function's entries */
    const char *topic, *name;
    const char *prompt; /* NULL if a data set may bring one */
    GPtrArray *lists;   /* of struct name_list */
    int repeat;
    GPtrArray *args; /* of struct input */
    json_t *entry;   /* owns the texts, here and in the inputs */
};

/* The file's recipes, as struct recipe, in the order of the lesson's functions; NULL on failure. */
GPtrArray *recipes_read(const struct lesson *lesson, const char *path, GError **error);

/* Read one entry. *recipe is set even on failure, and is the caller's to free. */
bool recipe_read(const struct function *function, json_t *entry, size_t index,
                 struct recipe **recipe, GError **error);
void recipe_free(void *data);

/* Put the recipe's place in its file before the message of an error. */
void recipe_blame(const struct recipe *recipe, GError **error);

#endif
