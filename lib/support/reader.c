#include "reader.h"
#include "fail.h"
#include "grow.h"
#include "text.h"
#include <stdlib.h>
#include <string.h>

/* Only the innermost places are named, so that a deep tree leaves room for the cause. */
static void add_place(nt_text *text, const nt_place *place, int room)
{
    if (place->up && room == 0) {
        nt_text_add(text, "...");
    } else if (place->up) {
        add_place(text, place->up, room - 1);
        nt_text_add(text, ".");
    }
    nt_text_format(text, "%s[%zu]", place->key, place->index);
}

bool nt_reader_fail(nt_reader *reader, const nt_place *place, const char *format, ...)
{
    if (reader->status != NT_OK)
        return false;
    nt_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    nt_text where = {0};
    if (place) {
        add_place(&where, place, 24);
        nt_text_add(&where, ": ");
    }
    reader->status = NT_FAIL(reader->error, NT_BAD_DATA, "%s: %s%s", reader->data.path,
                             where.bytes ? where.bytes : "", cause.message);
    free(where.bytes);
    return false;
}

void *nt_reader_keep(nt_reader *reader, void *block)
{
    void **blocks = block ? nt_grow(reader->blocks, reader->block_count, &reader->block_capacity,
                                    sizeof *blocks)
                          : NULL;
    if (blocks) {
        reader->blocks = blocks;
        return blocks[reader->block_count++] = block;
    }
    free(block);
    reader->status = nt_plainly(reader->error, NT_NO_MEMORY);
    return NULL;
}

static bool is_listed(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; at[1]; at = strchr(at + 1, ' '))
        if (strcspn(at + 1, " ") == length && strncmp(at + 1, word, length) == 0)
            return true;
    return false;
}

bool nt_reader_object(nt_reader *reader, const nt_place *place, json_t *value, const char *known)
{
    if (!json_is_object(value))
        return nt_reader_fail(reader, place, "expected an object in { }");
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!is_listed(json_object_iter_key(at), known))
            return nt_reader_fail(reader, place, "unknown key \"%s\"; the keys here are:%.*s",
                                  json_object_iter_key(at), (int)strlen(known) - 1, known);
    return true;
}

const char *nt_reader_text(nt_reader *reader, const nt_place *place, const json_t *object,
                           const char *key, const char *otherwise)
{
    const json_t *value = json_object_get(object, key);
    const char *text = value ? json_string_value(value) : otherwise;
    if (!text)
        nt_reader_fail(reader, place, "\"%s\" %s", key,
                       value ? "must be text in quotes" : "is missing");
    return text;
}

bool nt_reader_number(nt_reader *reader, const nt_place *place, const json_t *object,
                      const char *key, double low, double high, double *number)
{
    const json_t *value = json_object_get(object, key);
    *number = json_number_value(value);
    if (!json_is_number(value))
        return nt_reader_fail(reader, place, "\"%s\" %s", key,
                              value ? "must be a number, without quotes" : "is missing");
    if (*number < low || *number > high)
        return nt_reader_fail(reader, place, "\"%s\" is %g, but must be at %s %.15g", key, *number,
                              *number < low ? "least" : "most", *number < low ? low : high);
    return true;
}

json_t *nt_reader_list(nt_reader *reader, const nt_place *place, const json_t *object,
                       const char *key)
{
    json_t *list = json_object_get(object, key);
    if (json_array_size(list) > 0)
        return list;
    nt_reader_fail(reader, place, "\"%s\" %s", key,
                   list ? "must be a list in [ ] with something in it" : "is missing");
    return NULL;
}
