/* JSON, as data sets and servers' replies both need it. For the library's own use. */
#ifndef NEXTOK_SUPPORT_JSON_H
#define NEXTOK_SUPPORT_JSON_H

#include <jansson.h>
#include <nextok/status.h>

/* Parse a file, which may start with a byte-order mark. flags are jansson's. */
nt_status nt_json_load(const char *path, size_t flags, json_t **root, nt_error *error);

/* The string under a key, or "" if there is none. */
const char *nt_json_text(const json_t *object, const char *key);

/* A token is spelt as a string or, if it is only part of a character, as a list of bytes. Copy
 * either; the caller frees *text. NT_BAD_DATA if value is neither, or holds a zero byte. */
nt_status nt_json_to_token(const json_t *value, char **text);

/* The reverse. NULL if memory ran out. */
json_t *nt_json_from_token(const char *text);

#endif
