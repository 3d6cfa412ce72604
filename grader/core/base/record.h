/* Records: structs that are kept as JSON. One table describes a struct, and serves to make, check,
 * read, write and free it. Nothing else then needs to know a key.
 *
 *     struct pet { char *name; int legs; };
 *     DEFINE_SCHEMA(pet_schema, struct pet,
 *                   {"name", TEXT_AT(struct pet, name), MEMBER_NEEDED},
 *                   {"legs", INT_AT(struct pet, legs), .least = 0, .most = 8});
 *
 * A record owns all that it points to. Its texts are never NULL but "", and its lists and maps are
 * never NULL but empty. A member that is empty, 0 or false is not written, unless a flag says so.
 */
#ifndef CORE_BASE_RECORD_H
#define CORE_BASE_RECORD_H

#include "core/base/json.h"

enum member_kind {
    MEMBER_TEXT,
    MEMBER_NUMBER,
    MEMBER_INT,
    MEMBER_FLAG,
    MEMBER_CHOICE,
    MEMBER_TEXTS,
    MEMBER_INTS,
    MEMBER_MAP,
    MEMBER_RECORD,
    MEMBER_RECORDS,
    MEMBER_NAMED,
    MEMBER_INLINE,
    MEMBER_JSON,
    MEMBER_FORMAT,
    MEMBER_GENERATED
};

enum {
    MEMBER_NEEDED = 1,   /* a file must have it, and not as an empty text */
    MEMBER_ALWAYS = 2,   /* it is written even when empty */
    MEMBER_NULLABLE = 4, /* a number that is NaN when null or left out, and is written as null */
    MEMBER_FILLED = 8,   /* a text that may be left out, but not be empty */
};

struct member {
    const char *key;
    struct {
        enum member_kind kind;
        size_t offset;
        const struct schema *schema; /* of a record within */
        const char *const *choices;  /* the names of an enum's values, ending with NULL */
    } place;
    unsigned flags;
    double least, most; /* of a number, or of a list's length; both 0 for no limits */
};

struct schema {
    size_t size;
    const struct member *members;
    size_t count;
    void (*clear)(void *record); /* releases the fields that are no members; or NULL */
};

/* Define a constant. `static` may stand before it. */
#define DEFINE_SCHEMA(name, type, ...) DEFINE_SCHEMA_WITH(name, type, NULL, __VA_ARGS__)
#define DEFINE_SCHEMA_WITH(name, type, clear, ...)          \
    const struct schema name = {                            \
        sizeof(type), (const struct member[]){__VA_ARGS__}, \
        sizeof((const struct member[]){__VA_ARGS__}) / sizeof(struct member), clear}

/* Each of these fails to compile unless the field has the type that it names. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PLACE(kind, type, field, c_type, schema, choices) \
    .place = {kind, _Generic(((type *)0)->field, c_type : offsetof(type, field)), schema, choices}
// NOLINTEND(bugprone-macro-parentheses)
#define TEXT_AT(type, field) PLACE(MEMBER_TEXT, type, field, char *, NULL, NULL)
#define NUMBER_AT(type, field) PLACE(MEMBER_NUMBER, type, field, double, NULL, NULL)
#define INT_AT(type, field) PLACE(MEMBER_INT, type, field, int, NULL, NULL)
#define FLAG_AT(type, field) PLACE(MEMBER_FLAG, type, field, bool, NULL, NULL)
/* An enum that counts from 0, kept as the name of its value. */
#define CHOICE_AT(type, field, names) PLACE(MEMBER_CHOICE, type, field, unsigned, NULL, names)
/* A GPtrArray of strings, a GArray of int, and an object of texts as a GTree. */
#define TEXTS_AT(type, field) PLACE(MEMBER_TEXTS, type, field, GPtrArray *, NULL, NULL)
#define INTS_AT(type, field) PLACE(MEMBER_INTS, type, field, GArray *, NULL, NULL)
#define MAP_AT(type, field) PLACE(MEMBER_MAP, type, field, GTree *, NULL, NULL)
/* A struct within the struct, as an object of its own or with its keys among this one's. */
#define RECORD_AT(type, field, schema) PLACE(MEMBER_RECORD, type, field, default, &(schema), NULL)
#define INLINE_AT(type, field, schema) PLACE(MEMBER_INLINE, type, field, default, &(schema), NULL)
/* A GPtrArray of records, as a list; or as an object, whose keys are the records' first members.
 * If such a record's second member has the key "", the object's values are that member alone. */
#define RECORDS_AT(type, field, schema) \
    PLACE(MEMBER_RECORDS, type, field, GPtrArray *, &(schema), NULL)
#define NAMED_AT(type, field, schema) PLACE(MEMBER_NAMED, type, field, GPtrArray *, &(schema), NULL)
/* JSON whose shape another file decides, such as a function's arguments; NULL if left out. */
#define JSON_AT(type, field) PLACE(MEMBER_JSON, type, field, json_t *, NULL, NULL)
/* "format": 1, which every file has. */
#define FORMAT_MEMBER                                             \
    {                                                             \
        "format", .place = {.kind = MEMBER_FORMAT}, MEMBER_ALWAYS \
    }
/* The note in a file that `make tables` writes. */
#define GENERATED_NOTE "by make tables; do not edit"
#define GENERATED_MEMBER                                                \
    {                                                                   \
        "generated", .place = {.kind = MEMBER_GENERATED}, MEMBER_ALWAYS \
    }

/* Loop over a GPtrArray, which may be NULL and must not grow meanwhile, with `item` pointing to
 * each element in turn. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(type, item, list)                                                             \
    for (type **item##_at = (type **)list_start(list), **item##_end = (type **)list_end(list), \
              *item;                                                                           \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

static inline void **list_start(const GPtrArray *list)
{
    return list && list->len ? list->pdata : NULL;
}

static inline void **list_end(const GPtrArray *list)
{
    return list && list->len ? list->pdata + list->len : NULL;
}

/* An empty record. record_free takes any record that the functions here return, or NULL. */
void *record_new(const struct schema *schema);
void record_free(void *record);
#define g_autorecord __attribute__((cleanup(record_free_at)))
void record_free_at(void *pointer);

/* An empty list that owns the records which are added to it, and an empty map of texts. */
GPtrArray *records_new(void);
GTree *map_new(void);
void map_set(GTree *map, const char *key, const char *text);

/* Replace a text of a record with a copy of `text`, through text_safe. NULL means "". */
void record_set(char **member, const char *text);
void record_printf(char **member, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The first record of a list whose first member, a text, is `name`; NULL if there is none. */
void *records_find(const GPtrArray *records, const char *name);

/* These fail, naming the place, on an unknown key or a value of the wrong type. */
void *record_from_json(const struct schema *schema, const json_t *json, GError **error);
void *record_read(const struct schema *schema, const char *path, GError **error);

json_t *record_to_json(const void *record);
bool record_write(const void *record, const char *path, GError **error);
void *record_copy(const void *record);

/* As record_to_json, for a struct that need not have come from record_new. */
json_t *struct_to_json(const struct schema *schema, const void *fields);

/* Overwrite a struct that lies within a record with a copy of another. */
void struct_assign(const struct schema *schema, void *to, const void *from);

#endif
