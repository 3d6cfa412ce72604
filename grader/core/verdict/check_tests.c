#include "core/verdict/check_tests.h"

#include <check.h>
#include <stdlib.h>

/* Check passes a test nothing but its number. */
static bool (*current_test)(guint index, void *data);
static void *current_data;

START_TEST(group_passes)
{
    if (!current_test((guint)_i, current_data))
        ck_abort();
}
END_TEST

bool check_tests_run(guint count, bool (*test)(guint index, void *data), void *data, bool *passed,
                     GError **error)
{
    /* These would have Check skip tests, or write reports of its own. */
    g_auto(GStrv) variables = g_listenv();
    for (char **name = variables; *name; name++)
        if (g_str_has_prefix(*name, "CK_"))
            g_unsetenv(*name);

    current_test = test;
    current_data = data;
    TCase *loop = tcase_create("groups");
    tcase_add_loop_test(loop, group_passes, 0, (int)count);
    Suite *suite = suite_create("lesson");
    suite_add_tcase(suite, loop);
    SRunner *check = srunner_create(suite);
    srunner_set_fork_status(check, CK_NOFORK);
    srunner_run_all(check, CK_SILENT);

    guint run = (guint)srunner_ntests_run(check);
    TestResult **results = srunner_results(check);
    for (guint i = 0; i < MIN(run, count); i++)
        passed[i] = tr_rtype(results[i]) == CK_PASS;
    free(results);
    srunner_free(check);
    return run == count || fail_with(error, "Check ran %u tests of %u", run, count);
}
