/* Finding and installing packages. Every package manager here is a script in bin/. */
#include "tests/support.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOCKED "unset MAKEFLAGS MAKELEVEL HOMEBREW_PREFIX NEXTOK_INSTALL; PATH=\"$PWD/bin:$PATH\"; "
#define PACKAGES "sh \"$TOP/grader/setup/packages.sh\" "

static void mock(const char *program, const char *script)
{
    g_autofree char *path = g_strconcat("bin/", program, NULL);
    g_autofree char *text = g_strconcat("#!/bin/sh\n", script, "\n", NULL);
    write_text(path, text);
    assert_run(0, "chmod +x %s", path);
}

static void be_root_without_a_tool(void)
{
    mock("uname", "echo Linux");
    mock("id", "echo 0");
    mock("apt-get", "[ $1 = update ] || { cp bin/id bin/wanted-tool; touch installed; }");
    write_text("setup/packages.txt", "g cmd:wanted-tool wanted wanted wanted\n");
    assert_run(0, "cp \"$TOP/grader/setup/packages.sh\" setup");
}

/* Run a command at a new terminal, where `typed` waits to be read. Returns what the terminal shows.
 */
static char *run_at_terminal(const char *command, const char *typed)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    int seat = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    ck_assert(seat >= 0 && write(terminal, typed, strlen(typed)) > 0);
    pid_t child = fork();
    if (child == 0) {
        setsid();
        ioctl(seat, TIOCSCTTY, 0);
        for (int stream = 0; stream < 3; stream++)
            dup2(seat, stream);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(seat);
    GString *shown = g_string_new(NULL);
    char piece[256];
    for (ssize_t got; (got = read(terminal, piece, sizeof piece)) > 0;)
        g_string_append_len(shown, piece, got);
    waitpid(child, NULL, 0);
    close(terminal);
    return g_string_free(shown, FALSE);
}

static const struct {
    const char *command, *typed;
    bool installs;
} sittings[] = {
    {MOCKED "sh setup/packages.sh g", "n\n", false},
    {MOCKED "sh setup/packages.sh g > log 2>&1", "n\n", false},
    {MOCKED "sh setup/packages.sh g", "\n", true},
};

START_TEST(root_at_a_terminal_is_asked)
{
    be_root_without_a_tool();
    g_autofree char *shown = run_at_terminal(sittings[_i].command, sittings[_i].typed);
    assert_has(shown, "--no-install-recommends wanted\r\nRun that now?");
    assert_lacks(shown, "sudo");
    ck_assert_int_eq(g_file_test("installed", G_FILE_TEST_EXISTS), sittings[_i].installs);
}
END_TEST

START_TEST(root_without_a_terminal_installs)
{
    be_root_without_a_tool();
    assert_run(0, MOCKED "sh setup/packages.sh g && test -e installed");
}
END_TEST

static void be_a_user_without_a_tool(const char *sudo)
{
    be_root_without_a_tool();
    mock("id", "echo 1000");
    mock("apt-get", "[ $1 != update ] || exit 100\n"
                    "cp bin/id bin/wanted-tool && echo $DEBIAN_FRONTEND > installed");
    mock("sudo", sudo);
}

/* Like the real one, this sudo passes on little of the environment. */
START_TEST(a_script_may_say_yes_and_a_broken_source_is_no_obstacle)
{
    be_a_user_without_a_tool("exec env -i PATH=\"$PATH\" \"$@\"");
    assert_run(0, MOCKED "NEXTOK_INSTALL=1 sh setup/packages.sh g && cat installed");
    assert_has(output, "noninteractive");
}
END_TEST

START_TEST(a_user_who_cannot_be_root_is_told_what_to_ask_for)
{
    be_a_user_without_a_tool("exit 1");
    assert_run(2, MOCKED "NEXTOK_INSTALL=1 sh setup/packages.sh g");
    assert_has(output, "sudo did not let you. Ask");
    assert_run(
        2, "rm bin/sudo && for name in awk dirname mkdir mktemp ln paste rm sed sh sort tr; do\n"
           "    ln -s \"$(command -v $name)\" bin\n"
           "done; PATH=\"$PWD/bin\" sh setup/packages.sh g");
    assert_has(output, "There is no sudo here. Ask");
    assert_has(output,
               "again:\n  apt-get update; apt-get install -y --no-install-recommends wanted\n");
}
END_TEST

/* Each formula puts its files where the real one does: libarchive and llvm are keg-only. The names
 * of the header and the library are ones that the machine cannot have elsewhere. */
static void be_a_mac(const char *prefix)
{
    g_setenv("BREW", prefix, TRUE);
    mock("uname", "echo Darwin");
    mock("id", "echo 501");
    mock("brew", "[ \"$*\" = --prefix ] && echo $BREW");
    assert_run(0, "cd $BREW && mkdir -p include lib share/wasi-sysroot/lib/wasm32-wasip1 "
                  "share/wasi-runtimes/include opt/llvm/bin opt/libarchive/lib/pkgconfig\n"
                  "printf 'Name: a\\nDescription: a\\nVersion: 3\\nCflags: -I%%s/include\\n"
                  "Libs: -L%%s/lib\\n' $BREW/opt/libarchive $BREW/opt/libarchive "
                  "> opt/libarchive/lib/pkgconfig/libarchive.pc\n"
                  "echo 'int brewed(void);' > include/brewed.h\n"
                  "echo 'int brewed(void) { return 7; }' | cc -x c -c - -o brewed.o && "
                  "ar rcs lib/libbrewed.a brewed.o\n"
                  "touch opt/llvm/bin/clang && chmod +x opt/llvm/bin/clang");
}

START_TEST(homebrew_is_found_where_it_keeps_things)
{
    g_autofree char *prefix = g_dir_make_tmp("nextok-brew-XXXXXX", NULL);
    be_a_mac(prefix);
    mock("wasm-ld", "");
    assert_run(0, MOCKED "PKG_CONFIG_LIBDIR=/absent " PACKAGES "archive wasm");

    write_text("uses.c", "#include <brewed.h>\nint main(void) { return brewed(); }\n");
    assert_run(7, MOCKED "cc $(" PACKAGES "--cflags jansson) uses.c $(" PACKAGES
                         "--libs jansson) -lbrewed -o uses && ./uses");

    assert_run(0, MOCKED "make -C \"$TOP\" -n -W grader/core/pack/bundle.c -W lib/support/rank.c "
                         "build/obj/grader/core/pack/bundle.o build/wasm/lib/support/rank.o |"
                         "sed \"s|$BREW|BREW|g\"");
    assert_has(output, "-isystem BREW/opt/libarchive/include -isystem BREW/include");
    assert_has(output, "BREW/opt/llvm/bin/clang --target=wasm32-wasip1 --sysroot=BREW/share/"
                       "wasi-sysroot -resource-dir=BREW/share/wasi-runtimes");

    assert_run(2, MOCKED "rm -r $BREW/opt $BREW/share; PKG_CONFIG_LIBDIR=/absent " PACKAGES
                         "archive wasm");
    assert_has(output, "\n  brew install libarchive llvm wasi-libc wasi-runtimes\n");
    files_remove(prefix);
}
END_TEST

START_TEST(sanitizers_that_hang_are_named)
{
    mock("uname", "echo Darwin");
    mock("brew", "");
    mock("sleep", ""); /* so that the limit passes at once */
    mock("old-cc", "for last; do :; done\n"
                   "case $* in *-fsanitize*) printf '#!/bin/sh\\nwhile :; do :; done' > \"$last\"\n"
                   "chmod +x \"$last\" ;; esac");
    write_text("setup/packages.txt", "g sanitizers a a a\n");
    assert_run(2, MOCKED "cp \"$TOP/grader/setup/packages.sh\" setup && "
                         "CC=old-cc sh setup/packages.sh g");
    assert_has(output, "need Xcode 26.4 or later");
    assert_run(0, "sh setup/packages.sh g");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("packages");
    TCase *tests = add_course_case(suite, "packages");
    tcase_add_loop_test(tests, root_at_a_terminal_is_asked, 0, G_N_ELEMENTS(sittings));
    tcase_add_test(tests, root_without_a_terminal_installs);
    tcase_add_test(tests, a_script_may_say_yes_and_a_broken_source_is_no_obstacle);
    tcase_add_test(tests, a_user_who_cannot_be_root_is_told_what_to_ask_for);
    tcase_add_test(tests, homebrew_is_found_where_it_keeps_things);
    tcase_add_test(tests, sanitizers_that_hang_are_named);
    return suite;
}
