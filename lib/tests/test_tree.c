/* Pictures of token trees, and how tokens and percentages are shown. */
#include "../support/text.h"
#include "registry.h"
#include <math.h>
#include <nextok/random.h>
#include <nextok/tree.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void assert_text(nt_text *text, const char *expected)
{
    char *got = nt_text_take(text);
    ck_assert_str_eq(got, expected);
    free(got);
}

TEST(percentages_never_round_to_certainty)
{
    static const struct {
        double prob;
        const char *text;
    } cases[] = {{0, "0%"},
                 {1e-300, "<0.001%"},
                 {3e-5, "0.003%"},
                 {4e-4, "0.04%"},
                 {0.001, "0.1%"},
                 {0.917, "91.7%"},
                 {0.9996, "99.96%"},
                 {1 - 1e-12, ">99.999%"},
                 {1, "100%"},
                 {1.00001, "100.001%"},
                 {-2, "-200%"},
                 {NAN, "NaN"},
                 {INFINITY, "infinite"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        nt_text text = {0};
        nt_text_add_percent(&text, cases[i].prob);
        assert_text(&text, cases[i].text);
    }
}

TEST(invisible_characters_get_marks)
{
    static const char *const cases[][2] = {{" a b  ", "␣a b␣␣"},
                                           {"\r\n\t", "\\r\\n\\t"},
                                           {"", "(empty)"},
                                           {"\033[2J", "\\u001B[2J"},
                                           {"é😀", "é😀"},
                                           {"\xF0\x9F", "\\xF0\\x9F"},
                                           {"\xC0\x80", "\\xC0\\x80"},
                                           {"\xED\xA0\x80", "\\xED\\xA0\\x80"},
                                           {"\xC2\xA0\xE2\x80\x8B", "\\u00A0\\u200B"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        nt_text text = {0};
        nt_text_add_token(&text, cases[i][0]);
        assert_text(&text, cases[i][1]);
    }
}

/* Graphviz's output and its complaints, for the caller to free. Frees the tree. */
static char *draw(nt_tree *tree, const char *format)
{
    char *dot, path[] = "/tmp/nextok-tree-XXXXXX", command[80], block[4096];
    ck_assert_int_eq(nt_tree_dot(tree, &dot), NT_OK);
    int file = mkstemp(path);
    ck_assert_int_eq(write(file, dot, strlen(dot)), (ssize_t)strlen(dot));
    close(file);
    snprintf(command, sizeof command, "dot -T%s %s 2>&1", format, path);
    FILE *pipe = popen(command, "r");
    nt_text output = {0};
    for (size_t got; (got = fread(block, 1, sizeof block, pipe)) > 0;)
        nt_text_add_bytes(&output, block, got);
    int status = pclose(pipe);
    remove(path);
    char *text = nt_text_take(&output);
    ck_assert_msg(status == 0 && !strstr(text, "Warning: "), "%.500s", text);
    free(dot);
    nt_tree_free(tree);
    return text;
}

static void add(nt_tree *tree, nt_node node)
{
    ck_assert_int_eq(nt_tree_add(tree, &node, NULL), NT_OK);
}

TEST(text_stays_text_and_the_key_lists_the_marks_used)
{
    nt_tree *tree;
    ck_assert_int_eq(nt_tree_new("<b>\\G", &tree), NT_OK);
    add(tree, (nt_node){NT_TREE_ROOT, "a prompt", NAN, NULL, NULL, 0});
    add(tree, (nt_node){0, " \"&lt;\\N", 0.99999999, NULL, NULL, NT_NODE_CHOSEN});
    add(tree, (nt_node){0, "\n", 1e-9, "</font>\\N", "should be kept", NT_NODE_CUT});
    ck_assert_int_eq(nt_tree_add(tree, &(nt_node){.parent = 3}, NULL), NT_INVALID);
    ck_assert_uint_eq(nt_tree_size(tree), 3);
    ck_assert_str_eq(nt_tree_node(tree, 2)->difference, "should be kept");
    ck_assert_ptr_null(nt_tree_node(tree, 3));
    char *svg = draw(tree, "svg");
    static const char *const shown[] = {">&lt;b&gt;\\G<",     ">␣&quot;&amp;lt;\\N<",
                                        ">&lt;/font&gt;\\N<", ">\\n<",
                                        ">&gt;99.999%<",      ">&lt;0.001%<",
                                        "(!) should be kept", "dark: chosen",
                                        "dashed: cut",        "␣ space",
                                        "\\n newline",        "(!) differs"};
    for (size_t i = 0; i < COUNT(shown); i++)
        ck_assert_msg(strstr(svg, shown[i]) != NULL, "%s is not shown", shown[i]);
    ck_assert_ptr_null(strstr(svg, "the rest"));
    free(svg);
}

static double height_of(const char *plain, const char *node)
{
    char *after_x;
    ck_assert_double_gt(strtod(strstr(plain, node) + strlen(node), &after_x), 0);
    return strtod(after_x, NULL);
}

TEST(roots_and_siblings_are_drawn_from_the_top_down)
{
    nt_tree *tree;
    ck_assert_int_eq(nt_tree_new(NULL, &tree), NT_OK);
    static const size_t parents[] = {NT_TREE_ROOT, 0, 0, NT_TREE_ROOT, 3, 3};
    for (size_t i = 0; i < 6; i++)
        add(tree, (nt_node){parents[i], "x", 0.5, NULL, NULL, 0});
    char *plain = draw(tree, "plain");
    ck_assert_double_gt(height_of(plain, "node n1 "), height_of(plain, "node n2 "));
    ck_assert_double_gt(height_of(plain, "node n2 "), height_of(plain, "node n4 "));
    free(plain);
}

static const char *random_text(nt_rng *rng, char *text, size_t most)
{
    static const char awkward[] = "\"\\<>&[]{}; \n\n\tN\xC3\xA9";
    size_t length = nt_rng_next(rng) % most;
    for (size_t i = 0; i < length; i++) {
        uint64_t bits = nt_rng_next(rng);
        text[i] =
            (char)(bits & 3 ? awkward[(bits >> 8) % (sizeof awkward - 1)] : (char)(bits >> 8 | 1));
    }
    text[length] = '\0';
    return text;
}

TEST(any_texts_and_numbers_give_valid_dot)
{
    static const double probs[] = {0, 1, 0.3, -1, 1e300, NAN, INFINITY, -INFINITY};
    static char text[20000], note[8], difference[8];
    nt_rng rng;
    nt_rng_seed(&rng, 3);
    nt_tree *tree;
    ck_assert_int_eq(nt_tree_new(random_text(&rng, text, 200), &tree), NT_OK);
    for (size_t i = 0; i < 300; i++) {
        nt_node node = {.parent = i % 7 ? i - 1 - nt_rng_next(&rng) % (i % 7) : NT_TREE_ROOT,
                        .prob = probs[i % 8]};
        node.text = random_text(&rng, text, i % 100 < 2 ? sizeof text : 6);
        node.note = i % 2 ? random_text(&rng, note, 4) : NULL;
        node.difference = i % 3 ? NULL : random_text(&rng, difference, 4);
        node.flags = (unsigned)(nt_rng_next(&rng) % 16);
        add(tree, node);
    }
    char *svg = draw(tree, "svg");
    ck_assert_ptr_nonnull(strstr(svg, "<title>n299</title>"));
    for (const char *c = svg; *c; c += nt_utf8_next(c, NULL))
        if (nt_utf8_next(c, NULL) == 0 || ((unsigned char)*c < ' ' && *c != '\n'))
            ck_abort_msg("byte %d is not allowed in XML", *c);
    free(svg);
}
