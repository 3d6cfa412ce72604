/* Recording every token's log-probability, as a .npy file and a list of token texts. */
#include "recording.h"
#include "save.h"
#include <math.h>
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
    save_file(path, bytes, NPY_HEADER + 4 * n, true);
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
static void save_parts(const char *out, json_t *recording, const float *logits, const json_t *names)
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
    save_file(vocabulary, listing, strlen(listing), true);
    save_npy(numbers, logits, n);
    json_object_set_new(recording, "logits", json_prose(numbers + folder_length));
    json_object_set_new(recording, "vocabulary", json_prose(vocabulary + folder_length));
    free(vocabulary);
    free(numbers);
    free(folder);
    free(listing);
}

json_t *record_vocabulary(const settings *set)
{
    if (!set->out)
        die(EXIT_USAGE, "a whole vocabulary is saved as several files, so it needs --out");
    nt_server server;
    nt_error error;
    json_t *prompt, *entry;
    check(nt_server_open(&set->live, &server, &error), &error);
    size_t n = server.info.vocab_size;
    if (n == 0)
        die(EXIT_USAGE, "%s cannot give a whole vocabulary; a current llama-server can",
            server.info.server);
    check(nt_server_prompt(&server, set->live.prompt, &prompt, &error), &error);
    check(nt_server_step(&server, prompt, n, &entry, &error), &error);
    const json_t *top = json_object_get(entry, "top_logprobs");
    if (json_array_size(top) != n)
        die(EXIT_FAILURE, "the server sent %zu of its %zu tokens", json_array_size(top), n);

    float *logits = need(calloc(n, sizeof *logits));
    json_t *names = need(json_array());
    for (size_t i = 0; i < n; i++) {
        logits[i] = NAN;
        json_array_append_new(names, json_null());
    }
    nt_candidates checked;
    check(nt_reply_candidates(entry, NULL, &checked, &error), &error);
    nt_candidates_free(&checked);
    for (size_t i = 0; i < n; i++) {
        nt_candidate token;
        nt_status status = nt_reply_token(json_array_get(top, i), &token);
        if ((status != NT_OK && status != NT_NO_TOKEN) || token.id < 0 || (size_t)token.id >= n ||
            !isnan(logits[token.id]))
            die(EXIT_FAILURE, "candidate %zu of the server's reply is malformed", i + 1);
        bool has_chance = json_is_number(json_object_get(json_array_get(top, i), "logprob"));
        logits[token.id] = has_chance && token.logprob > -9999 ? (float)token.logprob : -INFINITY;
        if (token.text)
            json_array_set_new(names, (size_t)token.id, nt_json_from_token(token.text));
        free(token.text);
    }
    json_t *recording = new_recording(set, "distribution", &server.info, set->live.prompt, NULL);
    save_parts(set->out, recording, logits, names);
    json_decref(names);
    free(logits);
    json_decref(entry);
    json_decref(prompt);
    nt_server_close(&server);
    return recording;
}
