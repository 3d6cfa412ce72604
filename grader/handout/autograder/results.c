/* Writes results as Gradescope takes them: for each lesson, a visible test and a hidden one. */
#include "handout/autograder/autograder.h"

#include "core/verdict/report.h"

static json_t *points_json(double points)
{
    points = points_round(points);
    return points == (double)(json_int_t)points ? json_integer((json_int_t)points)
                                                : json_real(points);
}

static json_t *test_entry(const struct lesson_result *lesson, bool hidden, double score,
                          double max_score, const char *output)
{
    return json_pack("{so ss so so ss ss ss ss}", "name",
                     json_sprintf("%s: %s cases", lesson->id, hidden ? "hidden" : "visible"),
                     "name_format", "text", "score", points_json(score), "max_score",
                     points_json(max_score), "status",
                     lesson->status == STATUS_PASSED ? "passed" : "failed", "output", output,
                     "output_format", "text", "visibility", hidden ? "after_published" : "visible");
}

static json_t *visible_entry(const struct course *course, struct lesson_result *lesson)
{
    g_autoptr(GPtrArray) lessons = g_ptr_array_new();
    g_ptr_array_add(lessons, lesson);
    struct result alone = {lesson->score, lesson->max_score, lessons};
    g_autofree char *report = report_text(course, &alone, (struct report_style){0});
    /* The report has no place for the message of a lesson that ran out of time as a whole. */
    bool overran = lesson->status == STATUS_FAILED && *lesson->finding.message;
    return test_entry(lesson, false, lesson->score, lesson->max_score,
                      overran ? lesson->finding.message : report);
}

/* It carries whatever the visible test does not, so the two add up to what `make class` gives. */
static json_t *hidden_entry(const struct lesson_result *visible, const struct lesson_result *whole)
{
    g_autoptr(GString) text = g_string_new(whole->finding.message);
    FOR_EACH (const struct group_result, test, whole->groups) {
        if (test->hidden && test->passed)
            g_string_append_printf(text, "ok    %s\n", test->name);
        else if (test->hidden)
            g_string_append_printf(text, "FAIL  %s\n        %s\n", test->name,
                                   test->finding.message);
    }
    if (*whole->cases_version)
        g_string_append_printf(text, "\nFor appeals: file %s, cases %s, %s\n", whole->sha256,
                               whole->cases_version, whole->compiler);
    return test_entry(whole, true, whole->score - visible->score,
                      whole->max_score - visible->max_score, text->str);
}

json_t *gradescope_results(const struct course *course, const struct result *visible,
                           const struct result *whole)
{
    json_t *tests = json_array();
    size_t missing = 0;
    FOR_EACH (struct lesson_result, lesson, visible->lessons) {
        json_array_append_new(tests, visible_entry(course, lesson));
        missing += lesson->status == STATUS_MISSING;
    }
    for (guint i = 0; i < whole->lessons->len; i++)
        json_array_append_new(tests,
                              hidden_entry(visible->lessons->pdata[i], whole->lessons->pdata[i]));

    g_autofree char *summary = g_strdup_printf(
        "Visible cases: %g of %g points. The hidden cases are shown once grades are published.%s",
        visible->score, visible->max_score,
        missing ? "\nSome exercises were not found. Upload the zip that `make submit` writes."
                : "");
    /* There is no overall "score": Gradescope adds up the tests, and withholds the total from a
     * student while any of them is unpublished. */
    return json_pack("{ss ss ss so}", "output", summary, "output_format", "text",
                     "stdout_visibility", "hidden", "tests", tests);
}
