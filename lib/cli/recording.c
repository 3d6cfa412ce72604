/* What every kind of recording shares, and the one place that knows its file's keys. */
#include "recording.h"
#include "choose.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

nt_model *begin_recording(const settings *set, recording *made)
{
    nt_model *model = continue_prompt(set, &made->from, set->live.prompt, set->live.top);
    if (!set->chat) {
        made->prompt = text_of("%s", set->live.prompt);
        return model;
    }
    /* A data set's prompt is the text that its tokens continue, so it has the chat's marks. */
    size_t count, size;
    const int32_t *ids = nt_model_prompt_ids(model, &count);
    const nt_token *tokens =
        nt_tokenizer_vocabulary(nt_local_about(made->from.local)->tokenizer, &size);
    nt_text text = {0};
    for (size_t i = 0; i < count; i++)
        nt_text_add(&text, tokens[ids[i]].bytes);
    made->prompt = need(nt_text_take(&text));
    return model;
}

const char *recorded_text(const nt_model *model, int32_t id)
{
    return id == nt_model_end(model) ? NULL : nt_model_text(model, id);
}

bool is_recordable(const nt_model *model, int32_t id)
{
    size_t count;
    const nt_token *token = nt_model_vocabulary(model, &count) + id;
    return token->length > 0 && strlen(token->bytes) == token->length;
}

size_t *likeliest(const nt_model *model, const nt_next *next, size_t *count)
{
    size_t most = *count < next->n ? *count : next->n, *order = ranked(next, NULL, most);
    *count = 0;
    for (size_t i = 0; i < most; i++)
        if (is_recordable(model, next->ids[order[i]]))
            order[(*count)++] = order[i];
    if (*count == 0)
        die(EXIT_FAILURE,
            "the likeliest token is empty or has a zero byte, which no data set holds");
    return order;
}

size_t add_branch(recording *made, size_t parent, const char *text, double logprob)
{
    size_t index = made->branch_count++;
    made->branches = need(realloc(made->branches, made->branch_count * sizeof *made->branches));
    made->branches[index] = (nt_branch){parent, text ? text_of("%s", text) : NULL, logprob, !text};
    return index;
}

void free_recording(recording *made)
{
    for (size_t i = 0; i < made->branch_count; i++)
        free((char *)made->branches[i].text);
    for (size_t i = 0; i < made->item_count; i++) {
        free((char *)made->items[i].text);
        free((char *)made->items[i].label);
        free((char *)made->items[i].answer);
    }
    close_real_model(&made->from);
    void *owned[] = {made->prompt, made->credit, made->date,      made->branches,
                     made->items,  made->logits, made->vocabulary};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free(owned[i]);
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text && *text)
        json_object_set_new(object, key, json_prose(text));
}

/* Add an entry to the list under a key, which the first entry makes. Returns the entry. */
static json_t *append(json_t *object, const char *key, json_t *entry)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, need(json_array()));
    json_array_append_new(json_object_get(object, key), need(entry));
    return entry;
}

static json_t *as_json(const settings *set, const recording *made)
{
    char today[16];
    strftime(today, sizeof today, "%Y-%m-%d", gmtime(&(time_t){time(NULL)}));
    const nt_live_info *info = &made->from.info;
    json_t *root = need(json_pack("{si ss ss}", "format", 1, "kind", nt_data_kind_name(made->kind),
                                  "origin", "recorded"));
    set_text(root, "note", set->note);
    set_text(root, "model", info->model);
    set_text(root, "server", info->server);
    set_text(root, "date", made->date ? made->date : today);
    if (info->vocab_size)
        json_object_set_new(root, "vocab_size", json_integer((json_int_t)info->vocab_size));
    set_text(root, "prompt", made->prompt);
    set_text(root, "credit", made->credit);
    set_text(root, "logits", made->logits);
    set_text(root, "vocabulary", made->vocabulary);
    json_t **entries = need(calloc(made->branch_count + 1, sizeof(json_t *)));
    for (size_t i = 0; i < made->branch_count; i++) {
        const nt_branch *b = &made->branches[i];
        entries[i] = append(b->parent == NT_PROMPT ? root : entries[b->parent],
                            made->kind == NT_DATA_TREE ? "next" : "tokens",
                            json_pack("{so sf}", b->is_end ? "end" : "token",
                                      b->is_end ? json_true() : nt_json_from_token(b->text),
                                      "logprob", b->logprob));
    }
    free(entries);
    for (size_t i = 0; i < made->item_count; i++) {
        const nt_classification *item = &made->items[i];
        append(root, "items",
               json_pack("{ss ss so sf}", "text", item->text, "label", item->label, "answer",
                         json_prose(item->answer), "logprob", item->logprob));
    }
    return root;
}

/* Recording the same thing again keeps what people added to the file. Of another prompt or model,
 * those notes and pinned figures would be false. */
static void carry_over(json_t *root, const char *path)
{
    static const char *const same[] = {"kind", "prompt", "model"};
    static const char *const kept[] = {"credit", "note", "pinned"};
    json_t *old;
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        nt_json_load(path, 0, &old, NULL) != NT_OK)
        return;
    bool is_same = true;
    for (size_t i = 0; i < 3; i++)
        is_same =
            is_same && json_equal(json_object_get(old, same[i]), json_object_get(root, same[i]));
    for (size_t i = 0; is_same && i < 3; i++)
        if (!json_object_get(root, kept[i]))
            json_object_set(root, kept[i], json_object_get(old, kept[i]));
    json_decref(old);
}

static int add_piece(const char *piece, size_t length, void *text)
{
    nt_text_add_bytes(text, piece, length);
    return 0;
}

/* The top level has a key on each line, and every list of objects an object on each line. */
static void lay_out(nt_text *text, json_t *value, int depth)
{
    if (json_is_object(json_array_get(value, 0))) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            nt_text_format(text, "%s\n%*s", i ? "," : "[", depth + 3, "");
            lay_out(text, json_array_get(value, i), depth + 1);
        }
        nt_text_add(text, "]");
    } else if (depth == 0 || json_object_get(value, "next")) {
        const char *before = depth ? "{" : "{\n  ";
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            nt_text_format(text, "%s\"%s\": ", before, json_object_iter_key(at));
            lay_out(text, json_object_iter_value(at), depth ? depth : 1);
            before = depth ? ", " : ",\n  ";
        }
        nt_text_add(text, depth ? "}" : "\n}\n");
    } else {
        json_dump_callback(value, add_piece, text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(7));
    }
}

char *recording_text(const settings *set, const recording *made)
{
    json_t *root = as_json(set, made);
    if (set->out)
        carry_over(root, set->out);
    nt_text text = {0};
    lay_out(&text, root, 0);
    json_decref(root);
    return need(nt_text_take(&text));
}
