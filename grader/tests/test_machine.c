/* A verdict depends on the file and the course. What the machine causes is an error, never a score.
 */
#include "tests/exercise.h"

#include "core/base/system.h"
#include "core/verdict/grader.h"

#include <unistd.h>

/* Tests that change the programs work on copies. */
#define OWN_PROGRAMS "BIN=\"$PWD/programs/bin\";"

static void copy_programs(void)
{
    assert_run(0, "mkdir -p programs/bin && cp -R \"$BIN/../plugins\" programs && "
                  "cp \"$BIN/grader\" \"$BIN/worker\" \"$BIN/toolchain.txt\" programs/bin");
}

/* A right answer that first does `work` so many times, on its largest hidden case alone. */
static const json_t *grade_busy_answer(const char *work, unsigned times)
{
    g_autofree char *inside = g_strdup_printf(
        "static char a[4096], b[4096]; static int done;"
        "if (n > 40 && n < 320 && !done++) for (volatile unsigned i = 0; i < %u; i++) %s;",
        times, work);
    write_answer("", inside);
    return grade_first("");
}

static const char *const kinds_of_work[] = {"", "memcpy(a, b, sizeof a - n % 2)"};

/* If time were measured, no search could find one pass of a loop that decides the verdict. */
START_TEST(one_pass_of_a_loop_divides_passing_from_failing)
{
    write_text("lessons/course.ini", "[caps]\ncall_ms = 50\n");
    unsigned passes = 1;
    unsigned fails = _i ? 1 << 18 : 1 << 24;
    while (fails - passes > 1) {
        unsigned middle = passes + (fails - passes) / 2;
        const json_t *lesson = grade_busy_answer(kinds_of_work[_i], middle);
        *(json_text_is(lesson, "status", "passed") ? &passes : &fails) = middle;
    }
    for (int i = 0; i < 3; i++) {
        assert_run(0, "rm -r build/cache/verdicts");
        ck_assert_str_eq(json_text(grade_busy_answer(kinds_of_work[_i], passes), "status"),
                         "passed");
        ck_assert_str_eq(json_text(grade_busy_answer(kinds_of_work[_i], fails), "status"),
                         "failed");
        assert_has(output, "takes too long");
    }
}
END_TEST

START_TEST(the_clock_tells_steps)
{
    write_text("lessons/course.ini", "[caps]\ncall_ms = 50\n");
    g_autofree char *inside =
        g_strdup_printf("static int done; clock_t end = clock() + CLOCKS_PER_SEC / 1000 * %d;"
                        "if (n > 40 && n < 320 && !done++) while (clock() < end);",
                        _i ? 51 : 49);
    write_answer("#include <time.h>", inside);
    ck_assert_str_eq(json_text(grade_first(""), "status"), _i ? "failed" : "passed");
}
END_TEST

START_TEST(an_optimised_build_counts_no_steps_and_is_not_taken_for_an_empty_loop)
{
    g_autofree char *path = g_build_filename(g_getenv("BIN"), "grader", NULL);
    g_autoptr(Grader) grader = grader_open(path, NULL);
    const struct lesson *lesson = grader->course->lessons->pdata[0];
    g_autofree char *source = right_answer("", "for (volatile int i = 0; i < 600000000; i++);");
    g_autoptr(Program) program =
        program_build(grader->sandbox, lesson, source, BUILD_FAST, (struct helpers){0}, NULL);
    const GPtrArray *tests = grader_visible(grader, lesson, NULL)->tests;
    g_auto(Outcome) outcome = {0};
    ck_assert(program_call(program, &((const struct test *)tests->pdata[tests->len - 1])->call, 0,
                           &outcome, NULL));
    ck_assert_int_eq(outcome.ending, ENDING_RETURNED);
}
END_TEST

static const char *const limits[] = {
    "ulimit -f 20;",     "ulimit -S -f 20;",   "ulimit -s 1024;",      "ulimit -S -s 1024;",
    "ulimit -n 9;",      "ulimit -n 12;",      "ulimit -t 1;",         "ulimit -d 60000;",
    "ulimit -v 900000;", "trap '' CHLD XFSZ;", "ulimit -s unlimited;",
};

START_TEST(a_limit_of_the_shell_gives_the_true_score_or_none)
{
    write_answer("", "volatile char room[3 << 20]; room[0] = 0;");
    /* The report goes through a pipe, since a file could be over the limit. */
    int code = run("(%s \"$BIN/grader\" grade --lesson=01 --strict)", limits[_i]);
    ck_assert_msg(code == 0 || !strstr(output, "/10 ") || strstr(output, "?/10"), "%.2000s",
                  output);
    if (strstr(limits[_i], "-S") || strstr(limits[_i], "trap"))
        ck_assert_msg(code == 0, "%.2000s", output);
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "passed", 10);
}
END_TEST

/* A gcc laid out as conda-forge's is, with its assembler under the name of its target. Its errno.h
 * is a link that leads out of the headers' folders, as some of Debian 13's are. */
static void install_compiler(void)
{
    copy_programs();
    assert_run(
        0,
        "cc=$(sed -n 's/^compiler //p' programs/bin/toolchain.txt)\n"
        "target=$(\"$cc\" -dumpmachine) inner=$(dirname \"$(\"$cc\" -print-libgcc-file-name)\")\n"
        "own=opt/lib/gcc/$target/${inner##*/}\n"
        "rm -rf build/jail-* && mkdir -p opt/bin opt/$target/bin opt/$target/include opt/uapi "
        "$own &&\n"
        "cp \"$cc\" opt/bin/gcc && cp \"$(command -v as)\" opt/$target/bin &&\n"
        "ln -sf \"$inner\"/* \"$(dirname \"$(\"$cc\" -print-prog-name=cc1)\")\"/* $own &&\n"
        "mkdir opt/libexec && ln -s ../lib/gcc opt/libexec &&\n"
        "rm $own/include && cp -R \"$inner/include\" $own &&\n"
        "echo '#include_next <errno.h>' > opt/uapi/errno.h &&\n"
        "ln -s ../../uapi/errno.h opt/$target/include &&\n"
        "sh \"$TOP/grader/setup/toolchain.sh\" opt/bin/gcc > programs/bin/toolchain.txt &&\n"
        "grep -q \"opt/.*/$target/bin/as\" programs/bin/toolchain.txt");
}

START_TEST(a_compiler_works_wherever_it_is_installed)
{
    install_compiler();
    write_answer("#include <errno.h>", "errno = 0;");
    const json_t *lesson =
        grade_first(_i ? OWN_PROGRAMS "\"$LAUNCH\" --no-landlock" : OWN_PROGRAMS);
    assert_verdict(lesson, "passed", 10);
}
END_TEST

START_TEST(a_broken_standard_header_is_not_the_students_fault)
{
    install_compiler();
    write_text("opt/uapi/errno.h", "#include <asm/lost.h>\n");
    write_answer("#include <errno.h>", "");
    ck_assert_str_eq(json_text(grade_first(OWN_PROGRAMS), "status"), "error");
    assert_has(output, "asm/lost.h");
}
END_TEST

START_TEST(a_folder_where_grants_have_no_effect_is_still_graded_confined)
{
    write_answer("", "");
    assert_run(0, "outside=$(mktemp -d) && cp " EXERCISE " \"$outside\"\n"
                  "SHARED=$(pwd -P) ASAN_OPTIONS=verify_asan_link_order=0 TMPDIR=$outside "
                  "LD_PRELOAD=shared_folder.so LD_LIBRARY_PATH=\"$BIN/../tests\" "
                  "\"$BIN/grader\" grade --from=\"$outside\" --lesson=01 --strict &&\n"
                  "test -d \"$outside\"/nextok-*/jobs; code=$?; rm -r \"$outside\"; exit $code");
}
END_TEST

START_TEST(a_worker_that_hangs_at_its_start_is_given_up_with_the_cause)
{
    copy_programs();
    write_text("programs/bin/worker", "#!/bin/sh\nwhile :; do :; done\n");
    assert_run(0, "chmod +x programs/bin/worker");
    write_answer("", "");
    assert_run(2, "rm -r solutions && programs/bin/grader grade --lesson=01");
    assert_has(output, "AddressSanitizer");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("machine");
    TCase *tests = add_course_case(suite, "the machine");
    tcase_add_loop_test(tests, one_pass_of_a_loop_divides_passing_from_failing, 0,
                        G_N_ELEMENTS(kinds_of_work));
    tcase_add_loop_test(tests, the_clock_tells_steps, 0, 2);
    tcase_add_loop_test(tests, a_limit_of_the_shell_gives_the_true_score_or_none, 0,
                        G_N_ELEMENTS(limits));
    tcase_add_test(tests, an_optimised_build_counts_no_steps_and_is_not_taken_for_an_empty_loop);
    tcase_add_test(tests, a_worker_that_hangs_at_its_start_is_given_up_with_the_cause);
    if (system_confinement() == CONFINE_LANDLOCK)
        tcase_add_test(tests, a_folder_where_grants_have_no_effect_is_still_graded_confined);
    if (g_str_has_prefix(compiler_version, "gcc")) {
        tcase_add_loop_test(tests, a_compiler_works_wherever_it_is_installed, 0,
                            geteuid() == 0 ? 2 : 1);
        tcase_add_test(tests, a_broken_standard_header_is_not_the_students_fault);
    }
    return suite;
}
