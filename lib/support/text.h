/* Building and showing text. For the library's own use; needs only libc. */
#ifndef NEXTOK_TEXT_H
#define NEXTOK_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A growing string; start it as {0}. Once an allocation fails, additions do nothing, so one check
 * at the end is enough. */
typedef struct nt_text {
    char *bytes;
    size_t length, capacity;
    bool failed;
} nt_text;

void nt_text_add_bytes(nt_text *text, const char *bytes, size_t length);
void nt_text_add(nt_text *text, const char *string);
void nt_text_format(nt_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Add a token with marks for what would not be seen: spaces at its ends, newlines, other invisible
 * characters and bytes that are not UTF-8. What is added is valid UTF-8 and safe on a terminal. */
void nt_text_add_token(nt_text *text, const char *token);

/* The same for running text, whose spaces and newlines stay as they are. */
void nt_text_add_prose(nt_text *text, const char *prose);

/* The same for what a program printed, which may hold zero bytes, and has one at bytes[size]. An
 * unsafe character is spelt as the bytes that were printed, such as \x1b. */
void nt_text_add_output(nt_text *text, const char *bytes, size_t size);

/* Add a probability as a percentage. Only 0 is "0%", and only 1 is "100%". */
void nt_text_add_percent(nt_text *text, double prob);

/* Hand the string over to be freed by the caller, and empty text. NULL if memory ran out. */
char *nt_text_take(nt_text *text);

/* The length of the UTF-8 character that starts string, or 0 if none does. code may be NULL. */
size_t nt_utf8_next(const char *string, uint32_t *code);

/* strdup, which C11 lacks. */
char *nt_copy(const char *string);

#endif
