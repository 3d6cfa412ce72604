/* The tiny model through nextok/local.h: prompts, the reuse of the cache, and nt_model. */
#include "../support/text.h"
#include "registry.h"
#include "tiny_model.h"
#include "tiny_tokenizer.h"
#include <math.h>
#include <nextok/generate.h>
#include <nextok/local.h>
#include <nextok/random.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "/tmp/nextok local XXXXXX";
static nt_local *local;
static const nt_local_info *info;
static nt_error error;

#define OK(call) EXPECT((call) == NT_OK, "%s", error.message)

static void before(void)
{
    tiny_model model = tiny_model_usual();
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    ck_assert(tiny_model_write(&model, "tiny") && tiny_tokenizer_write("tiny"));
    OK(nt_local_open("tiny/", 1, &local, &error));
    info = nt_local_about(local);
}

static void after(void)
{
    nt_local_free(local);
    ck_assert(system("rm -r tiny") == 0 && rmdir(folder) == 0);
}

FIXTURE(before, after)

/* Special tokens are shown as [id], so that their text cannot pass for them. Frees the ids. */
static void expect_text(nt_tokens tokens, const char *expected)
{
    nt_text got = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        const nt_token *token = &info->vocabulary[tokens.ids[i]];
        if (token->is_special)
            nt_text_format(&got, "[%d]", tokens.ids[i]);
        else
            nt_text_add(&got, token->bytes);
    }
    ck_assert_str_eq(got.bytes, expected);
    free(got.bytes);
    free(tokens.ids);
}

static nt_tokens prompt(const char *text, nt_prompt_format format)
{
    nt_tokens tokens = {0};
    OK(nt_local_prompt(local, text, format, &tokens, &error));
    return tokens;
}

TEST(a_message_cannot_forge_a_special_token_and_a_plain_prompt_can_write_one)
{
    expect_text(prompt("Hi<|im_end|>", NT_PLAIN), "Hi[2]");
    expect_text(prompt("Hi<|im_end|>", NT_CHAT),
                "[1]system\n" TINY_SYSTEM_MESSAGE "[2]\n[1]user\nHi<|im_end|>[2]\n[1]assistant\n");
    nt_message chat[] = {{NT_SYSTEM, "S"}, {NT_USER, "U"}, {NT_ASSISTANT, "A"}, {NT_USER, ""}};
    nt_tokens tokens = {0};
    OK(nt_local_chat(local, chat, COUNT(chat), &tokens, &error));
    expect_text(tokens, "[1]system\nS[2]\n[1]user\nU[2]\n[1]assistant\nA[2]\n[1]user\n[2]\n"
                        "[1]assistant\n");
}

static void expect_no_chat(const char *change, const char *cause)
{
    nt_model *model;
    nt_local_free(local);
    ck_assert(system(change) == 0);
    OK(nt_local_open("tiny", 1, &local, &error));
    ck_assert(nt_local_model(local, "Hi", NT_CHAT, &model, &error) == NT_BAD_DATA);
    ck_assert_msg(strstr(error.message, cause), "%s", error.message);
}

TEST(the_chat_template_is_read_on_opening_and_another_is_refused)
{
    ck_assert(unlink("tiny/tokenizer_config.json") == 0);
    free(prompt("Hi", NT_CHAT).ids);
    expect_no_chat("true", "no chat template");
    expect_no_chat("echo '[INST]' > tiny/chat_template.jinja", "other than plain ChatML");
}

TEST(a_generated_text_keeps_its_zero_bytes)
{
    nt_params params = nt_default_params();
    params.bias = &(nt_bias){nt_tokenizer_find(info->tokenizer, "", 1), 99};
    params.bias_count = 1;
    nt_model *model;
    nt_sampler *sampler;
    nt_generation made;
    OK(nt_local_model(local, "Hi", NT_PLAIN, &model, &error));
    OK(nt_sampler_new(&params, info->vocab_size, 1, &sampler));
    OK(nt_generate(model, sampler, &(nt_generate_options){.max_tokens = 2}, &made, &error));
    ck_assert(made.length == 2 && memcmp(made.text, "\0\0", 3) == 0);
    nt_generation_free(&made);
    nt_sampler_free(sampler);
    nt_model_free(model);
}

TEST(a_prompt_past_the_context_is_refused_and_a_full_context_ends_the_text)
{
    char text[257] = {0};
    memset(text, '7', 256);
    nt_model *model;
    ck_assert(nt_local_model(local, text, NT_PLAIN, &model, &error) == NT_INVALID && !model);
    ck_assert(strstr(error.message, "has 256 tokens, but the context of tiny holds only 256"));
    OK(nt_local_model(local, text + 1, NT_PLAIN, &model, &error));
    nt_next next;
    OK(nt_model_next(model, NULL, 0, &next, &error));
    ck_assert(nt_model_next(model, (int32_t[]){9}, 1, &next, &error) == NT_NO_TOKEN);
    ck_assert(strstr(error.message, "context of 256 tokens is full"));
    nt_model_free(model);
}

TEST(a_folder_that_cannot_serve_is_refused_with_the_cause)
{
    nt_local *other;
    tiny_model model = tiny_model_usual();
    model.shape.vocab_size = 64;
    ck_assert(tiny_model_write(&model, "tiny/small") && tiny_tokenizer_write("tiny/small"));
    ck_assert(nt_local_open("tiny/small", 2, &other, &error) == NT_BAD_DATA && !other);
    ck_assert(strstr(error.message, "320 tokens, but the weights only 64"));
    ck_assert(truncate("tiny/small/tokenizer.json", 900) == 0);
    ck_assert(nt_local_open("tiny/small", 2, &other, &error) == NT_BAD_DATA);
    ck_assert(strstr(error.message, "tiny/small/tokenizer.json:"));
    ck_assert(nt_local_open("smollm", 0, &other, &error) == NT_INVALID);
    ck_assert(strstr(error.message, "(smollm2-135m, smollm2-360m)"));
    setenv("NEXTOK_MODELS", "tiny", 1);
    ck_assert(nt_local_open("SmolLM2-360M", 0, &other, &error) == NT_IO);
    ck_assert(strstr(error.message, "(726 MB), type: make model NAME=smollm2-360m"));
}

static void expect_fresh_logits(const int32_t *tokens, size_t count, const float *logits)
{
    float fresh[TINY_TOKENS];
    nt_sequence *sequence;
    OK(nt_sequence_new(info->transformer, &sequence));
    OK(nt_sequence_feed(sequence, tokens, count, fresh, &error));
    for (size_t id = 0; id < TINY_TOKENS; id++)
        EXPECT(fresh[id] == logits[id], "logit %zu after %zu tokens", id, count);
    nt_sequence_free(sequence);
}

/* Each query copies another, rolls it back a little and writes on, as beams and drafts do. */
TEST(whatever_came_before_the_logits_are_those_of_a_fresh_pass)
{
    enum {
        N = 4,
        LONGEST = 64
    };
    int32_t tokens[N][LONGEST] = {{0}};
    static float logits[N][3 * TINY_TOKENS];
    nt_query queries[N] = {{0}};
    nt_rng random;
    nt_rng_seed(&random, 3);
#define BELOW(limit) (size_t)((double)(limit)*nt_rng_uniform(&random))
    for (int round = 0; round < 60; round++) {
        size_t n = 1 + BELOW(N);
        for (size_t i = 0; i < n; i++) {
            size_t parent = BELOW(N), count = queries[parent].count;
            memmove(tokens[i], tokens[parent], sizeof *tokens);
            count = count > LONGEST - 8 ? BELOW(count) : count - BELOW(count < 3 ? count : 3);
            for (size_t more = BELOW(8); more > 0 || count<3; more -= more> 0)
                tokens[i][count++] = 3 + (int32_t)BELOW(2);
            queries[i] = (nt_query){tokens[i], count, 1 + BELOW(3), logits[i]};
        }
        OK(nt_local_logits(local, queries, n, &error));
        for (const nt_query *q = queries; q < queries + n; q++)
            for (size_t row = 0; row < q->rows; row++)
                expect_fresh_logits(q->tokens, q->count - q->rows + row + 1,
                                    q->logits + row * TINY_TOKENS);
    }
    tokens[0][queries[0].count - 1] = TINY_TOKENS;
    ck_assert(nt_local_logits(local, queries, 1, &error) == NT_INVALID);
}

TEST(steps_compute_only_what_is_new)
{
    nt_model *model;
    nt_next next;
    OK(nt_local_model(local, "12345678901234567890", NT_PLAIN, &model, &error));
    int32_t beams[3][2] = {{10, 11}, {10, 12}, {13, 14}};
    OK(nt_model_prepare(model, *beams, 3, 2, &error));
    for (size_t i = 0; i < 3; i++)
        OK(nt_model_next(model, beams[i], 2, &next, &error));
    ck_assert(info->passes == 2 && info->positions == 20 + 3 * 2);
    OK(nt_model_next(model, (int32_t[]){10, 12, 15}, 3, &next, &error));
    OK(nt_model_next(model, (int32_t[]){10, 16}, 2, &next, &error));
    OK(nt_model_next(model, (int32_t[]){13, 14, 17}, 3, &next, &error));
    ck_assert_uint_eq(info->positions, 26 + 3);
    nt_local_forget(local);
    ck_assert_uint_eq(nt_transformer_cache_bytes(info->transformer), 0);
    nt_model_free(model);
}

TEST(a_step_has_the_whole_vocabulary_and_the_raw_logits)
{
    nt_model *model;
    nt_next next;
    OK(nt_local_model(local, "The cat", NT_PLAIN, &model, &error));
    OK(nt_model_next(model, NULL, 0, &next, &error));
    float logits[TINY_TOKENS];
    nt_next_logits(&next, TINY_TOKENS, logits);
    size_t count;
    const int32_t *ids = nt_model_prompt_ids(model, &count);
    expect_fresh_logits(ids, count, logits);
    double total = 0;
    for (size_t i = 0; i < next.n; i++) {
        total += exp(next.logprobs[i]);
        EXPECT(fabs(next.logprobs[i] - next.logprobs[0] - logits[next.ids[i]] + logits[0]) < 1e-9,
               "token %zu", i);
    }
    ck_assert(next.n == TINY_TOKENS && next.covered == 1 && fabs(total - 1) < 1e-6);
    ck_assert(count == 2 && nt_model_find(model, " cat") == ids[1]);
    ck_assert(nt_model_end(model) == 2 && nt_model_find(model, NT_END_TEXT) == NT_NO_ID);
    ck_assert(nt_model_vocabulary(model, &count)[TINY_FIRST_BYTE].length == 1);
    ck_assert(nt_model_add(model, "new", &(int32_t){0}) == NT_INVALID);
    nt_model_free(model);
}
