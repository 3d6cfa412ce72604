/* A mutator for libFuzzer, for inputs whose first parts are JSON, with a zero byte after each.
 * Nearly every change of bytes would stop at the JSON parser, so most changes are made to a part's
 * tree. */
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

enum {
    MOST_PLACES = 512,
    MOST_TEXT = 128
};

/* Where a value is: under a key of an object, or at an index of an array. */
typedef struct place {
    json_t *parent, *value;
    const char *key;
    size_t index;
} place;

typedef struct mutator {
    place places[MOST_PLACES];
    size_t count;
    unsigned seed;
} mutator;

static size_t below(mutator *m, size_t count)
{
    return (size_t)rand_r(&m->seed) % count;
}

static void add_place(mutator *m, place found)
{
    if (m->count == MOST_PLACES)
        return;
    if (found.parent)
        m->places[m->count++] = found;
    const char *key;
    json_t *value;
    json_object_foreach (found.value, key, value)
        add_place(m, (place){found.value, value, key, 0});
    for (size_t i = 0; i < json_array_size(found.value); i++)
        add_place(m, (place){found.value, json_array_get(found.value, i), NULL, i});
}

/* NULL if the changed bytes are not UTF-8. */
static json_t *changed_text(const char *text)
{
    char bytes[MOST_TEXT + 1];
    size_t length = strnlen(text, MOST_TEXT);
    memcpy(bytes, text, length);
    bytes[LLVMFuzzerMutate((uint8_t *)bytes, length, MOST_TEXT)] = '\0';
    return json_string(bytes);
}

static json_t *changed_value(mutator *m, const json_t *old)
{
    static const char *const odd[] = {
        "null",  "true", "false", "[]",         "{}",         "\"\"",
        "0",     "-1",   "0.5",   "1e-300",     "1e300",      "255",
        "65536", "1024", "[0,0]", "2147483647", "4294967296", "9223372036854775807"};
    if (json_is_string(old) && below(m, 4) > 0)
        return changed_text(json_string_value(old));
    if (json_is_integer(old) && below(m, 4) > 0)
        return json_integer(json_integer_value(old) % 1000 + (json_int_t)below(m, 9) - 4);
    if (below(m, 2) > 0)
        return json_deep_copy(m->places[below(m, m->count)].value);
    return json_loads(odd[below(m, sizeof odd / sizeof *odd)], JSON_DECODE_ANY, NULL);
}

/* Remove a value, change it, or put another beside it. */
static void change_tree(mutator *m)
{
    place at = m->places[below(m, m->count)];
    size_t how = below(m, 6);
    if (how == 0) {
        at.key ? json_object_del(at.parent, at.key) : json_array_remove(at.parent, at.index);
        return;
    }
    json_t *value = how == 1 ? json_deep_copy(at.value) : changed_value(m, at.value);
    if (how > 2) {
        at.key ? json_object_set_new(at.parent, at.key, value)
               : json_array_set_new(at.parent, at.index, value);
    } else if (at.key) {
        json_t *key = changed_text(below(m, 2) ? at.key : "");
        json_object_set_new(at.parent, json_string_value(key), value);
        json_decref(key);
    } else {
        json_array_insert_new(at.parent, at.index, value);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static mutator m;
    m.count = 0;
    m.seed = seed;
    size_t start = 0, end = strnlen((const char *)data, size);
    if (end < size && below(&m, 2) > 0) {
        start = end + 1;
        end = start + strnlen((const char *)data + start, size - start);
    }
    if (below(&m, 8) == 0)
        return LLVMFuzzerMutate(data, size, room);

    json_t *root = json_loadb((const char *)data + start, end - start, 0, NULL);
    add_place(&m, (place){.value = root});
    size_t most = room - start - (size - end), length = end - start;
    char *part = malloc(most + 1);
    if (part && m.count > 0) {
        change_tree(&m);
        length = json_dumpb(root, part, most, JSON_COMPACT);
    } else if (part && most > 0) {
        length = LLVMFuzzerMutate(memcpy(part, data + start, length), length, most);
    }
    if (part && length <= most) {
        memmove(data + start + length, data + end, size - end);
        memcpy(data + start, part, length);
        size = start + length + (size - end);
    }
    free(part);
    json_decref(root);
    return size;
}
