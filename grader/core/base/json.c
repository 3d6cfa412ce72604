#include "core/base/json.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <math.h>
#include <stdlib.h>

json_t *json_parse(const char *text, const char *path, GError **error)
{
    json_error_t problem;
    json_auto_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    double format = json_number(json, "format");
    if (!json)
        (void)fail_with(error, "%s:%d:%d: %s", path, problem.line, problem.column, problem.text);
    else if (format > FILE_FORMAT)
        (void)fail_with(error, "%s: format %g is from a later version of nextok", path, format);
    else if (format != FILE_FORMAT)
        (void)fail_with(error, "%s: expected an object with \"format\": %d", path, FILE_FORMAT);
    else
        return json_incref(json);
    return NULL;
}

json_t *json_read(const char *path, GError **error)
{
    g_autofree char *text = file_read(path, error);
    return text ? json_parse(text, path, error) : NULL;
}

json_t *json_read_list(const char *path, const char *key, GError **error)
{
    const struct json_key keys[] = {
        {"format", KEY_WHOLE, 0, 0}, {key, KEY_LIST | KEY_NEEDED, 0, 0}, {0}};
    json_auto_t *file = json_read(path, error);
    if (!file)
        return NULL;
    if (json_check(file, keys, error))
        return json_incref(json_object_get(file, key));
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

char *json_format(const json_t *json)
{
    g_autofree char *text = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    return g_strconcat(text, "\n", NULL);
}

bool json_write(const char *path, const json_t *json, GError **error)
{
    g_autofree char *text = json_format(json);
    return file_write(path, text, error);
}

const char *json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double json_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool json_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

bool json_text_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(json_text(object, key), text) == 0;
}

void json_set_text(json_t *object, const char *key, const char *text)
{
    if (!text)
        return;
    g_autofree char *safe = text_safe(text);
    json_object_set_new(object, key, json_string(safe));
}

json_t *json_find(const json_t *array, const char *key, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_text_is(json_array_get(array, i), key, text))
            return json_array_get(array, i);
    return NULL;
}

bool json_check_keys(const json_t *object, const char *known, GError **error)
{
    if (!json_is_object(object))
        return fail_with(error, "expected an object");
    g_auto(GStrv) keys = g_strsplit(known, " ", -1);
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        if (!g_strv_contains((const char *const *)keys, key))
            return fail_with(error, "unknown key \"%s\"; the keys here are: %s", key, known);
    return true;
}

static bool fits(const json_t *value, const struct json_key *key)
{
    double size = json_is_array(value) ? (double)json_array_size(value) : json_number_value(value);
    bool limited =
        (key->least != 0 || key->most != 0) && (json_is_array(value) || json_is_number(value));
    if (limited && (size < key->least || size > key->most))
        return false;
    bool texts = json_is_array(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        texts &= json_is_string(json_array_get(value, i));
    unsigned is = (json_string_length(value) ? KEY_TEXT : 0) |
                  (json_is_string(value) ? KEY_STRING : 0) |
                  (json_is_number(value) ? KEY_NUMBER : 0) |
                  (json_is_number(value) && size == floor(size) ? KEY_WHOLE : 0) |
                  (json_is_boolean(value) ? KEY_FLAG : 0) | (json_is_array(value) ? KEY_LIST : 0) |
                  (texts ? KEY_TEXTS : 0) | (json_is_object(value) ? KEY_OBJECT : 0) |
                  (json_is_null(value) ? KEY_NULL : 0);
    return is & key->holds;
}

/* Such as "a number from 0 to 1". */
static char *describe(const struct json_key *key)
{
    static const char *const nouns[] = {"some text",     "a number", "a whole number",
                                        "true or false", "a list",   "a list of texts",
                                        "an object",     "text",     "null"};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(nouns); i++)
        if (key->holds & (1U << i))
            g_string_append_printf(text, "%s%s", text->len ? " or " : "", nouns[i]);
    g_string_append(text,
                    key->most != 0 && key->holds & (KEY_LIST | KEY_TEXTS) ? " of length" : "");
    if (isinf(key->most))
        g_string_append_printf(text, " %g or more", key->least);
    else if (key->least < key->most)
        g_string_append_printf(text, " from %.16g to %.16g", key->least, key->most);
    else if (key->most != 0)
        g_string_append_printf(text, " %g", key->most);
    return g_string_free(text, FALSE);
}

bool json_check(const json_t *object, const struct json_key *keys, GError **error)
{
    size_t found = 0;
    for (const struct json_key *key = keys; key->name; key++)
        found += json_object_get(object, key->name) != NULL;
    if (!json_is_object(object) || found < json_object_size(object)) {
        g_autoptr(GString) known = g_string_new(NULL);
        for (const struct json_key *key = keys; key->name; key++)
            g_string_append_printf(known, "%s%s", known->len ? " " : "", key->name);
        return json_check_keys(object, known->str, error);
    }
    for (const struct json_key *key = keys; key->name; key++) {
        const json_t *value = json_object_get(object, key->name);
        if (value ? fits(value, key) : !(key->holds & KEY_NEEDED))
            continue;
        g_autofree char *wanted = describe(key);
        if (!value)
            return fail_with(error, "it needs \"%s\": %s", key->name, wanted);
        g_autofree char *typed =
            json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
        if (!*key->name)
            return fail_with(error, "it must be %s, not %.60s", wanted, typed);
        return fail_with(error, "\"%s\" must be %s, not %.60s", key->name, wanted, typed);
    }
    return true;
}
