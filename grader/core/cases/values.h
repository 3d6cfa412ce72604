/* The value of an argument: its elements as they lie in memory, in a GBytes. A scalar has one
 * element, and a string includes its terminator. */
#ifndef CORE_CASES_VALUES_H
#define CORE_CASES_VALUES_H

#include "core/course/function.h"

/* 0 for NULL. */
size_t value_count(GBytes *value, enum type type);

/* Element i. An integer above 2^53 comes out rounded; value_integer gives it whole. */
double value_number(GBytes *value, enum type type, size_t i);
uint64_t value_integer(GBytes *value, enum type type, size_t i);

/* Whether element i still holds the bytes that outputs are filled with. */
bool value_is_unset(GBytes *value, enum type type, size_t i);

/* A value of count elements, converted from numbers. */
GBytes *value_from_numbers(enum type type, const double *numbers, size_t count);

/* The number whose bytes mean "unset". */
double unset_number(void);

/* Characters up to the terminator, or all of them if there is none. */
char *value_string(GBytes *value);

/* The form kept in tables: numbers divided by spaces, or a string with C's escapes. Doubles have
 * so many digits or, for 0, as many as bring them back exactly. */
char *value_to_text(GBytes *value, enum type type, int digits);
GBytes *value_from_text(const char *text, enum type type);

/* Rising order, for sorting an array of doubles. */
int compare_numbers(const void *a, const void *b);

#endif
