/* Files that would compile after a repair of one token. */
#include "class/tests/assignment.h"

#include "class/slips.h"

START_TEST(a_repair_is_listed_and_changes_no_score)
{
    set_assignment("lessons = 05");
    write_text("work/ann/top_p.c", right);
    edit_text("work/ann/top_p.c", "above = 0;", "above = 0");
    write_text("work/bo/top_p.c", right);
    edit_text("work/bo/top_p.c", "[rank]];\n    }", "[rank]];");
    write_text("work/cy/top_p.c", "#include \"top_p.h\"\nThis is (no (C\n");
    assert_run(0, RUN);
    assert_has(output, "2 files that do not compile would earn points");
    assert_grade("ann", "score", "0");
    ck_assert_str_eq(cell_in("repairs.csv", "ann", "set"), "10");
    assert_has(cell_in("repairs.csv", "ann", "comment"), "\";\" added to line 8");
    ck_assert_str_eq(cell_in("repairs.csv", "bo", "set"), "10");
    ck_assert_str_eq(cell_in("repairs.csv", "cy", "set"), "no row");
    assert_run(0, "cat out/repairs.csv >> out/adjustments.csv && " RUN);
    assert_grade("ann", "score", "10");
    assert_grade("ann", "grader_score", "0");
    assert_lacks(output, "would earn points");
    /* The grant was for that file, and not for the next. */
    write_text("work/ann/top_p.c", mistaken);
    for (int i = 0; i < 2; i++) {
        assert_run(0, RUN);
        assert_grade("ann", "state", "review");
        assert_has(output, "The work has changed since the adjustments set 05-top-p.");
    }
    edit_text("out/adjustments.csv", "The file does not compile.", "It stands.");
    assert_run(0, RUN);
    assert_grade("ann", "state", "graded");
}
END_TEST

/* Whatever is cut out of a file, each slip lies within it. */
START_TEST(slips_stay_within_any_text)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autofree char *whole = read_text("solutions/05-top-p/top_p.c");
    guint offered = 0;
    for (int i = 0; i < 300; i++) {
        g_autoptr(GString) text = g_string_new(whole);
        int start = g_rand_int_range(random, 0, (int)text->len);
        int length = g_rand_int_range(random, 1, i % 4 ? 4 : 2000);
        g_string_erase(text, start, MIN(length, (int)text->len - start));
        g_autoptr(GArray) slips = slips_find(text->str, g_rand_int_range(random, 0, 70), "");
        for (guint j = 0; j < slips->len; j++) {
            const struct slip *slip = &g_array_index(slips, struct slip, j);
            ck_assert(slip->start <= slip->end && slip->end <= text->len);
        }
        offered += slips->len;
    }
    ck_assert_uint_gt(offered, 100);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("repairs");
    TCase *tests = add_class_case(suite, "repairs");
    tcase_add_test(tests, a_repair_is_listed_and_changes_no_score);
    tcase_add_test(tests, slips_stay_within_any_text);
    return suite;
}
