/* make quiz, on one lesson. make test-quiz sits every question of every lesson. */
#include "core/base/text.h"
#include "core/pack/manifest.h"
#include "tests/support.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <math.h>

#define QUIZ "\"$BIN/quiz\" "
#define WRITE QUIZ "write --lesson=05 "
#define QUESTIONS "solutions/05-top-p/quiz.json"

static void add_style(void)
{
    assert_run(0, "mkdir -p grader/quiz && cp \"$TOP/grader/quiz/quiz.css\" grader/quiz");
}

/* Most tests need only the question that works out top-p, which starts the fewest workers. */
static void keep_first_question(void)
{
    json_auto_t *file = json_read(QUESTIONS, NULL);
    json_t *questions = json_object_get(file, "questions");
    while (json_array_size(questions) > 1)
        json_array_remove(questions, 1);
    json_t *mistakes = json_object_get(json_array_get(questions, 0), "mistakes");
    while (json_array_size(mistakes) > 4)
        json_array_remove(mistakes, 4);
    ck_assert(json_write(QUESTIONS, file, NULL));
}

/* The value of an XPath expression in a file, which must be well-formed. */
static char *evaluate(const char *path, const char *expression)
{
    xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET);
    ck_assert_msg(document, "%s is not XML", path);
    xmlXPathContext *context = xmlXPathNewContext(document);
    xmlXPathObject *value = xmlXPathEvalExpression((const xmlChar *)expression, context);
    xmlChar *text = xmlXPathCastToString(value);
    char *copy = g_strdup((const char *)text);
    xmlFree(text);
    xmlXPathFreeObject(value);
    xmlXPathFreeContext(context);
    xmlFreeDoc(document);
    return copy;
}

#define assert_xpath(path, expression, expected)             \
    do {                                                     \
        g_autofree char *found = evaluate(path, expression); \
        ck_assert_str_eq(found, expected);                   \
    } while (0)

#define ANY(name) "*[local-name()='" name "']"

/* Two options on one line would point to it. */
static void assert_changes_are_on_different_lines(const char *sheets)
{
    g_autofree char *shared = text_match(sheets, "<li>(Line \\d+ ).*\\n(?:<li>.*\\n)*<li>\\1");
    assert_has(sheets, "<li>Line ");
    ck_assert_msg(!shared, "two options change %s", shared);
}

START_TEST(the_four_files_agree_and_the_sheets_hold_no_answer)
{
    assert_run(0, WRITE "--out='a quiz' --versions=2");
    assert_has(output, "3 questions in 2 versions");
    assert_has(output, "shows code from the solutions, in 2 of its 3 questions");
    g_autofree char *sheets = read_text("a quiz/quiz.html");
    g_autofree char *key = read_text("a quiz/key.html");
    assert_has(key, "This is the result of a known mistake: \u201cYou");
    assert_has(key, "shows code from the solutions");
    const char *const secrets[] = {"You ", "known mistake", "crossing", "<!--", "/* 1", "/*!"};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++)
        assert_lacks(sheets, secrets[i]);
    assert_changes_are_on_different_lines(sheets);

    const char *moodle = "a quiz/moodle.xml";
    assert_xpath(moodle, "count(/quiz/question[@type='category'])", "3");
    assert_xpath(moodle, "count(//question[count(answer)=4][count(answer[@fraction=100])=1])", "6");
    assert_xpath(moodle, "count(//answer[@fraction=0][feedback/text=''])", "0");
    assert_run(0, "unzip -q 'a quiz/qti.zip' -d qti && cp qti/*/nextok*.xml qti.xml");
    assert_xpath(
        "qti.xml",
        "count(//" ANY("section") "[count(" ANY("item") ")=2]"
                                                        "[*/*/" ANY("selection_number") "=1])",
        "3");
    g_autofree char *listed = evaluate("qti/imsmanifest.xml", "string(//" ANY("file") "/@href)");
    assert_run(0, "cmp qti.xml 'qti/%s'", listed);

    /* The first question of both files is version 1 of the same one. */
    g_autofree char *letter = text_match(key, "05-top-p/nucleus</td><td><b>(.)");
    g_autofree char *before = g_strdup_printf("%d", *letter - 'A');
    assert_xpath(moodle, "count((//answer[@fraction=100])[1]/preceding-sibling::answer)", before);
    assert_xpath("qti.xml",
                 "count((//" ANY("item") ")[1]//" ANY("response_label") "[@ident < (//" ANY(
                     "setvar") ")[1]/../*/" ANY("varequal") "])",
                 before);
}
END_TEST

static char *printed(const char *sheet, const char *name, int index)
{
    g_autofree char *pattern = g_strdup_printf("data-of=\"%s\\[%d]\">(.*?)</span>", name, index);
    return text_match(sheet, pattern);
}

static long hundredths(const char *text)
{
    return lround(100 * g_ascii_strtod(text, NULL));
}

/* Top-p in whole numbers, from the printed table. Fails if a boundary or a tie decides. */
static char *nucleus_of(const char *sheet)
{
    g_autofree char *p = text_match(sheet, "data-of=\"p\">(.*?)<");
    long probs[6];
    for (int i = 0; i < 6; i++) {
        g_autofree char *number = printed(sheet, "probs", i);
        probs[i] = hundredths(number);
    }
    GString *kept = g_string_new(NULL);
    for (int i = 0; i < 6; i++) {
        long larger = 0, equal = 0;
        for (int j = 0; j < 6; j++) {
            larger += probs[j] > probs[i] ? probs[j] : 0;
            equal += j != i && probs[j] == probs[i] ? probs[j] : 0;
        }
        ck_assert_msg(larger > hundredths(p) || larger + equal < hundredths(p), "%s", sheet);
        g_autofree char *name = printed(sheet, "tokens", i);
        if (larger < hundredths(p))
            g_string_append_printf(kept, "%s%s", kept->len ? ", " : "", name);
    }
    return g_string_free(kept, FALSE);
}

START_TEST(each_version_has_its_own_numbers_and_one_right_option)
{
    keep_first_question();
    assert_run(0, WRITE "--out=out --versions=20");
    g_autofree char *page = read_text("out/quiz.html");
    g_autofree char *key = read_text("out/key.html");
    g_auto(GStrv) sheets = g_strsplit(page, "<article>", -1);
    g_autoptr(GHashTable) tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned letters = 0;
    for (int version = 1; version <= 20; version++) {
        const char *sheet = sheets[version];
        ck_assert(g_hash_table_add(tables, text_match(sheet, "(?s)(<table.*?)<ol")));
        g_autofree char *kept = nucleus_of(sheet);
        g_autofree char *right = g_strdup_printf("<span data-of=\"keep\">%s</span></li>", kept);
        g_autofree char *row = g_strdup_printf("<tr><th>%d</th><td>(.)", version);
        g_autofree char *letter = text_match(key, row);
        g_auto(GStrv) options = g_strsplit(sheet, "<li>", 6);
        for (int i = 0; i < 4; i++)
            ck_assert_int_eq(g_str_has_prefix(options[i + 1], right), *letter == 'A' + i);
        letters |= 1U << (*letter - 'A');
    }
    /* Three of the four letters, since one is missing from 20 versions once in 80 seeds. */
    ck_assert_int_ge(__builtin_popcount(letters), 3);
}
END_TEST

START_TEST(only_the_private_seed_gives_the_same_quiz)
{
    keep_first_question();
    assert_run(0, WRITE "--out=first --versions=2");
    assert_has(output, "Made solutions/seed");
    assert_run(0, WRITE "--out=more --versions=3");
    g_autofree char *first = read_text("first/quiz.html");
    g_autofree char *more = read_text("more/quiz.html");
    *strstr(first, "</body>") = '\0';
    ck_assert(g_str_has_prefix(more, first));

    assert_run(0, "cp -R first again && " WRITE "--out=again --versions=2 --seed=retake");
    assert_run(1, "cmp first/quiz.html again/quiz.html");
    assert_run(0, "cmp first/key.html again/key.html.1.bak");
    assert_run(0, "rm solutions/seed && " WRITE "--out=guess --versions=2 --seed=retake");
    assert_run(1, "cmp again/quiz.html guess/quiz.html");

    write_text("solutions/released.json", "{\"format\": 1, \"seed_sha256\": \"another\"}");
    assert_run(2, WRITE "--out=lost");
    assert_has(output, "solutions/seed has changed");
}
END_TEST

START_TEST(an_edited_data_set_is_followed_and_its_words_stay_text)
{
    keep_first_question();
    edit_text("data/eight-words.json", "\"mat\"", "\"<b>]]>&{p}\"");
    edit_text("data/eight-words.json", "The cat sat on the", "<script>\\u0001 *Le chat*");
    edit_text(QUESTIONS, "Top-p keeps", "<img src=x> keeps");
    assert_run(0,
               WRITE "--out=out --versions=2 && unzip -q out/qti.zip && cp nextok*/n*.xml qti.xml");
    g_autofree char *sheets = read_text("out/quiz.html");
    g_autofree char *moodle = evaluate("out/moodle.xml", "string(//questiontext)");
    g_autofree char *qti = evaluate("qti.xml", "string(//" ANY("mattext") ")");
    const char *const texts[] = {sheets, moodle, qti};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_has(texts[i], "<code>&lt;b&gt;]]&gt;&amp;{p}</code>");
        assert_has(texts[i], "&lt;script&gt;");
        assert_has(texts[i], "*Le chat*");
        assert_has(texts[i], "&lt;img src=x&gt;");
    }
}
END_TEST

START_TEST(a_lesson_may_have_no_questions)
{
    keep_first_question();
    assert_run(0, "rm solutions/04-top-k/quiz.json && " QUIZ "check --lesson=04");
    assert_run(2, QUIZ "write --lesson=04 --out=out");
    assert_has(output, "nothing to ask");
    assert_run(0, QUIZ "write --lesson=04-05 --out=out --versions=1");
    assert_has(output, "04-top-k has no questions");
}
END_TEST

START_TEST(a_bad_setting_writes_nothing)
{
    assert_run(2, WRITE);
    assert_has(output, "Say where the quiz goes");
    assert_run(2, WRITE "--out=out --versions=0");
    assert_has(output, "from 1 to 1000");
    assert_run(2, "mkdir students && touch students/" MANIFEST " && " WRITE "--out=students/quiz");
    assert_has(output, "is a handout");
    assert_run(0, "test ! -e out && test ! -e students/quiz && test ! -e solutions/seed");
}
END_TEST

static const char *const bad_edits[][3] = {
    {"\"kind\"", "\"sort\"", "sort"},
    {"\"never-adds-up\"", "\"fixed-bar\"", "nucleus: mistakes.json has no mistake of top_p_mask"},
    {"p = {p}", "p = {q}", "{q} is neither an argument"},
    {"p = {p}", "some p", "p varies, but is in neither the text nor the table"},
    {"\"round\": {\"probs\"", "\"round\": {\"prob\"", "no numbers called prob"},
    {"\"step\": 0.05, \"vary\"", "\"step\": 0.5, \"vary\"",
     "6 numbers of probs cannot add up to 1"},
    {"\"answer\"", "\"supply\": {\"log\": [0]}, \"answer\"", "at which it is finite"},
    {"\"starts-with-the-worst\"", "\"never-adds-up\"", "already a mistake called never-adds-up"},
    {"\"kind\": \"result\"", "\"kind\": \"code\"", "top-p also shows the code of top_p_mask"},
};

START_TEST(a_flaw_in_the_file_is_named)
{
    edit_text(QUESTIONS, bad_edits[_i][0], bad_edits[_i][1]);
    assert_run(1, QUIZ "check --lesson=05");
    assert_has(output, QUESTIONS);
    assert_has(output, bad_edits[_i][2]);
}
END_TEST

START_TEST(a_question_that_always_sits_on_a_boundary_is_refused)
{
    write_text(QUESTIONS,
               "{\"format\": 1, \"questions\": [{\"id\": \"edge\", \"kind\": \"result\","
               "\"function\": \"min_p_mask\", \"text\": \"{probs} at {ratio}?\","
               "\"answer\": \"{keep}\", \"args\": {\"probs\": [0.5, 0.25, 0.15, 0.1],"
               "\"ratio\": 0.5}, \"mistakes\": [\"fixed-bar\", \"keeps-those-under-the-bar\","
               "\"divides-by-the-largest\"]}]}");
    assert_run(2, WRITE "--out=out");
    assert_has(output, "the result changes if an input moves a little");
}
END_TEST

START_TEST(a_question_that_can_be_guessed_is_noted)
{
    write_text(QUESTIONS,
               "{\"format\": 1, \"questions\": [{\"id\": \"same\", \"kind\": \"result\","
               "\"function\": \"min_p_mask\", \"text\": \"{probs} at {ratio}?\","
               "\"answer\": \"{keep}\", \"args\": {\"probs\": [0.5, 0.3, 0.2],"
               "\"ratio\": 0.5}, \"mistakes\": [\"fixed-bar\", \"keeps-those-under-the-bar\","
               "\"divides-by-the-largest\"]}]}");
    assert_run(0, QUIZ "check --lesson=05");
    assert_has(output, "05-top-p/same: ranking the options by");
    assert_has(output, "in 100% of versions");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("quiz");
    TCase *tests = add_course_case(suite, "quiz");
    tcase_add_unchecked_fixture(tests, add_style, NULL);
    tcase_add_test(tests, the_four_files_agree_and_the_sheets_hold_no_answer);
    tcase_add_test(tests, each_version_has_its_own_numbers_and_one_right_option);
    tcase_add_test(tests, only_the_private_seed_gives_the_same_quiz);
    tcase_add_test(tests, an_edited_data_set_is_followed_and_its_words_stay_text);
    tcase_add_test(tests, a_lesson_may_have_no_questions);
    tcase_add_test(tests, a_bad_setting_writes_nothing);
    tcase_add_loop_test(tests, a_flaw_in_the_file_is_named, 0, G_N_ELEMENTS(bad_edits));
    tcase_add_test(tests, a_question_that_always_sits_on_a_boundary_is_refused);
    tcase_add_test(tests, a_question_that_can_be_guessed_is_noted);
    return suite;
}
