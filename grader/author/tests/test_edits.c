/* An instructor edits a data set: the lessons follow it, or the message says what it lacks.
 * NEXTOK_EDITS and NEXTOK_EDIT_SEED choose the random edits; `make test-data` sets them. */
#include "author/tests/edits.h"
#include "core/base/record.h"
#include "core/base/text.h"
#include "tests/mirror.h"
#include "tests/support.h"

#include <stdio.h>

#define TABLES "\"$BIN/author\" tables"
#define README "lessons/04-top-k/README.md"

/* Tokens of the data sets that the lessons also use as plain English. */
#define ORDINARY                                                                                 \
    " a the one on in to that not or was were there time full return more different new second " \
    "change few late later longer quick hot cold her strong fresh green give product account "

/* The folders' names of the lessons that name a set, divided by spaces. */
static char *lessons_using(const char *set)
{
    run("grep -l -e '\"%s\"' -e '<!--=%s[.:]' lessons/*/README.md lessons/*/*.json "
        "solutions/*/*.json solutions/*/figures.c | cut -d/ -f2 | sort -u | tr '\\n' ' '",
        set, set);
    ck_assert_msg(*output, "no lesson uses %s", set);
    return g_strstrip(g_strdup(output));
}

/* Gather the prompt and the words of a set; of a tree, those of the first `depth` steps. */
static void gather_words(const json_t *json, int depth, json_t *words)
{
    if (json_is_string(json)) {
        g_autofree char *word = g_strstrip(g_ascii_strdown(json_string_value(json), -1));
        if (g_regex_match_simple("[a-z]", word, 0, 0))
            json_object_set_new(words, word, json_true());
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        gather_words(json_array_get(json, i), depth, words);
    static const char *const keys[] = {"prompt", "model", "tokens", "token",
                                       "slots",  "items", "text",   "label"};
    for (size_t i = 0; json_is_object(json) && i < G_N_ELEMENTS(keys); i++)
        gather_words(json_object_get(json, keys[i]), depth, words);
    if (json_is_object(json) && depth > 0)
        gather_words(json_object_get(json, "next"), depth - 1, words);
}

static json_t *read_set(const char *folder, const char *set)
{
    g_autofree char *path = g_strdup_printf("%s/data/%s.json", folder, set);
    json_t *data = json_read(path, NULL);
    ck_assert_msg(data != NULL, "cannot read %s", path);
    return data;
}

static GPtrArray *all_sets(void)
{
    GPtrArray *sets = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = files_matching("data/*.json");
    FOR_EACH (const char, path, paths)
        g_ptr_array_add(sets, text_match(path, "data/(.*)\\.json"));
    return sets;
}

static void edit_set(const char *set, unsigned parts, GRand *random)
{
    json_auto_t *data = read_set(".", set);
    edit_data_set(data, set, parts, random);
    g_autofree char *path = g_strdup_printf("data/%s.json", set);
    ck_assert(json_write(path, data, NULL));
}

/* What a reader sees of a lesson's text and pictures, but for examples marked as its own. */
static char *seen_in(const char *lesson)
{
    assert_run(0, "cat lessons/%s/README.md && sed -n 's/.*<text[^>]*>//p' lessons/%s/*.svg",
               lesson, lesson);
    g_autofree char *bare =
        text_replace(output,
                     ".*<!--own-->.*(?:\\n.+)*|"
                     "<!--[=/].*?-->|\\]\\(.*?\\)|^(<!--number )?[\\w-]+\\.[\\w.-]+(?= \\||$)",
                     "");
    return text_replace(bare, "\\s+", " ");
}

/* The words that some data set has now, and that a lesson may therefore still show. */
static json_t *present_words(void)
{
    json_t *words = json_object();
    g_autoptr(GPtrArray) sets = all_sets();
    FOR_EACH (const char, set, sets) {
        json_auto_t *data = read_set(".", set);
        gather_words(data, 30, words);
    }
    return words;
}

static void assert_no_former_word(const char *set, const char *about)
{
    json_auto_t *before = read_set(g_getenv("TOP"), set);
    json_auto_t *former = json_object();
    json_auto_t *present = present_words();
    gather_words(before, strcmp(set, "story") == 0 ? 0 : 30, former);
    g_autofree char *names = lessons_using(set);
    g_auto(GStrv) lessons = g_strsplit(names, " ", -1);
    for (char **lesson = lessons; *lesson; lesson++) {
        g_autofree char *seen = seen_in(*lesson);
        g_autofree char *broken =
            text_match(seen, "(.{0,40}(?:\\bnan\\b|\\(null\\)|\\binf%).{0,40})");
        ck_assert_msg(!broken, "%s: lesson %s says: %s", about, *lesson, broken);
        for (void *at = json_object_iter(former); at; at = json_object_iter_next(former, at)) {
            const char *word = json_object_iter_key(at);
            g_autofree char *spaced = g_strdup_printf(" %s ", word);
            if (json_object_get(present, word) || strstr(ORDINARY, spaced))
                continue;
            g_autofree char *pattern =
                g_strdup_printf("(?i)((?<![\\w'])\\Q%s\\E(?!\\w).{0,60})", word);
            g_autofree char *found = text_match(seen, pattern);
            ck_assert_msg(!found, "%s: lesson %s still says: %s", about, *lesson, found);
        }
    }
}

/* Make one edit, and return whether the tables regenerated. */
static bool try_edit(const char *set, guint32 seed, guint32 number)
{
    g_autoptr(GRand) random = g_rand_new_with_seed_array((const guint32[]){seed, number}, 2);
    unsigned parts = (unsigned)g_rand_int_range(random, 1, EDIT_ALL + 1);
    g_autofree char *about =
        g_strdup_printf("seed %u, edit %u of %s:%s%s%s%s", seed, number, set,
                        parts & EDIT_NUMBERS ? " numbers" : "", parts & EDIT_WORDS ? " words" : "",
                        parts & EDIT_ORDER ? " order" : "", parts & EDIT_LENGTH ? " length" : "");
    static const char *const edited[] = {"lessons", "data"};
    for (size_t i = 0; i < G_N_ELEMENTS(edited); i++) {
        g_autofree char *original = g_build_filename(g_getenv("TOP"), edited[i], NULL);
        mirror(original, edited[i], NULL);
    }
    edit_set(set, parts, random);
    g_autofree char *lessons = lessons_using(set);
    int code = run(TABLES " --lesson='%s'", lessons);
    printf("%s: %s", about, code == 0 ? "regenerated\n" : output);
    fflush(stdout);
    if (code == 0) {
        ck_assert_msg(!strstr(output, "Check these lines"), "%s:\n%s", about, output);
        assert_no_former_word(set, about);
        return true;
    }
    g_autofree char *rest =
        text_replace(output, "^.*data/\\S+: lesson \\d+ needs .*\\n|Nothing was written.\\n", "");
    g_autofree char *path = g_strdup_printf("data/%s.json", set);
    ck_assert_msg(code == 2 && !*rest && strstr(output, path), "%s:\n%s", about, output);
    assert_run(0, "diff -r lessons \"$TOP/lessons\"");
    return false;
}

static guint32 setting(const char *name, guint32 otherwise)
{
    const char *text = g_getenv(name);
    guint64 value = otherwise;
    ck_assert_msg(!text || !*text ||
                      g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &value, NULL),
                  "expected a whole number, not %s", text);
    return (guint32)value;
}

START_TEST(a_random_edit_regenerates_or_is_told_what_it_needs)
{
    guint32 edits = setting("NEXTOK_EDITS", 3), seed = setting("NEXTOK_EDIT_SEED", 1), done = 0;
    g_autoptr(GPtrArray) sets = all_sets();
    for (guint32 i = 0; i < edits; i++)
        done += try_edit(sets->pdata[(seed + i) % sets->len], seed, i + 1);
    printf("Of %u edits, %u regenerated and %u were refused.\n", edits, done, edits - done);
    fflush(stdout);
    ck_assert_msg(2 * done > edits, "most edits should regenerate");
}
END_TEST

/* Sets share words, so only this shows that none is typed. */
START_TEST(new_words_in_every_set_leave_no_former_one)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    g_autoptr(GPtrArray) sets = all_sets();
    FOR_EACH (const char, set, sets)
        edit_set(set, EDIT_WORDS | EDIT_ORDER, random);
    assert_run(0, TABLES);
    assert_lacks(output, "Check these lines");
    FOR_EACH (const char, set, sets)
        assert_no_former_word(set, set);
}
END_TEST

START_TEST(a_point_that_fails_names_the_set_and_its_need)
{
    json_auto_t *data = read_set(".", "two-steps");
    json_object_del(data, "pinned");
    json_t *first = json_object_get(data, "next");
    json_object_set(json_array_get(first, 1), "next",
                    json_object_get(json_array_get(first, 0), "next"));
    ck_assert(json_write("data/two-steps.json", data, NULL));
    assert_run(2, TABLES " --lesson=07");
    assert_has(output,
               "data/two-steps.json: lesson 07 needs beam search of width 2 to beat greedy");
}
END_TEST

START_TEST(a_short_path_may_finish_with_the_end_token)
{
    write_text("data/parcel-path.json",
               "{\"format\": 1, \"kind\": \"tree\", \"origin\": \"invented\", \"prompt\": \"Say\", "
               "\"next\": "
               "[{\"token\": \" hi\", \"p\": 0.5, \"next\": [{\"end\": true, \"p\": 0.9}]}]}");
    assert_run(0, TABLES " --lesson=06 && grep -e '-->45.0%%<' lessons/06-paths/README.md");
}
END_TEST

/* Each text is typed at the top of a file, and then eight-words gets another prompt and token. */
static const struct {
    const char *file, *typed;
    int code;
    const char *told;
} typed[] = {
    {README, "Take\n\"the cat sat\n> on the\" again.", 2,
     README ":2: still says \"The cat sat on the\", which data/eight-words.json"},
    {README, "Nobody says `banana`.", 2, README ":1: still says \"banana\""},
    {README, "| banana | 0.4% |", 2, README ":1: still says \"banana\""},
    {README, "![A bar for banana.](cut.svg)", 0, README ":1: still says \"banana\""},
    {"solutions/04-top-k/top_k.c", "/* After The cat sat on the. */", 2, "top_k.c:1: still says"},
    {README, "See `data/eight-words.json`.", 0, README ":1: cites a file that a handout may lack"},
    {README, "Take<!--own--> \"The cat sat on the\"\n`banana`.", 0, NULL},
    {README, "Take <!--=eight-words:prompt-->The cat sat on the<!--/-->, and bananas.", 0, NULL},
};

START_TEST(a_stale_line_is_named)
{
    /* A word that a lesson without the set uses gets no note, and lesson 15 spells out banana. */
    assert_run(0, "rm -rf */15-tokens data/tables/15-tokens*");
    g_autofree char *old = read_text(typed[_i].file);
    g_autofree char *text = g_strdup_printf("%s\n\n%s", typed[_i].typed, old);
    write_text(typed[_i].file, text);
    edit_text("data/eight-words.json", "The cat sat on the", "My uncle plays the");
    edit_text("data/eight-words.json", "banana", "fool");
    assert_run(typed[_i].code, TABLES " --lesson=04");
    if (typed[_i].told)
        assert_has(output, typed[_i].told);
    else
        assert_lacks(output, "Check these lines");
    g_autofree char *readme = read_text(README);
    ck_assert_int_eq(strstr(readme, "My uncle plays the fool.") != NULL, typed[_i].code == 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("edits");
    TCase *tests = add_course_case(suite, "chosen edits");
    if (sweeping())
        tcase_add_test(tests, new_words_in_every_set_leave_no_former_one);
    tcase_add_test(tests, a_point_that_fails_names_the_set_and_its_need);
    tcase_add_test(tests, a_short_path_may_finish_with_the_end_token);
    tcase_add_loop_test(tests, a_stale_line_is_named, 0, G_N_ELEMENTS(typed));
    TCase *random = add_course_case(suite, "random edits");
    tcase_set_timeout(random, 0);
    tcase_add_test(random, a_random_edit_regenerates_or_is_told_what_it_needs);
    return suite;
}
