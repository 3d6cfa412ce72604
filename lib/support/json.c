#include "json.h"
#include "fail.h"
#include "file.h"
#include "text.h"
#include <stdlib.h>
#include <string.h>

nt_status nt_json_load(const char *path, size_t flags, json_t **root, nt_error *error)
{
    *root = NULL;
    char *bytes;
    size_t length;
    nt_status status = nt_read_text(path, &bytes, &length, error);
    if (status != NT_OK)
        return status;
    json_error_t fault;
    *root = json_loadb(bytes, length, flags, &fault);
    free(bytes);
    if (*root)
        return NT_OK;
    bool is_encoding = json_error_code(&fault) == json_error_invalid_utf8;
    return NT_FAIL(error, NT_BAD_DATA, "%s:%d:%d: %s%s", path, fault.line, fault.column, fault.text,
                   is_encoding ? "; save the file as UTF-8" : "");
}

const char *nt_json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

nt_status nt_json_to_token(const json_t *value, char **text)
{
    *text = NULL;
    if (json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value)) {
        *text = nt_copy(json_string_value(value));
        return *text ? NT_OK : NT_NO_MEMORY;
    }
    if (!json_is_array(value))
        return NT_BAD_DATA;
    nt_text bytes = {0};
    for (size_t i = 0; i < json_array_size(value); i++) {
        double byte = json_number_value(json_array_get(value, i));
        if (byte < 1 || byte > 255 || byte != (int)byte) {
            free(bytes.bytes);
            return NT_BAD_DATA;
        }
        nt_text_add_bytes(&bytes, (const char *)&(unsigned char){(unsigned char)byte}, 1);
    }
    *text = nt_text_take(&bytes);
    return *text ? NT_OK : NT_NO_MEMORY;
}

json_t *nt_json_from_token(const char *text)
{
    json_t *value = json_string(text);
    if (value)
        return value;
    value = json_array();
    for (const char *c = text; *c; c++) {
        if (json_array_append_new(value, json_integer((unsigned char)*c)) != 0) {
            json_decref(value);
            return NULL;
        }
    }
    return value;
}
