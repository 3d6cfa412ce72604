/* Opening a data set, and the fields that every kind has. */
#include "data_kinds.h"
#include "fail.h"
#include "text.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COMMON \
    " format kind origin credit note model server date prompt separator vocab_size pinned "

static const struct {
    const char *name, *keys;
    bool (*read)(nt_reader *reader);
} kinds[] = {
    [NT_DATA_DISTRIBUTION] = {"distribution", COMMON "tokens logits vocabulary ",
                              nt_read_distribution},
    [NT_DATA_TREE] = {"tree", COMMON "next ", nt_read_tree},
    [NT_DATA_GRAMMAR] = {"grammar", COMMON "slots sentences seed mix start ", nt_read_grammar},
    [NT_DATA_CLASSIFICATIONS] = {"classifications", COMMON "items ", nt_read_classifications},
};

const char *nt_data_kind_name(nt_data_kind kind)
{
    return (unsigned)kind < sizeof kinds / sizeof *kinds ? kinds[kind].name : "unknown";
}

static bool read_pins(nt_reader *reader)
{
    json_t *pinned = json_object_get(reader->root, "pinned");
    if (pinned && !json_is_object(pinned))
        return nt_reader_fail(reader, NULL, "\"pinned\" must be an object in { }");
    nt_pin *pins = nt_reader_keep(reader, calloc(json_object_size(pinned) + 1, sizeof *pins));
    reader->data.pins = pins;
    for (void *at = json_object_iter(pinned); pins && at; at = json_object_iter_next(pinned, at)) {
        const char *name = json_object_iter_key(at);
        pins[reader->data.pin_count++] =
            (nt_pin){name, nt_reader_text(reader, NULL, pinned, name, NULL)};
    }
    return reader->status == NT_OK;
}

static bool read_common(nt_reader *reader)
{
    static const char *const origins[] = {"recorded", "published", "fitted", "invented"};
    nt_data *data = &reader->data;
    const json_t *root = reader->root;
    const char *origin = nt_reader_text(reader, NULL, root, "origin", NULL);
    for (size_t i = 0; origin && i < sizeof origins / sizeof *origins; i++)
        if (strcasecmp(origin, origins[i]) == 0)
            data->origin = origins[i];
    if (!data->origin)
        return nt_reader_fail(reader, NULL,
                              "\"origin\" must be recorded, published, fitted or invented");
    data->credit = nt_reader_text(reader, NULL, root, "credit", "");
    data->note = nt_reader_text(reader, NULL, root, "note", "");
    data->model = nt_reader_text(reader, NULL, root, "model", "");
    data->server = nt_reader_text(reader, NULL, root, "server", "");
    data->date = nt_reader_text(reader, NULL, root, "date", "");
    data->prompt = nt_reader_text(reader, NULL, root, "prompt", "");
    data->separator = nt_reader_text(reader, NULL, root, "separator", "");
    double size;
    if (json_object_get(root, "vocab_size") &&
        nt_reader_number(reader, NULL, root, "vocab_size", 1, INT32_MAX, &size))
        data->vocab_size = (size_t)size;
    return read_pins(reader);
}

static bool read_set(nt_reader *reader)
{
    double format;
    if (!nt_reader_number(reader, NULL, reader->root, "format", 1, INFINITY, &format))
        return false;
    if (format != 1)
        return nt_reader_fail(reader, NULL,
                              "this is format %g, and this nextok reads only format 1", format);
    const char *kind = nt_reader_text(reader, NULL, reader->root, "kind", NULL);
    for (size_t i = 0; kind && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcasecmp(kind, kinds[i].name) != 0)
            continue;
        reader->data.kind = (nt_data_kind)i;
        return nt_reader_object(reader, NULL, reader->root, kinds[i].keys) && read_common(reader) &&
               kinds[i].read(reader);
    }
    return nt_reader_fail(reader, NULL,
                          "\"kind\" must be distribution, tree, grammar or classifications");
}

nt_status nt_data_load_file(const char *path, nt_data **data, nt_error *error)
{
    *data = NULL;
    nt_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return nt_plainly(error, NT_NO_MEMORY);
    reader->error = error;
    reader->data.path = nt_reader_keep(reader, nt_copy(path));
    if (reader->data.path)
        reader->status = nt_json_load(path, JSON_REJECT_DUPLICATES, &reader->root, error);
    if (reader->status == NT_OK && read_set(reader)) {
        *data = &reader->data;
        return NT_OK;
    }
    nt_status status = reader->status;
    nt_data_free(&reader->data);
    return status == NT_OK ? NT_BAD_DATA : status;
}

nt_status nt_data_load(const char *dir, const char *name, nt_data **data, nt_error *error)
{
    *data = NULL;
    nt_text text = {0};
    nt_text_format(&text, "%s/%s.json", dir, name);
    char *path = nt_text_take(&text);
    if (!path)
        return nt_plainly(error, NT_NO_MEMORY);
    nt_status status = nt_data_load_file(path, data, error);
    free(path);
    return status;
}

void nt_data_free(nt_data *data)
{
    nt_reader *reader = (nt_reader *)data;
    if (!reader)
        return;
    for (size_t i = 0; i < reader->block_count; i++)
        free(reader->blocks[i]);
    free(reader->blocks);
    json_decref(reader->root);
    free(reader);
}

const char *nt_data_pinned(const nt_data *data, const char *name)
{
    for (size_t i = 0; i < data->pin_count; i++)
        if (strcmp(data->pins[i].name, name) == 0)
            return data->pins[i].text;
    return NULL;
}

nt_status nt_data_tree_model(const nt_data *data, nt_model **model, nt_error *error)
{
    *model = NULL;
    if (data->kind != NT_DATA_TREE)
        return NT_FAIL(error, NT_INVALID, "%s: its kind is %s, not tree", data->path,
                       kinds[data->kind].name);
    return nt_plainly(error, nt_tree_model_new(data->prompt, data->separator, data->branches,
                                               data->branch_count, model));
}
