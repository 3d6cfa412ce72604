/* make generate, in a course that has no solutions/, as a student's has none. */
#include "core/base/text.h"
#include "student/generate/tests/server.h"
#include "tests/support.h"

#include <nextok/data.h>
#include <nextok/generate.h>

#define GENERATE "\"$BIN/generate\" write "
#define PLAN "lessons/14-sampler/generate.json"
#define SAMPLER "exercises/14-sampler/sampler.c"
#define SAMPLING "exercises/03-sampling/sampling.c"

/* Each test starts with finished exercises, and without the timing, which is slow. */
static void finish_exercises(void)
{
    assert_run(0, "rm -rf solutions && cp -R \"$TOP/lessons/14-sampler\" lessons/ &&\n"
                  "for file in lessons/*/lesson.json; do\n"
                  "    id=${file#lessons/} && id=${id%%/*} && mkdir -p exercises/$id\n"
                  "    cp \"$TOP\"/solutions/$id/*.c exercises/$id/ || exit\n"
                  "done");
    json_auto_t *plan = json_read(PLAN, NULL);
    json_object_del(plan, "race");
    ck_assert(json_write(PLAN, plan, NULL));
}

static void restore_timing(void)
{
    assert_run(0, "cp \"$TOP/" PLAN "\" " PLAN);
}

static char *library_text(const nt_params *params, uint64_t seed, size_t tokens)
{
    nt_data *data = NULL;
    nt_model *model = NULL;
    nt_sampler *sampler = NULL;
    nt_generation generation;
    ck_assert(nt_data_load("data", "story", &data, NULL) == NT_OK);
    ck_assert(nt_data_tree_model(data, &model, NULL) == NT_OK);
    ck_assert(nt_sampler_new(params, nt_model_vocab_size(model), seed, &sampler) == NT_OK);
    ck_assert(nt_generate(model, sampler, &(nt_generate_options){.max_tokens = tokens}, &generation,
                          NULL) == NT_OK);
    char *text = g_strconcat("\n\n", data->prompt, generation.text, "\n\n", NULL);
    nt_generation_free(&generation);
    nt_sampler_free(sampler);
    nt_model_free(model);
    nt_data_free(data);
    return text;
}

START_TEST(writes_what_the_library_writes)
{
    nt_params params = nt_default_params();
    const char *settings = "";
    if (_i > 0) {
        params.temperature = 1.5;
        params.top_k = 4;
        params.top_p = 0.95;
        params.min_p = 0.05;
        params.repetition = 1.3;
        params.frequency = 0.5;
        params.presence = 0.25;
        settings = "--temperature=1.5 --top_k=4 --top_p=0.95 --min_p=0.05 --repetition=1.3 "
                   "--frequency=0.5 --presence=0.25";
    }
    g_autofree char *expected = library_text(&params, (uint64_t)_i, 40);
    assert_run(0, GENERATE "--seed=%d %s", _i, settings);
    assert_has(output, expected);
}
END_TEST

START_TEST(says_a_fresh_seed_that_repeats_the_run)
{
    assert_run(0, GENERATE);
    g_autofree char *first = g_strdup(output);
    g_autofree char *seed = text_match(first, "SEED=(\\d+)");
    ck_assert_ptr_nonnull(seed);
    assert_run(0, GENERATE "--seed=%s", seed);
    ck_assert_str_eq(output, first);
    assert_run(0, GENERATE);
    g_autofree char *other = text_match(output, "SEED=(\\d+)");
    ck_assert_str_ne(other, seed);
}
END_TEST

START_TEST(draws_the_path_and_says_why_it_stopped)
{
    assert_run(0, GENERATE "--data=two-steps --temperature=0");
    assert_has(output,
               "a dog\n\nYour sampler chose 2 tokens, and stopped because the recording ends");
    g_autofree char *picture = read_text("build/trees/generate.svg");
    assert_has(picture, ">dog<");
    assert_has(picture, "model 40.0%");
    assert_lacks(output, "change nothing");
    assert_run(0, GENERATE "--data=two-steps --temperature=0 --tokens=1 --top_k=2");
    assert_has(output, "TOP_K, TOP_P and MIN_P change nothing");
    assert_has(output, "1 token, and stopped because that is the limit");
}
END_TEST

START_TEST(names_only_the_lessons_that_the_settings_need)
{
    assert_run(0, "cp lessons/04-top-k/top_k.c exercises/04-top-k/ && rm -r exercises/08-*");
    assert_run(0, GENERATE);
    write_text("exercises/05-top-p/top_p.c", "not C");
    assert_run(1, GENERATE "--top_k=3 --min_p=0.1 --presence=1");
    assert_has(output, "top_k_mask still has a blank");
    assert_has(output, "min_p_mask is in a file that does not compile");
    assert_has(output, "penalty_score is in a file that is missing");
    assert_has(output, "Next: make grade LESSON=04");
    assert_lacks(output, "top_p_mask");
    assert_lacks(output, "softmax_at");
}
END_TEST

static void replace_draw(const char *body)
{
    g_autofree char *source =
        g_strdup_printf("size_t sample_index(const double *probs, size_t n, double u)\n"
                        "{\n%s\n}\n",
                        body);
    write_text(SAMPLING, source);
}

START_TEST(runs_the_students_own_stages)
{
    replace_draw("return n - 1;");
    assert_run(0, GENERATE "--data=two-steps --temperature=0");
    assert_has(output, "Your sample_index fails its tests");
    assert_has(output, "one fox\n");
}
END_TEST

START_TEST(blames_the_stage_that_failed)
{
    replace_draw("return (size_t)probs[n];");
    assert_run(1, GENERATE);
    assert_has(output, "sample_index crashed");
    assert_has(output, "Next: make grade LESSON=03");
    replace_draw("return n;");
    assert_run(1, GENERATE "--data=two-steps");
    assert_has(output, "chose token 3, but the ids run from 0 to 2");
    ck_assert(!g_file_test("build/trees/generate.svg", G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST(model_text_stays_text)
{
    write_text(
        "odd.json",
        "{\"format\": 1, \"kind\": \"tree\", \"origin\": \"invented\", \"credit\": \"A test\","
        " \"model\": \"\\u001b[1m\", \"prompt\": \"\\u001b[2J\", \"next\": ["
        "{\"token\": [240, 159], \"p\": 1, \"next\": [{\"token\": [152], \"p\": 1, \"next\": ["
        "{\"token\": [128], \"p\": 1, \"next\": [{\"token\": \"\\u001b]0;\\\"</a>\", \"p\": 1,"
        " \"next\": [{\"end\": true, \"p\": 1}]}]}]}]}]}");
    assert_run(0, GENERATE "--data=odd.json");
    assert_has(output, "\\x1b[2J\xf0\x9f\x98\x80\\x1b]0;\"</a>\n");
    assert_has(output, "the model wrote its end token");
    ck_assert_ptr_null(strchr(output, '\033'));
    g_autofree char *picture = read_text("build/trees/generate.svg");
    assert_has(picture, "&lt;/a&gt;");
}
END_TEST

static const struct {
    const char *settings, *message;
} refusals[] = {
    {"--temperature=-1", "TEMPERATURE=-1: expected a number from 0"},
    {"--temperature=nan", "TEMPERATURE=nan: expected"},
    {"--temperature=0,7", "a point in place of the comma"},
    {"--top_p=90", "TOP_P=90: expected a number from 0 to 1"},
    {"--top_k=2.5", "TOP_K=2.5: expected a whole number"},
    {"--tokens=0", "TOKENS=0: expected a whole number from 1 to 10000"},
    {"--seed=-1", "SEED=-1: expected a whole number"},
    {"--prompt=Hello", "PROMPT needs a live model"},
    {"--model=smol", "MODEL needs a live model"},
    {"--data=five-words", "is not a tree"},
    {"--data=nowhere", "nowhere.json"},
};

START_TEST(refuses_a_bad_setting_by_name)
{
    assert_run(2, GENERATE "%s", refusals[_i].settings);
    assert_has(output, refusals[_i].message);
}
END_TEST

START_TEST(says_what_a_partial_course_lacks)
{
    edit_text(PLAN, "top_k_mask", "typical_mask");
    assert_run(2, GENERATE "--top_k=2");
    assert_has(output, "typical_mask, from a lesson that is not in this copy");
    edit_text(PLAN, "sample_token", "softmax");
    assert_run(2, GENERATE);
    assert_has(output, "generate.json: softmax has no argument called u");
    assert_run(2, "rm " PLAN " && " GENERATE);
    assert_has(output, "The lesson with the whole sampler is not in this copy");
}
END_TEST

START_TEST(drives_a_server_and_keeps_the_text_if_it_fails)
{
    struct server server = server_start(44);
    const char *live = "no_proxy='*' " GENERATE "--model=smol --temperature=0 --presence=1";
    int code = run("%s --server=127.0.0.1:%d --prompt=Sing: --tokens=41", live, server.port);
    g_autofree char *first = g_strdup(output);
    g_autofree char *request = read_text("request.json");
    int later = run("%s --server=127.0.0.1:%d", live, server.port);
    server_stop(server);

    ck_assert_msg(code == 0, "%s", first);
    assert_has(first, "smol, live on Ollama 0.24.0");
    assert_has(first, "Sing: la di la la");
    assert_has(first, "held 90% of the model's probability");
    assert_has(first, "The first 40 tokens are drawn");
    assert_has(request, "Sing: la di la");
    ck_assert_int_eq(later, 2);
    assert_has(output, " la di la\n\nThe path is drawn");
    assert_has(output, "out of memory");
}
END_TEST

START_TEST(times_top_p_once_it_passes)
{
    restore_timing();
    assert_run(0, GENERATE);
    g_autofree char *row =
        text_match(output, "^  unsure +\\d+( +[\\d.]+ ms){2} +[\\d.]+× +[\\d.]+ ms$");
    ck_assert_msg(row != NULL, "%s", output);
    assert_has(output, "the library");

    edit_text(SAMPLER, "keep[i] = false;", "keep[i] = true;");
    assert_run(0, GENERATE);
    assert_has(output, "Once fast_top_p passes");
    assert_lacks(output, " ms");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("generate");
    TCase *tests = add_course_case(suite, "make generate");
    tcase_add_unchecked_fixture(tests, finish_exercises, NULL);
    tcase_add_loop_test(tests, writes_what_the_library_writes, 0, 3);
    tcase_add_test(tests, says_a_fresh_seed_that_repeats_the_run);
    tcase_add_test(tests, draws_the_path_and_says_why_it_stopped);
    tcase_add_test(tests, names_only_the_lessons_that_the_settings_need);
    tcase_add_test(tests, runs_the_students_own_stages);
    tcase_add_test(tests, blames_the_stage_that_failed);
    tcase_add_test(tests, model_text_stays_text);
    tcase_add_loop_test(tests, refuses_a_bad_setting_by_name, 0, G_N_ELEMENTS(refusals));
    tcase_add_test(tests, says_what_a_partial_course_lacks);
    tcase_add_test(tests, drives_a_server_and_keeps_the_text_if_it_fails);
    tcase_add_test(tests, times_top_p_once_it_passes);
    return suite;
}
