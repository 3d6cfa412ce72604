/* make generate, in a course that has no solutions/, as a student's has none. */
#include "core/base/text.h"
#include "student/lab/tests/course.h"
#include "student/lab/tests/server.h"

#include <nextok/data.h>
#include <nextok/generate.h>

#define PLAN "lessons/14-sampler/generate.json"
#define SAMPLER "exercises/14-sampler/sampler.c"
#define SAMPLING "exercises/03-sampling/sampling.c"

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
        settings = "TEMPERATURE=1.5 TOP_K=4 TOP_P=0.95 MIN_P=0.05 REPETITION=1.3 "
                   "FREQUENCY=0.5 PRESENCE=0.25";
    }
    g_autofree char *expected = library_text(&params, (uint64_t)_i, 40);
    assert_run(0, GENERATE "SEED=%d %s", _i, settings);
    assert_has(output, expected);
}
END_TEST

START_TEST(says_a_fresh_seed_that_repeats_the_run)
{
    assert_run(0, GENERATE);
    g_autofree char *first = g_strdup(output);
    g_autofree char *seed = text_match(first, "SEED=(\\d+)");
    ck_assert_ptr_nonnull(seed);
    assert_run(0, GENERATE "SEED=%s", seed);
    ck_assert_str_eq(output, first);
    assert_run(0, GENERATE);
    g_autofree char *other = text_match(output, "SEED=(\\d+)");
    ck_assert_str_ne(other, seed);
}
END_TEST

START_TEST(draws_the_path_and_says_why_it_stopped)
{
    assert_run(0, GENERATE "DATA=two-steps TEMPERATURE=0");
    assert_has(output,
               "a dog\n\nYour sampler chose 2 tokens, and stopped because the recording ends");
    g_autofree char *picture = read_text("build/trees/generate.svg");
    assert_has(picture, ">dog<");
    assert_has(picture, "model 40.0%");
    assert_lacks(output, "change nothing");
    assert_run(0, GENERATE "DATA=two-steps TEMPERATURE=0 TOKENS=1 TOP_K=2");
    assert_has(output, "TOP_K changes nothing");
    assert_has(output, "1 token, and stopped because that is the limit");
}
END_TEST

START_TEST(names_only_the_lessons_that_the_settings_need)
{
    assert_run(0, "cp lessons/04-top-k/top_k.c exercises/04-top-k/ && rm -r exercises/08-*");
    assert_run(0, GENERATE);
    write_text("exercises/05-top-p/top_p.c", "not C");
    assert_run(1, GENERATE "TOP_K=3 MIN_P=0.1 PRESENCE=1");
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
    assert_run(0, GENERATE "DATA=two-steps TEMPERATURE=0");
    assert_has(output, "Your sample_index fails its tests");
    assert_has(output, "one fox\n");
}
END_TEST

START_TEST(blames_the_stage_that_failed)
{
    replace_draw("double few[2] = {0};\nreturn (size_t)few[n];");
    assert_run(1, GENERATE);
    assert_has(output, "sample_index crashed at sampling.c:4: it went outside an array");
    assert_has(output, "Next: make grade LESSON=03");
    replace_draw("return n;");
    assert_run(1, GENERATE "DATA=two-steps");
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
    assert_run(0, GENERATE "DATA=odd.json");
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
    {"TEMPERATURE=-1", "TEMPERATURE=-1: expected a number from 0"},
    {"TEMPERATURE=nan", "TEMPERATURE=nan: expected"},
    {"TEMPERATURE=0,7", "a point in place of the comma"},
    {"TOP_P=90", "TOP_P=90: expected a number from 0 to 1"},
    {"TOP_K=2.5", "TOP_K=2.5: expected a whole number"},
    {"TOKENS=0", "TOKENS=0: expected a whole number from 1 to 10000"},
    {"SEED=-1", "SEED=-1: expected a whole number"},
    {"PROMPT=Hello", "make model"},
    {"PROMPT=Hello DATA=story", "only its own prompt"},
    {"WEIGHTS=tiny DATA=story", "Give only one"},
    {"CACHE=0 DATA=story", "CACHE needs a model that runs here"},
    {"CACHE=maybe", "CACHE=maybe: expected 1 or 0"},
    {"CHAT=1", "needs a message"},
    {"BEAMS=2 DRAFT=prompt", "not both"},
    {"BEAMS=2 TOP_K=3", "no setting called TOP_K"},
    {"STOP='|'", "STOP holds no text"},
    {"PROMPT=$(printf '\\377')", "PROMPT is not UTF-8"},
    {"WEIGHTS=nowhere", "nowhere"},
    {"MODEL=smol", "it needs SERVER"},
    {"DATA=five-words", "is not a tree"},
    {"DATA=nowhere", "nowhere.json"},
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
    assert_run(2, GENERATE "TOP_K=2");
    assert_has(output, "typical_mask, from a lesson that is not in this copy");
    edit_text(PLAN, "sample_token", "softmax");
    assert_run(2, GENERATE);
    assert_has(output, "generate.json: softmax has no argument called u");
    assert_run(2, "rm " PLAN " && " GENERATE);
    assert_has(output, "The lesson with the whole sampler is not in this copy");
    assert_run(0, GENERATE "BEAMS=3");
    assert_has(output, "width 3");
}
END_TEST

START_TEST(drives_a_server_and_keeps_the_text_if_it_fails)
{
    struct server server = server_start(44);
    const char *live = "export no_proxy='*' && " GENERATE "MODEL=smol TEMPERATURE=0 PRESENCE=1";
    int code = run("%s SERVER=127.0.0.1:%d PROMPT=Sing: TOKENS=41", live, server.port);
    g_autofree char *first = g_strdup(output);
    g_autofree char *request = read_text("request.json");
    int later = run("%s SERVER=127.0.0.1:%d", live, server.port);
    server_stop(server);

    ck_assert_msg(code == 0, "%s", first);
    assert_has(first, "smol, live on Ollama 0.24.0");
    assert_has(first, "Sing: la di la la");
    assert_has(first, "held 90% of the model's probability");
    assert_has(request, "Sing: la di la");
    ck_assert_int_eq(later, 2);
    assert_has(output, " la di la\n\nTree: ");
    assert_has(output, "out of memory");
}
END_TEST

/* What was printed between the settings and the summary. */
static char *text_with(const char *settings)
{
    assert_run(0, GENERATE "WEIGHTS=tiny PROMPT='the cat sat on the cat sat' TOKENS=24 %s",
               settings);
    char *text = text_match(output, "(?s)\n\n(.*)\n\nYour (sampler|search) chose");
    ck_assert_msg(text && strlen(text) > 40, "%s", output);
    return text;
}

START_TEST(greedy_text_is_the_same_however_it_is_made)
{
    g_autofree char *plain = text_with("TEMPERATURE=0 FREQUENCY=0.01");
    assert_has(output, "from 24 runs of the model");
    const char *const ways[] = {"CACHE=0", "DRAFT=prompt", "DRAFT=other AHEAD=3",
                                "DRAFT=tiny AHEAD=5"};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *settings = g_strconcat("TEMPERATURE=0 FREQUENCY=0.01 ", ways[i], NULL);
        g_autofree char *text = text_with(settings);
        ck_assert_str_eq(text, plain);
    }
    /* A model agrees with itself, so each run adds five drafted tokens and one more. */
    assert_has(output, "from 4 runs of the model");
}
END_TEST

START_TEST(searches_and_stops)
{
    assert_run(0, GENERATE "DATA=two-steps BEAMS=2");
    g_autofree char *found = text_match(output, "\n\n *(.*)\n\nYour search chose 2 tokens");
    assert_run(0, "\"$BIN/nextok\" generate data/two-steps.json --beams 2");
    ck_assert_ptr_nonnull(found);
    assert_has(output, found);
    assert_run(0, GENERATE "DATA=story TEMPERATURE=0 STOP='never|d ins'");
    assert_has(output, "door and steppe\n\nYour sampler chose 2 tokens, and stopped because the "
                       "text reached a stop string");
}
END_TEST

/* As an instructor's lesson from before there were labs. */
START_TEST(a_generate_json_needs_no_lab)
{
    assert_run(0, GENERATE "SEED=4 TOP_K=3");
    g_autofree char *text = text_match(output, "(\n\nThe little.*\n\n)");
    assert_has(output, "a recording stands in");
    assert_run(0, "rm lessons/14-sampler/lab.c && mkdir -p grader/student/lab && "
                  "cp -R \"$TOP/grader/student/lab/plain\" grader/student/lab && " GENERATE
                  "SEED=4 TOP_K=3");
    ck_assert_ptr_nonnull(text);
    assert_has(output, text);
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
    assert_has(output, "The time to beat");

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
    tcase_add_unchecked_fixture(tests, prepare_labs, NULL);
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
    tcase_add_test(tests, greedy_text_is_the_same_however_it_is_made);
    tcase_add_test(tests, searches_and_stops);
    tcase_add_test(tests, a_generate_json_needs_no_lab);
    tcase_add_test(tests, times_top_p_once_it_passes);
    return suite;
}
