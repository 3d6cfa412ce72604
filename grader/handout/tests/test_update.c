/* make update, and what a release does to those who pull it. */
#include "handout/tests/course.h"

#include "core/pack/install.h"
#include "tests/mirror.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define SOFTMAX "01-softmax/softmax.c"
#define PATHS "06-paths/paths.c"
#define UPDATE "\"$BIN/update\" "
#define COMMIT "git add -A && git commit -qm Change"
/* GNU's sed and macOS's have no way to edit in place that both take. */
#define EDIT "perl -pi -e "
#define TO_CRLF EDIT "'s/\\n/\\r\\n/'"
#define DIFF "diff -r -x .git -x build -x .update -x '*.bak' "
#define SHOWN "\n+/* A clearer comment. */\n"

/* The folders first and second are two releases, and so are the two commits of public.git. The
 * second changes both stubs, adds a lesson, drops a page, and has a Makefile that needs a new file.
 */
static void make_releases(void)
{
    assert_run(0, "printf '[user]\\nname = A\\nemail = a@example.org\\n' > gitconfig &&"
                  "echo dropped > docs/dropped.md &&"
                  "echo 'student docs/dropped.md' >> grader/handout/contents.txt");
    g_autofree char *config = g_build_filename(scratch, "gitconfig", NULL);
    g_setenv("GIT_CONFIG_GLOBAL", config, TRUE);
    assert_run(0,
               HANDOUT "handout --out=second --lesson=01,06 && cp -Rp second first && cd second &&"
                       "git init -q && " COMMIT " && git repack -adq && git clone -q . ../clone");
    edit_text("solutions/" SOFTMAX, "#include", "/* A clearer comment. */\n#include");
    edit_text("solutions/" PATHS, "#include", "/* Another comment. */\n#include");
    assert_run(0, "rm docs/dropped.md && echo '# New.' > lib/new.mk &&"
                  "echo 'include lib/new.mk' >> Makefile &&"
                  "echo '/* Changed. */' >> grader/student/update/main.c &&"
                  "echo 'student lib/new.mk' >> grader/handout/contents.txt &&"
                  "\"$BIN/author\" tables --lesson=01,06 &&" HANDOUT
                  "handout --out=second --lesson=02 && cd second && " COMMIT
                  " && git clone -q --bare . ../public.git");
    assert_run(0, "cp first/exercises/" SOFTMAX " work && printf '/* Mine. */\\r\\n' > mine.c &&"
                  "sed 's/#include/\\/* My note. *\\/ #include/' work >> mine.c");
    /* Each test finds these folders nearly as it wants them, and copies only the difference. */
    mirror("first", "copy", NULL);
    mirror("first", "before", NULL);
}

static void start_copy(const char *release)
{
    mirror(release, "copy", NULL);
    assert_run(0, "cp mine.c copy/exercises/" SOFTMAX);
}

static void assert_updated(void)
{
    assert_run(0, DIFF "-x exercises copy second && cmp mine.c copy/exercises/" SOFTMAX " &&"
                       "cmp copy/exercises/" PATHS " lessons/" PATHS " &&"
                       "cmp copy/exercises/02-*/*.c lessons/02-*/temperature.c &&"
                       "! find copy -name '*.tmp' | grep .");
}

/* How to make a source of the second release, and what FROM is then. */
static const char *const sources[][2] = {
    {"true", "../second"},
    {"true", "../public.git"},
    {"true", "\"file://$PWD/../public.git\""},
    {"git -C second archive -o ../source.zip HEAD", "../source.zip"},
    {"git -C second archive --prefix='Übung 2/students-main/' -o ../source.zip "
     "--prefix='__MACOSX/Übung 2/._' --add-file=.handout.json --prefix='Übung 2/students-main/' "
     "HEAD",
     "../source.zip"},
    {"mkdir source && cp -R second source/students-main", "../source"},
    {"cp -R second source && find source -type f ! -path '*/.git/*' -exec " TO_CRLF " {} +",
     "../source"},
    /* A classmate's copy gives its release, and none of their work. */
    {"cp -R second source && cp solutions/" PATHS " source/exercises/" PATHS
     " && echo theirs >> source/exercises/02-temperature/temperature.c",
     "../source"},
};

START_TEST(any_source_updates_a_copy_and_leaves_the_work)
{
    start_copy("first");
    assert_run(0, "%s", sources[_i][0]);
    assert_run(0, "cd copy && echo mine >> README.md && echo mine > notes && " UPDATE "--from=%s",
               sources[_i][1]);
    assert_has(output, SHOWN);
    assert_lacks(output, "Another comment");
    assert_has(output, "New lesson: lessons/02-temperature");
    assert_run(0, "cd copy && grep mine README.md.1.bak && rm notes && " UPDATE);
    assert_has(output, "Files added: 0. Files updated: 0.");
    assert_lacks(output, SHOWN);
    assert_updated();
}
END_TEST

START_TEST(a_bare_stub_stays_bare)
{
    start_copy("first");
    assert_run(0, "cd copy && \"$BIN/grader\" reset --lesson=01,06 --hard &&"
                  "echo '/* Mine. */' >> exercises/" SOFTMAX " && " UPDATE "--from=../second");
    assert_has(output, SHOWN);
    assert_has(output, PATHS " had no work in it");
    assert_run(0, "cd copy/exercises && grep Mine " SOFTMAX " && grep 'Another comment' " PATHS
                  " && grep 'The hard way' " PATHS);
}
END_TEST

START_TEST(a_copy_of_a_template_updates_through_make)
{
    start_copy("first");
    assert_run(0, "cd copy && git init -q && " COMMIT " && make -n grade");
    assert_lacks(output, "grader/student/update");
    assert_lacks(output, "archive");
    assert_run(2, "cd copy && make update");
    assert_has(output, "make update FROM=");
    assert_run(0, "cd copy && make update FROM=../public.git");
    assert_has(output, SHOWN);
    assert_updated();
    assert_run(0, "cd copy && git status --short");
    assert_lacks(output, ".update");
}
END_TEST

START_TEST(windows_line_ends_are_no_edit)
{
    start_copy("first");
    assert_run(0, "cd copy && find . -type f ! -name softmax.c ! -name '*.txt' "
                  "-exec " TO_CRLF " {} + && make update FROM=../second &&"
                  "! find . -name '*.bak' | grep .");
    assert_updated();
}
END_TEST

START_TEST(a_pull_leaves_the_work_and_the_next_grade_shows_the_change)
{
    start_copy("clone");
    assert_run(0, "cd copy && %s && git pull -q --no-rebase --no-edit ../public.git",
               _i ? "true" : "git -c core.safecrlf=false commit -qam Work");
    assert_run(0, "cd copy && make -n %s", _i ? "grade" : "watch");
    assert_has(output, "build/bin/stubs >&2");
    assert_run(0, "cd copy && \"$BIN/stubs\"");
    assert_has(output, SHOWN);
    assert_updated();
}
END_TEST

/* How to make a source, and why it is refused. */
static const char *const bad_sources[][2] = {
    {"true", "no such file"},
    {"mkdir source", "not a handout"},
    {"echo text > source", "as a zip"},
    {"git -C second archive --format=zip HEAD | head -c 60000 > source", "Nothing was taken"},
    {"git -C second archive --format=zip -o ../source HEAD docs", "not a handout"},
    {"git -C second archive --format=zip --prefix=../up/ -o ../source HEAD", "leads outside"},
    {"git clone -q second source.d && cd source.d && ln -sf ../../mine.c README.md && " COMMIT
     " && git archive --format=zip -o ../source HEAD",
     "leads outside"},
    {"mkdir source && cp -R first second source", "several handouts"},
    {"cp -R first source", "older than this copy"},
    {HANDOUT "handout --out=source --lesson=02", "lacks lesson 01-softmax"},
    {"ln -s copy source", "this copy itself"},
    {"cp -R second source && " EDIT "'s/\"course\": \"/$&x/' source/" MANIFEST, "another course"},
    {"cp -R second source && " EDIT "'s/\"format\": 1/\"format\": 2/' source/" MANIFEST,
     "later version"},
    {"cp -R second source && " EDIT "'s/\"files\"/\"unfinished\": {}, $&/' source/" MANIFEST,
     "partly written"},
    {"cp -R second source && " EDIT "'s|\"README.md\"|\"../mine.c\"|' source/" MANIFEST, "outside"},
    {"cp -R second source && " EDIT "'s|\"README.md\"|\".Git/config\"|' source/" MANIFEST,
     "outside"},
    {"cp -R second source && ln -sf ../mine.c source/README.md", "leads outside"},
    {"cp -R second source && rm source/lib/new.mk", "lib/new.mk is missing"},
    {"cp -R second source && echo >> source/Makefile", "not as it was handed out"},
    {"cp -R second source && mv copy/docs source.docs && ln -s ../source.docs copy/docs",
     "leads outside"},
    {"cp -R second source && echo 'include Makefile' > copy/GNUmakefile", "Rename yours"},
};

START_TEST(a_bad_source_changes_nothing)
{
    start_copy("second");
    assert_run(0, "rm -rf copy/.git && (%s)", bad_sources[_i][0]);
    mirror("copy", "before", NULL);
    assert_run(2, "cd copy && " UPDATE "--from=../source");
    assert_has(output, bad_sources[_i][1]);
    assert_run(0, "diff -r copy before");
}
END_TEST

START_TEST(an_instructor_may_edit_the_pages_of_a_handout)
{
    start_copy("first");
    assert_run(0,
               "cp -R second source && echo Welcome >> source/README.md && rm -r source/.github &&"
               "cd copy && " UPDATE "--from=../source && grep Welcome README.md && " UPDATE
               "--from=../second && ! find . -name '*.bak' | grep .");
    assert_updated();
}
END_TEST

/* A later release may say more of itself, and keep this program's source anywhere. */
START_TEST(a_later_release_may_have_other_keys_and_another_layout)
{
    start_copy("first");
    assert_run(0,
               "cp -R second source && cd source && mv grader/student/update grader/moved && " EDIT
               "'s|grader/student/update/|grader/moved/|; s/\"format\": 1,/$& \"novel\": "
               "[1],/' " MANIFEST " && " EDIT "'s/\"format\": 1,/$& \"novel\": 1,/' " EARLIER_STUBS
               " data/tables/01-softmax.json");
    const char *const changed[] = {EARLIER_STUBS, "data/tables/01-softmax.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(changed); i++)
        assert_run(0,
                   EDIT
                   "\"s/$(shasum -a 256 < second/%s | cut -c-64)/$(shasum -a 256 < source/%s | cut "
                   "-c-64)/\" source/" MANIFEST,
                   changed[i], changed[i]);
    assert_run(0, "cd copy && " UPDATE "--from=../source && grep novel " MANIFEST " && "
                  "test -f grader/moved/main.c && test ! -e grader/student/update");
    assert_has(output, SHOWN);
}
END_TEST

/* Make a release what the first version of make handout wrote, which had no make update. */
static void make_earliest(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    assert_run(0,
               "rm -r %s/grader/student/update && " EDIT
               "'$_ = \"\" if m{\"(course|seed_mark|release)\":|\"grader/student/update/}' %s",
               folder, path);
}

START_TEST(the_earliest_handouts_reach_the_latest)
{
    start_copy("first");
    make_earliest("copy");
    assert_run(0, "cd second && " UPDATE "--out=../copy");
    assert_has(output, SHOWN);
    assert_updated();

    assert_run(0, "cp -R clone source");
    make_earliest("source");
    assert_run(2, "cd copy && " UPDATE "--from=../source");
    assert_has(output, "older");
    assert_run(0, "cd source && echo part > Makefile.4242.tmp && echo part > " MANIFEST ".7.tmp &&"
                  "head -c 50 ../work > exercises/" SOFTMAX ".4242.tmp &&"
                  "echo mine > exercises/" SOFTMAX
                  ".1.tmp && echo mine > notes.2026.tmp && cd .. &&" HANDOUT
                  "handout --out=source --lesson=02 && rm source/notes.2026.tmp "
                  "source/exercises/" SOFTMAX ".1.tmp && " DIFF "-x " MANIFEST " source second");
}
END_TEST

#ifdef __linux__
#define DYING                                                                                    \
    "ASAN_OPTIONS=verify_asan_link_order=0 LD_LIBRARY_PATH=\"$BIN/../tests\" LD_PRELOAD=die.so " \
    "DIE_AT=%d "

enum {
    KILLED = 128 + 9
};

START_TEST(an_update_that_is_killed_at_any_step_can_be_finished)
{
    int resumed = 0;
    mirror("second", "source", NULL);
    for (int step = 1;; step++) {
        start_copy("first");
        assert_run(0, "echo mine >> copy/README.md");
        if (run("cd copy && " DYING UPDATE "--from=../source", step) != KILLED)
            break;
        g_autofree char *first_output = g_strdup(output);
        if (g_file_test("copy/GNUmakefile", G_FILE_TEST_EXISTS)) {
            resumed++;
            assert_run(2, "cd copy && make grade");
            assert_has(output, "make update");
            assert_run(0, "mv source away && rm -rf copy/build && (cd copy && make update) &&"
                          "mv away source");
        } else {
            assert_run(0, "cd copy && make -n update && " UPDATE "--from=../source");
        }
        ck_assert_msg(strstr(first_output, SHOWN) || strstr(output, SHOWN), "step %d", step);
        assert_run(0, "cd copy && grep mine README.md.1.bak && find . -name '*.bak'");
        ck_assert_str_eq(output, "mine\n./README.md.1.bak\n");
        assert_updated();
    }
    ck_assert_int_gt(resumed, 15);
}
END_TEST

START_TEST(a_handout_that_is_killed_is_completed_by_the_next)
{
    assert_run(0, "cp -R clone source.whole && " HANDOUT "handout --out=source.whole --lesson=02");
    int drafts = 0;
    for (int step = 1;; step += 5) {
        mirror("clone", "source", NULL);
        if (run(DYING HANDOUT "handout --out=source --lesson=02", step) != KILLED)
            break;
        drafts += run("find source -name '*.tmp' | grep .") == 0;
        assert_run(0, HANDOUT
                   "handout --out=source --lesson=02 && diff -r -x .git source source.whole");
    }
    ck_assert_int_gt(drafts, 1);
}
END_TEST
#endif

START_TEST(a_write_removes_abandoned_drafts_and_no_others)
{
    assert_run(0,
               "mkdir drafts && cd drafts && touch .nextok-gone00.tmp .nextok-held00.tmp a.1.tmp");
    int held = open("drafts/.nextok-held00.tmp", O_WRONLY);
    ck_assert_int_eq(flock(held, LOCK_EX), 0);
    write_text("drafts/a", "text");
    assert_run(0, "LC_ALL=C ls -A drafts");
    ck_assert_str_eq(output, ".nextok-held00.tmp\na\na.1.tmp\n");
    close(held);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("update");
    TCase *tests = add_checkout_case(suite, "update");
    tcase_add_unchecked_fixture(tests, make_releases, NULL);
    tcase_add_loop_test(tests, any_source_updates_a_copy_and_leaves_the_work, 0,
                        G_N_ELEMENTS(sources));
    tcase_add_test(tests, a_copy_of_a_template_updates_through_make);
    tcase_add_test(tests, windows_line_ends_are_no_edit);
    tcase_add_test(tests, a_bare_stub_stays_bare);
    tcase_add_loop_test(tests, a_pull_leaves_the_work_and_the_next_grade_shows_the_change, 0, 2);
    tcase_add_loop_test(tests, a_bad_source_changes_nothing, 0, G_N_ELEMENTS(bad_sources));
    tcase_add_test(tests, an_instructor_may_edit_the_pages_of_a_handout);
    tcase_add_test(tests, a_later_release_may_have_other_keys_and_another_layout);
    tcase_add_test(tests, the_earliest_handouts_reach_the_latest);
#ifdef __linux__
    if (sweeping())
        tcase_add_test(tests, an_update_that_is_killed_at_any_step_can_be_finished);
    tcase_add_test(tests, a_handout_that_is_killed_is_completed_by_the_next);
#endif
    tcase_add_test(tests, a_write_removes_abandoned_drafts_and_no_others);
    return suite;
}
