/* The file also holds every past result, and can be far larger than the work, so it is read as a
 * stream. */
#include "class/submitters.h"

#include <yaml.h>

enum {
    IN_FILE = 1,       /* whose keys are folders */
    IN_SUBMISSION = 2, /* whose keys include :submitters */
    IN_PERSON = 4,     /* in the list of submitters */
    MAX_DEPTH = 64
};

struct reader {
    GHashTable *folders;
    int depth;
    bool is_mapping[MAX_DEPTH];
    char *keys[MAX_DEPTH]; /* at each depth, the key whose value is being read; else NULL */
    struct student *person;
    char *submitted; /* when, for the submission being read */
};

/* Ruby writes a symbol with a colon before it. */
static bool key_is(const struct reader *reader, int depth, const char *name)
{
    const char *key = reader->keys[depth];
    return key && strcmp(key + (*key == ':'), name) == 0;
}

static bool is_in_person(const struct reader *reader)
{
    return reader->depth == IN_PERSON && reader->is_mapping[IN_PERSON] && reader->keys[IN_FILE] &&
           key_is(reader, IN_SUBMISSION, "submitters");
}

static void begin_person(struct reader *reader)
{
    const char *folder = reader->keys[IN_FILE];
    if (!g_hash_table_contains(reader->folders, folder))
        g_hash_table_insert(reader->folders, g_strdup(folder), records_new());
    reader->person = record_new(&student_schema);
    g_ptr_array_add(g_hash_table_lookup(reader->folders, folder), reader->person);
}

static void read_scalar(struct reader *reader, const yaml_event_t *event)
{
    g_autofree char *text = g_strdup((const char *)event->data.scalar.value);
    if (reader->is_mapping[reader->depth] && !reader->keys[reader->depth]) {
        reader->keys[reader->depth] = g_steal_pointer(&text);
        return;
    }
    const char *tag = (const char *)event->data.scalar.tag;
    gsize size = 0;
    if (tag && g_str_has_suffix(tag, "binary") && strlen(text) > 1) {
        g_base64_decode_inplace(text, &size);
        text[size] = '\0';
    }
    struct student *person = is_in_person(reader) && *text ? reader->person : NULL;
    if (person && key_is(reader, IN_PERSON, "name"))
        record_set(&person->name, text);
    else if (person && key_is(reader, IN_PERSON, "sid"))
        record_set(&person->id, text);
    else if (person && key_is(reader, IN_PERSON, "email"))
        record_set(&person->email, text);
    if (reader->depth == IN_SUBMISSION && key_is(reader, IN_SUBMISSION, "created_at")) {
        g_free(reader->submitted);
        reader->submitted = g_steal_pointer(&text);
    }
    g_clear_pointer(&reader->keys[reader->depth], g_free);
}

static void end_submission(struct reader *reader)
{
    const char *folder = reader->keys[IN_FILE];
    const GPtrArray *people = folder ? g_hash_table_lookup(reader->folders, folder) : NULL;
    FOR_EACH (struct student, person, reader->submitted ? people : NULL)
        record_set(&person->submitted, reader->submitted);
    g_clear_pointer(&reader->submitted, g_free);
}

static void read_event(struct reader *reader, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        reader->is_mapping[++reader->depth] = event->type == YAML_MAPPING_START_EVENT;
        if (is_in_person(reader))
            begin_person(reader);
        break;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        if (reader->depth == IN_SUBMISSION)
            end_submission(reader);
        reader->depth--;
        g_clear_pointer(&reader->keys[reader->depth], g_free);
        break;
    case YAML_ALIAS_EVENT:
        g_clear_pointer(&reader->keys[reader->depth], g_free);
        break;
    case YAML_SCALAR_EVENT:
        read_scalar(reader, event);
        break;
    default:
        break;
    }
}

GHashTable *gradescope_submitters(const struct entry *names, GError **error)
{
    g_autoptr(GMappedFile) map = names->disk ? g_mapped_file_new(names->disk, FALSE, error) : NULL;
    if (names->disk && !map)
        return NULL;
    g_autoptr(GBytes) bytes = map ? g_mapped_file_get_bytes(map) : g_bytes_ref(names->bytes);
    size_t size = g_bytes_get_size(bytes);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, size ? g_bytes_get_data(bytes, NULL) : "", size);

    struct reader reader = {.folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                             (GDestroyNotify)g_ptr_array_unref)};
    bool ended = false;
    yaml_event_t event;
    while (!ended && reader.depth < MAX_DEPTH - 1 && yaml_parser_parse(&parser, &event)) {
        ended = event.type == YAML_STREAM_END_EVENT;
        read_event(&reader, &event);
        yaml_event_delete(&event);
    }
    if (!ended) {
        (void)fail_with(error, "%s:%zu: %s", names->path, parser.mark.line + 1,
                        parser.problem ? parser.problem : "nested too deeply");
        g_clear_pointer(&reader.folders, g_hash_table_unref);
    }
    for (size_t i = 0; i < MAX_DEPTH; i++)
        g_free(reader.keys[i]);
    g_free(reader.submitted);
    yaml_parser_delete(&parser);
    return reader.folders;
}
