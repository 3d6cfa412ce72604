/* Opening a model's folder, and making prompts for it. */
#include "../support/fail.h"
#include "../support/json.h"
#include "../support/text.h"
#include "local_state.h"
#include <nextok/published.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct tokenizer_job {
    nt_local *local;
    nt_status status;
    nt_error error;
} tokenizer_job;

static void *open_tokenizer(void *argument)
{
    tokenizer_job *job = argument;
    char path[4096];
    snprintf(path, sizeof path, "%s/tokenizer.json", job->local->folder);
    job->status = nt_tokenizer_open(path, &job->local->tokenizer, &job->error);
    return NULL;
}

/* The first token waits for both, so one thread reads the tokenizer while another gets the weights
 * ready. */
static nt_status open_both(nt_local *local, size_t threads, nt_error *error)
{
    tokenizer_job job = {.local = local};
    pthread_t thread;
    json_object_seed(0); /* jansson asks for this before it is used on two threads */
    bool is_apart = threads != 1 && pthread_create(&thread, NULL, open_tokenizer, &job) == 0;
    nt_status status = nt_transformer_open(local->folder, threads, &local->info.transformer, error);
    if (is_apart)
        pthread_join(thread, NULL);
    else if (status == NT_OK)
        open_tokenizer(&job);
    if (status == NT_OK && job.status != NT_OK)
        return NT_FAIL(error, job.status, "%s", job.error.message);
    return status;
}

/* Read a key that holds an id or a list of them. Each is marked in is_listed, unless that is NULL,
 * and the last goes to *last if that has none yet. */
static nt_status read_ids(const nt_local *local, const char *file, const char *key, bool *is_listed,
                          int32_t *last, nt_error *error)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", local->folder, file);
    if (access(path, F_OK) != 0)
        return NT_OK;
    json_t *config;
    nt_status status = nt_json_load(path, 0, &config, error);
    const json_t *ids = json_object_get(config, key);
    for (size_t i = json_is_array(ids) ? json_array_size(ids) : 1; status == NT_OK && i-- > 0;) {
        const json_t *value = json_is_array(ids) ? json_array_get(ids, i) : ids;
        json_int_t id = json_is_integer(value) ? json_integer_value(value) : -1;
        if (id < 0)
            continue;
        if ((uint64_t)id >= local->info.vocab_size) {
            status = NT_FAIL(error, NT_BAD_DATA, "%s: %s is %lld, but the model has %zu tokens",
                             file, key, (long long)id, local->info.vocab_size);
            break;
        }
        if (is_listed)
            is_listed[id] = true;
        if (*last == NT_NO_ID)
            *last = (int32_t)id;
    }
    json_decref(config);
    return status;
}

/* Publishers list end tokens in either of two files, and some leave out the one that ends a turn.
 * The chief is the last in config.json, where that of a turn usually follows that of a document. */
static nt_status read_marks(nt_local *local, nt_error *error)
{
    nt_local_info *info = &local->info;
    bool *is_end = calloc(info->vocab_size, sizeof *is_end);
    if (!is_end)
        return nt_plainly(error, NT_NO_MEMORY);
    local->begin = info->end = NT_NO_ID;
    nt_status status = read_ids(local, "config.json", "bos_token_id", NULL, &local->begin, error);
    if (status == NT_OK)
        status = read_ids(local, "config.json", "eos_token_id", is_end, &info->end, error);
    if (status == NT_OK)
        status =
            read_ids(local, "generation_config.json", "eos_token_id", is_end, &info->end, error);
    for (int32_t id = 0; status == NT_OK && (size_t)id < info->vocab_size; id++) {
        if (!is_end[id] && !(local->chat_status == NT_OK && id == local->chat.end))
            continue;
        status = nt_plainly(error, nt_tokens_add(&local->ends, id));
        if (info->end == NT_NO_ID)
            info->end = id;
    }
    info->ends = local->ends.ids;
    info->end_count = local->ends.count;
    free(is_end);
    return status;
}

/* Weights may have more rows than there are tokens, to make a round number. Those have no text. */
static nt_status list_vocabulary(nt_local *local, nt_error *error)
{
    size_t size = local->info.vocab_size, count;
    const nt_token *tokens = nt_tokenizer_vocabulary(local->tokenizer, &count);
    if (count > size)
        return NT_FAIL(
            error, NT_BAD_DATA,
            "%s: tokenizer.json has %zu tokens, but the weights only %zu; they come from "
            "different models",
            local->folder, count, size);
    local->info.vocabulary = local->vocabulary = malloc(size * sizeof *local->vocabulary);
    local->every_id = malloc(size * sizeof *local->every_id);
    if (!local->vocabulary || !local->every_id)
        return nt_plainly(error, NT_NO_MEMORY);
    for (size_t id = 0; id < size; id++) {
        local->vocabulary[id] = id < count ? tokens[id] : (nt_token){"", 0, true};
        local->every_id[id] = (int32_t)id;
    }
    if (local->info.end != NT_NO_ID)
        local->vocabulary[local->info.end] = (nt_token){NT_END_TEXT, strlen(NT_END_TEXT), true};
    return NT_OK;
}

static char *name_of(const char *weights)
{
    const nt_published *published = nt_published_named(weights);
    const char *path = published ? published->repository : weights;
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/')
        end--;
    size_t start = end - 1;
    while (start > 0 && path[start - 1] != '/')
        start--;
    return strndup(path + start, end - start);
}

nt_status nt_local_open(const char *weights, size_t threads, nt_local **local, nt_error *error)
{
    *local = NULL;
    nt_local *made = calloc(1, sizeof *made);
    if (!made || !(made->info.name = made->name = name_of(weights))) {
        free(made);
        return nt_plainly(error, NT_NO_MEMORY);
    }
    nt_status status = nt_weights_folder(weights, &made->folder, error);
    if (status == NT_OK)
        status = open_both(made, threads, error);
    if (status == NT_OK) {
        const nt_shape *shape = nt_transformer_shape(made->info.transformer);
        made->info.vocab_size = shape->vocab_size;
        made->info.context = shape->context;
        made->info.tokenizer = made->tokenizer;
        made->chat_status =
            nt_chat_format_read(made->folder, made->tokenizer, &made->chat, &made->chat_error);
        status = read_marks(made, error);
    }
    if (status == NT_OK)
        status = list_vocabulary(made, error);
    if (status != NT_OK) {
        nt_local_free(made);
        return status;
    }
    *local = made;
    return NT_OK;
}

void nt_local_free(nt_local *local)
{
    if (!local)
        return;
    nt_local_forget(local);
    nt_transformer_free(local->info.transformer);
    nt_tokenizer_free(local->tokenizer);
    free(local->kept);
    free(local->chat.system);
    free(local->ends.ids);
    free(local->every_id);
    free(local->vocabulary);
    free(local->name);
    free(local->folder);
    free(local);
}

const nt_local_info *nt_local_about(const nt_local *local)
{
    return &local->info;
}

nt_status nt_local_check_room(const nt_local *local, size_t count, nt_error *error)
{
    if (count == 0)
        return NT_FAIL(error, NT_INVALID, "%s needs a prompt that is not empty", local->name);
    if (count >= local->info.context)
        return NT_FAIL(error, NT_INVALID,
                       "the prompt has %zu tokens, but the context of %s holds only %zu, with the "
                       "reply; shorten it",
                       count, local->name, local->info.context);
    return NT_OK;
}

nt_status nt_local_chat(const nt_local *local, const nt_message *messages, size_t count,
                        nt_tokens *tokens, nt_error *error)
{
    if (local->chat_status != NT_OK)
        return NT_FAIL(error, local->chat_status, "%s", local->chat_error.message);
    nt_status status =
        nt_chat_encode(&local->chat, local->tokenizer, messages, count, tokens, error);
    return status == NT_OK ? nt_local_check_room(local, tokens->count, error) : status;
}

nt_status nt_local_prompt(const nt_local *local, const char *text, nt_prompt_format format,
                          nt_tokens *tokens, nt_error *error)
{
    text = text ? text : "";
    if (format == NT_CHAT)
        return nt_local_chat(local, &(nt_message){NT_USER, text}, 1, tokens, error);
    int32_t first = nt_tokenizer_start(local->tokenizer);
    if (first == NT_NO_ID && !*text)
        first = local->begin;
    nt_status status = first == NT_NO_ID ? NT_OK : nt_plainly(error, nt_tokens_add(tokens, first));
    if (status == NT_OK)
        status = nt_tokenizer_encode(local->tokenizer, text, strlen(text), NT_SPECIALS_AS_TOKENS,
                                     tokens, error);
    return status == NT_OK ? nt_local_check_room(local, tokens->count, error) : status;
}
