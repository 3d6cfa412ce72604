#include "recording.h"
#include <time.h>

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text && *text)
        json_object_set_new(object, key, json_prose(text));
}

json_t *new_recording(const settings *set, const char *kind, const nt_live_info *info,
                      const char *prompt, const char *date)
{
    char today[16];
    strftime(today, sizeof today, "%Y-%m-%d", gmtime(&(time_t){time(NULL)}));
    json_t *recording =
        need(json_pack("{si ss ss}", "format", 1, "kind", kind, "origin", "recorded"));
    set_text(recording, "note", set->note);
    set_text(recording, "model", info->model);
    set_text(recording, "server", info->server);
    set_text(recording, "date", date ? date : today);
    if (info->vocab_size)
        json_object_set_new(recording, "vocab_size", json_integer((json_int_t)info->vocab_size));
    set_text(recording, "prompt", prompt);
    return recording;
}

json_t *token_entry(const char *text, double logprob)
{
    return need(json_pack("{so sf}", text ? "token" : "end",
                          text ? nt_json_from_token(text) : json_true(), "logprob", logprob));
}

json_t *token_list(const nt_candidates *candidates, size_t most)
{
    json_t *list = need(json_array());
    for (size_t i = 0; i < candidates->n && i < most; i++)
        json_array_append_new(list,
                              token_entry(candidates->items[i].text, candidates->items[i].logprob));
    return list;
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

char *lay_out_recording(json_t *recording)
{
    nt_text text = {0};
    lay_out(&text, recording, 0);
    return need(nt_text_take(&text));
}
