#include "handout/tests/course.h"

/* The files keep their dates, so that make finds a copied build up to date. */
static void complete_checkout(void)
{
    assert_run(0, "for part in Makefile grader lib docs .devcontainer "
                  ".clang-format .clangd .gitattributes; do cp -Rp \"$TOP/$part\" . || exit; done");
}

TCase *add_checkout_case(Suite *suite, const char *name)
{
    TCase *tests = add_course_case(suite, name);
    tcase_add_unchecked_fixture(tests, complete_checkout, NULL);
    return tests;
}
