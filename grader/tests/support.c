#include "tests/support.h"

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

static void enter_scratch(void)
{
    scratch = g_dir_make_tmp("nextok test XXXXXX", NULL);
    ck_assert(scratch && chmod(scratch, 0755) == 0 && chdir(scratch) == 0);
    assert_run(
        0,
        "for part in lessons solutions data; do cp -R \"$TOP/$part\" .; done\n"
        "mkdir -p grader/core/run grader/core/base grader/student lib && rm -f solutions/seed "
        "solutions/released.json\n"
        "for part in grader/include grader/worker grader/core/base/wire.h grader/core/run/jail.sh "
        "grader/student/standalone grader/student/coverage.sh lib/include lib/support; do\n"
        "    cp -R \"$TOP/$part\" $part || exit\n"
        "done");
    g_autoptr(GPtrArray) lessons = files_matching("lessons/*/lesson.json");
    for (guint i = 0; i < lessons->len; i++) {
        g_auto(GStrv) steps = g_strsplit(lessons->pdata[i], "/", -1);
        json_auto_t *lesson = json_read(lessons->pdata[i], NULL);
        g_autofree char *stub =
            g_build_filename("lessons", steps[1], json_text(lesson, "file"), NULL);
        g_autofree char *copy = g_strconcat("exercises", stub + strlen("lessons"), NULL);
        (void)file_copy(stub, copy, NULL);
    }
}

static void leave_scratch(void)
{
    ck_assert(chdir(g_getenv("TOP")) == 0);
    files_remove(scratch);
    g_clear_pointer(&scratch, g_free);
}

TCase *add_course_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_unchecked_fixture(tests, enter_scratch, leave_scratch);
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
