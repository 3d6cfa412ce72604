/* Recording every token's log-probability, as a .npy file and a list of token texts. */
#include "../models/live/server.h"
#include "recording.h"
#include "save.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    NPY_HEADER = 128
};

static void save_npy(const char *path, const float *values, size_t n)
{
    char *bytes = need(malloc(NPY_HEADER + 4 * n + 1));
    char *header = text_of("{'descr': '<f4', 'fortran_order': False, 'shape': (%zu,), }", n);
    snprintf(bytes, NPY_HEADER + 1, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, NPY_HEADER - 10, 0,
             NPY_HEADER - 11, header);
    for (size_t i = 0; i < n; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        for (size_t k = 0; k < 4; k++)
            bytes[NPY_HEADER + 4 * i + k] = (char)(bits >> 8 * k & 0xFF);
    }
    save_file(path, bytes, NPY_HEADER + 4 * n);
    free(header);
    free(bytes);
}

static uint32_t hash_of(const char *bytes, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
    return hash;
}

/* The files go into logits/, beside the data set, and are named after what they hold. So sets from
 * one model share a vocabulary, and an old copy of a set still finds its own numbers. */
static void save_parts(const char *out, recording *made, const float *logits, const json_t *names)
{
    const char *slash = strrchr(out, '/'), *name = slash ? slash + 1 : out;
    int folder_length = (int)(name - out);
    size_t n = json_array_size(names);
    char *listing = need(json_dumps(names, JSON_COMPACT));
    char *folder = text_of("%.*slogits", folder_length, out);
    char *numbers = text_of("%s/%.*s-%08x.npy", folder, (int)strcspn(name, "."), name,
                            (unsigned)hash_of((const char *)logits, n * sizeof *logits));
    char *vocabulary =
        text_of("%s/vocabulary-%08x.json", folder, (unsigned)hash_of(listing, strlen(listing)));
    mkdir(folder, 0777);
    save_file(vocabulary, listing, strlen(listing));
    save_npy(numbers, logits, n);
    made->logits = text_of("%s", numbers + folder_length);
    made->vocabulary = text_of("%s", vocabulary + folder_length);
    free(vocabulary);
    free(numbers);
    free(folder);
    free(listing);
}

/* Each returns the logprobs by id, and adds every token's text to names, or null if it has none. */
static float *ask_weights(const settings *set, recording *made, json_t *names)
{
    nt_model *model = begin_recording(set, made);
    nt_next next;
    nt_error error;
    check(nt_model_next(model, NULL, 0, &next, &error), &error);
    float *logprobs = need(calloc(next.n, sizeof *logprobs));
    for (int32_t id = 0; (size_t)id < next.n; id++) {
        const char *text = is_recordable(model, id) ? recorded_text(model, id) : NULL;
        logprobs[id] = (float)next.logprobs[id];
        json_array_append_new(names, text ? nt_json_from_token(text) : json_null());
    }
    nt_model_free(model);
    return logprobs;
}

static float *ask_server(const settings *set, recording *made, json_t *names)
{
    nt_server server;
    nt_candidates all;
    nt_error error;
    check(nt_server_open(&set->live, &server, &error), &error);
    check(nt_server_vocabulary(&server, set->live.prompt, &all, &error), &error);
    made->from.info = server.info;
    made->prompt = text_of("%s", set->live.prompt);
    float *logprobs = need(calloc(all.n, sizeof *logprobs));
    for (size_t id = 0; id < all.n; id++) {
        const char *text = all.items[id].text;
        logprobs[id] = (float)all.items[id].logprob;
        json_array_append_new(names, text ? nt_json_from_token(text) : json_null());
    }
    nt_candidates_free(&all);
    nt_server_close(&server);
    return logprobs;
}

void record_vocabulary(const settings *set, recording *made)
{
    if (!set->out)
        die(EXIT_USAGE, "a whole vocabulary is saved as several files, so it needs --out");
    json_t *names = need(json_array());
    float *logprobs = (set->weights ? ask_weights : ask_server)(set, made, names);
    save_parts(set->out, made, logprobs, names);
    free(logprobs);
    json_decref(names);
}
