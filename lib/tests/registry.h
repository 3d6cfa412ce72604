/* Tests that add themselves to their program's suite, so that none can be left off a list. */
#ifndef NEXTOK_TESTS_REGISTRY_H
#define NEXTOK_TESTS_REGISTRY_H

#include "suite.h"

/* The program's one case. The first call makes it, and names the suite. */
TCase *registered_tests(const char *name);

/* As Check's START_TEST. */
#define TEST(name)                                            \
    static const TTest *name;                                 \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        tcase_add_test(registered_tests(__FILE__), name);     \
    }                                                         \
    START_TEST(name)

/* Functions that run before and after each test of the program, in the test's process. */
#define FIXTURE(before, after)                                                \
    __attribute__((constructor)) static void add_fixture(void)                \
    {                                                                         \
        tcase_add_checked_fixture(registered_tests(__FILE__), before, after); \
    }

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* As ck_assert_msg, but free when it holds, for use in long loops. */
#define EXPECT(condition, ...)         \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

#endif
