/* What a student is told of where their code goes wrong. */
#include "tests/support.h"

#include "core/base/text.h"
#include "core/verdict/result.h"

#define PATHS "exercises/06-paths/paths.c"
#define SOFTMAX "exercises/01-softmax/softmax.c"

/* Lesson 06 with `body` from line 4 on. */
static void write_paths(const char *body)
{
    g_autofree char *text = g_strdup_printf(
        "#include \"paths.h\"\ndouble path_logprob(const double *p, size_t n)\n{\n%s\n}\n"
        "double log10_continuations(size_t v, size_t n) { return n * log10(v); }\n",
        body);
    write_text(PATHS, text);
}

/* The first function that fails. The report is left in `output`, on one line. */
static const struct function_result *grade(const char *lesson)
{
    static struct result *result;
    record_free(result);
    assert_run(1, "\"$BIN/grader\" grade --lesson=%s --json=build/result.json", lesson);
    g_autofree char *flat = text_replace(output, "\\s+", " ");
    g_strlcpy(output, flat, strlen(output) + 1);
    result = record_read(&result_schema, "build/result.json", NULL);
    ck_assert_ptr_nonnull(result);
    return result_next_function(result->lessons->pdata[0]);
}

static int suspect(const struct function_result *function, guint rank)
{
    return rank < function->suspect_lines->len ? g_array_index(function->suspect_lines, int, rank)
                                               : 0;
}

#define START "double sum = 0;\n"
#define LOOP "for (size_t i = 0; i < n; i++)\n"
#define ADD "    sum += log(p[i]);\n"
#define END "return sum;"

static const struct {
    const char *body;
    int line;
    const char *told, *withheld;
} slips[] = {
    {START LOOP "    sum += log2(p[i]);\n" END, 6, "Look at the call `log2(p[i])`, on line 6",
     "log("},
    {START "for (size_t i = 1; i < n; i++)\n" ADD END, 5, "the first value of `i`, on line 5",
     "i = 0"},
    {START "if (n = 0) return 0;\n" LOOP ADD END, 5, "`n = 0` does not compare", "parenthes"},
    {START "size_t i = 0;\nif (n == 0);\n    return 0;\nwhile (i < n) sum += log(p[i++]);\n" END, 6,
     "a semicolon stands straight after", "blank"},
    {"int sum = 0;\n" LOOP ADD END, 4, "loses its fraction", "double sum"},
    {START LOOP "    sum += log(p[i]) * (1 / 2) * 2;\n" END, 6, "Here 1 / 2 gives 0", "1.0"},
    {START LOOP "    sum -= p[i] > 0 ? abs(log(p[i])) : INFINITY;\n" END, 6,
     "is the absolute value for integers", "fabs(log"},
    {START "for (size_t i = 0; i < sizeof(p); i++)\n" ADD END, 5,
     "`sizeof(p)` is the size of a pointer", "i < n"},
    {START "double *q = malloc(n);\n" LOOP "    sum += q[i] = log(p[i]);\nfree(q);\n" END, 5,
     "`malloc(n)` counts in bytes", "* 8"},
    {START LOOP ADD, 8, "without returning a value", "return sum"},
    {START LOOP "    sum + log(p[i]);\n" END, 6, "works out a value and throws it away", "+="},
    {START LOOP "    if (-1 < p[i] < 1) sum += log(p[i]);\n" END, 6, "does not test a range", "&&"},
    {START "for (size_t i = n - 1; i >= 0; i--)\n" ADD END, 5, "`i` is 18446744073709551615 (-1)",
     "long"},
    {"double größe = 1;\n" LOOP "    größe += log(p[i]);\nreturn größe;", 4,
     "the first value of `größe`", "= 0"},
    {"static " START LOOP ADD END, 4, "`sum` is static", "blank"},
    {"double sum;\n" LOOP ADD END, 4, "Line 6 reads `sum` before it has been given a value",
     "= 0;"},
    {START "for (size_t i = 0; i <= n; i++)\n" ADD END, 5,
     "is element 1, but `p` has 1 element. The last is number 0. At that moment `sum` is "
     "-0.693147, `i` is 1 and `n` is 1. That is in pass 2 of the loop on line 5",
     "i < n"},
    {START "size_t i = 0;\nwhile (i < n)\n" ADD END, 0,
     "Nothing in that test changes: `i` is 0 and `n` is 1", "i++"},
    {START "double *q = malloc(8);\n" LOOP ADD END, 8,
     "line 5 allocates has not been freed when the function returns, on line 8", "free(q)"},
};

START_TEST(a_slip_is_located_and_its_repair_withheld)
{
    write_paths(slips[_i].body);
    const struct function_result *function = grade("06");
    assert_has(output, slips[_i].told);
    assert_lacks(function->diagnosis, slips[_i].withheld);
    ck_assert_uint_le(function->suspect_lines->len, 3);
    ck_assert_msg(!slips[_i].line || suspect(function, 0) == slips[_i].line, "%s", output);
}
END_TEST

static void write_softmax(const char *weight, const char *share)
{
    g_autofree char *text =
        g_strdup_printf("#include \"softmax.h\"\n"
                        "size_t greedy_pick(const double *x, size_t n) { size_t o[n]; "
                        "rank_tokens(x, n, o); return *o; }\n"
                        "void softmax(const double *logits, size_t n, double *probs)\n{\n"
                        "    double top = logits[greedy_pick(logits, n)], total = 0;\n"
                        "    for (size_t i = 0; i < n; i++)\n        total += probs[i] = %s;\n"
                        "    for (size_t i = 0; i < n; i++)\n        %s;\n}\n",
                        weight, share);
    write_text(SOFTMAX, text);
}

START_TEST(two_bugs_keep_their_names)
{
    write_softmax("exp(logits[i])", "probs[i] = total / probs[i]");
    const struct function_result *function = grade("01");
    ck_assert_int_eq(suspect(function, 0), 7);
    ck_assert_int_eq(suspect(function, 1), 9);
    g_autorecord struct result *result = record_read(&result_schema, "build/result.json", NULL);
    ck_assert_uint_eq(((const struct lesson_result *)result->lessons->pdata[0])->mistakes->len, 2);
}
END_TEST

/* Each is in a function that is too long to be searched. */
static const struct {
    const char *weight, *share, *told;
} outputs[] = {
    {"exp(logits[i] - top)", "probs[i] *= n / total",
     "your `probs` is the expected value times `n`"},
    {"exp(logits[n - 1 - i] - top)", "probs[i] /= total", "in reverse order"},
    {"exp(logits[i] - top)", "probs[i] /= total + i", "adds up to 0.69126, and should add up to 1"},
    {"exp(logits[i] - top) * (n > 1)", "probs[i] /= total",
     "where `probs[i] /= total` divides by zero: 0 / 0"},
};

START_TEST(what_is_true_of_the_output_is_said)
{
    g_autoptr(GString) share = g_string_new(outputs[_i].share);
    for (int i = 0; i < 3000; i++)
        g_string_append_c(share, ';');
    write_softmax(outputs[_i].weight, share->str);
    (void)grade("01");
    assert_has(output, outputs[_i].told);
}
END_TEST

START_TEST(a_global_that_keeps_its_value_is_named)
{
    write_text(
        SOFTMAX,
        "#include \"softmax.h\"\nsize_t best;\nsize_t greedy_pick(const double *x, size_t n)\n{\n"
        "    for (size_t i = 0; i < n; i++)\n        best = x[i] > x[best] ? i : best;\n    return "
        "best;\n}\n");
    ck_assert_int_eq(suspect(grade("01"), 0), 2);
    assert_has(output, "`best` is declared outside any function");
}
END_TEST

START_TEST(a_helper_that_changes_its_own_copy_is_named)
{
    write_text(PATHS, "#include \"paths.h\"\nstatic void add(double sum, double x) { sum += x; }\n"
                      "double path_logprob(const double *p, size_t n)\n{\n" START LOOP
                      "add(sum, log(p[i]));\n" END "}\n");
    ck_assert_int_eq(suspect(grade("06"), 0), 2);
    assert_has(output, "`add` changes only its own copy of `sum`");
}
END_TEST

static const struct {
    const char *lesson, *path, *blank, *answer, *told, *withheld;
} answers[] = {
    {"05", "exercises/05-top-p/top_p.c", "____;", "double total = 0;",
     "nothing in it writes to `keep`", "the fault is"},
    {"05", "exercises/05-top-p/top_p.c", "____;",
     "double total = 0;\nfor (size_t i = 0; i < n; i++) {\nkeep[order[i]] = true;\n"
     "total += probs[order[i]];\nif (total >= p) break;\n}",
     "a first value to every element of `keep`", "what is missing"},
    {"03", "exercises/03-sampling/sampling.c", "____;",
     "counts[i] = 0;\nfor (size_t j = 0; j < draws; j++)\nif (start <= u[j] < end) counts[i]++;",
     "It needs two separate comparisons", "0 or 1 with c"},
    {"15", "exercises/15-tokens/tokens.c", "int merged)\n{\n    ____;",
     "int merged)\n{\nsize_t m = 0;\nfor (size_t i = 0; i < n; i++)\n"
     "if (ids[i] == left && ids[i+1] == right)\nids[m++] = merged, i++;\nelse\n"
     "ids[m++] = ids[i];\nreturn m;",
     "make sure that the element exists", "Look at the index"},
};

START_TEST(the_advice_fits_the_answer)
{
    edit_text(answers[_i].path, answers[_i].blank, answers[_i].answer);
    (void)grade(answers[_i].lesson);
    assert_has(output, answers[_i].told);
    assert_lacks(output, answers[_i].withheld);
}
END_TEST

START_TEST(the_trace_shows_each_pass)
{
    write_softmax("exp(logits[i] - top)", "probs[i] *= total");
    (void)grade("01");
    assert_run(0, "\"$BIN/grader\" trace");
    assert_has(output, "logits = {0, 1}");
    assert_has(output, "          i  total     probs[i]\n          0  0.367879  0.367879\n         "
                       " 1  1.36788   1\n");
    assert_has(output, "0.503215  <- probs[0] should end as 0.268941");
}
END_TEST

START_TEST(the_hint_follows_the_last_lesson_and_ends_at_the_line)
{
    write_softmax("exp(logits[i] - top)", "probs[i] *= total");
    write_paths(slips[0].body);
    (void)grade("06");
    for (int step = 1; step <= HINT_STEPS; step++) {
        assert_run(0, "\"$BIN/grader\" hint");
        assert_has(output, "path_logprob, in " PATHS);
        ck_assert_int_eq(strstr(output, "on line 6") != NULL, step == HINT_STEPS);
    }
}
END_TEST

START_TEST(it_can_be_turned_off_and_changes_no_score)
{
    write_paths(slips[0].body);
    double score = grade("06")->score;
    edit_text("lessons/course.ini", "diagnosis = on", "Diagnosis = OFF");
    const struct function_result *function = grade("06");
    ck_assert_double_eq(function->score, score);
    ck_assert_uint_eq(function->suspect_lines->len, 0);
    assert_lacks(output, "WHERE TO LOOK");
    assert_run(0, "for i in 1 2 3; do \"$BIN/grader\" hint; done");
    assert_lacks(output, "on line 6");
    edit_text("lessons/course.ini", "OFF", "never");
    assert_run(2, "\"$BIN/grader\" grade");
    assert_has(output, "must be on or off");
}
END_TEST

START_TEST(it_is_the_same_without_the_solutions_and_in_any_encoding)
{
    write_paths(slips[4].body);
    g_autofree char *first = g_strdup(grade("06")->diagnosis);
    assert_run(0, "rm -r solutions && { printf '\\357\\273\\277'; sed 's/$/\r/' " PATHS
                  "; } > build/x && mv build/x " PATHS);
    ck_assert_str_eq(grade("06")->diagnosis, first);
    ck_assert_str_ne(first, "");
}
END_TEST

#ifdef __linux__
START_TEST(it_works_in_the_jail)
{
    write_paths(slips[0].body);
    /* Only root has a jail. For anyone else, this runs unconfined. */
    assert_run(1, "\"$LAUNCH\" --no-landlock \"$BIN/grader\" grade --lesson=06");
    assert_has(output, "WHERE TO LOOK " PATHS ":6");
}
END_TEST
#endif

START_TEST(a_students_text_cannot_steer_the_terminal)
{
    write_paths(START LOOP "    sum += log2(p[i]); /* \033[2J */\n" END);
    ck_assert_int_eq(suspect(grade("06"), 0), 6);
    assert_lacks(output, "\033");
}
END_TEST

START_TEST(c_that_is_beyond_the_interpreter_gets_a_verdict_and_no_guess)
{
    write_paths(START LOOP "    sum += ({ log2(p[i]); });\n" END);
    const struct function_result *function = grade("06");
    ck_assert_int_eq(function->status, STATUS_FAILED);
    ck_assert_str_eq(function->diagnosis, "");
    assert_run(0, "\"$BIN/grader\" trace");
    assert_has(output, "cannot follow");
}
END_TEST

START_TEST(a_large_file_is_diagnosed)
{
    g_autoptr(GString) body = g_string_new(slips[0].body);
    for (int i = 0; i < 600; i++)
        g_string_append_printf(body, "}\nstatic double unused%d(double x) { return x * %d + 1;", i,
                               i);
    write_paths(body->str);
    ck_assert_int_eq(suspect(grade("06"), 0), 6);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("diagnosis");
    TCase *course = add_course_case(suite, "a student");
    tcase_add_loop_test(course, a_slip_is_located_and_its_repair_withheld, 0, G_N_ELEMENTS(slips));
    tcase_add_test(course, two_bugs_keep_their_names);
    tcase_add_loop_test(course, what_is_true_of_the_output_is_said, 0, G_N_ELEMENTS(outputs));
    tcase_add_test(course, a_global_that_keeps_its_value_is_named);
    tcase_add_test(course, a_helper_that_changes_its_own_copy_is_named);
    tcase_add_loop_test(course, the_advice_fits_the_answer, 0, G_N_ELEMENTS(answers));
    tcase_add_test(course, the_trace_shows_each_pass);
    tcase_add_test(course, the_hint_follows_the_last_lesson_and_ends_at_the_line);
    tcase_add_test(course, it_can_be_turned_off_and_changes_no_score);
    tcase_add_test(course, it_is_the_same_without_the_solutions_and_in_any_encoding);
#ifdef __linux__
    tcase_add_test(course, it_works_in_the_jail);
#endif
    tcase_add_test(course, a_students_text_cannot_steer_the_terminal);
    tcase_add_test(course, c_that_is_beyond_the_interpreter_gets_a_verdict_and_no_guess);
    tcase_add_test(course, a_large_file_is_diagnosed);
    return suite;
}
