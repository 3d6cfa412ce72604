/* Messages, text and JSON. Unlike the library's, the command's functions report a failure and exit.
 */
#ifndef NEXTOK_CLI_OUTPUT_H
#define NEXTOK_CLI_OUTPUT_H

#include "../support/json.h"
#include "../support/text.h"

enum {
    EXIT_USAGE = 2
};

/* A count with no limit. */
#define ALL SIZE_MAX

_Noreturn void die(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Exit unless status is NT_OK. error may be NULL. */
void check(nt_status status, const nt_error *error);

/* Exit if memory is NULL, and otherwise return it. */
void *need(void *memory) __attribute__((returns_nonnull));

/* These return text for the caller to free. */
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *shown_token(const char *token);
char *shown_prose(const char *prose);
char *shown_percent(double prob);

/* Whether text ends so, in either case. */
bool has_ending(const char *text, const char *ending);

/* Print UTF-8 text, and free it. A negative width pads on the right, and a positive on the left. */
void print_padded(char *text, int width);
int columns_of(const char *text);

/* Print text that is not ours, with its control characters made harmless. */
void print_prose(const char *text);

/* Print value on one line, and release it. */
void print_json(json_t *value);

/* A number, or null for infinity and NaN, which JSON lacks. */
json_t *json_figure(double number);

/* Text that may not be UTF-8, as a string in which stray bytes are spelt \xHH. */
json_t *json_prose(const char *text);

/* Say on standard error how far long work has come. total may be ALL if it is not known, and
 * done == total clears the line. */
void progress(const char *what, size_t done, size_t total);

#endif
