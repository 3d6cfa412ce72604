/* make tables, check-lesson and mutants, on edits that an instructor might make. */
#include "tests/support.h"

#define AUTHOR "\"$BIN/author\""
#define TABLES AUTHOR " tables --lesson=04"
#define SOLUTION "solutions/04-top-k/top_k.c"
#define LESSON "lessons/04-top-k/lesson.json"
#define README "lessons/04-top-k/README.md"
#define CASES "lessons/04-top-k/cases.json"
#define HIDDEN "solutions/04-top-k/hidden.json"
#define MISTAKES "solutions/04-top-k/mistakes.json"
#define STUB "lessons/04-top-k/top_k.c"
#define COPY "exercises/04-top-k/top_k.c"

START_TEST(a_crlf_checkout_has_no_drift)
{
    assert_run(0,
               "for file in */04-top-k/*.* data/five-words.json data/tables/04*; do\n"
               "    sed 's/$/\r/' $file > saved && mv saved $file\n"
               "done; " TABLES " && \"$BIN/grader\" grade --from=solutions --lesson=04 --strict");
    assert_lacks(output, "changed  ");
}
END_TEST

static void edit_five_words(bool keep_pins)
{
    json_auto_t *data = json_read("data/five-words.json", NULL);
    if (!keep_pins)
        json_object_del(data, "pinned");
    ck_assert(json_write("data/five-words.json", data, NULL));
    edit_text("data/five-words.json", ": 1.5", ": 1.25");
}

START_TEST(a_pinned_figure_fails_by_name)
{
    edit_five_words(true);
    assert_run(2, TABLES);
    assert_has(output, "data/five-words.json: the pinned figure five-words.");
    assert_run(0, "diff -r data/tables \"$TOP/data/tables\" && diff -r lessons/04-top-k "
                  "\"$TOP/lessons/04-top-k\"");
}
END_TEST

/* An edit of lesson 01's table, and whether another maths library could have made it. */
static const struct {
    const char *from, *to;
    bool rounding;
} roundings[] = {
    {"\"probs\": \"0.2689414214", "\"probs\": \"0.2689414213", true},
    {"\"probs\": \"0.2689414214", "\"probs\": \"0.2689419214", false},
    {"\"logits\": \"0.5 0.501", "\"logits\": \"0.5 0.50100000001", false},
};

START_TEST(a_table_from_another_maths_library_is_current)
{
    edit_text("data/tables/01-softmax.json", roundings[_i].from, roundings[_i].to);
    assert_run(0, AUTHOR " tables --lesson=01");
    ck_assert_int_eq(strstr(output, "Every generated file is current") != NULL,
                     roundings[_i].rounding);
}
END_TEST

START_TEST(an_edited_input_moves_text_and_tests_together)
{
    edit_five_words(false);
    assert_run(1, AUTHOR " check --lesson=04");
    assert_has(output, "out of date");
    assert_run(0, TABLES);
    assert_has(output, "changed  lessons/04-top-k/README.md");
    assert_has(output, "changed  data/tables/04-top-k.json");
    assert_run(0, TABLES);
    assert_lacks(output, "changed  ");
}
END_TEST

START_TEST(a_students_work_survives_a_new_stub)
{
    edit_text(SOLUTION, "#include", "/* New advice. */\n#include");
    assert_run(0, TABLES " && grep -q 'New advice' " COPY);
    edit_text(SOLUTION, "New advice", "Newer advice");
    write_text(COPY, "mine");
    write_text(STUB, "mine too");
    assert_run(0, TABLES " > /dev/null && cat " COPY " " STUB ".1.bak");
    ck_assert_str_eq(output, "minemine too");
}
END_TEST

START_TEST(a_file_that_cannot_be_written_stops_them_all)
{
    edit_text(SOLUTION, "#include", "/* New advice. */\n#include");
    assert_run(2, "mv exercises/04-top-k away && touch exercises/04-top-k && " TABLES);
    assert_run(0, "rm exercises/04-top-k && mv away exercises/04-top-k && "
                  "diff -r data/tables \"$TOP/data/tables\"");
}
END_TEST

static const struct {
    const char *file, *from, *to, *told;
} slips[] = {
    {"data/five-words.json", "{", "{,", "data/five-words.json:1"},
    {CASES, "\"format\": 1", "\"format\": 2", "later version"},
    {CASES, "\"k\":", "\"kk\":", "no input called kk"},
    {CASES, "\"five-words\"", "\"six-words\"", "six-words.json"},
    {CASES, "\"topic\"", "\"subject\"", "unknown key \"subject\""},
    {CASES, "\"probs\": [", "\"n\": 99, \"probs\": [", "should have 99"},
    {LESSON, "size_t k", "long k", "cannot read the argument"},
    {LESSON, "size_t k, bool keep[n]", "size_t k, double keep[n]", "do not fit together"},
    {README, "<!--=", "<!--=no.", "there is no figure called no."},
    {README, "<!--/-->", "", "lacks its closing"},
    {MISTAKES, "\"edits\": [", "\"edits\": [[\"absent\", \"\"], ", "has no \"absent\""},
    {SOLUTION, "#include", "/*>>*/\n#include", "has no partner"},
    {SOLUTION, "#include", "/* < */ /* > */\n#include", "this is nearly a mark"},
    {SOLUTION, "#include", "\n/**<*/\n#include", SOLUTION ":2: this is nearly a mark"},
    {SOLUTION, "#include", "/*<<<*/\n#include", "nearly a mark"},
    {SOLUTION, "#include", "/*< 1 */\n#include", "nearly a mark"},
    {SOLUTION, "#include", "//<<\n#include", "nearly a mark"},
    {SOLUTION, "#include", "//! note\n#include", "nearly a mark"},
    {SOLUTION, "#include", "/* ! note */\n#include", "nearly a mark"},
    {README, "\n", "\nA <!-- =five-words:prompt-->b<!--/-->",
     README ":2: this comment would be ignored"},
    {README, "\n", "\nA <!-- / -->", "did you mean <!--/-->?"},
    {README, "\n", "\nA <!--own -->", "did you mean <!--own-->?"},
    {README, "<!--number", "<!--numbr", "did you mean <!--number?"},
    {README, "<!--choice", "<!-- choice", "did you mean <!--choice?"},
    {README, "<!--choice", "<!--Chioce", "did you mean <!--choice?"},
    {README, "<!--explorer", "<!--explore", "did you mean <!--explorer?"},
    {SOLUTION, "#include", "not C\n#include", "does not compile"},
    {HIDDEN, "\"masked\": 0.2", "\"masked\": \"0.3\"",
     "top_k_mask, case 9 (ties and tokens of probability 0): probs: \"masked\" must be a number "
     "from 0 to 1, not \"0.3\""},
    {HIDDEN, "\"masked\": 0.2", "\"masked\": 30", "from 0 to 1, not 30"},
    {HIDDEN, "\"shuffle\": true", "\"shuffle\": \"true\"", "\"shuffle\" must be true or false"},
    {HIDDEN, "\"repeat\": 8", "\"repeat\": 0", "\"repeat\" must be a whole number from 1"},
    {HIDDEN, "\"fill\": 0.125", "\"fill\": 0.125, \"step\": 2", "unknown key \"step\""},
    {HIDDEN, "\"fill\": 0.125", "\"fill\": 0.125, \"stream\": 2",
     "cannot be both \"fill\" and \"stream\""},
    {HIDDEN, "[20, 300]", "[20, 30, 300]", "\"between\" must be a list of length 2"},
    {HIDDEN, "[20, 300]", "[2, \"k\"]", "needs an argument that comes later"},
    {HIDDEN, "\"k\": 5", "\"k\": {\"one_of\": [5, 5, 5, 5, 2.5]}", "size_t cannot hold 2.5"},
    {HIDDEN, "\"k\": 5", "\"k\": true", "not true or false"},
    {HIDDEN, "\"call\": \"softmax\",", "\"call\": \"softmax\", \"output\": \"odds\",",
     "softmax has no output called odds"},
    {CASES, "\"k\": 2", "\"k\": -2", "size_t cannot hold -2"},
    {CASES, "[0.4, 0.6]", "[0.4, \"unset\"]", "only for an \"inout\" array"},
    {CASES, "\"name\": \"k is n\"", "\"name\": 7", "\"name\" must be some text"},
    {CASES, "[\"sofa\", \"mat\"]", "[\"sofa\", 1]", "must be a list of texts"},
    {CASES, "[\"sofa\", \"mat\"]", "[\"sofa\", \"mat\", \"rug\"]", "has 3 names, and probs has 2"},
    {CASES, "{\"tokens\":", "{\"words\":", "neither lesson.json nor tree.c uses"},
    {CASES, "eight-words with k = 3", "renamed", "tree.c: cases.json has no case called"},
    {LESSON, "\"inout\": true", "\"inout\": \"yes\"",
     "renormalize: probs: \"inout\" must be true or false"},
    {LESSON, "\"either_if_zero\": \"probs\"", "\"either_if_zero\": \"keep\"", "must name an input"},
    {LESSON, "\"either_if_zero\": \"probs\"", "\"filled\": \"probs\"", "that is one integer"},
    {LESSON, "\"index\": \"tokens\"", "\"inout\": true", "is not const"},
    {LESSON, "\"index\": \"tokens\", \"either", "\"index\": \"tokns\", \"either",
     "no case has names called \"tokns\""},
    {LESSON, "\"hints\": [", "\"hints\": [\"A fourth.\", ", "of length 3"},
    {LESSON, "\"format\": 1", "\"format\": 1, \"generate\": true", "unknown key \"generate\""},
    {MISTAKES, "\"format\": 1", "\"format\": 1, \"mistake\": []", "unknown key \"mistake\""},
    {MISTAKES, "\"edits\": [", "\"edits\": [[\"rank < k\", \"k\", \"n\"], ", "a pair of strings"},
};

START_TEST(a_slip_is_named_and_nothing_is_written)
{
    edit_text(slips[_i].file, slips[_i].from, slips[_i].to);
    assert_run(2, TABLES);
    assert_has(output, slips[_i].told);
    assert_run(0, "diff -r data/tables \"$TOP/data/tables\"");
}
END_TEST

static const char *const misplaced[][2] = {
    {"solutions/04-top-k/rights", "solutions/04-top-k/right"},
    {"solutions/04-top-k/figure.c", "solutions/04-top-k/figures.c"},
    {"solutions/04-top-k/harness.c", "lessons/04-top-k/harness.c"},
    {"lessons/04-top-k/hidden.json", HIDDEN},
    {"lessons/04-top-k/Harnes.c", "lessons/04-top-k/harness.c"},
};

START_TEST(a_misspelt_or_misplaced_file_is_named)
{
    write_text(misplaced[_i][0], "");
    assert_run(2, AUTHOR " %s --lesson=04", _i % 2 ? "check" : "tables");
    g_autofree char *told = g_strdup_printf("%s would be ignored; did you mean %s?",
                                            misplaced[_i][0], misplaced[_i][1]);
    assert_has(output, told);
}
END_TEST

START_TEST(ordinary_comments_and_files_are_no_slips)
{
    edit_text(SOLUTION, "#include",
              "/* !keep[i] */ /**< Doxygen */ // < 0 is bad\n/* != */\n#include");
    edit_text(README, "\n",
              "\nA <!-- number these --> <!--numbers are old--> <!-- explore later --> "
              "<!-- ==== --> <!--now--> <!-- choice of words -->\n");
    assert_run(0, "cd solutions/04-top-k && touch README.md notes.txt figures.h figures.c~ && cd "
                  "../.. && " TABLES);
}
END_TEST

START_TEST(data_that_empties_a_point_is_named)
{
    edit_five_words(false);
    edit_text("data/five-words.json", ": 1.25", ": 15");
    assert_run(2, TABLES);
    assert_has(output, "data/five-words.json: lesson 04 needs a cut at k = 2 that changes");
    write_text("data/eight-words.json",
               "{\"format\": 1, \"kind\": \"distribution\", \"origin\": \"invented\", \"tokens\": "
               "[{\"token\": \"a\", \"logit\": 9}, {\"token\": \"b\", \"logit\": 9}]}");
    assert_run(2, AUTHOR " tables --lesson=02");
    assert_has(output, "data/eight-words.json: lesson 02 needs a clear favourite");
}
END_TEST

START_TEST(a_slip_in_the_equivalent_mutants_is_named)
{
    write_text("solutions/04-top-k/equivalent.json",
               "{\"format\": 1, \"equivalent\": [{\"line\": \"a\", \"becomes\": \"b\"}]}");
    assert_run(2, TABLES);
    assert_has(output, "equivalent.json: entry 1: it needs \"reason\"");
}
END_TEST

START_TEST(a_wrong_right_answer_fails_the_check)
{
    assert_run(1, "cp " STUB " solutions/04-top-k/right/stub.c && " TABLES " && " AUTHOR
                  " check --lesson=04");
    assert_has(output, "right/stub.c should pass");
}
END_TEST

START_TEST(a_mutant_that_passes_needs_a_reason)
{
    edit_text(SOLUTION, "*keep)\n{", "*keep)\n{\n    int idle = 0;\n    (void)idle;");
    assert_run(1, AUTHOR " mutants --lesson=04");
    assert_has(output, "passes: {\"line\": \"int idle = 0;\", \"becomes\": \"int idle = 1;\"");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("author");
    TCase *tests = add_course_case(suite, "one lesson");
    tcase_add_test(tests, a_crlf_checkout_has_no_drift);
    tcase_add_test(tests, a_pinned_figure_fails_by_name);
    tcase_add_loop_test(tests, a_table_from_another_maths_library_is_current, 0,
                        G_N_ELEMENTS(roundings));
    tcase_add_test(tests, an_edited_input_moves_text_and_tests_together);
    tcase_add_test(tests, a_students_work_survives_a_new_stub);
    tcase_add_loop_test(tests, a_slip_is_named_and_nothing_is_written, 0, G_N_ELEMENTS(slips));
    tcase_add_test(tests, a_file_that_cannot_be_written_stops_them_all);
    tcase_add_loop_test(tests, a_misspelt_or_misplaced_file_is_named, 0, G_N_ELEMENTS(misplaced));
    tcase_add_test(tests, ordinary_comments_and_files_are_no_slips);
    tcase_add_test(tests, data_that_empties_a_point_is_named);
    tcase_add_test(tests, a_slip_in_the_equivalent_mutants_is_named);
    tcase_add_test(tests, a_wrong_right_answer_fails_the_check);
    tcase_add_test(tests, a_mutant_that_passes_needs_a_reason);
    return suite;
}
