#include "server.h"
#include "../../support/fail.h"
#include "../../support/json.h"
#include "../../support/text.h"
#include <stdlib.h>
#include <string.h>

enum {
    OLLAMA_MAX_TOP = 20,
    OLLAMA_TRIES = 12
};

static bool given(const char *text)
{
    return text && *text;
}

/* Send body, which is then released, and accept only a successful reply in JSON. */
static nt_status ask(nt_server *server, const char *path, json_t *body, json_t **reply,
                     nt_error *error)
{
    long code = 0;
    nt_status status = nt_http_ask(server->http, path, body, &code, reply, error);
    json_decref(body);
    if (status != NT_OK || (code == 200 && json_is_object(*reply) && !nt_reply_error(*reply)))
        return status;
    const char *name = nt_http_name(server->http), *cause = nt_reply_error(*reply);
    if (server->is_ollama && code == 404 && cause)
        nt_describe(error,
                    "%s has no model \"%s\"; fetch it with `ollama pull`, or see `ollama list`",
                    name, server->info.model);
    else
        nt_describe(error, "%s answered %s with status %ld: %s", name, path, code,
                    cause ? cause : "not the JSON expected");
    json_decref(*reply);
    *reply = NULL;
    return NT_IO;
}

/* Take the only model of a list whose names are under `key`, or say what there is to choose from.
 * absent, if given, is a name that was asked for and is not in the list. */
static nt_status choose_model(nt_server *server, const json_t *models, const char *key,
                              const char *absent, nt_error *error)
{
    nt_text names = {0};
    for (size_t i = 0; i < json_array_size(models); i++)
        nt_text_format(&names, "%s%s", i ? ", " : "", nt_json_text(json_array_get(models, i), key));
    const char *name = nt_http_name(server->http);
    const char *none = server->is_ollama ? "none yet, so fetch one with `ollama pull`" : "none";
    nt_status status = NT_OK;
    if (given(absent))
        status = NT_FAIL(error, NT_INVALID, "%s has no model \"%s\"; it has %s", name, absent,
                         names.bytes ? names.bytes : none);
    else if (json_array_size(models) == 1 && names.bytes)
        snprintf(server->info.model, sizeof server->info.model, "%s", names.bytes);
    else
        status = NT_FAIL(error, NT_INVALID, "name a model; %s has %s", name,
                         names.bytes ? names.bytes : none);
    free(names.bytes);
    return status;
}

static nt_status choose_only_model(nt_server *server, nt_error *error)
{
    json_t *reply;
    nt_status status = ask(server, "/api/tags", NULL, &reply, error);
    if (status == NT_OK)
        status = choose_model(server, json_object_get(reply, "models"), "name", NULL, error);
    json_decref(reply);
    return status;
}

/* Log-probabilities came in 0.12.11. A build from source calls itself 0.0.0. */
static bool is_too_old(const char *version)
{
    double rank = 0;
    for (int part = 0; part < 3; part++) {
        char *rest;
        rank = rank * 1000 + (double)strtoul(version, &rest, 10);
        version = rest + (*rest == '.');
    }
    return rank > 0 && rank < 12011;
}

static nt_status open_ollama(nt_server *server, const char *model, nt_error *error)
{
    json_t *reply;
    long code = 0;
    nt_status status = nt_http_ask(server->http, "/api/version", NULL, &code, &reply, error);
    const char *version = nt_json_text(reply, "version"), *name = nt_http_name(server->http);
    if (status == NT_OK && !*version)
        status = NT_FAIL(error, NT_IO,
                         "%s answers with status %ld, but not as Ollama or llama-server does", name,
                         code);
    else if (status == NT_OK && is_too_old(version))
        status = NT_FAIL(
            error, NT_IO,
            "%s is Ollama %s, which gives no log-probabilities; upgrade to 0.12.11 or later", name,
            version);
    server->is_ollama = true;
    snprintf(server->info.server, sizeof server->info.server, "Ollama %s", version);
    snprintf(server->info.model, sizeof server->info.model, "%s", model ? model : "");
    json_decref(reply);
    return status == NT_OK && !given(model) ? choose_only_model(server, error) : status;
}

/* A router's requests name their model. Releases body, like ask. */
static nt_status ask_model(nt_server *server, const char *path, json_t *body, json_t **reply,
                           nt_error *error)
{
    if (server->is_router)
        json_object_set_new(body, "model", json_string(server->info.model));
    return ask(server, path, body, reply, error);
}

/* The entry of /v1/models with that id or alias, or NULL. */
static const json_t *listed_model(const json_t *models, const char *name)
{
    for (size_t i = 0; i < json_array_size(models); i++) {
        const json_t *model = json_array_get(models, i);
        const json_t *aliases = json_object_get(model, "aliases");
        for (size_t k = 0; k <= json_array_size(aliases); k++) {
            const char *known =
                k ? json_string_value(json_array_get(aliases, k - 1)) : nt_json_text(model, "id");
            if (known && strcmp(known, name) == 0)
                return model;
        }
    }
    return NULL;
}

/* Choose one of a router's models, and have it loaded, since only then is its size listed. */
static nt_status load_routed_model(nt_server *server, const char *wanted, nt_error *error)
{
    json_t *list, *reply = NULL;
    nt_status status = ask(server, "/v1/models", NULL, &list, error);
    const json_t *models = json_object_get(list, "data");
    const json_t *model = given(wanted) ? listed_model(models, wanted) : NULL;
    if (model)
        snprintf(server->info.model, sizeof server->info.model, "%s", nt_json_text(model, "id"));
    else if (status == NT_OK)
        status = choose_model(server, models, "id", wanted, error);
    if (status == NT_OK)
        status = ask_model(server, "/tokenize", json_pack("{ss}", "content", ""), &reply, error);
    json_decref(reply);
    json_decref(list);
    return status;
}

static nt_status open_llama_server(nt_server *server, const json_t *props, const char *wanted,
                                   nt_error *error)
{
    snprintf(server->info.server, sizeof server->info.server, "llama-server %s",
             nt_json_text(props, "build_info"));
    server->is_router = strcmp(nt_json_text(props, "role"), "router") == 0;
    json_t *reply = NULL;
    nt_status status = server->is_router ? load_routed_model(server, wanted, error) : NT_OK;
    if (status == NT_OK)
        status = ask(server, "/v1/models", NULL, &reply, error);
    const json_t *models = json_object_get(reply, "data");
    const json_t *model =
        server->is_router ? listed_model(models, server->info.model) : json_array_get(models, 0);
    json_int_t size =
        json_integer_value(json_object_get(json_object_get(model, "meta"), "n_vocab"));
    server->info.vocab_size = size > 0 && size <= INT32_MAX ? (size_t)size : 0;
    if (status == NT_OK && !server->is_router) {
        const char *id = nt_json_text(model, "id"), *slash = strrchr(id, '/');
        snprintf(server->info.model, sizeof server->info.model, "%s", slash ? slash + 1 : id);
        if (given(wanted) && !strstr(id, wanted) && !listed_model(models, wanted))
            status = NT_FAIL(error, NT_INVALID, "%s serves \"%s\", not \"%s\"",
                             nt_http_name(server->http), server->info.model, wanted);
    }
    json_decref(reply);
    return status;
}

nt_status nt_server_open(const nt_live_options *options, nt_server *server, nt_error *error)
{
    *server = (nt_server){0};
    const char *address = given(options->url) ? options->url : getenv("OLLAMA_HOST");
    nt_status status =
        nt_http_new(given(address) ? address : "127.0.0.1", "11434",
                    options->timeout > 0 ? options->timeout : 120, &server->http, error);
    json_t *props = NULL;
    long code = 0;
    if (status == NT_OK)
        status = nt_http_ask(server->http, "/props", NULL, &code, &props, error);
    if (status != NT_OK)
        return status;
    if (code != 404 && nt_reply_error(props))
        status = NT_FAIL(error, NT_IO, "%s is not ready: %s", nt_http_name(server->http),
                         nt_reply_error(props));
    else if (json_object_get(props, "default_generation_settings"))
        status = open_llama_server(server, props, options->model, error);
    else
        status = open_ollama(server, options->model, error);
    json_decref(props);
    return status;
}

void nt_server_close(nt_server *server)
{
    nt_http_free(server->http);
    server->http = NULL;
}

nt_status nt_server_prompt(nt_server *server, const char *text, json_t **prompt, nt_error *error)
{
    *prompt = given(text) ? json_string(text) : NULL;
    if (!*prompt)
        return NT_FAIL(error, NT_INVALID,
                       given(text) ? "the prompt is not UTF-8" : "a server needs a prompt");
    if (server->is_ollama)
        return NT_OK;
    json_t *reply;
    nt_status status =
        ask_model(server, "/tokenize", json_pack("{so sb}", "content", *prompt, "add_special", 1),
                  &reply, error);
    *prompt = json_incref(json_object_get(reply, "tokens"));
    json_decref(reply);
    if (status == NT_OK && json_array_size(*prompt) == 0)
        status = NT_FAIL(error, NT_BAD_DATA, "%s found no tokens in the prompt",
                         nt_http_name(server->http));
    return status;
}

/* The server must make a pick of its own, which is ignored. If that is part of a character, both
 * servers withhold the step, and Ollama does for the end token too. So llama-server is made to pick
 * "a", and Ollama's later tries pick at random. Neither changes the probabilities reported. */
static json_t *request(const nt_server *server, json_t *prompt, size_t top, int try)
{
    if (server->is_ollama)
        return json_pack("{ss sO sb sb sb sI s{si si si si si si si s[]}}", "model",
                         server->info.model, "prompt", prompt, "raw", 1, "stream", 0, "logprobs", 1,
                         "top_logprobs", (json_int_t)top, "options", "num_predict", 1,
                         "temperature", try ? 100 : 0, "seed", try, "top_k", 200, "top_p", 1,
                         "min_p", 0, "repeat_penalty", 1, "stop");
    return json_pack("{sO si sI si sb ss}", "prompt", prompt, "n_predict", 1, "n_probs",
                     (json_int_t)top, "temperature", 0, "cache_prompt", 1, "grammar",
                     "root ::= \"a\"");
}

/* Set *entry to the step that follows prompt, in the form that reply.h reads. */
static nt_status ask_step(nt_server *server, json_t *prompt, size_t top, json_t **entry,
                          nt_error *error)
{
    *entry = NULL;
    if (server->is_ollama && top > OLLAMA_MAX_TOP)
        return NT_FAIL(error, NT_INVALID,
                       "Ollama gives at most %d candidates; llama-server gives any number",
                       OLLAMA_MAX_TOP);
    bool best_is_end = false, best_is_withheld = false;
    for (int try = 0; !*entry && try < (server->is_ollama ? OLLAMA_TRIES : 1); try++) {
        json_t *body = request(server, prompt, top, try), *reply;
        if (!body)
            return NT_FAIL(error, NT_INVALID, "the model's name or the text so far is not UTF-8");
        nt_status status = ask_model(server, server->is_ollama ? "/api/generate" : "/completion",
                                     body, &reply, error);
        if (status != NT_OK)
            return status;
        *entry = json_incref(json_array_get(nt_reply_steps(reply), 0));
        if (try == 0) { /* the greedy try */
            const char *reason = nt_json_text(reply, "done_reason");
            bool is_silent = !*nt_json_text(reply, "response");
            best_is_end = is_silent && strcmp(reason, "stop") == 0;
            best_is_withheld = is_silent && !*entry && strcmp(reason, "length") == 0;
        }
        json_decref(reply);
    }
    json_t *best = json_array_get(json_object_get(*entry, "top_logprobs"), 0);
    if (!best) {
        json_decref(*entry);
        *entry = NULL;
        return NT_FAIL(error, NT_BAD_DATA,
                       "%s (%s) gives no log-probabilities for %s; it may be too old",
                       nt_http_name(server->http), server->info.server, server->info.model);
    }
    if (best_is_end && !nt_reply_mark_end(best))
        snprintf(server->end_text, sizeof server->end_text, "%s", nt_json_text(best, "token"));
    /* From 0.30, a space and the beginning of a character are listed as the space alone. */
    if (best_is_withheld) {
        json_object_del(best, "bytes");
        json_object_set_new(best, "token", json_string(NT_REPLACEMENT));
    }
    return NT_OK;
}

nt_status nt_server_step(nt_server *server, json_t *prompt, size_t top, nt_candidates *candidates,
                         nt_error *error)
{
    *candidates = (nt_candidates){0};
    json_t *entry;
    nt_status status = ask_step(server, prompt, top, &entry, error);
    if (status == NT_OK)
        status = nt_reply_candidates(entry, server->end_text, candidates, error);
    json_decref(entry);
    return status;
}

nt_status nt_server_vocabulary(nt_server *server, const char *text, nt_candidates *tokens,
                               nt_error *error)
{
    *tokens = (nt_candidates){0};
    if (server->info.vocab_size == 0)
        return NT_FAIL(error, NT_INVALID,
                       "%s cannot give a whole vocabulary; a current llama-server can",
                       server->info.server);
    json_t *prompt, *entry = NULL;
    nt_status status = nt_server_prompt(server, text, &prompt, error);
    if (status == NT_OK)
        status = ask_step(server, prompt, server->info.vocab_size, &entry, error);
    if (status == NT_OK)
        status = nt_reply_vocabulary(entry, server->info.vocab_size, tokens, error);
    json_decref(entry);
    json_decref(prompt);
    return status;
}
