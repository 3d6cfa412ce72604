/* Fair credit: one mistake costs once, and a missed main point costs at least half. */
#include "tests/support.h"

#include "core/edit/solution.h"
#include "core/edit/uses.h"
#include "core/verdict/result.h"

#define SAMPLING "exercises/03-sampling/sampling.c"
#define SOLUTION "solutions/03-sampling/sampling.c"
#define PATHS "exercises/06-paths/paths.c"

#define CLEAR "for (size_t i = 0; i < n; i++) counts[i] = 0;"
#define COUNT(pick) "for (size_t d = 0; d < draws; d++) counts[" pick "(probs, n, u[d])]++;"
#define RIGHT CLEAR COUNT("sample_index")
#define PICKER "(const double *p, size_t n, double u)"

static struct result *graded;

/* Grade a lesson. The report is then in `output`, on one line. */
static const struct lesson_result *grade(const char *lesson)
{
    run("rm -f result.json; \"$BIN/grader\" grade --lesson=%s --json=result.json | tr -s '\\n ' ' "
        "'",
        lesson);
    record_free(graded);
    graded = record_read(&result_schema, "result.json", NULL);
    ck_assert_msg(graded != NULL, "no result:\n%.3000s", output);
    const struct lesson_result *result = graded->lessons->pdata[0];
    FOR_EACH (const struct function_result, function, result->functions) {
        double sum = 0;
        FOR_EACH (const struct group_result, group, result->groups)
            sum += strcmp(group->function, function->name) == 0 ? group->score : 0;
        ck_assert_double_eq_tol(sum, function->score, 1e-5);
    }
    return result;
}

/* Grade lesson 03 with these bodies, and return the result of count_draws. */
static const struct function_result *grade_draws(const char *between, const char *sample_index,
                                                 const char *count_draws)
{
    g_autofree char *source = g_strdup_printf(
        "#include <stdio.h>\n%s\n"
        "size_t sample_index(const double *probs, size_t n, double u)\n{\n%s\n}\n"
        "void count_draws(const double *probs, size_t n, const double *u, size_t draws,\n"
        "                 size_t *counts)\n{\n%s\n}\n",
        between, sample_index, count_draws);
    write_text(SAMPLING, source);
    return grade("03")->functions->pdata[1];
}

#define assert_function(function, wanted, points)                                              \
    ck_assert_msg((function)->status == (wanted) && (function)->score == (points),             \
                  "%s with %g:\n%.3000s", status_names[(function)->status], (function)->score, \
                  output)

static const struct {
    const char *top, *callee, *caller;
} excused[] = {
    {"", "return 0;", RIGHT},
    {"", "return probs[n];", RIGHT},
    {"", "return ____;", RIGHT},
    {"static size_t pick" PICKER " { return sample_index(p, n, u); }", "return n;",
     CLEAR COUNT("pick")},
    {"#define PICK(p, n, u) \\\n sample_index(p, n, u)", "return 0;", CLEAR COUNT("PICK")},
    {"static size_t (*pick)" PICKER " = sample_index;", "return 0;", CLEAR COUNT("pick")},
    /* The student's macros do not reach the solution. */
    {"#define total 0\n#define fallback 1", "return 0;", RIGHT},
};

START_TEST(a_right_caller_of_a_wrong_function_passes)
{
    const struct function_result *caller =
        grade_draws(excused[_i].top, excused[_i].callee, excused[_i].caller);
    assert_function(caller, STATUS_PASSED, 5);
    ck_assert_str_eq(caller->relies_on->pdata[0], "sample_index");
    assert_has(output, "count_draws uses your sample_index");
    ck_assert_double_lt(graded->score, 6);
}
END_TEST

START_TEST(a_caller_is_charged_for_its_own_slip_alone)
{
    const struct function_result *caller = grade_draws("", "return 0;", COUNT("sample_index"));
    ck_assert(caller->status == STATUS_FAILED && !caller->capped);
    double score = caller->score;
    assert_has(output, "does not pass with a correct sample_index either");
    assert_run(0, "cp " SOLUTION " " SAMPLING);
    edit_text(SAMPLING, "counts[i] = 0;", "");
    assert_function((struct function_result *)grade("03")->functions->pdata[1], STATUS_FAILED,
                    score);
}
END_TEST

static const struct {
    const char *top, *callee, *caller;
} unexcused[] = {
    {"", "return 0;", "sample_index(probs, n, 0);"},
    {"", "if (u > 1) count_draws(probs, n, &u, 1, &n); return n;", RIGHT},
    {"", "return n;", RIGHT "____;"},
    {"", "return 0;", "size_t sample_index = 9; counts[0] = sample_index;"},
};

START_TEST(points_are_not_had_without_the_work)
{
    const struct function_result *caller =
        grade_draws(unexcused[_i].top, unexcused[_i].callee, unexcused[_i].caller);
    ck_assert_msg(caller->status < STATUS_UNJUDGED && caller->score < 1, "%s", output);
    ck_assert_uint_eq(caller->relies_on->len, _i == 0);
}
END_TEST

START_TEST(a_solution_whose_callee_uses_the_caller_lends_nothing)
{
    edit_text(SOLUTION, "double total = 0;",
              "double total = 0; if (u > 1) count_draws(probs, n, &u, 1, &n);");
    const struct function_result *caller = grade_draws("", "return n;", RIGHT);
    ck_assert(caller->status == STATUS_FAILED && caller->relies_on->len == 0);
}
END_TEST

START_TEST(nothing_of_the_second_run_is_kept)
{
    const struct function_result *caller = grade_draws(
        "", "return 0;",
        "if (sample_index((double[]){0, 1}, 2, 0)) puts(\"SECOND-RUN\");" COUNT("sample_index"));
    ck_assert_double_gt(caller->score, 2);
    assert_lacks(output, "SECOND-RUN");
    assert_run(1, "grep -Rq SECOND-RUN result.json build/cache build/trees");
}
END_TEST

START_TEST(a_handout_leaves_the_caller_unjudged)
{
    assert_run(0, "rm -r solutions");
    const struct function_result *caller = grade_draws("", "return n;", RIGHT);
    ck_assert(caller->status == STATUS_UNJUDGED && !*caller->mistake);
    ck_assert_double_eq(caller->score, caller->max_score);
    assert_has(output, "Mend sample_index first");
    assert_has(output, "work on sample_index");
    assert_function(grade_draws("", "return n;", "counts[0] = 99;"), STATUS_FAILED, 0);
}
END_TEST

START_TEST(only_what_is_needed_is_taken_from_a_solution)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, "callee");
    g_autofree char *cut = uses_extract("#define TWICE(x) twice(x)\n"
                                        "static int twice(int x) { return 2 * x; }\n"
                                        "static int secret(int x) { return x + 41; }\n"
                                        "int callee(struct s a) { return TWICE(a.secret); }\n"
                                        "int caller(int x) { return secret(x); }\n",
                                        wanted, wanted);
    assert_has(cut, "#define twice twice_");
    assert_has(cut, "2 * x");
    assert_lacks(cut, "41");
    assert_lacks(cut, "caller");
}
END_TEST

START_TEST(any_text_can_be_searched_for_uses)
{
    static const char *const pieces[] = {"f", "g", "(", ")",  "{",  "}",        "=",  ";",
                                         "*", "[", " ", "\n", "\\", "#define ", "\"", "/*"};
    g_autoptr(GRand) random = g_rand_new_with_seed(13);
    g_autoptr(GPtrArray) from = g_ptr_array_new();
    g_ptr_array_add(from, "f");
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 14); i > 0; i--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(Uses) uses = uses_read(text->str);
        g_autoptr(GHashTable) reached = uses_reach(uses, from, NULL);
        ck_assert(!g_hash_table_contains(reached, "g") || strchr(text->str, 'f'));
        g_free(uses_extract(text->str, from, from));
    }
}
END_TEST

static const struct function_result *grade_paths(const char *body)
{
    assert_run(0, "cp solutions/06-paths/paths.c " PATHS);
    edit_text(PATHS, "double logprob =", body);
    return grade("06")->functions->pdata[0];
}

#define MULTIPLIES \
    "double p = 1; while (steps) p *= step_probs[--steps]; return log(p); double logprob ="

START_TEST(a_missed_main_point_keeps_half)
{
    const struct function_result *function = grade_paths(MULTIPLIES);
    assert_function(function, STATUS_FAILED, 2.5);
    ck_assert(function->capped);
    assert_has(output, "at most half of its points until it passes the cases on \"paths too unl");

    function = grade_paths("if (!steps) return 1; double logprob =");
    assert_function(function, STATUS_FAILED, 3.75);
    assert_lacks(output, "at most half");

    assert_run(0, "mv solutions away");
    write_text(PATHS,
               "double path_logprob(const double *step_probs, size_t steps) {" MULTIPLIES " 0; }");
    assert_function((struct function_result *)grade("06")->functions->pdata[0], STATUS_FAILED, 1);
}
END_TEST

START_TEST(a_lesson_without_main_points_is_not_capped)
{
    assert_run(0,
               "cd lessons/06-paths && grep -v main_point lesson.json > old && mv old lesson.json");
    assert_function(grade_paths(MULTIPLIES), STATUS_FAILED, 3.75);
}
END_TEST

/* Known mistakes that the main points must tell apart. All of these earn over half without a cap.
 */
static const struct {
    const char *lesson, *misses, *slips;
} judged[] = {
    {"01", "forgets-the-maximum shifts-after-overflow", "last-of-a-tie"},
    {"06", "forms-the-count", "skips-impossible-steps"},
    {"08", "charges-presence-to-every-token penalises-unwritten-tokens",
     "always-takes-the-lower-score adds-the-counts-in-an-int"},
    {"09", "", "work-without-a-run largest-score-starts-at-zero"},
    {"10",
     "first-stop-in-the-list-wins ignores-stop-strings goes-on-after-a-stop-string "
     "waits-for-the-first-stop-only",
     "tie-goes-to-the-shorter limit-hides-the-real-reason never-holds-the-whole-text"},
    {"14", "min-p-before-top-p never-applies-min-p", "keeps-nothing-at-zero"},
};

/* The share of its function's points that a known mistake earns. */
static double share_of(const struct lesson *lesson, const char *id)
{
    g_autoptr(GPtrArray) mistakes = mistakes_read(lesson, NULL);
    const struct mistake *mistake = records_find(mistakes, id);
    ck_assert_msg(mistake != NULL, "there is no mistake %s", id);
    g_autofree char *solution = read_text(lesson->solution);
    g_autofree char *source = source_with_mistake(solution, mistake, NULL);
    write_text(lesson->exercise, source);
    const struct function_result *function =
        records_find(grade(lesson->id)->functions, mistake->function);
    return function->score / function->max_score;
}

START_TEST(misses_are_capped_and_slips_are_not)
{
    edit_text("lessons/course.ini", "diagnosis = on", "diagnosis = off");
    g_autoptr(Course) course = course_open(NULL);
    g_autoptr(GPtrArray) chosen = course_select(course, judged[_i].lesson, NULL);
    g_auto(GStrv) misses = g_strsplit(judged[_i].misses, " ", -1);
    g_auto(GStrv) slips = g_strsplit(judged[_i].slips, " ", -1);
    for (char **id = misses; *id; id++)
        ck_assert_msg(share_of(chosen->pdata[0], *id) < 0.5 + 1e-6, "%s earns over half", *id);
    for (char **id = slips; *id; id++)
        ck_assert_msg(share_of(chosen->pdata[0], *id) > 0.55, "%s is capped", *id);
}
END_TEST

START_TEST(an_author_hears_of_a_wrong_topic_and_of_blanks)
{
    const char *lesson = "lessons/06-paths/lesson.json";
    edit_text(lesson, "Start from the value", "In blank 1, put the value");
    edit_text(lesson, "\"main_point\": [\"counts too large for a double\"],", "");
    assert_run(0, "\"$BIN/author\" check --lesson=06");
    assert_has(output, "a hint for path_logprob speaks of a blank");
    assert_has(output, "log10_continuations has no \"main_point\"");
    edit_text(lesson, "paths too unlikely", "paths too likely");
    assert_run(2, "\"$BIN/author\" check --lesson=06");
    assert_has(output, "\"main_point\" has \"paths too likely for a double\"");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("credit");
    TCase *once = add_course_case(suite, "one mistake costs once");
    tcase_add_loop_test(once, a_right_caller_of_a_wrong_function_passes, 0, G_N_ELEMENTS(excused));
    tcase_add_test(once, a_caller_is_charged_for_its_own_slip_alone);
    tcase_add_loop_test(once, points_are_not_had_without_the_work, 0, G_N_ELEMENTS(unexcused));
    tcase_add_test(once, a_solution_whose_callee_uses_the_caller_lends_nothing);
    tcase_add_test(once, nothing_of_the_second_run_is_kept);
    tcase_add_test(once, a_handout_leaves_the_caller_unjudged);
    tcase_add_test(once, only_what_is_needed_is_taken_from_a_solution);
    tcase_add_test(once, any_text_can_be_searched_for_uses);
    TCase *cap = add_course_case(suite, "the main point");
    tcase_add_test(cap, a_missed_main_point_keeps_half);
    tcase_add_test(cap, a_lesson_without_main_points_is_not_capped);
    tcase_add_loop_test(cap, misses_are_capped_and_slips_are_not, 0, G_N_ELEMENTS(judged));
    tcase_add_test(cap, an_author_hears_of_a_wrong_topic_and_of_blanks);
    return suite;
}
