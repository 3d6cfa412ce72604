#include "tests/support.h"

#include "tests/mirror.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

char *scratch;
char *output;

int run(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *command = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *script = g_strconcat("exec 2>&1\n", command, NULL);
    const char *argv[] = {"/bin/sh", "-c", script, NULL};
    int status = -1;
    g_clear_pointer(&output, g_free);
    ck_assert(g_spawn_sync(NULL, (char **)argv, NULL, 0, NULL, NULL, &output, NULL, &status, NULL));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

char *read_text(const char *path)
{
    char *text = file_read(path, NULL);
    ck_assert_msg(text != NULL, "cannot read %s", path);
    return text;
}

void write_text(const char *path, const char *text)
{
    ck_assert_msg(file_write(path, text, NULL), "cannot write %s", path);
}

void edit_text(const char *path, const char *from, const char *to)
{
    g_autofree char *old = read_text(path);
    g_autoptr(GString) text = g_string_new(old);
    ck_assert_msg(g_string_replace(text, from, to, 1) == 1, "no \"%s\" in %s", from, path);
    write_text(path, text->str);
}

/* ---- The scratch course ----
 * A test case's fixtures lay it out once, a snapshot is taken, and each test
 * starts from that snapshot. Only what a test changed is copied back: the grader's caches know a
 * file by its inode, so a whole new copy would have every test compile the course again. */

/* What the grader makes from the course alone, and keeps under a hash of its inputs. */
#define SHARED "^\\./build/(jail-\\w+|cache/(current|glue|hidden|pictures|solutions|\\w+\\.gch))$"

static char *snapshot;

static bool is_shared(const char *path)
{
    return g_str_has_prefix(path, "./build/") && g_regex_match_simple(SHARED, path, 0, 0);
}

static void start_test(void)
{
    ck_assert(chdir(scratch) == 0);
    if (g_file_test(snapshot, G_FILE_TEST_EXISTS))
        mirror(snapshot, ".", is_shared);
    else
        mirror(".", snapshot, is_shared);
}

static void lay_out_course(void)
{
    g_autofree char *made = g_dir_make_tmp("nextok test XXXXXX", NULL);
    ck_assert(made && chmod(made, 0755) == 0 && chdir(made) == 0);
    scratch = g_get_current_dir();
    snapshot = g_strconcat(scratch, ".snapshot", NULL);
    assert_run(0, "mkdir -p build/cache grader/core/run grader/core/base grader/core/verdict "
                  "grader/student lib\n"
                  "for part in lessons solutions data grader/include grader/worker lib/include "
                  "lib/support grader/core/base/wire.h grader/core/run/jail.sh "
                  "grader/core/verdict/page.css grader/student/page "
                  "grader/student/standalone grader/student/coverage.sh; do\n"
                  "    cp -Rp \"$TOP/$part\" $part || exit\n"
                  "done; rm -f solutions/seed solutions/released.json");
    /* These caches know a copy of a file for the same, so all test programs can share them. */
    assert_run(0, "for cache in solutions glue current; do\n"
                  "    mkdir -p \"$BIN/../tests/$cache\" && ln -s \"$BIN/../tests/$cache\" "
                  "build/cache || exit\n"
                  "done");
    g_autoptr(GPtrArray) lessons = files_matching("lessons/*/lesson.json");
    for (guint i = 0; i < lessons->len; i++) {
        g_autofree char *folder = g_path_get_dirname(lessons->pdata[i]);
        json_auto_t *lesson = json_read(lessons->pdata[i], NULL);
        g_autofree char *stub = g_build_filename(folder, json_text(lesson, "file"), NULL);
        g_autofree char *copy = g_strconcat("exercises", stub + strlen("lessons"), NULL);
        (void)file_copy(stub, copy, NULL);
    }
}

static void remove_course(void)
{
    ck_assert(chdir(g_getenv("TOP")) == 0);
    files_remove(scratch);
    files_remove(snapshot);
    g_clear_pointer(&scratch, g_free);
    g_clear_pointer(&snapshot, g_free);
}

bool sweeping(void)
{
    return g_strcmp0(g_getenv("NEXTOK_SWEEPS"), "yes") == 0;
}

TCase *add_course_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_unchecked_fixture(tests, lay_out_course, remove_course);
    tcase_add_checked_fixture(tests, start_test, NULL);
    tcase_set_timeout(tests, 600);
    suite_add_tcase(suite, tests);
    return tests;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autofree char *top = g_get_current_dir();
    g_autofree char *home = g_canonicalize_filename(argv[0], NULL);
    *g_strrstr(home, "/tests/") = '\0';
    g_autofree char *bin = g_build_filename(home, "bin", NULL);
    g_autofree char *launch = g_build_filename(home, "tests", "launch", NULL);
    g_setenv("TOP", top, TRUE);
    g_setenv("BIN", bin, TRUE);
    g_setenv("LAUNCH", launch, TRUE);

    check_set_max_msg_size(65536);
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
