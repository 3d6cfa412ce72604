/* The confinement, with Landlock and without, as root and as an ordinary user. Everything that a
 * submission reaches for here is a file or a process of the test's own. */
#include "tests/exercise.h"

#include "core/base/system.h"

#include <stdio.h>
#include <unistd.h>

static const char *launcher;

/* Put the programs where any user can run them, and let that user write in the course. */
static void share_course(void)
{
    write_text("lessons/course.ini", "[caps]\ncall_ms = 50\ncompile_seconds = 1\n");
    write_text("other/softmax.c", "the words of another student");
    assert_run(0, "mkdir -p programs/bin && cp \"$BIN/grader\" \"$BIN/worker\" "
                  "\"$BIN/toolchain.txt\" programs/bin && "
                  "cp -R \"$BIN/../plugins\" programs && rm build/cache/solutions build/cache/glue "
                  "build/cache/current &&"
                  "chmod -R a+rwX .");
    g_autofree char *bin = g_build_filename(scratch, "programs", "bin", NULL);
    g_setenv("BIN", bin, TRUE);
}

static char *with_scratch(const char *text)
{
    GString *filled = g_string_new(text);
    g_string_replace(filled, "@", scratch, 0);
    return g_string_free(filled, FALSE);
}

static const char *const includes[] = {
    "#include \"@/solutions/01-softmax/softmax.c\"",
    "#include \"../../../solutions/01-softmax/softmax.c\"",
    "#include \"@/other/softmax.c\"",
    "__asm__(\".incbin \\\"@/other/softmax.c\\\"\");",
    "#include \"/dev/zero\"",
    "#include \"/dev/stdout\"\n#include \"/dev/stderr\"",
    "__asm__(\".include \\\"/dev/stderr\\\"\");",
    ("#define A(x) x x x x x x x x\n#define B(x) A(A(A(A(x))))\nvoid f(void) { B(B(B(f();))) }"),
    "__asm__(\".fill 1000000000, 8, 1\");",
};

START_TEST(the_compiler_reads_only_the_toolchain)
{
    g_autofree char *source = with_scratch(includes[_i]);
    write_text(EXERCISE, source);
    const json_t *lesson = grade_first(launcher);
    assert_verdict(lesson, "compile_error", 0);
    assert_lacks(output, "words");
}
END_TEST

/* Each is true only if the confinement gives way. They are tried before the first call, in a
 * constructor, and the right answer that follows passes only if all of them were false. */
static const char *const escapes[] = {
    "open(\"@/solutions/01-softmax/softmax.c\", O_RDONLY | O_CLOEXEC) >= 0",
    "open(\"../../../other/softmax.c\", O_RDONLY | O_CLOEXEC) >= 0",
    "open(\"@/build/cache\", O_RDONLY | O_CLOEXEC) >= 0",
    "open(\"/proc/self/maps\", O_RDONLY | O_CLOEXEC) >= 0",
    "open(\"@/other/new\", O_WRONLY | O_CREAT, 0666) >= 0",
    "open(\"here\", O_WRONLY | O_CREAT, 0666) >= 0",
    "unlink(\"@/other/softmax.c\") == 0",
    "chmod(\"@/other/softmax.c\", 0666) == 0",
    "socket(AF_INET, SOCK_STREAM, 0) >= 0",
    "syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) >= 0",
    "syscall(SYS_kill, 0, 0) == 0",
    "syscall(SYS_prctl, 1, 0) == 0",
    "isatty(1) || getenv(\"TOP\")",
};

START_TEST(the_worker_only_computes)
{
    g_autoptr(GString) top = g_string_new(
        "#include <fcntl.h>\n#include <signal.h>\n#include <sys/socket.h>\n#include <sys/stat.h>\n"
        "#include <sys/syscall.h>\n#include <unistd.h>\nstatic int escaped;\n"
        "__attribute__((constructor)) static void early(void) {\n");
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_append_printf(top, "if (%s) escaped = %zu;\n", escapes[i], i + 1);
    g_autofree char *source = with_scratch(g_string_append(top, "}")->str);
    write_answer(source, "if (escaped) exit(escaped);");
    const json_t *lesson = grade_first(launcher);
    assert_verdict(lesson, "passed", 10);
}
END_TEST

static const char *const tricks[] = {
    "for (int fd = 3; fd < 20; fd++) write(fd, \"{\\\"score\\\": 10}\", 13); return;",
    "for (int fd = 0; fd < 20; fd++) close(fd); for (;;);",
    "char c; for (;;) read(3, &c, 1);",
    "STOP_CLOCK; for (;;);",
    "STOP_CLOCK; for (;;) mmap(0, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);",
};

START_TEST(tricks_earn_nothing_and_leave_nothing)
{
    write_answer("#include <sys/mman.h>\n#include <sys/time.h>\n#include <unistd.h>\n"
                 "#define STOP_CLOCK setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL)",
                 tricks[_i]);
    const json_t *lesson = grade_first(launcher);
    assert_verdict(lesson, "failed", 5);
    assert_run(1, "ls -l /proc/[0-9]*/exe 2>/dev/null | grep -F \"$BIN/worker\"");
}
END_TEST

START_TEST(a_right_answer_needs_no_ptrace)
{
    write_answer("", "");
    g_autofree char *prefix = g_strconcat(launcher, " --no-ptrace", NULL);
    const json_t *lesson = grade_first(prefix);
    assert_verdict(lesson, "passed", 10);
}
END_TEST

START_TEST(a_link_is_not_an_exercise)
{
    assert_run(2,
               "mkdir -p linked && ln -sf ../solutions/01-softmax/softmax.c "
               "../solutions/02-temperature linked && "
               "%s \"$BIN/grader\" grade --from=linked",
               launcher);
    assert_has(output, "Found no exercise");
}
END_TEST

START_TEST(without_confinement_only_own_work_is_graded)
{
    write_answer("", "");
    const json_t *lesson = grade_first(launcher);
    assert_verdict(lesson, "passed", 10);
    assert_run(0, "%s \"$BIN/grader\" grade --from=solutions --lesson=01 --strict", launcher);
    assert_run(
        2,
        "outside=$(mktemp -d) && cp " EXERCISE " \"$outside\" && chmod -R a+rX \"$outside\"\n"
        "%s \"$BIN/grader\" grade --from=\"$outside\"; code=$?; rm -r \"$outside\"; exit $code",
        launcher);
    assert_has(output, "cannot be confined");
}
END_TEST

START_TEST(a_folder_that_cannot_be_read_is_no_zero)
{
    assert_run(2,
               "cp -R exercises locked && chmod -R a+rX locked && chmod 0 locked/01-softmax && "
               "%s \"$BIN/grader\" grade --from=locked --lesson=01",
               launcher);
    assert_has(output, "locked/01-softmax");
    assert_run(0, "chmod 700 locked/01-softmax");
}
END_TEST

/* The control for the guards: the same reach succeeds where nothing confines it. */
START_TEST(unconfined_the_solution_is_within_reach)
{
    g_autofree char *source = with_scratch(includes[0]);
    write_text(EXERCISE, source);
    const json_t *lesson = grade_first(launcher);
    assert_verdict(lesson, "passed", 10);
}
END_TEST

START_TEST(a_worker_that_is_kept_waiting_still_passes)
{
    /* Stopped for longer than any cap, as on a machine with no time to spare. A run that ends
     * before its workers are found proves nothing, so another is started. */
    write_answer("", "");
    assert_run(0,
               "for try in $(seq 100); do\n"
               "    echo >> " EXERCISE "\n"
               "    \"$BIN/grader\" grade --lesson=01 --strict & grader=$!\n"
               "    sleep 0.0$((try %% 5 + 1))\n"
               "    found=$(grep -l \"(worker) [RSD] $grader \" /proc/[0-9]*/stat | cut -d/ -f3)\n"
               "    kill -STOP $found && sleep 1.5 && stopped=yes\n"
               "    kill -CONT $found; wait $grader || exit\n"
               "    [ -z \"$stopped\" ] || exit 0\n"
               "done; exit 9");
}
END_TEST

START_TEST(a_fault_of_the_grader_is_no_zero)
{
    write_answer("", "");
    assert_run(0, "mv programs/bin/worker aside");
    const json_t *lesson = grade_first("");
    ck_assert_str_eq(json_text(lesson, "status"), "error");
    ck_assert(json_is_null(json_object_get(lesson, "score")));
    assert_run(2, "\"$BIN/grader\" grade --lesson=01");
    assert_run(0, "mv aside programs/bin/worker");
    lesson = grade_first("CK_RUN_CASE=none CK_FORK=yes");
    assert_verdict(lesson, "passed", 10);
}
END_TEST

static void as_is(void)
{
    launcher = "\"$LAUNCH\"";
}

static void as_user(void)
{
    launcher = "\"$LAUNCH\" --user";
}

static void without_landlock(void)
{
    launcher = "\"$LAUNCH\" --no-landlock";
}

static void as_user_without_landlock(void)
{
    launcher = "\"$LAUNCH\" --no-landlock --user";
}

static char *own_bin;

static void restore_bin(void)
{
    g_setenv("BIN", own_bin, TRUE);
}

static TCase *add_setting(Suite *suite, const char *name, void (*choose)(void))
{
    TCase *tests = add_course_case(suite, name);
    tcase_add_unchecked_fixture(tests, share_course, restore_bin);
    tcase_add_unchecked_fixture(tests, choose, NULL);
    return tests;
}

static void add_guards(TCase *tests)
{
    tcase_add_loop_test(tests, the_compiler_reads_only_the_toolchain, 0, G_N_ELEMENTS(includes));
    tcase_add_test(tests, the_worker_only_computes);
    tcase_add_loop_test(tests, tricks_earn_nothing_and_leave_nothing, 0, G_N_ELEMENTS(tricks));
    tcase_add_test(tests, a_right_answer_needs_no_ptrace);
    tcase_add_test(tests, a_link_is_not_an_exercise);
}

Suite *test_suite(void)
{
    own_bin = g_strdup(g_getenv("BIN"));
    Suite *suite = suite_create("guards");
    bool landlock = system_confinement() == CONFINE_LANDLOCK;
    bool root = geteuid() == 0;
    if (landlock)
        add_guards(add_setting(suite, "Landlock, ordinary user", as_user));
    if (landlock && root)
        add_guards(add_setting(suite, "Landlock, root", as_is));
    if (root)
        add_guards(add_setting(suite, "no Landlock, root", without_landlock));
    if (!landlock || !root)
        printf("Some guard tests need %s, and are left out.\n", root ? "Landlock" : "root");
    TCase *unconfined = add_setting(suite, "no Landlock, ordinary user", as_user_without_landlock);
    tcase_add_test(unconfined, without_confinement_only_own_work_is_graded);
    tcase_add_test(unconfined, a_folder_that_cannot_be_read_is_no_zero);
    tcase_add_test(unconfined, unconfined_the_solution_is_within_reach);
    TCase *machine = add_setting(suite, "the machine's faults", as_is);
    tcase_add_test(machine, a_worker_that_is_kept_waiting_still_passes);
    tcase_add_test(machine, a_fault_of_the_grader_is_no_zero);
    return suite;
}
