/* Reading what a worker sends, any byte of which a student's code may have written. */
#ifndef CORE_RUN_REPLY_H
#define CORE_RUN_REPLY_H

#include "core/cases/call.h"

struct reply {
    struct header header;
    const unsigned char *parts[MAX_ARGS + 1]; /* into the bytes that were parsed */
    size_t size;                              /* of the whole message */
};

enum reply_state {
    REPLY_PARTIAL,
    REPLY_WHOLE,
    REPLY_BAD
};

/* Parse the message at the start of bytes. No message may be larger than MAX_REPLY. */
enum {
    MAX_REPLY = 32 << 20
};
enum reply_state reply_parse(const unsigned char *bytes, size_t size, struct reply *reply);

/* The text of a whole reply, made safe. */
char *reply_text(const struct reply *reply);

/* Fill in an empty outcome from a MESSAGE_RESULT. False if the reply does not fit the call. */
bool reply_outcome(const struct reply *reply, const struct call *call, struct outcome *outcome);

/* Fill in an empty call of helper from a MESSAGE_ASK. False if the reply does not fit it. */
bool reply_question(const struct reply *reply, const struct function *helper, struct call *call);

#endif
