/* Finding copies, and leaving the innocent alone. */
#include "class/class_file.h"
#include "class/similar/parties.h"
#include "class/similar/taught.h"
#include "class/similar/tests/invented.h"
#include "class/tests/work.h"
#include "core/base/text.h"
#include "core/edit/solution.h"

static struct course *course;
static GPtrArray *lessons;
static GHashTable *taught;

static void choose(const char *words)
{
    course = course_open(NULL);
    lessons = course_select(course, words, NULL);
    taught = taught_read(course, lessons);
}

static const char own_code[] =
    "#include \"top_p.h\"\n"
    "static size_t heaviest(const double *w, const bool *used, size_t n)\n"
    "{\n"
    "    size_t pick = n;\n"
    "    for (size_t j = n; j-- > 0;)\n"
    "        pick = used[j] || (pick != n && w[pick] - w[j] > 0.0) ? pick : j;\n"
    "    return pick;\n"
    "}\n"
    "void top_p_mask(const double *probs, size_t n, double p, bool *keep)\n"
    "{\n"
    "    // think of a bucket that we pour the tokens into until it <b>overflows</b>\n"
    "    for (bool *flag = keep + n; flag != keep;) *--flag = !1;\n"
    "    double poured = 0;\n"
    "    size_t left = n;\n"
    "    do {\n"
    "        size_t next = heaviest(probs, keep, n);\n"
    "        keep[next] |= 1;\n"
    "        poured = poured + 1.0 * probs[next];\n"
    "    } while (--left && !(poured >= p));\n"
    "}\n"
    "void min_p_mask(const double *probs, size_t n, double ratio, bool *keep)\n"
    "{\n"
    "    double peak = -17;\n"
    "    for (size_t j = n; j; j--) peak = probs[j - 1] < peak ? peak : probs[j - 1];\n"
    "    for (size_t j = n; j; j--) keep[j - 1] = !(probs[j - 1] < peak * ratio * 3 / 3);\n"
    "}\n";

/* The pairs in a class whose first `holders` have this file in disguise, and the rest the solution.
 */
static guint pairs_with(const char *file, guint holders, guint students, guint flags)
{
    g_autofree char *marked = read_text("solutions/05-top-p/top_p.c");
    g_auto(GStrv) files = g_new0(char *, students + 1);
    for (guint i = 0; i < students; i++)
        files[i] = i == 0        ? g_strdup(file)
                   : i < holders ? disguised(file, flags, i)
                                 : source_plain(marked);
    g_autoptr(GArray) pairs = pairs_among(taught, lessons, files, students);
    for (guint i = 0; i < pairs->len; i++) {
        ck_assert_uint_lt(g_array_index(pairs, struct pair, i).other, holders);
        ck_assert_uint_eq(g_array_index(pairs, struct pair, i).ring, 1);
    }
    return pairs->len;
}

START_TEST(no_disguise_hides_a_copy_or_a_ring)
{
    choose("05");
    for (guint flags = 0; flags < DISGUISES; flags++)
        ck_assert_uint_eq(pairs_with(own_code, 2, 5, flags), 1);
    ck_assert_uint_eq(pairs_with(own_code, 3, 20, DISGUISE_LAYOUT), 3);
    ck_assert_uint_eq(pairs_with(own_code, 10, 200, 0), 45);
    /* What a third of the class has is not rare. */
    ck_assert_uint_eq(pairs_with(own_code, 20, 60, 0), 0);

    g_autofree char *last = source_function(own_code, "min_p_mask");
    g_autofree char *reordered =
        g_strdup_printf("%s\n%.*s", last, (int)(strstr(own_code, last) - own_code), own_code);
    g_autoptr(GArray) pairs =
        pairs_among(taught, lessons, (char *[]){(char *)own_code, reordered}, 2);
    ck_assert_uint_eq(pairs->len, 1);
    ck_assert(g_array_index(pairs, struct pair, 0).twins);

    g_autofree char *changed = text_replace(own_code, "-17", "-18");
    g_autoptr(GArray) near = pairs_among(taught, lessons, (char *[]){(char *)own_code, changed}, 2);
    ck_assert_uint_eq(near->len, 1);
    ck_assert(!g_array_index(near, struct pair, 0).twins);
}
END_TEST

/* The pairs if two students of 50 put a comment between two texts. */
static guint pairs_with_comment(const char *before, const char *comment, const char *after)
{
    g_autofree char *file = g_strdup_printf("%s/* %s */\n%s", before, comment, after);
    return pairs_with(file, 2, 50, 0);
}

START_TEST(what_the_course_or_a_form_says_is_no_evidence)
{
    choose("05");
    const struct lesson *lesson = lessons->pdata[0];
    g_autoptr(GPtrArray) answers = files_matching("solutions/05-top-p/right/*.c");
    FOR_EACH (const char, path, answers) {
        g_autofree char *answer = read_text(path);
        ck_assert_uint_eq(pairs_with(answer, 2, 50, 0), 0);
    }
    const char *top = "#include \"top_p.h\"\n";
    const char *own = "my grandmother sorts her apples by weight and stops as soon as the basket "
                      "feels heavy enough, so this does likewise";
    g_autofree char *solution = read_text(lesson->solution);
    ck_assert_uint_eq(pairs_with_comment(top, own, solution), 1);
    ck_assert_uint_eq(pairs_with_comment("", own, solution), 0);
    g_autofree char *pledge = g_strconcat("On my honor: ", own, NULL);
    ck_assert_uint_eq(pairs_with_comment(top, pledge, solution), 0);
    g_autofree char *renamed = text_replace(solution, "\\b(token|probability|best)\\b", "my_\\1");
    ck_assert_uint_eq(pairs_with(renamed, 2, 50, 0), 0);
    const struct function *function = lesson->functions->pdata[0];
    ck_assert_uint_eq(pairs_with_comment(top, function->hints->pdata[2], solution), 0);
}
END_TEST

START_TEST(a_ring_with_one_file_counts_nearly_as_a_pair)
{
    choose("05");
    g_autofree char *solution = read_text("solutions/05-top-p/top_p.c");
    g_autoptr(GString) file = g_string_new(solution);
    g_autofree char *usual = source_function(solution, "min_p_mask");
    g_autofree char *own = source_function(own_code, "min_p_mask");
    g_string_replace(file, usual, own, 1);
    ck_assert_uint_eq(pairs_with(file->str, 6, 200, DISGUISE_NO_COMMENTS), 15);
}
END_TEST

/* The solution of lesson 05 with a remark. Its code is changed differently for each `way` but 0. */
static char *remarked(const char *remark, guint way)
{
    g_autofree char *solution = read_text("solutions/05-top-p/top_p.c");
    g_autofree char *start = g_strdup_printf("largest = probs[%u]", way);
    g_autoptr(GString) code = g_string_new(solution);
    ck_assert_uint_eq(g_string_replace(code, "largest = probs[0]", start, 1), 1);
    return g_strdup_printf("#include <math.h>\n// %s\n%s", remark, code->str);
}

START_TEST(a_remark_counts_between_twins_unless_remarks_go_round)
{
    choose("05");
    const char *remark = "pouring juice until the glass is full, said grandma";
    const char *going_round = "remember that arrays begin at zero, whatever anybody tells you";
    enum {
        TWINS,
        OTHER_CODE,
        ALL_ALIKE,
        ALL_ALIKE_AND_REMARKED,
        GOING_ROUND,
        STUDENTS = 100
    };
    for (guint trial = TWINS; trial <= GOING_ROUND; trial++) {
        g_auto(GStrv) files = g_new0(char *, STUDENTS + 1);
        files[0] = remarked(remark, 0);
        files[1] = remarked(remark, trial == OTHER_CODE);
        for (guint i = 2; i < STUDENTS; i++) {
            g_autofree char *own = g_strdup_printf("a%u b%u c%u d%u e%u f%u", i, i, i, i, i, i);
            files[i] = remarked(trial == GOING_ROUND && i < 4     ? going_round
                                : trial == ALL_ALIKE_AND_REMARKED ? own
                                                                  : "",
                                trial == ALL_ALIKE || trial == ALL_ALIKE_AND_REMARKED ? 0 : i);
        }
        g_autoptr(GArray) pairs = pairs_among(taught, lessons, files, STUDENTS);
        ck_assert_msg(pairs->len == (trial == TWINS || trial == ALL_ALIKE), "trial %u lists %u",
                      trial, pairs->len);
    }
}
END_TEST

/* One odd line is enough where nobody else has any, and not where many have their own. */
START_TEST(a_short_passage_counts_only_in_a_plain_class)
{
    choose("05");
    g_autofree char *solution = read_text("solutions/05-top-p/top_p.c");
    enum {
        STUDENTS = 500
    };
    for (guint odd = 2; odd <= 60; odd += 58) {
        g_auto(GStrv) files = g_new0(char *, STUDENTS + 1);
        for (guint i = 0; i < STUDENTS; i++) {
            g_autofree char *line = g_strdup_printf("largest = probs[n * %u %% n]", MAX(i, 1) + 12);
            GString *file = g_string_new(solution);
            g_string_replace(file, "largest = probs[0]", i < odd ? line : "largest = probs[0]", 1);
            files[i] = g_string_free(file, FALSE);
        }
        g_autoptr(GArray) pairs = pairs_among(taught, lessons, files, STUDENTS);
        ck_assert_uint_eq(pairs->len, odd == 2);
    }
}
END_TEST

START_TEST(twins_in_two_lessons_do_not_hide_each_other_in_a_small_class)
{
    choose("04-05");
    const char *first = "void renormalize(double *p, const bool *keep, size_t n)\n"
                        "{ while (n--) p[n] *= !!keep[n]; }\n";
    g_auto(GStrv) files = g_new0(char *, 2 * 8 + 1);
    for (guint i = 0; i < 2 * 8; i++) {
        const struct lesson *lesson = lessons->pdata[i % 2];
        files[i] = i < 2 * 3 ? disguised(i % 2 ? own_code : first, DISGUISE_NO_COMMENTS, i / 2)
                             : read_text(lesson->solution);
    }
    g_autoptr(GArray) pairs = pairs_among(taught, lessons, files, 8);
    ck_assert_uint_eq(pairs->len, 3);
}
END_TEST

START_TEST(an_earlier_release_is_no_evidence)
{
    assert_run(0, "cp solutions/05-top-p/top_p.c now.c");
    write_text("solutions/05-top-p/top_p.c", own_code);
    assert_run(0, "git init -q && git add solutions/05-top-p/top_p.c &&"
                  "git -c user.name=t -c user.email=t@example.org commit -qm Earlier &&"
                  "mv now.c solutions/05-top-p/top_p.c");
    choose("05");
    assert_run(0, "rm -rf .git");
    ck_assert_uint_eq(pairs_with(own_code, 2, 50, 0), 0);
}
END_TEST

START_TEST(planted_copies_are_the_whole_list)
{
    choose("04-06");
    const guint sizes[HABITS] = {500, 150, 150, 20};
    for (enum habit habit = 0; habit < HABITS; habit++) {
        g_autoptr(Invented) class = invented_new(lessons, sizes[habit], habit, 1);
        g_autoptr(GArray) pairs = pairs_among(taught, lessons, class->files, class->students);
        struct findings findings = {0};
        ck_assert_uint_eq(findings_add(&findings, class, pairs), 0);
        if (habit != HABIT_EVEN)
            continue;
        ck_assert_uint_gt(findings.copiers[PLANT_MARKED], 0);
        ck_assert_uint_eq(findings.found[PLANT_MARKED], findings.copiers[PLANT_MARKED]);
    }
}
END_TEST

START_TEST(any_text_can_be_read)
{
    choose("05");
    const char *const pieces[] = {"f(",    "top_p_mask(", ")",      "{",    "}",    "){",
                                  "int x", "(void)x",     ";",      ",",    "/*",   "*/",
                                  "//",    "\n",          "\"",     "#",    "\\",   "\xff",
                                  "語",    " a b",        "struct", "1e+9", "____", "->"};
    GRand *random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new(round % 2 ? "void f(void){" : "");
        for (int i = 0; i < round % 40; i++)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_string_append(text, round % 2 ? "}" : "");
        g_autoptr(GArray) traits = traits_read(taught, lessons->pdata[0], text->str);
        ck_assert_uint_eq(g_array_index(traits, struct trait, traits->len - 1).kind, TRAIT_KEY);
        for (guint i = 0; i < traits->len; i++)
            ck_assert_uint_lt(g_array_index(traits, struct trait, i).part, PARTS);
    }
    g_rand_free(random);
}
END_TEST

static struct student *add_row(GPtrArray *rows, enum source source, const char *name,
                               const char *id)
{
    struct row *row = record_new(&row_schema);
    row->student.source = source;
    record_set(&row->student.key, name);
    record_set(&row->student.name, name);
    record_set(&row->student.id, id);
    g_ptr_array_add(rows, row);
    return &row->student;
}

START_TEST(a_group_or_one_person_is_one_party)
{
    g_autoptr(GPtrArray) rows = records_new();
    add_row(rows, FROM_MOODLE, "Jane Doe", "1");
    add_row(rows, FROM_FOLDERS, "doe-jane", "");
    add_row(rows, FROM_MOODLE, "Wei Li", "2");
    add_row(rows, FROM_MOODLE, "Wei Li", "3");
    g_ptr_array_add(add_row(rows, FROM_MOODLE, "Team Red", "4")->members, g_strdup("Ann Roe"));
    add_row(rows, FROM_MOODLE, "Ann Roe", "5");
    record_set(&add_row(rows, FROM_GRADESCOPE, "Bo", "6")->submitted, "2027-01-01 10:00:00Z");
    record_set(&add_row(rows, FROM_GRADESCOPE, "Cy", "7")->submitted, "2027-01-01 10:00:00Z");
    record_set(&add_row(rows, FROM_GRADESCOPE, "Di", "8")->submitted, "2027-01-01 10:00:01Z");
    const guint expected[] = {0, 0, 2, 3, 4, 4, 6, 6, 8};
    g_autofree guint *parties = parties_find(rows);
    ck_assert_mem_eq(parties, expected, sizeof expected);
}
END_TEST

START_TEST(the_instructor_alone_sees_the_evidence)
{
    g_autoptr(GString) wrong = g_string_new(own_code);
    g_string_replace(wrong, "1.0 * probs", "1.9 * probs", 1);
    g_autofree char *copy = disguised(wrong->str, DISGUISE_LAYOUT, 1);
    write_text("work/ann/top_p.c", wrong->str);
    write_text("work/=bob/top_p.c", copy);
    write_text("work/cy/top_p.c", right);
    write_text("work/di/top_p.c", right);
    write_text("work/ed/top_p.c", stub);
    assert_run(0, GRADE "--from=work");
    assert_file_has("out/similar.csv", "shared\n'=bob,ann,");
    assert_file_has("out/similar.csv", ",1,05-top-p,\"all their code, comments, wrong output\"\n");
    assert_file_has("out/index.html", "<a href=\"similar.html\">Similar work</a>: 1 pair ");
    assert_file_has("out/similar.html", "data-holders=\"2\">    // think of a bucket");
    assert_file_has("out/similar.html", "&lt;b&gt;overflows");
    assert_run(1, "grep -rli similar out/feedback out/results");

    assert_run(0, "\"$BIN/class\" merge --from=out --out=work/merged &&"
                  "cmp out/similar.csv work/merged/similar.csv");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("copying");
    TCase *ranking = add_course_case(suite, "ranking");
    tcase_add_test(ranking, no_disguise_hides_a_copy_or_a_ring);
    tcase_add_test(ranking, what_the_course_or_a_form_says_is_no_evidence);
    tcase_add_test(ranking, a_ring_with_one_file_counts_nearly_as_a_pair);
    tcase_add_test(ranking, a_remark_counts_between_twins_unless_remarks_go_round);
    tcase_add_test(ranking, a_short_passage_counts_only_in_a_plain_class);
    tcase_add_test(ranking, twins_in_two_lessons_do_not_hide_each_other_in_a_small_class);
    tcase_add_test(ranking, an_earlier_release_is_no_evidence);
    tcase_add_test(ranking, planted_copies_are_the_whole_list);
    tcase_add_test(ranking, any_text_can_be_read);
    tcase_add_test(ranking, a_group_or_one_person_is_one_party);
    tcase_add_test(add_class_case(suite, "runs"), the_instructor_alone_sees_the_evidence);
    return suite;
}
