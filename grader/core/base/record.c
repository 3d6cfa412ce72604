#include "core/base/record.h"

#include "core/base/text.h"

#include <math.h>

/* Before each record lies its schema, so that freeing or writing it takes the record alone. */
union header {
    const struct schema *schema;
    max_align_t alignment;
};

static const struct schema *schema_of(const void *record)
{
    return ((const union header *)record - 1)->schema;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIELD(type, record, member) (*(type *)((char *)(record) + (member)->place.offset))
#define EACH_MEMBER(member, schema)                       \
    for (const struct member *member = (schema)->members; \
         member < (schema)->members + (schema)->count; member++)
// NOLINTEND(bugprone-macro-parentheses)

GPtrArray *records_new(void)
{
    return g_ptr_array_new_with_free_func(record_free);
}

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

GTree *map_new(void)
{
    return g_tree_new_full(compare_keys, NULL, g_free, g_free);
}

void map_set(GTree *map, const char *key, const char *text)
{
    g_tree_replace(map, g_strdup(key), g_strdup(text));
}

static void start(const struct schema *schema, void *record)
{
    EACH_MEMBER (member, schema) {
        enum member_kind kind = member->place.kind;
        if (kind == MEMBER_TEXT)
            FIELD(char *, record, member) = g_strdup("");
        else if (member->flags & MEMBER_NULLABLE)
            FIELD(double, record, member) = NAN;
        else if (kind == MEMBER_TEXTS)
            FIELD(GPtrArray *, record, member) = g_ptr_array_new_with_free_func(g_free);
        else if (kind == MEMBER_RECORDS || kind == MEMBER_NAMED)
            FIELD(GPtrArray *, record, member) = records_new();
        else if (kind == MEMBER_INTS)
            FIELD(GArray *, record, member) = g_array_new(FALSE, FALSE, sizeof(int));
        else if (kind == MEMBER_MAP)
            FIELD(GTree *, record, member) = map_new();
        else if (member->place.schema)
            start(member->place.schema, &FIELD(char, record, member));
    }
}

static void clear(const struct schema *schema, void *record)
{
    if (schema->clear)
        schema->clear(record);
    EACH_MEMBER (member, schema) {
        enum member_kind kind = member->place.kind;
        if (kind == MEMBER_TEXT)
            g_free(FIELD(char *, record, member));
        else if (kind == MEMBER_TEXTS || kind == MEMBER_RECORDS || kind == MEMBER_NAMED)
            g_ptr_array_unref(FIELD(GPtrArray *, record, member));
        else if (kind == MEMBER_INTS)
            g_array_unref(FIELD(GArray *, record, member));
        else if (kind == MEMBER_MAP)
            g_tree_unref(FIELD(GTree *, record, member));
        else if (kind == MEMBER_JSON)
            json_decref(FIELD(json_t *, record, member));
        else if (member->place.schema)
            clear(member->place.schema, &FIELD(char, record, member));
    }
}

void *record_new(const struct schema *schema)
{
    union header *header = g_malloc0(sizeof *header + schema->size);
    header->schema = schema;
    start(schema, header + 1);
    return header + 1;
}

void record_free(void *record)
{
    if (!record)
        return;
    clear(schema_of(record), record);
    g_free((union header *)record - 1);
}

void record_free_at(void *pointer)
{
    record_free(*(void **)pointer);
}

void record_set(char **member, const char *text)
{
    char *copy = text_safe(text ? text : ""); /* first, since text may be the member itself */
    g_free(*member);
    *member = copy;
}

void record_printf(char **member, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    record_set(member, text);
}

void *records_find(const GPtrArray *records, const char *name)
{
    for (guint i = 0; name && i < records->len; i++) {
        void *record = records->pdata[i];
        if (strcmp(FIELD(char *, record, schema_of(record)->members), name) == 0)
            return record;
    }
    return NULL;
}

/* Whether a named record is kept as its second member alone. */
static bool is_bare(const struct schema *schema)
{
    return g_strcmp0(schema->members[1].key, "") == 0;
}

/* Reading. */

enum {
    MAX_MEMBERS = 48
};

/* Add what json_check needs to know of each member, from the first'th on. Returns the new count. */
static size_t list_keys(const struct schema *schema, size_t first, struct json_key *keys,
                        size_t count)
{
    static const unsigned holds[] = {
        [MEMBER_TEXT] = KEY_STRING,  [MEMBER_NUMBER] = KEY_NUMBER, [MEMBER_INT] = KEY_WHOLE,
        [MEMBER_FLAG] = KEY_FLAG,    [MEMBER_CHOICE] = KEY_TEXT,   [MEMBER_TEXTS] = KEY_TEXTS,
        [MEMBER_INTS] = KEY_LIST,    [MEMBER_MAP] = KEY_OBJECT,    [MEMBER_RECORD] = KEY_OBJECT,
        [MEMBER_RECORDS] = KEY_LIST, [MEMBER_NAMED] = KEY_OBJECT,  [MEMBER_JSON] = KEY_ANY,
        [MEMBER_FORMAT] = KEY_WHOLE, [MEMBER_GENERATED] = KEY_TEXT};
    for (size_t i = first; i < schema->count; i++) {
        const struct member *member = &schema->members[i];
        if (member->place.kind == MEMBER_INLINE) {
            count = list_keys(member->place.schema, 0, keys, count);
            continue;
        }
        unsigned may = holds[member->place.kind] | (member->flags & MEMBER_NULLABLE ? KEY_NULL : 0);
        if (may == KEY_STRING && member->flags & (MEMBER_NEEDED | MEMBER_FILLED))
            may = KEY_TEXT;
        may |= member->flags & MEMBER_NEEDED ? KEY_NEEDED : 0;
        g_assert(count < MAX_MEMBERS);
        keys[count++] = (struct json_key){member->key, may, member->least, member->most};
    }
    return count;
}

static bool read_object(const struct schema *schema, size_t first, const json_t *json, void *record,
                        GError **error);

static bool read_choice(const struct member *member, const char *name, unsigned *choice,
                        GError **error)
{
    for (*choice = 0; member->place.choices[*choice]; ++*choice)
        if (strcmp(member->place.choices[*choice], name) == 0)
            return true;
    g_autofree char *names = g_strjoinv(", ", (char **)member->place.choices);
    return fail_with(error, "\"%s\" is none of: %s", name, names);
}

/* One element of a list or, if it has a name, of an object. */
static bool read_element(const struct member *member, const char *name, const json_t *json,
                         void *record, GError **error)
{
    enum member_kind kind = member->place.kind;
    if (kind == MEMBER_TEXTS) {
        g_ptr_array_add(FIELD(GPtrArray *, record, member), g_strdup(json_string_value(json)));
    } else if (kind == MEMBER_INTS && json_is_integer(json)) {
        int whole = (int)CLAMP(json_integer_value(json), INT_MIN, INT_MAX);
        g_array_append_val(FIELD(GArray *, record, member), whole);
    } else if (kind == MEMBER_MAP && json_is_string(json)) {
        map_set(FIELD(GTree *, record, member), name, json_string_value(json));
    } else if (member->place.schema) {
        void *element = record_new(member->place.schema);
        g_ptr_array_add(FIELD(GPtrArray *, record, member), element);
        if (name)
            record_set(&FIELD(char *, element, member->place.schema->members), name);
        json_auto_t *bare =
            name && is_bare(member->place.schema) ? json_pack("{sO}", "", json) : NULL;
        return read_object(member->place.schema, name != NULL, bare ? bare : json, element, error);
    } else {
        return fail_with(error, "expected %s", kind == MEMBER_INTS ? "a whole number" : "text");
    }
    return true;
}

static bool read_elements(const struct member *member, json_t *json, void *record, GError **error)
{
    const char *name;
    json_t *element;
    size_t i;
    json_array_foreach (json, i, element)
        if (!read_element(member, NULL, element, record, error)) {
            name =
                member->place.schema ? json_text(element, member->place.schema->members->key) : "";
            g_autofree char *number = g_strdup_printf("%s, number %zu", member->key, i + 1);
            g_prefix_error(error, "%s: ", *name ? name : number);
            return false;
        }
    json_object_foreach (json, name, element)
        if (!read_element(member, name, element, record, error)) {
            g_prefix_error(error, "%s: ", name);
            return false;
        }
    return true;
}

static bool read_member(const struct member *member, json_t *json, void *record, GError **error)
{
    switch (member->place.kind) {
    case MEMBER_TEXT:
        g_free(FIELD(char *, record, member));
        FIELD(char *, record, member) = g_strdup(json_string_value(json));
        return true;
    case MEMBER_NUMBER:
        FIELD(double, record, member) = json_is_null(json) ? NAN : json_number_value(json);
        return true;
    case MEMBER_INT:
        FIELD(int, record, member) = (int)CLAMP(json_number_value(json), INT_MIN, INT_MAX);
        return true;
    case MEMBER_FLAG:
        FIELD(bool, record, member) = json_is_true(json);
        return true;
    case MEMBER_JSON:
        FIELD(json_t *, record, member) = json_incref(json);
        return true;
    case MEMBER_CHOICE:
        return read_choice(member, json_string_value(json), &FIELD(unsigned, record, member),
                           error);
    case MEMBER_RECORD:
        return read_object(member->place.schema, 0, json, &FIELD(char, record, member), error);
    default:
        return read_elements(member, json, record, error);
    }
}

static bool read_members(const struct schema *schema, size_t first, const json_t *json,
                         void *record, GError **error)
{
    for (size_t i = first; i < schema->count; i++) {
        const struct member *member = &schema->members[i];
        json_t *value = member->key ? json_object_get(json, member->key) : NULL;
        if (member->place.kind == MEMBER_INLINE) {
            if (!read_members(member->place.schema, 0, json, &FIELD(char, record, member), error))
                return false;
        } else if (value && !read_member(member, value, record, error)) {
            if (member->place.kind == MEMBER_CHOICE || member->place.kind == MEMBER_RECORD)
                g_prefix_error(error, "%s: ", member->key);
            return false;
        }
    }
    return true;
}

static bool read_object(const struct schema *schema, size_t first, const json_t *json, void *record,
                        GError **error)
{
    struct json_key keys[MAX_MEMBERS + 1];
    keys[list_keys(schema, first, keys, 0)].name = NULL;
    return json_check(json, keys, error) && read_members(schema, first, json, record, error);
}

void *record_from_json(const struct schema *schema, const json_t *json, GError **error)
{
    g_autorecord void *record = record_new(schema);
    return read_object(schema, 0, json, record, error) ? g_steal_pointer(&record) : NULL;
}

void *record_read(const struct schema *schema, const char *path, GError **error)
{
    json_auto_t *json = json_read(path, error);
    void *record = json ? record_from_json(schema, json, error) : NULL;
    if (json && !record)
        g_prefix_error(error, "%s: ", path);
    return record;
}

/* Writing. */

static json_t *write_members(const struct schema *schema, size_t first, const void *record,
                             json_t *json);

static json_t *write_member(const struct member *member, const void *record);

static json_t *write_text(const char *text)
{
    g_autofree char *valid = g_utf8_validate(text, -1, NULL) ? NULL : text_safe(text);
    return json_string(valid ? valid : text);
}

static json_t *write_number(double number)
{
    if (!isfinite(number))
        return json_null();
    bool whole = number == floor(number) && fabs(number) < 0x1p53;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static gboolean write_pair(void *key, void *text, void *json)
{
    json_object_set_new(json, key, write_text(text));
    return FALSE;
}

static json_t *write_list(const struct member *member, const GPtrArray *list)
{
    const struct schema *schema = member->place.schema;
    json_t *json = member->place.kind == MEMBER_NAMED ? json_object() : json_array();
    for (guint i = 0; i < list->len; i++) {
        const void *element = list->pdata[i];
        if (member->place.kind == MEMBER_NAMED)
            json_object_set_new(json, FIELD(char *, element, schema->members),
                                is_bare(schema) ? write_member(&schema->members[1], element)
                                                : write_members(schema, 1, element, json_object()));
        else
            json_array_append_new(json, schema ? write_members(schema, 0, element, json_object())
                                               : write_text(element));
    }
    return json;
}

static json_t *write_member(const struct member *member, const void *record)
{
    json_t *json = NULL;
    switch (member->place.kind) {
    case MEMBER_TEXT:
        return write_text(FIELD(char *, record, member));
    case MEMBER_NUMBER:
        return write_number(FIELD(double, record, member));
    case MEMBER_INT:
        return json_integer(FIELD(int, record, member));
    case MEMBER_FLAG:
        return json_boolean(FIELD(bool, record, member));
    case MEMBER_CHOICE:
        return json_string(member->place.choices[FIELD(unsigned, record, member)]);
    case MEMBER_JSON:
        return json_incref(FIELD(json_t *, record, member));
    case MEMBER_FORMAT:
        return json_integer(FILE_FORMAT);
    case MEMBER_GENERATED:
        return json_string(GENERATED_NOTE);
    case MEMBER_RECORD:
        return write_members(member->place.schema, 0, &FIELD(char, record, member), json_object());
    case MEMBER_MAP:
        g_tree_foreach(FIELD(GTree *, record, member), write_pair, json = json_object());
        return json;
    case MEMBER_INTS:
        json = json_array();
        for (guint i = 0; i < FIELD(GArray *, record, member)->len; i++)
            json_array_append_new(
                json, json_integer(g_array_index(FIELD(GArray *, record, member), int, i)));
        return json;
    default:
        return write_list(member, FIELD(GPtrArray *, record, member));
    }
}

static bool is_empty(const struct member *member, const void *record, const json_t *json)
{
    if (member->place.kind == MEMBER_CHOICE)
        return FIELD(unsigned, record, member) == 0;
    if (member->flags & MEMBER_NULLABLE)
        return json_is_null(json);
    return member->place.kind != MEMBER_JSON && !json_is_true(json) &&
           json_number_value(json) == 0 &&
           json_string_length(json) + json_array_size(json) + json_object_size(json) == 0;
}

static json_t *write_members(const struct schema *schema, size_t first, const void *record,
                             json_t *json)
{
    for (size_t i = first; i < schema->count; i++) {
        const struct member *member = &schema->members[i];
        if (member->place.kind == MEMBER_INLINE) {
            write_members(member->place.schema, 0, &FIELD(char, record, member), json);
            continue;
        }
        json_auto_t *value = write_member(member, record);
        if (value &&
            (member->flags & (MEMBER_ALWAYS | MEMBER_NEEDED) || !is_empty(member, record, value)))
            json_object_set(json, member->key, value);
    }
    return json;
}

json_t *struct_to_json(const struct schema *schema, const void *fields)
{
    return write_members(schema, 0, fields, json_object());
}

json_t *record_to_json(const void *record)
{
    return struct_to_json(schema_of(record), record);
}

bool record_write(const void *record, const char *path, GError **error)
{
    json_auto_t *json = record_to_json(record);
    return json_write(path, json, error);
}

void *record_copy(const void *record)
{
    json_auto_t *json = record_to_json(record);
    void *copy = record_new(schema_of(record));
    (void)read_members(schema_of(record), 0, json, copy, NULL);
    return copy;
}

void struct_assign(const struct schema *schema, void *to, const void *from)
{
    json_auto_t *json = struct_to_json(schema, from);
    g_autorecord void *copy = record_from_json(schema, json, NULL);
    g_autofree void *old = g_memdup2(to, schema->size);
    memcpy(to, copy, schema->size);
    memcpy(copy, old, schema->size);
}
