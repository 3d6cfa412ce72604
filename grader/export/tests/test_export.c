/* make export */
#include "tests/support.h"

#include "core/base/record.h"
#include "core/markdown/markdown.h"

#include <cmark-gfm.h>

#define EXPORT "\"$BIN/export\" --out=out "
#define LESSON "out/05-top-p/"

static void assert_file_has(const char *path, const char *part)
{
    g_autofree char *whole = read_text(path);
    assert_has(whole, part);
}

START_TEST(a_lesson_is_exported_in_every_form_with_its_credits)
{
    assert_run(0,
               "rm -r solutions && " EXPORT "--lesson=05 && ls out && head -c5 " LESSON "cuts.pdf");
    assert_has(output, "5 tables and 2 pictures");
    assert_has(output, "\n05-top-p\nall.tex\nindex.md\n%PDF-");
    assert_run(0, "cmp lessons/05-top-p/tree.svg " LESSON "tree.svg");

    assert_file_has(LESSON "eight-words-top-p-table.csv", "\nmat,41.1%,0.0%,\"yes: keep\",43.7%\n");
    assert_file_has(LESSON "eight-words-top-p-table.md",
                    "|---|--:|--:|---|--:|\n| `mat` | 41.1% |");
    assert_file_has(LESSON "eight-words-top-p-table.tex", "{\\texttt{mat}} & {41.1\\%} & ");
    assert_file_has(LESSON "eight-words-top-p-table.tex",
                    "\n% Data: eight-words: invented. The source");
    assert_file_has(LESSON "parcel-top-p-temperatures.md", "- parcel: fitted; model Gemma 3 4B;");
    assert_file_has("out/index.md",
                    "| cuts-sure-and-unsure [csv](05-top-p/cuts-sure-and-unsure.csv)");
    assert_file_has("out/index.md", "\n- unsure: recorded; model smollm2");

    assert_file_has(LESSON "cases-top_p_mask.csv",
                    "\"{0.8, 0.15, 0.05}\",3,0.7,\"{true, false, false}\"\n");
    assert_file_has(LESSON "cases-top_p_mask.md", "0.003125, … (320 in all)}`");
    assert_run(0, "expr $(wc -l < " LESSON "cases-top_p_mask.csv) - 1 = "
                  "$(grep -c '{\"function\": \"top_p_mask\", \"in\"' data/tables/05-top-p.json)");
}
END_TEST

/* The texts of the nodes of one type in a Markdown file, each after a newline. */
static char *literals(const char *path, cmark_node_type type)
{
    g_autofree char *text = read_text(path);
    cmark_node *document = markdown_parse(text);
    g_autoptr(GPtrArray) nodes = markdown_nodes(document);
    GString *all = g_string_new(NULL);
    FOR_EACH (cmark_node, node, nodes)
        if (cmark_node_get_type(node) == type)
            g_string_append_printf(all, "\n%s", cmark_node_get_literal(node));
    cmark_node_free(document);
    return g_string_free(all, FALSE);
}

START_TEST(awkward_text_stays_text)
{
    write_text("lessons/05-top-p/README.md",
               "# 05\n\n## Odd / ones\n\n| A | B |\n|---|:-:|\n"
               "| `_%&\\#~^$` | =1+1 |\n| `a\\\\|b` | −0.5 |\n"
               "| \\[x\\] \\<b> \\*y\\* | [é中](../x.md)<!--=x-->--<!--/--> |\n");
    edit_text("data/tables/05-top-p.json", "[\"mat\", \"sofa\", \"rug\"]",
              "[\"a\\nb\", \"|\", \"`\"]");
    assert_run(0, "rm lessons/05-top-p/*.svg && " EXPORT "--lesson=05");
    assert_file_has(LESSON "odd-ones.csv", "_%&\\#~^$,'=1+1\na\\|b,-0.5\n\"[x] <b> *y*\",é中--\n");

    g_autofree char *code = literals(LESSON "odd-ones.md", CMARK_NODE_CODE);
    g_autofree char *prose = literals(LESSON "odd-ones.md", CMARK_NODE_TEXT);
    g_autofree char *cases = literals(LESSON "cases-top_p_mask.md", CMARK_NODE_CODE);
    ck_assert_str_eq(code, "\n_%&\\#~^$\na\\|b");
    assert_has(prose, "\n=1+1\n−0.5\n[x] <b> *y*\né中--");
    assert_has(cases, "\ntokens = {\"a\\nb\", \"|\", \"`\"}\n");

    assert_file_has(
        LESSON "odd-ones.tex",
        "\\texttt{\\symbol{95}\\%\\&\\symbol{92}\\#\\symbol{126}\\symbol{94}\\symbol{36}}");
    assert_file_has(LESSON "odd-ones.tex", "\\textrm{\\'{e}}\\allowbreak{}\\codepoint{4E2D}");
    assert_file_has(LESSON "odd-ones.tex", "\\providecommand{\\codepoint}");
    assert_file_has(LESSON "odd-ones.tex", "\n{[x] ");
}
END_TEST

START_TEST(only_its_own_files_are_replaced)
{
    write_text("out/index.md", "Mine");
    assert_run(2, "rm lessons/0[45]-*/*.svg && " EXPORT "--lesson=05");
    assert_has(output, "\n  index.md");
    assert_run(0, "test $(ls -A out) = index.md && mv out/index.md out/mine.md");

    assert_run(0, EXPORT "--lesson=04,05 && echo edited >> " LESSON "cuts-sure-and-unsure.tex");
    assert_run(2, EXPORT "--lesson=05");
    assert_has(output, "\n  05-top-p/cuts-sure-and-unsure.tex");

    /* A table that has gone goes here too, unless it was edited or its lesson is not exported. */
    write_text("lessons/05-top-p/README.md", "# 05\n");
    assert_run(0, EXPORT "--lesson=05 && ls out/* out/*/*");
    assert_has(output, "mine.md");
    assert_has(output, "04-top-k/cases-top_k_mask.csv");
    assert_has(output, "cuts-sure-and-unsure.tex");
    assert_lacks(output, "cuts-sure-and-unsure.md");

    write_text("students/.handout.json", "{}");
    assert_run(2, "\"$BIN/export\" --out=students/slides --lesson=05");
    assert_has(output, "is a handout");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("export");
    TCase *tests = add_course_case(suite, "export");
    tcase_add_test(tests, a_lesson_is_exported_in_every_form_with_its_credits);
    tcase_add_test(tests, awkward_text_stays_text);
    tcase_add_test(tests, only_its_own_files_are_replaced);
    return suite;
}
