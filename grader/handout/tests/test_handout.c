/* make handout and make submit. */
#include "handout/tests/course.h"

#include "core/base/text.h"
#include "core/verdict/locate.h"

#define SOFTMAX "01-softmax/softmax.c"

enum {
    /* Shorter code, such as "return i;", turns up anywhere by chance. */
    TELLING_LENGTH = 28
};

/* Text without white space or the marks of blanks, so that layout hides nothing. */
static char *squeezed(const char *text)
{
    return text_replace(text, "\\s|/\\*(<<?|>>?)\\*/", "");
}

/* What the pattern's first group holds in each of its matches. */
static GPtrArray *all_matches(const char *text, const char *pattern)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

static void add_secrets(GPtrArray *secrets, const char *path, const char *pattern,
                        const char *public_path)
{
    g_autofree char *text = read_text(path);
    g_autofree char *public_text = read_text(public_path);
    g_autofree char *public = squeezed(public_text);
    g_autoptr(GPtrArray) matches = all_matches(text, pattern);
    FOR_EACH (const char, match, matches) {
        g_autofree char *secret = squeezed(match);
        if (strlen(secret) >= TELLING_LENGTH && !strstr(public, secret))
            g_ptr_array_add(secrets, g_steal_pointer(&secret));
    }
}

/* The filled blanks, the solutions' explanations, the hidden cases, the mistakes and the seed. */
static GPtrArray *course_secrets(void)
{
    GPtrArray *secrets = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Course) course = course_open(NULL);
    FOR_EACH (const struct lesson, lesson, course->lessons) {
        g_autofree char *cases = lesson_path(lesson, "lessons", "cases.json");
        g_autofree char *hidden = lesson_path(lesson, "solutions", "hidden.json");
        g_autofree char *mistakes = lesson_path(lesson, "solutions", "mistakes.json");
        guint before = secrets->len;
        add_secrets(secrets, lesson->solution,
                    "(.*/\\*<\\*/.*|(?s)/\\*<<\\*/.*?/\\*>>\\*/|/\\*!.*?\\*/)", lesson->stub);
        ck_assert_uint_gt(secrets->len, before);
        add_secrets(secrets, hidden, "(\"args\":.*)", cases);
        add_secrets(secrets, mistakes, "(\"edits\":.*)", cases);
    }
    g_ptr_array_add(secrets, g_strdup(course->seed));
    return secrets;
}

static guint count_secrets(const GPtrArray *secrets, const char *folder, const char **example)
{
    assert_run(0, "find %s -type f ! -name '*.npy' -exec cat {} +", folder);
    g_autofree char *everything = squeezed(output);
    guint found = 0;
    FOR_EACH (const char, secret, secrets)
        if (strstr(everything, secret)) {
            *example = secret;
            found++;
        }
    return found;
}

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void assert_links_hold(const char *folder)
{
    g_autoptr(GPtrArray) names = locate_files(folder, NULL);
    size_t checked = 0;
    FOR_EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = g_str_has_suffix(path, ".md") ? read_text(path) : g_strdup("");
        g_autofree char *beside = g_path_get_dirname(path);
        g_autoptr(GPtrArray) links = all_matches(text, "\\]\\(([^):#]+)[)#]");
        assert_lacks(text, "<!--");
        FOR_EACH (const char, link, links)
            ck_assert_msg(has_file(beside, link), "%s links to %s", path, link);
        checked += links->len;
    }
    ck_assert_uint_gt(checked, 5);
}

/* A path with a folder, or a bare name with one of the course's endings. */
#define CITATION                              \
    "(?<![\\w/.:<-])((?:\\.\\./)*(?:[\\w-]+/" \
    ")*[\\w-]+\\.(?:json|npy|md|svg|ini|mk|[ch]))(?![\\w>])"
/* Grading writes build/, and the rest are C's own or other people's. */
#define ELSEWHERE "^(build/.*|(string|math|stdio|llama2)\\.[ch]|(tokenizer|config)\\.json)$"

/* A student can open every file that a lesson speaks of, other than through a link to the web. */
static void assert_citations_hold(const char *folder)
{
    g_autoptr(GPtrArray) pages = files_matching("%s/lessons/*/README.md", folder);
    size_t checked = 0;
    FOR_EACH (const char, page, pages) {
        g_autofree char *whole = read_text(page);
        g_autofree char *text = text_replace(whole, "\\[[^]]*\\]\\(https://[^)]*\\)", "");
        g_autofree char *beside = g_path_get_dirname(page);
        g_autoptr(GPtrArray) citations = all_matches(text, CITATION);
        FOR_EACH (const char, cited, citations)
            ck_assert_msg(has_file(beside, cited) || has_file(folder, cited) ||
                              g_regex_match_simple(ELSEWHERE, cited, 0, 0),
                          "%s cites %s", page, cited);
        checked += citations->len;
    }
    ck_assert_uint_ge(pages->len, 15);
    ck_assert_uint_gt(checked, pages->len);
}

START_TEST(a_whole_handout_holds_no_answer_and_grades)
{
    assert_run(0, "cp solutions/" SOFTMAX " exercises/" SOFTMAX " &&\n"
                  "for litter in softmax.c.1.bak answer.c notes.md; do\n"
                  "    cp solutions/" SOFTMAX " lessons/01-softmax/$litter\n"
                  "done && " HANDOUT "handout --out=whole");
    g_autoptr(GPtrArray) secrets = course_secrets();
    const char *example = "";
    ck_assert_uint_eq(count_secrets(secrets, "solutions", &example), secrets->len);
    guint leaked = count_secrets(secrets, "whole", &example);
    ck_assert_msg(leaked == 0, "%u secrets are in the handout, such as %s", leaked, example);
    assert_run(1, "find whole | grep -E 'solutions|hidden|mistakes|seed|figures|\\.bak|\\.git$|"
                  "/(decoding|counting|author|teach|handout|tests|bench)(/|$)'");
    assert_links_hold("whole");
    assert_citations_hold("whole");

    /* Optimising the transformer's kernels a second time would show nothing new. */
    g_setenv("CFLAGS", "-O0", TRUE);
    assert_run(0, "cd whole && make help");
    assert_has(output, "make submit");
    assert_run(1, "cd whole && make help | grep -E 'make (tables|handout|class|lesson|lint) '");
    assert_run(0, "cd whole && make test");
    assert_has(output, " 0 of ");
    assert_has(output, "visible cases only");
    assert_run(0, "cd whole && cp -R ../solutions answers && make grade FROM=answers STRICT=1 %s",
               sweeping() ? "" : "LESSON=01,14");
    assert_run(0, "cd whole && make submit LESSON=01 && test -f build/submission.zip");
    if (sweeping())
        assert_run(0, "cd whole && make generate FROM=answers SEED=1 DATA=story");
}
END_TEST

START_TEST(the_seed_is_made_once_and_changes_nothing_in_a_handout)
{
    assert_run(0, HANDOUT "handout --out=one --lesson=06");
    assert_has(output, "Made solutions/seed");
    assert_run(0, "mv solutions/seed first && " HANDOUT "handout --out=two --lesson=06 --new-seed");
    assert_run(1, "cmp first solutions/seed");
    assert_run(0, "diff -r -x .handout.json one two");
    assert_run(0, "cp solutions/seed second && " HANDOUT "handout --out=two --lesson=06 && "
                  "cmp second solutions/seed");
    assert_links_hold("one");
    assert_run(0, HANDOUT "handout --out=two");
    assert_has(output, "holds lesson 06.");
}
END_TEST

START_TEST(a_later_release_keeps_work_and_earlier_lessons)
{
    assert_run(0, "mkdir -p 'a term/.git' && echo theirs > 'a term/README.md' && " HANDOUT
                  "handout --out='a term' --lesson=01 --decoding");
    assert_run(0, "cd 'a term' && grep theirs README.md.1.bak && test -f lib/decoding/sampler.c &&"
                  "echo '/* mine */' >> exercises/" SOFTMAX " && echo mine >> lessons/" SOFTMAX
                  " && echo mine >> lib/decoding/stop.c");
    edit_text("solutions/" SOFTMAX, "#include", "/* A fix. */\n#include");
    assert_run(2, HANDOUT "handout --out='a term' --lesson=06");
    assert_has(output, "run `make tables`");
    assert_run(0, "\"$BIN/author\" tables --lesson=01 && " HANDOUT
                  "handout --out='a term' --lesson=06");
    assert_has(output,
               "kept     exercises/" SOFTMAX ", which has been edited; its stub has changed");
    assert_has(output, "holds lessons 01 06.");
    assert_run(0,
               "cd 'a term' && grep mine exercises/" SOFTMAX " && grep mine lessons/" SOFTMAX
               ".1.bak && grep 'A fix' lessons/" SOFTMAX " && grep mine lib/decoding/stop.c.1.bak"
               " && ! test -e lib/decoding/sampler.c");

    /* A stub that a Windows checkout has only given other line ends is still brought up to date. */
    assert_run(0, "sed 's/$/\r/' lessons/06-paths/paths.c > 'a term/exercises/06-paths/paths.c'");
    edit_text("solutions/06-paths/paths.c", "#include", "/* A fix. */\n#include");
    assert_run(0, "\"$BIN/author\" tables --lesson=06 && " HANDOUT
                  "handout --out='a term' --lesson=06 && "
                  "grep 'A fix' 'a term/exercises/06-paths/paths.c'");
}
END_TEST

/* Each leaves a generated file of lesson 06 out of date. */
static const char *const late_edits[][3] = {
    {"solutions/06-paths/paths.c", "#include", "/* A fix. */\n#include"},
    {"lessons/06-paths/paths.c", "#include", "/* A fix. */\n#include"},
    {"data/tables/06-paths.json", "{", "{ "},
    {"lessons/06-paths/README.md", "<!--/-->", "0<!--/-->"},
};

START_TEST(an_edit_after_one_handout_is_noticed_by_the_next)
{
    assert_run(0, "for i in 1 2; do " HANDOUT "handout --out=out --lesson=06 || exit; done");
    edit_text(late_edits[_i][0], late_edits[_i][1], late_edits[_i][2]);
    assert_run(2, HANDOUT "handout --out=out --lesson=06");
    assert_has(output, "run `make tables`");
}
END_TEST

START_TEST(a_handout_has_the_settings_of_its_own_lessons)
{
    write_text("lessons/course.ini", "; a private remark\n[course]\ntitle = *Tokens* <b>\n"
                                     "seed = unguessable\nvisible_percent = 25\n"
                                     "[points]\n06 = 8\n14 = 30\n[caps]\ncall_ms = 700\n"
                                     "[assignment week one]\nlessons = 06\n"
                                     "[assignment later]\nlessons = 07-09\n");
    assert_run(0, HANDOUT "handout --out=set --assignment='Week One' && "
                          "cat set/README.md set/lessons/course.ini");
    assert_has(output, "# \\*Tokens\\* \\<b\\>");
    assert_has(output, "ASSIGNMENT='week one'");
    assert_has(output, "75% are for **hidden");
    assert_has(output, "700 ms");
    assert_lacks(output, "unguessable");
    assert_lacks(output, "private remark");
    assert_run(0, "cd set && \"$BIN/submit\" submit --assignment='week one'");
    assert_has(output, "Visible score: 0/2.");
}
END_TEST

static const char *const bad_calls[][2] = {
    {"", "make handout OUT="},
    {"--out=.", "holds solutions/"},
    {"--out=data", "is not a handout"},
    {"--out=Makefile", "Makefile"},
    {"--out=new --assignment=nine", "There is no assignment \"nine\""},
    {"--out=new --assignment=nine --lesson=01", "not both"},
    {"--out=new --lesson=99", "There is no lesson \"99\""},
    {"--out=future", "format"},
    {"--out=renamed", "lost or renamed"},
};

START_TEST(a_bad_call_writes_nothing)
{
    write_text("future/.handout.json", "{\"format\": 2}");
    write_text("renamed/.handout.json", "{\"format\": 1, \"lessons\": [\"01-old\"]}");
    assert_run(2, HANDOUT "handout %s", bad_calls[_i][0]);
    assert_has(output, bad_calls[_i][1]);
    assert_run(1, "test -e new || test -e data/Makefile || test -e renamed/Makefile");
}
END_TEST

START_TEST(an_emptied_clone_is_no_place_for_a_handout)
{
    write_text("clone/solutions/x.c", "an answer");
    assert_run(2,
               "(cd clone && git init && git add . && git -c user.name=A -c user.email=a@b commit "
               "-m Start && rm -r solutions) && " HANDOUT "handout --out=clone --lesson=06");
    assert_has(output, "git history");
}
END_TEST

/* The versions before 5 declare a Node that GitHub's runners no longer have. */
START_TEST(the_workflow_uses_no_retired_action)
{
    assert_run(0, "grep uses: grader/handout/templates/student/grade.yml");
    g_autofree char *version = text_match(output, "\\A[ -]*uses: actions/checkout@v(\\d+)\\n\\z");
    ck_assert_msg(version && g_ascii_strtoull(version, NULL, 10) >= 5, "%s", output);
}
END_TEST

START_TEST(every_line_of_the_allow_list_matches_a_file)
{
    assert_run(0, "sed -e '/^#/d' -e 's/@id@/*/' -e 's/@header@/*.h/' grader/handout/contents.txt |"
                  "grep -v -e 'png,jpg}$' -e 'seed$' | while read -r group pattern name; do\n"
                  "    bash -c \"ls $pattern\" >/dev/null || exit\n"
                  "done");
}
END_TEST

START_TEST(submit_packs_the_work_as_it_is)
{
    assert_run(0, "cp solutions/" SOFTMAX " exercises/" SOFTMAX " && "
                  "echo broken > exercises/02-temperature/temperature.c && "
                  "rm exercises/03-sampling/sampling.c && echo mine >> lessons/04-top-k/top_k.c && "
                  "\"$BIN/submit\" submit --lesson=01-04 --out='my work.zip'");
    assert_has(output, "4/4  passed, 0 blanks left");
    assert_has(output, "does not compile");
    assert_has(output, "LEFT OUT");
    assert_has(output, "lessons/04-top-k/top_k.c, which is NOT in the zip");
    assert_has(output, "Visible score: 4/16.");
    assert_run(0, "unzip -Z1 'my work.zip'");
    ck_assert_str_eq(output, "exercises/" SOFTMAX "\nexercises/02-temperature/temperature.c\n"
                             "exercises/04-top-k/top_k.c\n");
    assert_run(0, "unzip -p 'my work.zip' exercises/" SOFTMAX " | cmp - solutions/" SOFTMAX);

    assert_run(2, "\"$BIN/submit\" submit --lesson=03");
    assert_has(output, "nothing to pack");
    assert_run(2, "\"$BIN/submit\" submit --lesson=01 --out=exercises/" SOFTMAX);
    assert_run(0, "cmp exercises/" SOFTMAX " solutions/" SOFTMAX);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("handout");
    TCase *handout = add_checkout_case(suite, "handout");
    tcase_add_test(handout, a_whole_handout_holds_no_answer_and_grades);
    tcase_add_test(handout, the_seed_is_made_once_and_changes_nothing_in_a_handout);
    tcase_add_test(handout, a_later_release_keeps_work_and_earlier_lessons);
    tcase_add_loop_test(handout, an_edit_after_one_handout_is_noticed_by_the_next, 0,
                        G_N_ELEMENTS(late_edits));
    tcase_add_test(handout, a_handout_has_the_settings_of_its_own_lessons);
    tcase_add_loop_test(handout, a_bad_call_writes_nothing, 0, G_N_ELEMENTS(bad_calls));
    tcase_add_test(handout, an_emptied_clone_is_no_place_for_a_handout);
    tcase_add_test(handout, the_workflow_uses_no_retired_action);
    tcase_add_test(handout, every_line_of_the_allow_list_matches_a_file);
    tcase_add_test(add_course_case(suite, "submit"), submit_packs_the_work_as_it_is);
    return suite;
}
