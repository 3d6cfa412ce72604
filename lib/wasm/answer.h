/* Writes the JSON that an entry point gives back. There is one answer at a time. */
#ifndef NEXTOK_WASM_ANSWER_H
#define NEXTOK_WASM_ANSWER_H

#include <nextok/status.h>
#include <stddef.h>

/* Start a new answer, which is an object. */
void answer_begin(void);

/* Add a member. Inside a list, key is NULL. */
void answer_number(const char *key, double value);
void answer_count(const char *key, size_t count);
void answer_word(const char *key, const char *word); /* one that needs no escaping */
void answer_list(const char *key);
void answer_list_end(void);
void answer_object(const char *key);
void answer_object_end(void);

/* The finished text or, unless status is NT_OK, an error in its place. */
const char *answer_end(nt_status status);

#endif
