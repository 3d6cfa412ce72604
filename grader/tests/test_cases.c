/* Cases and pictures under edits of the data sets, lengths in a call, and mutants. */
#include "tests/support.h"

#include "core/cases/call.h"

#define AUTHOR "\"$BIN/author\""

/* Replace a data set. members is JSON with ' for each ". */
static void write_data(const char *name, const char *members)
{
    g_autofree char *path = g_strdup_printf("data/%s.json", name);
    g_autofree char *text = g_strdup_printf("{'format': 1, 'origin': 'invented', %s}", members);
    write_text(path, g_strdelimit(text, "'", '"'));
}

static void write_logits(const char *name, const double *logits, size_t count)
{
    g_autoptr(GString) text = g_string_new("'kind': 'distribution', 'prompt': 'So', 'tokens': [");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s{'token': ' w%zu', 'logit': %g}", i ? ", " : "", i,
                               logits[i]);
    write_data(name, g_string_append_c(text, ']')->str);
}

START_TEST(mistakes_are_told_apart_whatever_the_data)
{
    write_logits("eight-words", (const double[]){2.2, 2.1, 1.9, 0.4, 0.3, -0.5, -2, -3}, 8);
    assert_run(0, AUTHOR " tables --lesson=14");
}
END_TEST

/* test_lessons.c allows no such note on the course's own lessons. */
START_TEST(a_mistake_that_rests_on_data_works_and_is_noted)
{
    edit_text("solutions/04-top-k/mistakes.json", "\"mistakes\": [",
              "\"mistakes\": [{\"id\": \"odd\", \"function\": \"top_k_mask\", \"explanation\": "
              "\"No.\", \"edits\": [[\"rank < k\", \"rank < k && n != 7\"]]},");
    write_logits("seven", (const double[]){1, 2, 3, 4, 5, 6, 7}, 7);
    edit_text("lessons/04-top-k/cases.json", "\"top_k_mask\": [",
              "\"top_k_mask\": [{\"topic\": \"seven\", \"args\": {\"probs\": {\"data\": \"seven\", "
              "\"column\": \"probs\"}, \"k\": 2}},");
    assert_run(0, AUTHOR " tables --lesson=04 && " AUTHOR " check --lesson=04");
    assert_has(output, "note  04-top-k: only a data set shows the mistake odd");
}
END_TEST

START_TEST(hidden_cases_follow_other_words_and_lengths)
{
    assert_run(0, "sed 's/\"dog\"/\"chien\"/; s/\"the\"/\"le\"/g' data/grammar.json > saved && "
                  "mv saved data/grammar.json");
    write_data("parcel-path", "'kind': 'tree', 'next': [{'token': 'x', 'p': 0.5}]");
    write_logits("parcel", (const double[]){-2, -1, -3}, 3);
    write_logits("colis", (const double[]){-2, -1}, 2);
    write_logits("sure", (const double[]){0, 1, 5}, 3);
    assert_run(0, "\"$BIN/grader\" grade --from=solutions --lesson=06-08,13,14 --strict");
}
END_TEST

START_TEST(beams_follow_a_tree_in_any_order_and_shape)
{
    write_data("two-steps", "'kind': 'tree', 'separator': ' ', 'next': ["
                            "{'token': 'un', 'p': 0.4, 'next': [{'token': 'loup', 'p': 0.95}]},"
                            "{'token': 'le', 'p': 0.6, 'next': [{'token': 'chat', 'p': 0.45}, "
                            "{'token': 'rat', 'p': 0.3}, {'token': 'coq', 'p': 0.25}]}]");
    assert_run(0, AUTHOR
               " tables --lesson=07 && grep 'second word at width 2' data/tables/07-beam.json");
    /* The winner is token 3 after beam 1, and every row calls that token loup. */
    assert_has(output, "\"out\": {\"parent\": \"1 0\", \"token\": \"3 0\"");
    assert_has(output, "\"beams\": [\"le\", \"un\"]");
    assert_has(output,
               "[\"chat\", \"rat\", \"coq\", \"loup\", \"chat\", \"rat\", \"coq\", \"loup\"]");
}
END_TEST

/* Nine tenths add up to just under 0.9, or to 0.9 for an answer that rounds otherwise. */
START_TEST(a_boundary_in_the_data_fails_no_right_answer)
{
    write_logits("even", (const double[10]){0}, 10);
    edit_text(
        "lessons/05-top-p/cases.json", "\"top_p_mask\": [",
        "\"top_p_mask\": [{\"topic\": \"even\", \"args\": {\"probs\": {\"call\": \"softmax\", "
        "\"logits\": {\"data\": \"even\"}}, \"p\": 0.9}},");
    const char *other = "solutions/05-top-p/right/rounds_up.c";
    ck_assert(file_copy("solutions/05-top-p/top_p.c", other, NULL));
    edit_text(other, "above < p", "above + 1e-15 < p");
    assert_run(0, AUTHOR " tables --lesson=05 && " AUTHOR " check --lesson=05");
}
END_TEST

START_TEST(a_data_set_that_cannot_serve_is_named)
{
    write_logits("seven", (const double[]){1, 2, 3, 4, 5, 6, 7}, 7);
    edit_text("solutions/04-top-k/hidden.json", "\"renormalize\": [",
              "\"renormalize\": [{\"topic\": \"t\", \"args\": {\"n\": 2, \"probs\": {\"data\": "
              "\"seven\"}, \"keep\": [true, true]}},");
    assert_run(2, AUTHOR " tables --lesson=04");
    assert_has(output, "with the data set seven: probs has 7 elements, and should have 2");
}
END_TEST

START_TEST(a_fan_draws_its_likeliest_tokens)
{
    write_logits("eight-words", (const double[]){-1.6, -0.6, 0.9, 1.1, 1.8, 2, 2.5, 3.1}, 8);
    assert_run(0, AUTHOR
               " tables --lesson=04 > /dev/null && grep -c '<text.*w7' lessons/04-top-k/tree.svg");
    ck_assert_str_eq(output, "2\n");
}
END_TEST

static const char *const broken_pictures[][2] = {
    {"void draw(struct drawing *drawing) { (void)drawing; }", "does not load"},
    {"void absent(void); void draw_lesson(struct drawing *d) { (void)d; absent(); }",
     "does not load"},
    {"void draw_lesson(struct drawing *d) { drawing_prompt(d, \"gone\"); }",
     "no case called \"gone\""},
    {"void draw_lesson(struct drawing *d) { drawing_count(d, (struct source){\"k is n\", "
     "\"kept\"}); }",
     "no argument called \"kept\""},
    {"void draw_lesson(struct drawing *d) { drawing_name(d, \"k is n\", \"words\", 0); }",
     "no list of names called \"words\""},
};

/* Plug-ins lie beside the program, so a copy of it is given this one. */
START_TEST(a_picture_of_nothing_is_refused)
{
    write_text("tree.c", broken_pictures[_i][0]);
    assert_run(0,
               "mkdir -p home/bin && cp -R \"$BIN/../plugins\" home && "
               "cp \"$BIN/author\" \"$BIN/worker\" \"$BIN\"/*.txt home/bin && cc -shared -fPIC "
               "-Igrader/include "
               "-Ilib/include -include drawing.h tree.c -o home/plugins/lessons/04-top-k/tree.so "
               "$([ \"$(uname)\" != Darwin ] || echo -Wl,-undefined,dynamic_lookup)");
    assert_run(2, "home/bin/author %s --lesson=04", _i % 2 ? "check" : "tables");
    assert_has(output, "lessons/04-top-k/tree.c");
    assert_has(output, broken_pictures[_i][1]);
}
END_TEST

START_TEST(a_whole_divisor_fails_a_visible_case)
{
    ck_assert(file_copy("solutions/07-beam/beam.c", "exercises/07-beam/beam.c", NULL));
    edit_text("exercises/07-beam/beam.c", "/ pow(", "/ (int)pow(");
    assert_run(1, "rm -r solutions/07-beam && \"$BIN/grader\" grade --lesson=07 --strict");
    assert_has(output, "length_normalized gives a wrong value");
}
END_TEST

START_TEST(a_mutant_that_fails_only_hidden_cases_is_a_problem)
{
    edit_text("lessons/07-beam/cases.json", "\"length\": 2, \"alpha\": 0.1",
              "\"length\": 1, \"alpha\": 0.1");
    edit_text("lessons/07-beam/cases.json", "\"alpha\": 0.7", "\"alpha\": 0.5");
    edit_text("lessons/07-beam/cases.json", "\"alpha\": 2.5", "\"alpha\": 3");
    assert_run(1, AUTHOR " tables --lesson=07 && " AUTHOR " mutants --lesson=07");
    assert_has(output, "fails only a hidden case (");
    assert_has(output, "\"becomes\": \"return logprob / (int)pow((double)length, alpha);\"");
}
END_TEST

START_TEST(mutants_do_not_depend_on_the_layout)
{
    edit_text("solutions/06-paths/paths.c", "    return logprob;",
              "double idle=fabs(.5)*2;// a + b, it's\n"
              "#define UNUSED (3 + 4) \\\n - 5\n"
              "(void)\"6 + 7 \\\" /*\";(void)idle;return logprob;");
    assert_run(1, AUTHOR " mutants --lesson=06");
    const char *const made[] = {"(.5)/2;",     "idle=abs(",      "idle=(int)fabs(",
                                "\"int idle=", "\"size_t idle=", "*(2 + 1);"};
    for (size_t i = 0; i < G_N_ELEMENTS(made); i++)
        assert_has(output, made[i]);
    const char *const spared[] = {"a - b", "UNUSED", "- 5", "6 - 7", "float idle"};
    for (size_t i = 0; i < G_N_ELEMENTS(spared); i++)
        assert_lacks(output, spared[i]);
}
END_TEST

/* With a = 4 and b = 3. */
static const struct {
    const char *length;
    size_t count;
    const char *told;
} lengths[] = {
    {"a*b+1", 13, NULL},
    {"1 + a * b", 13, NULL},
    {"(a+1)*b", 15, NULL},
    {"(a-1)*(b+1)*2", 24, NULL},
    {"a-b-1", 0, NULL},
    {"a-(b-1)", 2, NULL},
    {"a*(a+1)/2", 10, NULL},
    {"a/b*b+a%b", 4, NULL},
    {"((a))*2u+0x10", 24, NULL},
    {"a*c", 0, "\"a*c\" at character 3"},
    {"(a+1", 0, "at character 5: expected )"},
    {"a+1)", 0, "at character 4"},
    {"a b", 0, "at character 3"},
    {"a+", 0, "at character 3"},
    {"a<<1", 0, "at character 2"},
    {"a*1.5", 0, "expected a whole number"},
    {"a*x", 0, "expected an integer argument"},
    {"out", 0, "at character 1"},
};

START_TEST(a_length_is_read_as_c_reads_it)
{
    json_auto_t *json = json_pack(
        "{ss so s[sss]}", "name", "f", "call",
        json_sprintf("void f(double out[%s], size_t a, int b, double x)", lengths[_i].length),
        "hints", "a", "b", "c");
    g_autoptr(GError) error = NULL;
    struct function *function = record_from_json(&function_schema, json, NULL);
    if (!function_parse(function, &error))
        g_clear_pointer(&function, record_free);
    if (lengths[_i].told) {
        ck_assert_ptr_null(function);
        assert_has(error->message, lengths[_i].told);
        return;
    }
    ck_assert_ptr_nonnull(function);
    struct call call = {.function = function};
    call_set(&call, "a", value_from_text("4", TYPE_SIZE));
    call_set(&call, "b", value_from_text("3", TYPE_INT));
    call_set(&call, "x", value_from_text("2", TYPE_DOUBLE));
    ck_assert(call_measure(&call, NULL));
    ck_assert_uint_eq(call.counts[0], lengths[_i].count);
    call_clear(&call);
    record_free(function);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cases");
    TCase *plain = tcase_create("lengths");
    tcase_add_loop_test(plain, a_length_is_read_as_c_reads_it, 0, G_N_ELEMENTS(lengths));
    suite_add_tcase(suite, plain);

    TCase *tests = add_course_case(suite, "edited lessons");
    tcase_add_test(tests, mistakes_are_told_apart_whatever_the_data);
    tcase_add_test(tests, a_mistake_that_rests_on_data_works_and_is_noted);
    tcase_add_test(tests, hidden_cases_follow_other_words_and_lengths);
    tcase_add_test(tests, beams_follow_a_tree_in_any_order_and_shape);
    tcase_add_test(tests, a_boundary_in_the_data_fails_no_right_answer);
    tcase_add_test(tests, a_data_set_that_cannot_serve_is_named);
    tcase_add_test(tests, a_fan_draws_its_likeliest_tokens);
    tcase_add_loop_test(tests, a_picture_of_nothing_is_refused, 0, G_N_ELEMENTS(broken_pictures));
    tcase_add_test(tests, a_whole_divisor_fails_a_visible_case);
    tcase_add_test(tests, a_mutant_that_fails_only_hidden_cases_is_a_problem);
    tcase_add_test(tests, mutants_do_not_depend_on_the_layout);
    return suite;
}
