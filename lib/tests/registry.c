#include "registry.h"

static Suite *suite;

TCase *registered_tests(const char *name)
{
    static TCase *tests;
    if (!tests) {
        tests = tcase_create("all");
        tcase_set_timeout(tests, 120); /* room for the sanitizers on a busy machine */
        suite = suite_create(name);
        suite_add_tcase(suite, tests);
    }
    return tests;
}

Suite *test_suite(void)
{
    return suite;
}
