/* libFuzzer entry: any bytes as a worker's reply, through to the message that a student sees. */
#include "core/run/reply.h"
#include "core/verdict/explain.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A case with every kind of output. */
static const struct test *example(void)
{
    static struct test *test;
    if (test)
        return test;
    json_auto_t *json = json_pack(
        "{ss ss s{s{ss ss} s{ss ss} s{ss}} s[sss]}", "name", "f", "call",
        "size_t f(const double p[n], size_t n, bool keep[n], size_t ids[n], double q[2*n], "
        "char text[8], int sign[1])",
        "args", "keep", "index", "tokens", "either_if_zero", "p", "ids", "filled", "return",
        "value", "tokens", "q", "index", "tokens", "hints", "a", "b", "c");
    struct function *function = record_from_json(&function_schema, json, NULL);
    g_assert_true(function_parse(function, NULL));
    json_auto_t *names = json_pack("{s{s[sss]}}", "names", "tokens", "a", " b", "\n");
    test = record_from_json(&test_schema, names, NULL);
    test->call.function = function;
    call_set(&test->call, "p", value_from_text("0.5 0 0.5", TYPE_DOUBLE));
    call_set(&test->call, "n", value_from_text("3", TYPE_SIZE));
    g_assert_true(call_measure(&test->call, NULL));
    const char *const expected[] = {NULL, NULL, "1 0 1", "0 2 1", "1 2 3 4 5 6", "ab", "-1", "2"};
    for (size_t i = 2; i < function->count; i++)
        test->expected.out[i] = value_from_text(expected[i], function->args[i].type);
    test->expected.ending = ENDING_RETURNED;
    return test;
}

static void read_reply(const uint8_t *bytes, size_t size)
{
    const struct test *test = example();
    struct reply reply;
    if (reply_parse(bytes, size, &reply) != REPLY_WHOLE)
        return;
    g_auto(Call) question = {0};
    g_auto(Outcome) outcome = {0};
    (void)reply_question(&reply, test->call.function, &question);
    if (!reply_outcome(&reply, &test->call, &outcome))
        return;
    const struct lesson lesson = {.file = "f.c", .header = "f.h"};
    g_autofree char *message = explain_failure(&lesson, &(struct caps){0}, test, &outcome);
    g_assert_true(g_utf8_validate(message, -1, NULL) && !strchr(message, '\033'));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    read_reply(bytes, size);

    /* The same bytes as the outputs of a well-formed result, which chance would seldom frame. */
    const struct call *call = &example()->call;
    struct header header = {.kind = MESSAGE_RESULT, .ending = ENDING_RETURNED};
    header.parts = (uint32_t)call->function->count + 1;
    for (size_t i = 0; i < call->function->count; i++)
        if (call->function->args[i].writes)
            header.sizes[i + 1] = call->counts[i] * type_size(call->function->args[i].type);
    g_autoptr(GByteArray) framed = g_byte_array_new();
    g_byte_array_append(framed, (const guint8 *)&header, sizeof header);
    g_byte_array_append(framed, bytes, (guint)size);
    read_reply(framed->data, framed->len);
    return 0;
}
