/* The course's JSON files, on top of jansson. */
#ifndef CORE_BASE_JSON_H
#define CORE_BASE_JSON_H

#include "core/base/fail.h"

#include <jansson.h>

/* The version of every file that the grader reads or writes. */
enum {
    FILE_FORMAT = 1
};

/* Read an object with a "format" that this version knows. Errors give the name and the place. */
json_t *json_read(const char *path, GError **error);
json_t *json_parse(const char *text, const char *path, GError **error);

/* The list in a file that has just that one member beside its "format"; NULL on failure. */
json_t *json_read_list(const char *path, const char *key, GError **error);

/* Indented text, with a final newline. */
char *json_format(const json_t *json);
bool json_write(const char *path, const json_t *json, GError **error);

/* A member of an object. The text is "" and the number 0 where there is none. */
const char *json_text(const json_t *object, const char *key);
double json_number(const json_t *object, const char *key);
bool json_flag(const json_t *object, const char *key);
bool json_text_is(const json_t *object, const char *key, const char *text);

/* Set a member to any text, through text_safe. NULL sets nothing. */
void json_set_text(json_t *object, const char *key, const char *text);

/* The first object of an array whose member key is text; NULL if there is none. */
json_t *json_find(const json_t *array, const char *key, const char *text);

/* What a member may hold. Several may be joined with |. */
enum {
    KEY_TEXT = 1 << 0, /* not empty */
    KEY_NUMBER = 1 << 1,
    KEY_WHOLE = 1 << 2,
    KEY_FLAG = 1 << 3,
    KEY_LIST = 1 << 4,
    KEY_TEXTS = 1 << 5, /* a list of strings */
    KEY_OBJECT = 1 << 6,
    KEY_STRING = 1 << 7, /* perhaps empty */
    KEY_NULL = 1 << 8,
    KEY_ANY = (1 << 9) - 1,
    KEY_NEEDED = 1 << 9 /* it may not be left out */
};

struct json_key {
    const char *name;
    unsigned holds;
    double least, most; /* of a number, or of a list's length; both 0 for no limits */
};

/* Fail, naming the key, unless object has only these keys, and each holds what it may. keys ends
 * with a NULL name. */
bool json_check(const json_t *object, const struct json_key *keys, GError **error);

/* Fail, naming the key, if object has one outside `known`, a list divided by spaces. */
bool json_check_keys(const json_t *object, const char *known, GError **error);

#endif
