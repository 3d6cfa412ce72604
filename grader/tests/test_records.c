/* Records, tried on results, with a seeded property beside the examples. */
#include "tests/support.h"

#include "core/verdict/result.h"

#include <math.h>

static struct result *parse(const char *text, GError **error)
{
    json_auto_t *json = json_loads(text, 0, NULL);
    ck_assert_ptr_nonnull(json);
    return record_from_json(&result_schema, json, error);
}

#define LESSON(members) "{\"lessons\": [{\"id\": \"01\", \"max_score\": 10, " members "}]}"
#define PASSED "\"status\": \"passed\", \"score\": 10"

static const char *const slips[][2] = {
    {"[]", "expected an object"},
    {"{}", "it needs \"lessons\""},
    {LESSON(PASSED ", \"scroe\": 1"), "01: unknown key \"scroe\""},
    {LESSON("\"status\": \"passed\""), "it needs \"score\""},
    {LESSON("\"status\": \"passed\", \"score\": \"10\""), "\"score\" must be a number or null"},
    {LESSON("\"status\": \"Passed\", \"score\": 10"), "status: \"Passed\" is none of"},
    {LESSON(PASSED ", \"line\": 1.5"), "\"line\" must be a whole number"},
    {LESSON(PASSED ", \"blanks\": [1, \"2\"]"), "blanks, number 2: expected a whole number"},
    {LESSON(PASSED ", \"tests\": [{\"name\": \"t\", \"hidden\": 0}]"), "01: t: \"hidden\" must be"},
};

START_TEST(a_slip_is_refused_with_its_place)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(parse(slips[_i][0], &error));
    assert_has(error->message, slips[_i][1]);
}
END_TEST

START_TEST(any_result_is_read_back_as_it_was_written)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    g_autorecord struct result *result = record_new(&result_schema);
    for (int i = g_rand_int_range(random, 0, 6); i > 0; i--) {
        struct lesson_result *lesson = record_new(&lesson_result_schema);
        g_ptr_array_add(result->lessons, lesson);
        record_printf(&lesson->id, "%c%d", g_rand_int_range(random, 1, 256), i);
        lesson->status = (enum status)g_rand_int_range(random, 0, STATUS_PASSED + 1);
        lesson->score = lesson->status == STATUS_ERROR ? NAN : g_rand_int_range(random, 0, 9) / 4.0;
        lesson->finding.line = g_rand_int_range(random, 0, 2);
        lesson->rivals = g_rand_boolean(random);
        g_array_append_val(lesson->blanks, i);
    }
    result_add_up(result);

    json_auto_t *json = record_to_json(result);
    g_autofree char *text = json_format(json);
    g_autorecord struct result *again = parse(text, NULL);
    ck_assert(again && again->lessons->len == result->lessons->len);
    ck_assert(again->score == result->score || (isnan(again->score) && isnan(result->score)));
    for (guint i = 0; i < result->lessons->len; i++) {
        const struct lesson_result *a = result->lessons->pdata[i];
        const struct lesson_result *b = again->lessons->pdata[i];
        ck_assert_str_eq(a->id, b->id);
        ck_assert(a->status == b->status && a->finding.line == b->finding.line &&
                  a->rivals == b->rivals);
        ck_assert_mem_eq(a->blanks->data, b->blanks->data, sizeof(int));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("records");
    TCase *tests = tcase_create("results");
    tcase_add_loop_test(tests, a_slip_is_refused_with_its_place, 0, G_N_ELEMENTS(slips));
    tcase_add_loop_test(tests, any_result_is_read_back_as_it_was_written, 0, 30);
    suite_add_tcase(suite, tests);
    return suite;
}
