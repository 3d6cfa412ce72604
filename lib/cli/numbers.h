/* Numbers as people type them, or paste them from Python, C or a page. */
#ifndef NEXTOK_CLI_NUMBERS_H
#define NEXTOK_CLI_NUMBERS_H

#include "options.h"

/* A row of logits or probabilities. A label is NULL where none was given. */
typedef struct numbers {
    double *values;
    char **labels;
    size_t n;
} numbers;

/* Whether the arguments, of which there is at least one, are numbers rather than a name. */
bool are_typed_numbers(const words *arguments);
numbers read_typed_numbers(const settings *set);
numbers read_npy_numbers(const char *path);
void free_numbers(numbers *row);

#endif
