/* make lab, on a tiny model. */
#include "core/base/record.h"
#include "core/base/text.h"
#include "student/lab/tests/course.h"

#define SOFTMAX "exercises/01-softmax/softmax.c"
#define FIRST_LAB LAB "LESSON=01 WEIGHTS=tiny TOKENS=4 "

START_TEST(every_lab_runs_and_draws)
{
    g_autoptr(GPtrArray) lessons = files_matching("lessons/*/lab.c");
    ck_assert_uint_ge(lessons->len, 14);
    FOR_EACH (const char, path, lessons) {
        g_autofree char *id = text_match(path, "/(.*)/");
        assert_run(0, LAB "LESSON=%s WEIGHTS=tiny", id);
        assert_has(output, "Model:    tiny\n");
        assert_lacks(output, "fails its tests");
        g_autofree char *picture = text_match(output, "^Tree: (.*)$");
        ck_assert_msg(picture != NULL, "%s", output);
        g_autofree char *svg = read_text(picture);
        assert_has(svg, "class=\"edge\"");
    }
}
END_TEST

START_TEST(the_students_attention_gives_the_models_text_and_counts)
{
    assert_run(0, LAB "LESSON=09 WEIGHTS=tiny TOKENS=12");
    assert_has(output, "the model wrote the same text");
    ck_assert_msg(
        g_regex_match_simple("with the cache +(\\d+) +\\1\\nwithout +(\\d+) +\\2\\n"
                             "(?s).* (\\d+) for \\d+ tokens, for which the model held \\3\\n",
                             output, 0, 0),
        "%s", output);
    edit_text("exercises/09-kv-cache/kv_cache.c", "sqrt(", "-(");
    assert_run(0, LAB "LESSON=09 WEIGHTS=tiny TOKENS=12");
    assert_has(output, "Your attend_cached fails its tests");
    assert_has(output, "the model wrote another text");
}
END_TEST

START_TEST(the_students_encoder_gives_the_models_ids)
{
    write_text("text.txt", "the cat sat on the mat\r\nuser: théé <|im_end|> 🦙 12\n");
    assert_run(0, LAB "LESSON=15 WEIGHTS=tiny TEXT=text.txt");
    assert_has(output, "2 of its 2 lines have the model's ids");
    edit_text("exercises/15-tokens/tokens.c", "rank != NO_MERGE &&", "rank > 0 &&");
    assert_run(0, LAB "LESSON=15 WEIGHTS=tiny TEXT=text.txt");
    assert_has(output, "Line 1 of the text is the first to differ");
}
END_TEST

START_TEST(the_students_forward_pass_gives_the_models_logits)
{
    assert_run(0, LAB "LESSON=16 WEIGHTS=tiny");
    assert_has(output, "these are the model's logits");
    ck_assert_msg(g_regex_match_simple("next token is (.+)\\. After(?s).*\\n +\\d+  \\1 +\\S+ +1 "
                                       "[^\\n]*\\n\\ntoken ",
                                       output, 0, 0),
                  "the last layer's top token is not the library's:\n%s", output);
    edit_text("exercises/16-forward/forward.c", "sin(angle)", "-sin(angle)");
    assert_run(0, LAB "LESSON=16 WEIGHTS=tiny");
    assert_has(output, "too much for rounding");
}
END_TEST

START_TEST(a_blank_is_named_before_any_model_is_sought)
{
    assert_run(1, "cp lessons/04-top-k/top_k.c exercises/04-top-k && " LAB "LESSON=04");
    assert_has(output, "top_k_mask still has a blank");
    assert_has(output, "Next: make grade LESSON=04");
    assert_lacks(output, "make model");
    assert_run(2, LAB "LESSON=05");
    assert_has(output, "make model");
}
END_TEST

START_TEST(a_recording_stands_in_and_says_so)
{
    assert_run(0, LAB "LESSON=01");
    assert_has(output, "a recording stands in");
    assert_has(output, "the door and stepped inside.");
    assert_run(0, LAB "LESSON=12");
    assert_has(output, "the recorded set \"support-messages\"");
    assert_has(output, "of 120 right");
}
END_TEST

START_TEST(a_lab_needs_no_other_lesson)
{
    assert_run(0, "rm -r lessons/0* lessons/1[02-9]* && " LAB "LESSON=11 WEIGHTS=tiny TEXTS=3");
    assert_run(2, LAB "LESSON=11 WEIGHTS=tiny MIN_P=0.1");
    assert_has(output, "min_p_mask, from a lesson that is not in this copy");
}
END_TEST

START_TEST(the_last_lab_does_without_the_lessons_that_it_can)
{
    assert_run(0, "rm -r lessons/0[14-9]* lessons/1[0-3]* && " GENERATE "WEIGHTS=tiny");
    assert_run(2, GENERATE "BEAMS=2");
    assert_has(output, "beam_step, from a lesson that is not in this copy");
}
END_TEST

static void replace_pick(const char *body)
{
    g_autofree char *source = g_strdup_printf(
        "#include <stdio.h>\n#include <sys/socket.h>\n"
        "size_t greedy_pick(const double *logits, size_t n)\n{\n"
        "    if (n < 30) return 0;\n%s\nreturn 3 + 'a';\n}\n"
        "void softmax(const double *logits, size_t n, double *probs) { puts(\"noise\"); }\n",
        body);
    write_text(SOFTMAX, source);
}

/* Each happens only on more tokens than the grader's cases have. */
static const char *const accidents[][2] = {
    {"double few[30]; for (size_t i = 0; i < n; i++) few[i] = 1; return (size_t)few[0];",
     "greedy_pick crashed at softmax.c:6: it went outside an array"},
    {"volatile int *volatile nowhere = NULL; *nowhere = 1;", "softmax.c:6: it used a null pointer"},
    {"volatile char big[n * n * n * n]; big[0] = 1;", "it ran out of stack"},
    {"exit(0);", "greedy_pick ended the program"},
    {"for (;;) continue;", "Look for a loop that cannot end"},
    {"return n;", "chose token 320, but the ids run from 0 to 319"},
};

START_TEST(an_accident_is_explained)
{
    edit_text("lessons/course.ini", "call_ms = 500", "call_ms = 50");
    replace_pick(accidents[_i][0]);
    assert_run(1, FIRST_LAB);
    g_autofree char *unwrapped = text_replace(output, "\n", " ");
    assert_has(unwrapped, accidents[_i][1]);
    assert_has(output, "Next: make grade LESSON=01");
    assert_lacks(output, "noise");
}
END_TEST

START_TEST(a_slow_method_gets_fewer_tokens_and_the_same_text)
{
    assert_run(0, FIRST_LAB);
    g_autofree char *ending = text_match(output, "(?s)(With your greedy_pick.*)");
    edit_text("lessons/course.ini", "call_ms = 500", "call_ms = 100");
    edit_text(SOFTMAX, "size_t best = 0;",
              "for (volatile size_t i = 0; n > 100; i++) continue;\nsize_t best = 0;");
    assert_run(0, FIRST_LAB);
    assert_has(output, "greedy_pick has not returned");
    assert_has(output, "cut to the best 40 tokens");
    assert_has(output, ending);
}
END_TEST

START_TEST(one_lessons_helper_does_not_hide_anothers_function)
{
    assert_run(0, LAB "LESSON=11 WEIGHTS=tiny TEXTS=5 TEMPERATURE=1 MIN_P=0.1");
    g_autofree char *before = g_strdup(output);
    assert_run(
        0, "echo 'void min_p_mask(void) { abort(); }' >> exercises/11-diversity/diversity.c && " LAB
           "LESSON=11 WEIGHTS=tiny TEXTS=5 TEMPERATURE=1 MIN_P=0.1");
    ck_assert_str_eq(output, before);
}
END_TEST

#ifdef __linux__
START_TEST(the_exercises_are_confined)
{
    g_autofree char *body = g_strdup_printf(
        "if (fopen(\"%s/lessons/course.ini\", \"re\") || fopen(\"new\", \"w\") ||\n"
        "    socket(AF_UNIX, SOCK_STREAM, 0) >= 0 || getenv(\"SECRET\")) return 3 + 'x';",
        scratch);
    replace_pick(body);
    assert_run(0, "export SECRET=1 && " FIRST_LAB "PROMPT=b");
    assert_has(output, "\nbaaaa\n");
}
END_TEST
#endif

START_TEST(a_lab_of_ones_own_runs_and_its_text_is_harmless)
{
    write_text("my lab.c", "#include \"lab.h\"\n#include \"softmax.h\"\nint main(void)\n{\n"
                           "    size_t count;\n"
                           "    const char *const *lines = lab_lines(\"FILE\", &count);\n"
                           "    lab_start();\n"
                           "    printf(\"%zu %s \\033[2J \\xc3\", count, lines[1]);\n"
                           "    fflush(stdout);\n"
                           "    puts(\"\\xa9\");\n"
                           "    return (int)greedy_pick(NULL, 0);\n}\n");
    write_text("lines.txt", "\xef\xbb\xbfone\r\n\r\n two \r\n");
    assert_run(2, LAB "LAB='my lab.c' FILE=lines.txt");
    assert_has(output, "2 two \\x1b[2J é\n");
    assert_has(output, "calls greedy_pick. It must name that in lab_needs");
}
END_TEST

static const char *const refusals[][2] = {
    {"", "make lab LESSON=07-beam"},
    {"LESSON=4-5", "one at a time"},
    {"LESSON=04 TOPK=3", "no setting called TOPK.\nIt takes LESSON, LAB, FROM, WEIGHTS, PROMPT"},
    {"LESSON=12 MESSAGES=lab.sh", "a team, a colon and a message"},
    {"LESSON=12 MESSAGES=none.txt", "none.txt"},
    {"LAB=lab.sh", "lab.sh does not compile"},
    {"LESSON=01 WEIGHTS=tiny PROMPT=\"$(seq 1000)\"", "2048"},
};

START_TEST(refuses_with_the_cause)
{
    assert_run(2, LAB "%s", refusals[_i][0]);
    assert_has(output, refusals[_i][1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("labs");
    TCase *tests = add_course_case(suite, "make lab");
    tcase_add_unchecked_fixture(tests, prepare_labs, NULL);
    tcase_add_test(tests, every_lab_runs_and_draws);
    tcase_add_test(tests, the_students_attention_gives_the_models_text_and_counts);
    tcase_add_test(tests, the_students_encoder_gives_the_models_ids);
    tcase_add_test(tests, the_students_forward_pass_gives_the_models_logits);
    tcase_add_test(tests, a_blank_is_named_before_any_model_is_sought);
    tcase_add_test(tests, a_recording_stands_in_and_says_so);
    tcase_add_test(tests, a_lab_needs_no_other_lesson);
    tcase_add_test(tests, the_last_lab_does_without_the_lessons_that_it_can);
    tcase_add_loop_test(tests, an_accident_is_explained, 0, G_N_ELEMENTS(accidents));
    tcase_add_test(tests, a_slow_method_gets_fewer_tokens_and_the_same_text);
    tcase_add_test(tests, one_lessons_helper_does_not_hide_anothers_function);
#ifdef __linux__
    tcase_add_test(tests, the_exercises_are_confined);
#endif
    tcase_add_test(tests, a_lab_of_ones_own_runs_and_its_text_is_harmless);
    tcase_add_loop_test(tests, refuses_with_the_cause, 0, G_N_ELEMENTS(refusals));
    return suite;
}
