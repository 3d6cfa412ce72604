#include "core/pack/manifest.h"

#include "core/base/files.h"
#include "core/base/text.h"

#define GENERATED "by make handout; keep it with the handout"
#define EXERCISES "exercises/"

/* Like record_from_json, but unknown keys are passed over. json is NULL if it did not parse. */
static void *read_known_keys(const struct schema *schema, const json_t *json, const char *path,
                             GError **error)
{
    json_auto_t *known = json_object();
    for (size_t i = 0; i < schema->count; i++)
        json_object_set(known, schema->members[i].key,
                        json_object_get(json, schema->members[i].key));
    void *record = json ? record_from_json(schema, known, error) : NULL;
    if (json && !record)
        g_prefix_error(error, "%s: ", path);
    return record;
}

static void clear_manifest(void *manifest)
{
    json_decref(((struct manifest *)manifest)->read);
}

static DEFINE_SCHEMA_WITH(manifest_schema, struct manifest, clear_manifest, FORMAT_MEMBER,
                          {"generated", TEXT_AT(struct manifest, generated)},
                          {"course", TEXT_AT(struct manifest, course)},
                          {"seed_mark", TEXT_AT(struct manifest, seed_mark), MEMBER_ALWAYS},
                          {"release", INT_AT(struct manifest, release)},
                          {"lessons", TEXTS_AT(struct manifest, lessons)},
                          {"files", MAP_AT(struct manifest, files), MEMBER_ALWAYS},
                          {"unfinished", MAP_AT(struct manifest, unfinished)});

struct manifest *manifest_new(void)
{
    struct manifest *manifest = record_new(&manifest_schema);
    record_set(&manifest->generated, GENERATED);
    return manifest;
}

struct manifest *manifest_parse(const char *text, const char *path, GError **error)
{
    json_auto_t *json = json_parse(text, path, error);
    struct manifest *manifest = read_known_keys(&manifest_schema, json, path, error);
    if (manifest) {
        manifest->partial = json_object_del(json, "unfinished") == 0;
        manifest->read = json_incref(json);
    }
    return manifest;
}

struct manifest *manifest_read(const char *path, GError **error)
{
    g_autofree char *text = file_read(path, error);
    return text ? manifest_parse(text, path, error) : NULL;
}

char *manifest_format(const struct manifest *manifest)
{
    json_auto_t *json = manifest->read ? json_copy(manifest->read) : json_object();
    json_object_update_new(json, struct_to_json(&manifest_schema, manifest));
    return json_format(json);
}

char *manifest_hash(const struct manifest *manifest)
{
    json_auto_t *json = record_to_json(manifest);
    g_autofree char *listing = json_format(json_object_get(json, "files"));
    return text_hash(listing);
}

bool manifest_has(const struct manifest *manifest, const char *path, const char *hash)
{
    return hash && g_strcmp0(g_tree_lookup(manifest->files, path), hash) == 0;
}

DEFINE_SCHEMA(stub_history_schema, struct stub_history,
              {"exercise", TEXT_AT(struct stub_history, exercise)},
              {"", TEXTS_AT(struct stub_history, stubs)});

struct histories_file {
    char *generated;
    GPtrArray *histories;
};

static DEFINE_SCHEMA(histories_schema, struct histories_file, FORMAT_MEMBER,
                     {"generated", TEXT_AT(struct histories_file, generated)},
                     {"stubs", NAMED_AT(struct histories_file, histories, stub_history_schema)});

GPtrArray *stub_histories_read(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return records_new();
    json_auto_t *json = json_read(path, error);
    g_autorecord struct histories_file *file =
        read_known_keys(&histories_schema, json, path, error);
    return file ? g_ptr_array_ref(file->histories) : NULL;
}

char *stub_histories_format(GPtrArray *histories)
{
    json_auto_t *json =
        struct_to_json(&histories_schema, &(struct histories_file){GENERATED, histories});
    return json_format(json);
}

char *table_parse_stub(const char *text, const char *path, GError **error)
{
    json_auto_t *table = json_parse(text, path, error);
    return table ? g_strdup(json_text(table, "stub")) : NULL;
}

char *table_read_stub(const char *path, GError **error)
{
    g_autofree char *text = file_read(path, error);
    return text ? table_parse_stub(text, path, error) : NULL;
}

bool is_exercise_path(const char *path)
{
    return g_str_has_prefix(path, EXERCISES);
}

char *exercise_stub_path(const char *path)
{
    return g_strconcat("lessons/", path + strlen(EXERCISES), NULL);
}
