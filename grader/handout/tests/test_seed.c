/* The private seed: a term has one, and nobody grades without it. */
#include "handout/tests/course.h"

#define GIT "git -c user.name=A -c user.email=a@example.org "

static void start_term(void)
{
    assert_run(0, "rm -f solutions/seed &&"
                  "echo '{\"format\": 1}' > solutions/released.json && mkdir -p handed/ann &&"
                  "cp solutions/06-paths/paths.c handed/ann");
}

static const char *const graders[] = {
    HANDOUT "handout --out=students --lesson=06",
    HANDOUT "handout --out=students2 --lesson=06",
    HANDOUT "gradescope --out=box.zip --lesson=06",
    "\"$BIN/grader\" grade --from=handed/ann --lesson=06",
#ifdef __linux__
    "\"$BIN/class\" grade --from=handed --out=grades --lesson=06",
#endif
};

START_TEST(nothing_grades_without_the_seed_that_went_out)
{
    start_term();
    assert_run(0, "%s && rm -f box.zip && mv solutions/seed kept", graders[_i % 2 ? 2 : 0]);
    assert_run(2, "%s", graders[_i]);
    assert_has(output, "solutions/seed is missing");
    assert_has(output, "NEW_SEED=1");
    assert_run(2, "echo another > solutions/seed && %s", graders[_i]);
    assert_has(output, "solutions/seed has changed");
    assert_run(1, "test -e students2 || test -e box.zip || test -e grades");
    assert_run(0, "printf '%%s\\r\\n' $(cat kept) > solutions/seed && %s", graders[_i]);
}
END_TEST

START_TEST(another_clone_knows_of_a_seed_that_was_never_added)
{
    start_term();
    assert_run(0,
               "git init -q && git add solutions && " GIT "commit -qm Start && %s && " GIT
               "commit -qam Release && rm -r solutions && git checkout -q solutions",
               graders[0]);
    assert_run(2, "%s", graders[1]);
    assert_has(output, "is missing");

    /* Where nothing at all was committed, the handout itself knows. */
    assert_run(2, "git checkout -q HEAD~ solutions && %s", graders[0]);
    assert_has(output, "that folder's handout was made with one");
    assert_run(2, "%s && %s", graders[1], graders[0]);
    assert_has(output, "that folder's handout was made with another");

    /* A seed from before there was a record is known from the history. */
    assert_run(2,
               "git add solutions/seed && " GIT "commit -qm Seed && rm solutions/seed "
               "solutions/released.json && %s",
               graders[2]);
    assert_has(output, "history has one");
}
END_TEST

START_TEST(a_new_seed_is_taken_only_on_request)
{
    start_term();
    assert_run(0, "%s && cp -R students students.copy && mv solutions/seed kept", graders[0]);
    assert_run(0, "%s --new-seed && ! cmp -s kept solutions/seed && cp solutions/seed kept",
               graders[1]);
    assert_run(0, "%s --new-seed && cmp kept solutions/seed && %s", graders[1], graders[3]);
    assert_run(2, "cd students.copy && \"$BIN/update\" --from=../students2");
    assert_has(output, "another term");

    /* The old folder may go on under the new seed, and its students with it. */
    assert_run(2, "%s", graders[0]);
    assert_run(0, "%s --new-seed && %s && cd students.copy && \"$BIN/update\" --from=../students",
               graders[0], graders[0]);
}
END_TEST

START_TEST(a_handout_cannot_confirm_a_guess_at_a_weak_seed)
{
    for (int i = 0; i < 2; i++) {
        start_term();
        assert_run(0, "echo autumn > solutions/seed && %s && mv students weak%d", graders[0], i);
    }
    /* The one line that depends on anything but the lessons differs under the same seed. */
    assert_run(0,
               "grep '\"seed_mark\": \"\"' weak0/.handout.json && diff -r weak0 weak1 | grep '^<'");
    assert_has(output, "\"course\"");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("seed");
    TCase *tests = add_checkout_case(suite, "seed");
    tcase_add_loop_test(tests, nothing_grades_without_the_seed_that_went_out, 0,
                        G_N_ELEMENTS(graders));
    tcase_add_test(tests, another_clone_knows_of_a_seed_that_was_never_added);
    tcase_add_test(tests, a_new_seed_is_taken_only_on_request);
    tcase_add_test(tests, a_handout_cannot_confirm_a_guess_at_a_weak_seed);
    return suite;
}
