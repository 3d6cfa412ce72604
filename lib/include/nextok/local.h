/* A real model in this process: a transformer with its tokenizer, its chat format, and a memory of
 * what it has computed. Needs jansson, PCRE2 and threads. One thread may use it at a time.
 *
 *     nt_local_open("smollm2-135m", 0, &local, &error);
 *     nt_local_model(local, "The sky is", NT_PLAIN, &model, &error);
 *
 * Callers name whole sequences and never handle a KV cache. Whatever start a sequence shares with
 * a recent one is not computed again, and the logits have the same bits either way. */
#ifndef NEXTOK_LOCAL_H
#define NEXTOK_LOCAL_H

#include <nextok/tokenizer.h>
#include <nextok/transformer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nt_local nt_local;

/* Open a name or a folder, as published.h describes them; NULL is the default model. threads is 0
 * for all cores. No other function here opens a file. */
nt_status nt_local_open(const char *weights, size_t threads, nt_local **local, nt_error *error);
void nt_local_free(nt_local *local);

typedef struct nt_local_info {
    const char *name;  /* such as "SmolLM2-135M-Instruct", or the last part of the folder's path */
    size_t vocab_size; /* the length of a row of logits */
    size_t context;    /* the most tokens in a sequence */
    int32_t end;       /* the chief of the ends below, or NT_NO_ID */
    const nt_token *vocabulary; /* vocab_size tokens, as nt_model_vocabulary gives them */
    const nt_tokenizer *tokenizer;
    nt_transformer *transformer;
    size_t passes, positions; /* run so far through this nt_local, and the tokens in them */
    /* Every token that ends a text, in order of id. A loop of your own should stop at any. */
    const int32_t *ends;
    size_t end_count;
} nt_local_info;

/* It lasts as long as local does. */
const nt_local_info *nt_local_about(const nt_local *local);

/* ---- Prompts. ---- */

typedef enum nt_prompt_format {
    NT_PLAIN, /* text to continue, in which <|im_end|> and the like are the special tokens */
    NT_CHAT   /* a user's message to answer, in which they are only text */
} nt_prompt_format;

/* Append a prompt's ids. An empty plain prompt is the token that begins a text. Returns NT_INVALID
 * with the cause if the ids leave no room in the context for a reply. */
nt_status nt_local_prompt(const nt_local *local, const char *text, nt_prompt_format format,
                          nt_tokens *tokens, nt_error *error);

typedef enum nt_role {
    NT_SYSTEM,
    NT_USER,
    NT_ASSISTANT
} nt_role;

typedef struct nt_message {
    nt_role role;
    const char *text;
} nt_message;

/* The same for a conversation, up to where the assistant's next message begins. The publisher's
 * system message comes first, unless the first message is one. No message can forge a special
 * token. Returns NT_BAD_DATA if the model has no chat format, or another than ChatML. */
nt_status nt_local_chat(const nt_local *local, const nt_message *messages, size_t count,
                        nt_tokens *tokens, nt_error *error);

/* ---- Logits. ---- */

/* A whole sequence, with its prompt, and the rows of logits that are wanted from it. */
typedef struct nt_query {
    const int32_t *tokens;
    size_t count;
    size_t rows;   /* 1 for what follows the last token; k for what follows each of the last k */
    float *logits; /* the caller's room for rows * vocab_size, earliest position first */
} nt_query;

/* Answer n queries together, which costs much less than one at a time: several beams, or a draft
 * to check. Returns NT_INVALID for an unknown id or a sequence past the context. */
nt_status nt_local_logits(nt_local *local, const nt_query *queries, size_t n, nt_error *error);

/* Drop all that has been computed, so that the next call starts from the first token. */
void nt_local_forget(nt_local *local);

/* ---- Behind nt_model. ---- */

/* Make a model that continues a prompt. Its ids are the tokenizer's, a step lists the whole
 * vocabulary in order of id, and a full context is NT_NO_TOKEN. Making one is cheap, and several
 * may share local, which must outlive them. */
nt_status nt_local_model(nt_local *local, const char *prompt, nt_prompt_format format,
                         nt_model **model, nt_error *error);

/* The same from ids. shown is what nt_model_prompt will give. */
nt_status nt_local_model_of(nt_local *local, const int32_t *ids, size_t count, const char *shown,
                            nt_model **model, nt_error *error);

#ifdef __cplusplus
}
#endif
#endif
