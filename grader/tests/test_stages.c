/* Lesson 14's stages are the solutions for an instructor, and a record of their calls in a handout.
 */
#include "tests/support.h"

#define SAMPLER "exercises/14-sampler/sampler.c"
#define SOFTMAX "stages->softmax_at(scores, n, settings->temperature, probs);"

static const struct {
    const char *from, *to;
    const char *with_solutions, *in_handout;
} edits[] = {
    {"double score =", "float score =", "passed", "passed"},
    {"scores[i] = stages", "scores[i] = (float)stages", "passed", "passed"},
    {SOFTMAX, "stages->softmax_at(logits, n, 0.37, probs);" SOFTMAX, "passed", "passed"},
    {SOFTMAX, SOFTMAX "stages->top_p_mask(probs, n, 0.123, keep);", "passed", "passed"},
    {SOFTMAX, SOFTMAX "printf(\"%zu\", stages->sample_index(probs, n, 0.321));", "passed",
     "passed"},
    /* Right, since softmax ignores a shift, but no record can know that. */
    {SOFTMAX, "for (size_t i = 0; i < n; i++) scores[i] += 0.77;" SOFTMAX, "passed", "unjudged"},
    /* Wrong, and a guessed answer must not let them pass. */
    {"sample_index(probs, n, u)", "sample_index(probs, n, u * u)", "failed", "unjudged"},
    {SOFTMAX,
     SOFTMAX "stages->top_p_mask(probs, n, 0.123, keep); stages->renormalize(probs, keep, n);",
     "failed", "unjudged"},
    /* Wrong with calls that are all on record. */
    {SOFTMAX, SOFTMAX "return 0;", "failed", "failed"},
};

static json_t *grade_sampler(const char *status)
{
    int code = run("\"$BIN/grader\" grade --lesson=14 --json=result.json");
    json_auto_t *result = json_read("result.json", NULL);
    json_t *lesson = json_array_get(json_object_get(result, "lessons"), 0);
    ck_assert_msg(json_text_is(lesson, "status", status), "not %s:\n%.3000s", status, output);
    ck_assert_int_eq(code, strcmp(status, "failed") == 0);
    return json_incref(lesson);
}

START_TEST(a_handout_agrees_with_the_instructor_or_says_that_it_cannot_judge)
{
    assert_run(0, "{ echo '#include <stdio.h>'; cat solutions/14-sampler/sampler.c; } > " SAMPLER);
    edit_text(SAMPLER, edits[_i].from, edits[_i].to);
    json_decref(grade_sampler(edits[_i].with_solutions));
    assert_run(0, "mv solutions aside");
    json_auto_t *lesson = grade_sampler(edits[_i].in_handout);
    if (strcmp(edits[_i].in_handout, "unjudged") == 0) {
        ck_assert_double_eq(json_number(lesson, "score"), json_number(lesson, "max_score"));
        assert_has(output, "NOT JUDGED");
        assert_lacks(output, "FAIL");
    }
    /* This saves time alone: new copies of the solutions would be compiled again. */
    assert_run(0, "mv aside solutions");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stages");
    tcase_add_loop_test(add_course_case(suite, "lesson 14"),
                        a_handout_agrees_with_the_instructor_or_says_that_it_cannot_judge, 0,
                        G_N_ELEMENTS(edits));
    return suite;
}
