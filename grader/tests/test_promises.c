/* What commit 8002c5b wrote still works, and what the manual names is still there.
 * promises/make-archive.sh tells what the archive holds. */
#include "tests/support.h"

#define PROMISES "\"$TOP/grader/tests/promises\""
#define GRADE "\"$BIN/grader\" grade "
#define CLASS "\"$BIN/class\" "
#define HANDOUT "\"$BIN/handout\" handout "
#define SOFTMAX "exercises/01-softmax/softmax.c"

/* The archive goes over a whole checkout, less any lessons after those of part two. */
static void unpack(void)
{
    assert_run(0, "rm -rf */2[1-9]-* */[3-9][0-9]-* data/tables/2[1-9]-*\n"
                  "for part in Makefile grader lib docs .devcontainer .clangd .clang-format "
                  ".gitattributes; do\n"
                  "    cp -R \"$TOP/$part\" . || exit\n"
                  "done; tar xzf " PROMISES "/8002c5b.tar.gz");
}

/* Go on with a copy of the programs, beside which make builds the own lesson's picture. */
static void build_own_lesson(void)
{
    assert_run(0, "mkdir -p programs build/have && touch build/have/student &&"
                  "cp -R \"$BIN\" \"$BIN/../plugins\" programs && env -i PATH=\"$PATH\" "
                  "make B=programs programs/plugins/lessons/15-typical/tree.so");
    g_autofree char *bin = g_build_filename(scratch, "programs", "bin", NULL);
    g_setenv("BIN", bin, TRUE);
}

/* Check the status of each of the fourteen lessons that it had. */
static void assert_graded(const char *from, const char *status)
{
    assert_run(0, GRADE "--from=%s --lesson=01-14 --json=result.json", from);
    json_auto_t *result = json_read("result.json", NULL);
    const json_t *lessons = json_object_get(result, "lessons");
    ck_assert_uint_eq(json_array_size(lessons), 14);
    for (size_t i = 0; i < 14; i++)
        ck_assert_str_eq(json_text(json_array_get(lessons, i), "status"), status);
}

START_TEST(exercises_are_graded_as_they_were)
{
    assert_graded("finished", "passed");
    assert_graded("stubs", "unfinished");
}
END_TEST

START_TEST(seeds_data_sets_and_recordings_give_the_same_tokens)
{
    assert_run(0, "sh " PROMISES "/tokens.sh | diff tokens.txt -");
}
END_TEST

START_TEST(lessons_can_be_built_on_the_data_sets)
{
    assert_run(0, "cp sets/*.json data && \"$BIN/author\" tables --lesson=02,05 && " GRADE
                  "--from=finished --lesson=02,05 --strict");
}
END_TEST

#ifdef __linux__
START_TEST(a_class_is_graded_again_and_keeps_those_who_are_not_in_the_download)
{
    assert_run(0, "cp graded/grades.csv then.csv && rm -r work/ann && " CLASS
                  "grade --from=work --out=graded --lesson=05");
    assert_has(output, "3 of 3 students graded");
    /* The table has since gained columns at its end. */
    assert_run(0, "cut -d, -f1-10 graded/grades.csv | diff then.csv - &&"
                  "cmp finished/top_p.c graded/files/ann/*/*.c");
}
END_TEST

START_TEST(a_students_failure_is_replayed)
{
    assert_run(0, CLASS "replay --out=graded --student=bob");
    assert_has(output, "min_p_mask");
    assert_has(output, "expected");
}
END_TEST

START_TEST(results_of_a_class_and_of_make_grade_are_merged)
{
    assert_run(0, "cp -R graded apart && " CLASS "merge --from=apart --out=merged --lesson=05");
    assert_run(0, "cut -d, -f1,5,7 merged/grades.csv | tr -d '\\r' | sed 1d");
    ck_assert_str_eq(output, "ann,10,graded\nbob,5.5,graded\ncy,0,graded\ndee,10,graded\n");
}
END_TEST
#endif

START_TEST(a_handout_is_released_again_and_a_students_copy_is_updated)
{
    assert_run(0,
               "cp solutions/seed seed && cp -R handout copy && cp finished/softmax.c copy/" SOFTMAX
               " && " HANDOUT "--out=handout --lesson=02 && cmp seed solutions/seed");
    assert_run(0, "cd handout && \"$BIN/update\" --out=../copy");
    assert_run(0, "cmp finished/softmax.c copy/" SOFTMAX " && test ! -e copy/grader/base/fail.c &&"
                  "diff -r -x .update -x build -x softmax.c handout copy");
    assert_run(0, "cd copy && " GRADE "--lesson=01 --strict && " GRADE "--lesson=02");
}
END_TEST

START_TEST(an_instructors_lesson_works_with_the_table_that_it_has)
{
    build_own_lesson();
    assert_run(0, GRADE "--from=solutions --lesson=15-typical --strict && " GRADE
                        "--lesson=15-typical");
    assert_has(output, "lessons/15-typical/README.md");
    assert_has(output, "LESSON=15-typical");
    /* The changelog asks for make tables before such a lesson is checked or handed out. */
    assert_run(0, "cp -R lessons/15-typical then && \"$BIN/author\" tables --lesson=15-typical &&"
                  "\"$BIN/author\" check --lesson=15-typical && diff -r -I 'Write your answers in' "
                  "-x tree.svg then lessons/15-typical");
    assert_run(0, HANDOUT "--out=own --lesson=15-typical && cd own && " GRADE);
}
END_TEST

START_TEST(a_number_that_two_lessons_have_is_refused_with_both_names)
{
    static const char *const commands[] = {
        GRADE "--lesson=15",
        GRADE "--lesson=13-15",
        "printf '[assignment own]\\nlessons = 15\\n' >> lessons/course.ini && " HANDOUT
        "--out=never --assignment=own",
        "printf '[points]\\n15 = 20\\n' >> lessons/course.ini && " GRADE "--lesson=01",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        assert_run(2, "cp \"$TOP/lessons/course.ini\" lessons && %s", commands[i]);
        assert_has(output, "15-tokens and 15-typical");
    }
    assert_run(0, "cp \"$TOP/lessons/course.ini\" lessons");
}
END_TEST

/* Each path or pattern in backquotes, apart from backups and the files under an install's PREFIX,
 * and those that must stay whatever the manual comes to say. */
START_TEST(the_paths_that_the_manual_names_exist)
{
    assert_run(0,
               "cd \"$TOP\" && cat README.md docs/*.md lessons/README.md lessons/*/README.md |\n"
               "grep -oE "
               "'`(grader|lib|docs|lessons|solutions|exercises|data|build/bin)/[a-z0-9_./*-]*`' |\n"
               "tr -d '`' | grep -vE '[.]bak$|^lib/(libnextok|pkgconfig|cmake)' | sort -u");
    g_autofree char *paths = g_strdelimit(g_strdup(output), "\n", ' ');
    assert_has(paths, "lessons/course.ini");
    assert_run(
        0,
        "set -f; for path in %s grader/include/drawing.h grader/include/figures.h "
        "grader/include/harness.h grader/handout/contents.txt grader/handout/templates/student "
        "lib/decoding/kernels build/bin/nextok; do\n"
        "    (set +f; ls -d $path || (cd \"$TOP\" && ls -d $path) ||\n"
        "     ls -d \"$BIN/../${path#build/}\") > /dev/null 2>&1 || echo $path\n"
        "done",
        paths);
    ck_assert_str_eq(output, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("promises");
    TCase *tests = add_course_case(suite, "commit 8002c5b");
    tcase_add_unchecked_fixture(tests, unpack, NULL);
    tcase_add_test(tests, exercises_are_graded_as_they_were);
    tcase_add_test(tests, seeds_data_sets_and_recordings_give_the_same_tokens);
    tcase_add_test(tests, lessons_can_be_built_on_the_data_sets);
    tcase_add_test(tests, a_handout_is_released_again_and_a_students_copy_is_updated);
    tcase_add_test(tests, an_instructors_lesson_works_with_the_table_that_it_has);
    tcase_add_test(tests, a_number_that_two_lessons_have_is_refused_with_both_names);
    tcase_add_test(tests, the_paths_that_the_manual_names_exist);
#ifdef __linux__ /* Other systems cannot confine a class's code. */
    tcase_add_test(tests, a_class_is_graded_again_and_keeps_those_who_are_not_in_the_download);
    tcase_add_test(tests, a_students_failure_is_replayed);
    tcase_add_test(tests, results_of_a_class_and_of_make_grade_are_merged);
#endif
    return suite;
}
