/* The generator, on the real course and on a small one that each test writes. */
#include "site/site.h"
#include "site/typeset.h"
#include "tests/support.h"

#include <unistd.h>

#define LESSON "lessons/01-first/README.md"

static char *top, *folder, *page;
static GString *problems;

static void enter_small_course(void)
{
    top = g_get_current_dir();
    folder = g_dir_make_tmp("nextok site XXXXXX", NULL);
    problems = g_string_new(NULL);
    ck_assert_int_eq(chdir(folder), 0);
    write_text(INDEX_FILE, "# Lessons\n\n[One](01-first/README.md)\n");
    write_text("engine.wasm", "module");
    write_text("data/tables/01-first.figures.json",
               "{\"format\": 1, \"figures\": {\"work\": \"5,050\", "
               "\"share\": \"54.2%\", \"word\": \"a\"}}");
}

static void leave_small_course(void)
{
    ck_assert_int_eq(chdir(top), 0);
    files_remove(folder);
}

/* Write the site with this as its lesson, and read that page back. */
static void publish(const char *markdown)
{
    write_text(LESSON, markdown);
    g_autofree char *assets = g_build_filename(top, "grader/site/pages", NULL);
    g_string_truncate(problems, 0);
    site_write(&(struct site_options){"A <course>", assets, "engine.wasm", "out", NULL, NULL},
               problems);
    g_free(page);
    page = file_read("out/01-first/index.html", NULL);
    ck_assert_ptr_nonnull(page);
}

START_TEST(a_lesson_gets_its_frame_anchors_and_figures)
{
    publish("# 01. First\n\n## Größe, `x` & y\n\nIt is <!--=share-->54.2%<!--/-->, "
            "{{title}}.\n\n## Größe, `x` & y\n\n| a |\n|---|\n| `|` |\n");
    ck_assert_str_eq(problems->str, "");
    assert_has(page, "<title>01. First · nextok</title>");
    assert_has(page, "A &lt;course&gt;");
    assert_has(page, "aria-current=\"page\"><span class=\"number\">01</span> First</a>");
    assert_has(page, "href=\"#größe-x--y\"");
    assert_has(page, "id=\"größe-x--y-1\"");
    assert_has(page, "It is 54.2%, {{title}}.");
    assert_lacks(page, "engine.js");
}
END_TEST

START_TEST(a_lesson_saved_on_windows_reads_the_same)
{
    const char *text = "# 01. First\n\n**Predict.** So?\n\n<details>\n<summary>Answer</summary>\n"
                       "<!--choice\nYes | right\nNo | Hm.\n-->\n\nYes.\n\n</details>\n";
    publish(text);
    g_autofree char *clean = g_strdup(page);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *joined = g_strjoinv("\r\n", lines);
    g_autofree char *saved = g_strconcat("\xEF\xBB\xBF", joined, NULL);
    publish(saved);
    ck_assert(strcmp(page, clean) == 0);
}
END_TEST

START_TEST(markup_in_a_lesson_stays_text)
{
    publish("# `</h1>`\n\nA </h1> token<br>\n\n<script>alert(1)</script>\n\n"
            "[x](javascript:alert(1)) ![far \"](https://example.org/a.png) \xFF\n");
    assert_has(page, "A &lt;/h1&gt; token<br>");
    assert_has(page, "&lt;script&gt;alert(1)");
    assert_has(page, "<title>&lt;/h1&gt;");
    assert_has(page, "<a href=\"https://example.org/a.png\">far &quot;</a>");
    assert_lacks(page, "javascript:");
}
END_TEST

START_TEST(links_are_followed_but_never_to_an_answer)
{
    write_text("lessons/01-first/x.c", "return ____;\n");
    write_text("lessons/01-first/a tree.svg", "<svg/>");
    write_text("exercises/01-first/x.c", "return SECRET;\n");
    write_text("solutions/01-first/x.c", "return SECRET;\n");
    write_text("solutions/01-first/x.svg", "SECRET");
    write_text("docs/guide.md",
               "# Guide\n\n[Authors](authors.md) [back](../lessons/01-first/#top)\n");
    write_text("docs/authors.md", "SECRET");
    ck_assert_int_eq(symlink("../../solutions/01-first/x.c", "lessons/01-first/y.c"), 0);
    publish("[mine](../../exercises/01-first/x.c) [theirs](../../solutions/01-first/x.c) [y](y.c)\n"
            "![A\ntree](a%20tree.svg) ![no](/solutions/01-first/x.svg) [up](../../..)\n"
            "[guide](../../docs/guide.md#guide)\n");
    ck_assert_str_eq(problems->str, "");
    assert_has(page, "<a href=\"../01-first/x.c.html\">mine</a> theirs y\n");
    assert_has(page, "<img src=\"../01-first/a%20tree.svg\" alt=\"A tree\"></a> no up\n");
    assert_has(page, "href=\"../docs/guide.html#guide\"");
    g_autofree char *guide = file_read("out/docs/guide.html", NULL);
    assert_has(guide, "Authors <a href=\"../01-first/index.html#top\">");

    g_autoptr(GPtrArray) written = files_matching("out/*/*.*");
    ck_assert_uint_gt(written->len, 4);
    for (guint i = 0; i < written->len; i++) {
        g_autofree char *text = file_read(written->pdata[i], NULL);
        assert_lacks(text, "SECRET");
    }
}
END_TEST

START_TEST(questions_take_their_values_from_the_tables)
{
    publish("**Aside.** No.\n\n**Predict.** How many?\n\n> Of these.\n\n<details>\n"
            "<summary>Answer</summary>\n<!--number work\nshare | Not e^x <b>.\n−2 | No.\n-->\n\n"
            "Many.\n\n</details>\n\n<details>\n<summary>Answer</summary>\n"
            "<!--choice\nA | Think of |p|.\nB | right\n-->\n\n</details>\n");
    ck_assert_str_eq(problems->str, "");
    assert_has(page, "<section class=\"question\">\n<p><strong>Predict.");
    assert_has(page, "hidden data-value=\"5050\">");
    assert_has(page, "<template data-value=\"54.2%\">Not e<sup>x</sup> &lt;b&gt;.</template>");
    assert_has(page, "data-value=\"-2\"");
    assert_has(page, "</section>\n<section class=\"question\">\n<form class=\"choice\"");
    assert_has(page, "<button>A</button><template>Think of |p|.</template>\n<button data-right>B");
}
END_TEST

START_TEST(an_explorer_brings_its_scripts_and_data)
{
    g_autofree char *grammar = g_build_filename(top, "data/grammar.json", NULL);
    ck_assert(file_copy(grammar, "data/grammar.json", NULL));
    publish("# 01. First\n\n<!--explorer variety t=2-->\n");
    ck_assert_str_eq(problems->str, "");
    assert_has(page, "data-start=\" t=2\"");
    assert_has(page, "src=\"../assets/explore-variety.js\"");
    g_autofree char *data = file_read("out/assets/data/grammar.js", NULL);
    assert_has(data, "\"labels\":[\".\",\"bird\"");
    g_autofree char *list = file_read("out/explorers.html", NULL);
    assert_has(list, "href=\"01-first/index.html#explore-variety\">01. First");
}
END_TEST

START_TEST(the_labels_of_data_sets_follow_the_data)
{
    const char *set = "{\"format\": 1, \"kind\": \"distribution\", \"origin\": \"recorded\", "
                      "\"model\": \"Mine {prompt}\", \"prompt\": \"Über\\nallen <Gipfeln> ist "
                      "heute endlich\", \"tokens\": [{\"token\": \"a\", \"logit\": 1}, "
                      "{\"token\": \"b\", \"logit\": 0}, {\"token\": \"c\", \"logit\": 0}]}";
    write_text("data/five-words.json", set);
    write_text("data/eight-words.json", set);
    write_text("data/parcel.json", set);
    publish("<!--explorer drawing-->\n");
    ck_assert_str_eq(problems->str, "");
    assert_has(page, "The toy: 3 words");
    assert_has(page, "“Über allen &lt;Gipfeln&gt; ist…” (Mine {prompt})");
}
END_TEST

/* The real course, through the program itself. */
START_TEST(a_part_of_the_course_is_published_without_the_rest)
{
    static const char *const parts[][3] = {
        {"--assignment=basics", "00-primer 01-softmax 02-temperature 03-sampling",
         "0[4-9]-|1[0-4]-"},
        {"--lesson=07", "00-primer 07-beam", "0[1-689]-|1[0-4]-"},
    };
    g_autofree char *command =
        g_strdup_printf("set -e; \"$0\" %s \"$1/engine.wasm\" \"$1/out\" >&2; cd \"$1/out\"\n"
                        "echo [0-9]*; ls assets assets/data\n"
                        "grep -rlE '(href|src)=\"([./]*)(%s)' . | sed 's/^/dead link in /'\n"
                        "grep -l 'KV cache' index.html explorers.html | sed 's/^/listed in /'",
                        parts[_i][0], parts[_i][2]);
    const char *argv[] = {"sh", "-c", command, SITE_PROGRAM, folder, NULL};
    g_autofree char *listing = NULL;
    ck_assert(g_spawn_sync(top, (char **)argv, NULL,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing,
                           NULL, NULL, NULL));
    g_autofree char *first = g_strndup(listing, strcspn(listing, "\n"));
    ck_assert_str_eq(first, parts[_i][1]);
    assert_lacks(listing, " in ");
    assert_lacks(listing, "explore-kv-cache.js");
    ck_assert_int_eq(strstr(listing, "two-steps.js") != NULL, _i == 1);
    ck_assert_int_eq(strstr(listing, "eight-words.js") != NULL, _i == 0);
}
END_TEST

#define FOLD "<details>\n<summary>Answer</summary>\n"
static const char *const faults[][2] = {
    {"Text.\n\n[x](gone.md)\n", LESSON ":3: the link to gone.md leads nowhere"},
    {"<!--explorer magic-->\n", "there is no explorer called magic"},
    {"<!--explorer kv-cache-->\n\n<!--explorer kv-cache-->\n", "kv-cache is here twice"},
    {"See <!--explorer tree-->\n", "needs a line to itself"},
    {"<!--explorer variety-->\n", "needs the data set grammar"},
    {"<!--number 1-->\n", "must directly follow its <summary>"},
    {FOLD "<!--number word\n-->\n", "word is neither a number nor a figure"},
    {FOLD "<!--number 1\n2\n-->\n", "expected \"answer | reply\""},
    {FOLD "<!--choice\nA | No.\n\nB | right\n-->\n", "a blank line may have cut it"},
    {FOLD "<!--choice\nA | No.\n-->\n", "no option is marked"},
};

START_TEST(a_fault_in_a_lesson_is_named)
{
    publish(faults[_i][0]);
    assert_has(problems->str, faults[_i][1]);
}
END_TEST

static const char *const blocks[][3] = {
    {"text", "s = p ÷ length^α\n", "<i>s</i> <i>= p ÷ length<sup>α</sup></i></span></p>"},
    {"text", "e^((a − b) ÷ T) < 10^−3.\n", "e<sup>(a − b) ÷ T</sup> &lt; 10<sup>−3</sup>."},
    {"text", "a = 1     b = 2\n", "<i>= 1</i></span><span><i>b</i>"},
    {"text", "a    = 1\nb = 2\n", "<i>a</i> <i>= 1</i></span></p>\n<p><span><i>b"},
    {"text", "a = e^x\n    b\n", "<code>a = e^x\n"},
    {"sh", "make <x>\n", "<code>make &lt;x&gt;\n"},
    {"c", "/* if \"\n */ x<____\n",
     "\"comment\">/* if &quot;\n */</span> x&lt;<span class=\"blank\">"},
    {"c", "size_t x2 = 1e3;\n", "\"keyword\">size_t</span> x2 = <span class=\"number\">1e3<"},
    {"c", "f(\"\\\" // if\");\n", "\"string\">&quot;\\&quot; // if&quot;</span>);"},
};

START_TEST(formulas_and_code_are_typeset)
{
    g_autofree char *html = typeset_block(blocks[_i][0], blocks[_i][1]);
    assert_has(html, blocks[_i][2]);
}
END_TEST

START_TEST(the_real_course_has_no_fault)
{
    g_autofree char *engine = g_build_filename(folder, "engine.wasm", NULL);
    ck_assert_int_eq(chdir(top), 0);
    size_t pages = site_write(
        &(struct site_options){"Course", "grader/site/pages", engine, folder, NULL, NULL},
        problems);
    ck_assert_msg(problems->len == 0, "%.3000s", problems->str);
    ck_assert_uint_gt(pages, 14);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("site generator");
    TCase *tests = tcase_create("pages");
    tcase_set_timeout(tests, 60);
    tcase_add_checked_fixture(tests, enter_small_course, leave_small_course);
    tcase_add_test(tests, a_lesson_gets_its_frame_anchors_and_figures);
    tcase_add_test(tests, a_lesson_saved_on_windows_reads_the_same);
    tcase_add_test(tests, markup_in_a_lesson_stays_text);
    tcase_add_test(tests, links_are_followed_but_never_to_an_answer);
    tcase_add_test(tests, questions_take_their_values_from_the_tables);
    tcase_add_test(tests, an_explorer_brings_its_scripts_and_data);
    tcase_add_test(tests, the_labels_of_data_sets_follow_the_data);
    tcase_add_loop_test(tests, a_part_of_the_course_is_published_without_the_rest, 0, 2);
    tcase_add_loop_test(tests, a_fault_in_a_lesson_is_named, 0, G_N_ELEMENTS(faults));
    tcase_add_loop_test(tests, formulas_and_code_are_typeset, 0, G_N_ELEMENTS(blocks));
    tcase_add_test(tests, the_real_course_has_no_fault);
    suite_add_tcase(suite, tests);
    return suite;
}
