#include "core/run/reply.h"

#include "core/base/text.h"

enum reply_state reply_parse(const unsigned char *bytes, size_t size, struct reply *reply)
{
    struct header *header = &reply->header;
    if (size >= sizeof header->kind) {
        memcpy(&header->kind, bytes, sizeof header->kind);
        if (header->kind < MESSAGE_READY || header->kind > MESSAGE_ANSWER)
            return REPLY_BAD;
    }
    if (size < sizeof *header)
        return REPLY_PARTIAL;
    memcpy(header, bytes, sizeof *header);
    if (header->parts < 1 || header->parts > MAX_ARGS + 1 || header->sizes[0] > MAX_TEXT)
        return REPLY_BAD;

    size_t offsets[MAX_ARGS + 1];
    reply->size = sizeof *header;
    for (size_t i = 0; i < header->parts; i++) {
        if (header->sizes[i] > MAX_REPLY - reply->size)
            return REPLY_BAD;
        offsets[i] = reply->size;
        reply->size += (size_t)header->sizes[i];
    }
    if (size < reply->size)
        return REPLY_PARTIAL;
    for (size_t i = 0; i < header->parts; i++)
        reply->parts[i] = bytes + offsets[i];
    return REPLY_WHOLE;
}

char *reply_text(const struct reply *reply)
{
    return text_safe_bytes((const char *)reply->parts[0], (size_t)reply->header.sizes[0]);
}

static GBytes *argument(const struct reply *reply, size_t arg)
{
    return g_bytes_new(reply->parts[arg + 1], (size_t)reply->header.sizes[arg + 1]);
}

static bool take_outputs(const struct reply *reply, const struct call *call, GBytes **out)
{
    const struct function *function = call->function;
    if (reply->header.parts != function->count + 1)
        return false;
    for (size_t i = 0; i < function->count; i++) {
        const struct arg *arg = &function->args[i];
        if (reply->header.sizes[i + 1] !=
            (arg->writes ? call->counts[i] * type_size(arg->type) : 0))
            return false;
        out[i] = arg->writes ? argument(reply, i) : NULL;
    }
    return true;
}

bool reply_outcome(const struct reply *reply, const struct call *call, struct outcome *outcome)
{
    const struct header *header = &reply->header;
    if (header->kind != MESSAGE_RESULT || header->ending < ENDING_RETURNED ||
        header->ending >= ENDING_UNSTEADY || header->ending == ENDING_STALLED)
        return false;
    outcome->ending = (enum ending)header->ending;
    if (outcome->ending == ENDING_RETURNED) {
        outcome->leaked = header->leaked;
        outcome->seconds = (double)header->nanoseconds / 1e9;
        return take_outputs(reply, call, outcome->out);
    }
    if (outcome->ending == ENDING_CHANGED_INPUT) {
        if (header->line >= call->function->count)
            return false;
        outcome->detail = g_strdup(call->function->args[header->line].label);
        return true;
    }
    outcome->line = header->line <= 1000000 ? (int)header->line : 0;
    outcome->address = header->address;
    outcome->detail = reply_text(reply);
    return true;
}

bool reply_question(const struct reply *reply, const struct function *helper, struct call *call)
{
    call->function = helper;
    if (reply->header.parts != helper->count + 1)
        return false;
    for (size_t i = 0; i < helper->count; i++)
        call->in[i] = helper->args[i].reads ? argument(reply, i) : NULL;
    return call_measure(call, NULL);
}
