/* Deleting from Markdown, as a handout does. */
#include "core/markdown/markdown.h"
#include "tests/support.h"

/* A text and what is left of it, or NULL if nothing goes. */
static const char *const comments[][2] = {
    {"It is <!--=share-->54%<!--/-->.\n", "It is 54%.\n"},
    {"a\n\n<!--explorer cuts-->\n\nb\n", "a\n\n\nb\n"},
    {"<!--=n-->3<!--/--> and\n  more <!-- two\nlines -->!", "3 and\n  more !"},
    {"<details>\n<!--choice\nYes | right\n\nNo | Hm.\n-->\n</details>\n",
     "<details>\n</details>\n"},
    {"`<!--` opens <!-- x -- y --> one", "`<!--` opens  one"},
    {"`` `<!--a-->` ``\n\n~~~\n<!--b-->\n~~~\n\n    <!--c-->\n", NULL},
    {"1. Type\n   ```\n   <!--a-->\n   ```\n", NULL},
    {"never <!-- closed", NULL},
};

static const char *const links[][2] = {
    {"[a](here) and [b](gone).", "[a](here) and b."},
    {"- x\n     y [*two*\n  `lines`](gone \"a :) title\") z\n", "- x\n     y *two*\n  `lines` z\n"},
    {"| a \\| b | [c](gone) |\n|-|-|\n| ![d](gone)| [e](here)|\n",
     "| a \\| b | c |\n|-|-|\n| d| [e](here)|\n"},
    {"[![a](gone)](here) [![b](here)](gone)", "[a](here) ![b](here)"},
    {"# [p[i]](gone(1)) [q](<gone too>)[r](gone)", "# p[i] qr"},
    {"1) Read\n\n    [a](gone)\n", "1) Read\n\n    a\n"},
    {"`[a](gone)` \\[b](gone) [c][d] <http://e>\n\n[d]: gone\n\n~~~\nf[i](gone)\n~~~\n", NULL},
};

START_TEST(comments_go_except_in_code)
{
    g_autofree char *left = markdown_without_comments(comments[_i][0]);
    ck_assert_str_eq(left, comments[_i][1] ? comments[_i][1] : comments[_i][0]);
}
END_TEST

static bool is_here(const char *target, G_GNUC_UNUSED void *context)
{
    return strcmp(target, "here") == 0;
}

START_TEST(a_refused_link_leaves_its_words)
{
    g_autofree char *left = markdown_without_links(links[_i][0], is_here, NULL);
    ck_assert_str_eq(left, links[_i][1] ? links[_i][1] : links[_i][0]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("markdown");
    TCase *tests = tcase_create("deleting");
    tcase_add_loop_test(tests, comments_go_except_in_code, 0, G_N_ELEMENTS(comments));
    tcase_add_loop_test(tests, a_refused_link_leaves_its_words, 0, G_N_ELEMENTS(links));
    suite_add_tcase(suite, tests);
    return suite;
}
