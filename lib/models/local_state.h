/* What the files behind nextok/local.h share. */
#ifndef NEXTOK_LOCAL_STATE_H
#define NEXTOK_LOCAL_STATE_H

#include "chat.h"

/* A sequence whose keys and values are kept. */
typedef struct nt_kept {
    nt_sequence *sequence;
    size_t pass; /* the last that used it, from 1 */
} nt_kept;

struct nt_local {
    nt_local_info info;
    char *folder, *name;
    nt_tokenizer *tokenizer;
    nt_token *vocabulary;
    int32_t *every_id; /* 0, 1, 2 and so on: the candidates of every step */
    int32_t begin;     /* stands for an empty prompt; may be NT_NO_ID */
    nt_tokens ends;
    nt_chat_format chat;
    nt_status chat_status; /* a fault in the chat format is told only to those who chat */
    nt_error chat_error;
    nt_kept *kept;
    size_t kept_count;
};

/* NT_INVALID with the cause unless a prompt of count tokens can be continued. */
nt_status nt_local_check_room(const nt_local *local, size_t count, nt_error *error);

#endif
