/* Writes results as Gradescope takes them: for each lesson, a visible test and a hidden one. */
#include "handout/autograder/autograder.h"

#include "core/verdict/report.h"
#include "core/verdict/score.h"
#include "core/verdict/untyped.h"

static json_t *test_entry(const json_t *lesson, bool hidden, double score, double max_score,
                          const char *output)
{
    return json_pack(
        "{so ss so so ss ss ss ss}", "name",
        json_sprintf("%s: %s cases", json_text(lesson, "id"), hidden ? "hidden" : "visible"),
        "name_format", "text", "score", untyped_points(score), "max_score",
        untyped_points(max_score), "status",
        json_text_is(lesson, "status", "passed") ? "passed" : "failed", "output", output,
        "output_format", "text", "visibility", hidden ? "after_published" : "visible");
}

static json_t *visible_entry(const struct course *course, json_t *lesson)
{
    json_auto_t *alone = json_pack("[O]", lesson);
    json_auto_t *json = untyped_total(alone);
    g_autorecord struct result *result = record_from_json(&result_schema, json, NULL);
    g_autofree char *report = report_text(course, result, (struct report_style){0});
    /* The report has no place for the message of a lesson that ran out of time as a whole. */
    bool overran = json_text_is(lesson, "status", "failed") && *json_text(lesson, "message");
    return test_entry(lesson, false, json_number(lesson, "score"), json_number(lesson, "max_score"),
                      overran ? json_text(lesson, "message") : report);
}

/* It carries whatever the visible test does not, so the two add up to what `make class` gives. */
static json_t *hidden_entry(const json_t *visible, const json_t *whole)
{
    g_autoptr(GString) text = g_string_new(json_text(whole, "message"));
    const json_t *tests = json_object_get(whole, "tests");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        if (json_flag(test, "hidden") && json_flag(test, "passed"))
            g_string_append_printf(text, "ok    %s\n", json_text(test, "name"));
        else if (json_flag(test, "hidden"))
            g_string_append_printf(text, "FAIL  %s\n        %s\n", json_text(test, "name"),
                                   json_text(test, "message"));
    }
    if (*json_text(whole, "cases_version"))
        g_string_append_printf(text, "\nFor appeals: file %s, cases %s, %s\n",
                               json_text(whole, "sha256"), json_text(whole, "cases_version"),
                               json_text(whole, "compiler"));
    return test_entry(whole, true, json_number(whole, "score") - json_number(visible, "score"),
                      json_number(whole, "max_score") - json_number(visible, "max_score"),
                      text->str);
}

json_t *gradescope_results(const struct course *course, const json_t *visible, const json_t *whole)
{
    json_t *tests = json_array();
    size_t missing = 0;
    for (size_t i = 0; i < json_array_size(visible); i++) {
        json_array_append_new(tests, visible_entry(course, json_array_get(visible, i)));
        missing += json_text_is(json_array_get(visible, i), "status", "missing");
    }
    for (size_t i = 0; i < json_array_size(whole); i++)
        json_array_append_new(tests,
                              hidden_entry(json_array_get(visible, i), json_array_get(whole, i)));

    json_auto_t *total = untyped_total((json_t *)visible);
    g_autofree char *summary = g_strdup_printf(
        "Visible cases: %g of %g points. The hidden cases are shown once grades are published.%s",
        json_number(total, "score"), json_number(total, "max_score"),
        missing ? "\nSome exercises were not found. Upload the zip that `make submit` writes."
                : "");
    /* There is no overall "score": Gradescope adds up the tests, and withholds the total from a
     * student while any of them is unpublished. */
    return json_pack("{ss ss ss so}", "output", summary, "output_format", "text",
                     "stdout_visibility", "hidden", "tests", tests);
}
