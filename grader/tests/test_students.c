/* What ordinary students write and save, and what they are told. */
#include "tests/exercise.h"

#include "core/base/text.h"
#include "core/run/run.h"

static const struct {
    const char *top, *inside;
} harmless[] = {
    {"", ""},
    {"#include \"softmax.h\"", "printf(\"x\");"},
    {"int main(void) { puts(\"mine\"); return 1; }", ""},
    {"double read(double x) { return x; }", "if (read(2) != 2) return;"},
    {"/* ____ */ const char *s = \"____\";", "(void)M_LN2;"},
    {"", "static double *kept; if (!kept) kept = malloc(64);"},
    {"", "double *room = malloc(n * sizeof *room); free(room);"},
    {"", "for (int i = 0; i < 20000; i++) printf(\"%d is a long line of debugging\\n\", i);"},
    {"", "char line[8]; if (fgets(line, 8, stdin)) return;"},
    {"inline int one(void) { return 1; }", "if (!one()) return;"},
    {"/* caf\xe9, in Latin-1 */", ""},
    {"#include \"../../lessons/01-softmax/softmax.h\"\n# include \"..\\Course.h\"", ""},
    /* Names that C leaves to the student, and that the system's headers may take. */
    {"static size_t index(size_t i) { return i; }", "if (index(3) != 3) return;"},
    {"double random(int i) { return i * M_E; }", "if (random(0) != 0) return;"},
    {"double gamma(double x) { return x; } double y1, j0;", "if (gamma(3) != 3) return;"},
    {"enum { linux, unix, asm, typeof, getline, strdup };", ""},
    {"static const double M_PI = 3;", "if (M_PI != 3) return;"},
    /* The system's additions, and all corners of the standard library. */
    {"", "typeof(n) m = n; ssize_t k = 0; free(strdup(\"\"));"},
    {"#include <complex.h>",
     "volatile double complex z = I; if (creal(z * z / z * z) != -1) return;"},
    {"#include <time.h>", "srand(time(NULL)); if (rand() < 0 || clock() < 0) return;"},
    {"#include <setjmp.h>", "jmp_buf back; if (!setjmp(back)) longjmp(back, 1);"},
    {"static int order(const double *a, const double *b) { return *a > *b; }",
     "qsort(memset(probs, 0, n * 8), n, 8, order);"},
#ifdef __linux__
    {"static void bye(void) {}", "if (atexit(bye) || at_quick_exit(bye)) return;"},
    {"#define _GNU_SOURCE", "if (exp10(0) != 1) return;"},
    {"", "static _Thread_local _Atomic double calls; calls += 1;"},
    {"#include <threads.h>\nstatic int ready; static void start(void) { ready = 1; }",
     "static once_flag once = ONCE_FLAG_INIT; call_once(&once, start); if (!ready) return;"},
#endif
};

START_TEST(right_answers_pass_in_any_style)
{
    write_answer(harmless[_i].top, harmless[_i].inside);
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "passed", 10);
    ck_assert_uint_eq(json_array_size(json_object_get(lesson, "blanks")), 0);
}
END_TEST

/* Each breaks softmax on every case, and leaves greedy_pick its five points. */
static const struct {
    const char *top, *inside, *told;
} faults[] = {
    {"", "exit(0);", "ended the program with exit(0) at softmax.c:12"},
    {"#include <unistd.h>", "_exit(0);", "ended the program"},
    {"", "abort();", "abort() at softmax.c:12"},
    {"#include <assert.h>", "assert(n == 0);", "softmax.c:12: your assertion `n == 0`"},
    {"", "probs[n] = 0;", "softmax.c:12: it wrote past the end of probs, whose length"},
    {"", "probs[0] = *(logits - 1);", "softmax.c:12: it read before the start"},
    {"", "double *b = malloc(n * 8 - 1); b[n - 1] = 0; free(b);", "softmax.c:12: it wrote past"},
    {"", "double *b = malloc(8); free(b); *b = 0;", "after freeing"},
    {"", "double *b = NULL; *b = 0;", "null pointer"},
    {"", "*(volatile double *)4096 = 0;", "softmax.c:12: it used an address"},
    {"", "size_t none = n - n; probs[0] = 1 / none;", "divided an integer by zero"},
    {"", "volatile double x = NAN; probs[0] = (int)x;", "converted a double"},
    {"", "softmax(logits, n, probs);", "ran out of stack"},
    {"", "for (;;);", "still running"},
    {"", "for (;;) puts(\"\");", "[the rest is cut]"},
    {"", "for (;;) memset(malloc(1 << 22), 1, 8);", "MB of memory"},
    {"", "probs[0] = *(double *)malloc(-n);", "MB of memory"},
    {"", "volatile void *lost = malloc(24);", "leaks 24 bytes"},
    {"", "*probs++; return;", "softmax.c:12: "},
    {"", "return;", "leaves part of probs unset"},
    {"", "((double *)logits)[0] = 12345;", "changed logits, which is const"},
    {"", "printf(\"x\"); memset(probs, 0, n * 8); return;", "gives a wrong value"},
    /* What macOS does in place of such a call. */
    {"#include <unistd.h>", "fputs(\"dyld[7]: missing symbol called\", stderr); _exit(1);",
     "declares but does not define"},
    {"#define softmax soft_max", "", "does not define softmax"},
#ifdef __linux__
    {"void elsewhere(void);", "elsewhere();", "calls elsewhere, which is declared but not"},
    {"#include <threads.h>", "thrd_t other; thrd_create(&other, NULL, NULL);", "starts a thread"},
#endif
};

/* The report with its line breaks undone. */
static char *flowed(void)
{
    return text_replace(output, "\\s+", " ");
}

START_TEST(each_fault_is_told_and_costs_one_function)
{
    write_answer(faults[_i].top, faults[_i].inside);
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "failed", 5);
    g_autofree char *report = flowed();
    assert_has(report, faults[_i].told);
    assert_lacks(report, "====");
    ck_assert_uint_lt(strlen(output), 4000);
}
END_TEST

static const struct {
    const char *inside, *told;
} warned[] = {
    {"if (n = 1) return;", "softmax.c:12: = stores a value"},
    {"if (0 < n < 2000) return;", "(a < b) < c"},
    {"if (n > 0 || n < 9 && n > 3) return;", "leaves part of probs"},
    {"if (n & 1 == 1); return;", "work on bits"},
    {"if (n == 0); return;", "is the whole body"},
};

START_TEST(no_advice_on_silencing_a_warning_is_passed_on)
{
    write_answer("", warned[_i].inside);
    grade_first("");
    g_autofree char *report = flowed();
    /* clang 14 has no warning for a chain of comparisons as such. */
    if (_i != 1 || g_str_has_prefix(compiler_version, "gcc"))
        assert_has(report, warned[_i].told);
    assert_lacks(report, "parenthes");
    assert_lacks(report, "suggest");
}
END_TEST

START_TEST(a_size_below_zero_is_shown_as_such)
{
    write_answer("", "");
    edit_text(EXERCISE, "return best;", "return best - 2;");
    grade_first("");
    g_autofree char *report = flowed();
    assert_has(report, "your result -2 ");
    assert_has(report, "it holds -2 as 18446744073709551614");
}
END_TEST

START_TEST(an_unset_total_is_named)
{
    write_answer("", "");
    edit_text(EXERCISE, "double total = 0;", "double total;");
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "failed", 5);
    g_autofree char *report = flowed();
    assert_has(report, "before it has a starting value");
}
END_TEST

static const struct {
    const char *from, *to, *told;
} typos[] = {
    {"double total = 0;", "double total = 0", "semicolon"},
    {"double total = 0;", "printf(\u201chi\u201d);", "curly quote (U+201C)"},
    {"logits[i] - top", "logits[i] \u2212 top", "long dash"},
    {"size_t n, double *probs", "int n, double *probs",
     "void softmax(const double *logits, size_t n"},
    {"exp(logits[i] - top);", "M_E ^ logits[i];", "not a power"},
    {"exp(logits[i] - top);", "pow(e, logits[i]);", "no constant called e"},
    {"exp(logits[i] - top);", "__exp(logits[i] - top)__;", "Part of a blank"},
    {"exp(logits[i] - top);", "____ exp(logits[i] - top);", "Part of a blank"},
    {"logits[i] - top", "logits[0][i] - top", "takes one index"},
    {"fmax(", "max(", "does not know that function"},
    {"fmax(top, logits[i])", "entropy_bits(logits, n)", "another lesson"},
    {"fmax(top, logits[i])", "__", "softmax.c:16"},
    {"<stdio.h>", "\"mine.h\"", "Only this file is compiled"},
    {"#include", "#error No space left on device\n#include", "softmax.c:1"},
    {"/ total;\n}", "/ total;", "closing brace"},
    {"<stdio.h>", "<stdio.h>\nint index;\nint x = nowhere;", "nowhere"},
    {"<stdio.h>", "<stdio.h>\nssize_t k;\nint x = nowhere;", "nowhere"},
    {"#include", "{\\rtf1 #include", "not plain text"},
};

START_TEST(compile_errors_name_the_cause)
{
    write_answer("", "");
    edit_text(EXERCISE, typos[_i].from, typos[_i].to);
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "compile_error", 0);
    assert_has(output, typos[_i].told);
    assert_run(1, "\"$BIN/grader\" grade --lesson=01");
}
END_TEST

START_TEST(an_error_is_found_behind_many_warnings_and_on_a_long_line)
{
    g_autoptr(GString) source = g_string_new("#pragma GCC diagnostic ignored \"-Wcomment\"\n");
    for (int i = 0; i < 1000; i++)
        g_string_append_printf(source, "int f%d(int *p) { return p == 1; }\n", i);
    g_string_append(source, "int x = @; ");
    for (int i = 0; i < 60000; i++)
        g_string_append(source, "/* ");
    write_text(EXERCISE, g_string_append(source, "\n*/\n")->str);
    ck_assert_double_eq(json_number(grade_first(""), "line"), 1002);
}
END_TEST

static const char *const editors[] = {
    "sed 's/$/\r/'",
    "{ printf '\\357\\273\\277'; sed 's/$/\r/'; }",
    "iconv -t UTF-16",
    "tr '\\n' '\\r'",
};

START_TEST(any_editor_gives_the_same_grade)
{
    write_answer("", "");
    assert_run(0, "%s < " EXERCISE " > saved && mv saved " EXERCISE, editors[_i]);
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "passed", 10);
    assert_run(0, "%s < lessons/01-softmax/softmax.c > " EXERCISE, editors[_i]);
    ck_assert(!json_flag(grade_first(""), "attempted"));
}
END_TEST

START_TEST(a_file_may_end_as_on_dos)
{
    write_answer("", "");
    assert_run(0, "printf '\\032' >> " EXERCISE);
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "passed", 10);
}
END_TEST

START_TEST(a_mistake_is_named_however_it_is_written)
{
    write_answer("", "double s = 0; for (size_t i = n; i--;) s += probs[i] = pow(M_E, logits[i]); "
                     "while (n--) probs[n] /= s; return;");
    const json_t *lesson = grade_first("");
    const json_t *softmax = json_find(json_object_get(lesson, "functions"), "name", "softmax");
    ck_assert_str_eq(json_text(softmax, "mistake"), "forgets-the-maximum");
    assert_has(output, "expected probs");

    write_answer("", "for (size_t i = 0; i < n; i++) probs[i] = 0.123; return;");
    ck_assert_uint_eq(json_array_size(json_object_get(grade_first(""), "mistakes")), 0);
}
END_TEST

START_TEST(a_blank_is_unfinished_and_names_its_line)
{
    write_answer("", "if (____) return;");
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "unfinished", 5);
    assert_has(output, "blank on line 12");
    assert_run(0, "\"$BIN/grader\" grade --lesson=01");
    assert_run(1, "\"$BIN/grader\" grade --lesson=01 --strict");
}
END_TEST

START_TEST(hidden_failures_name_only_their_topic)
{
    write_answer("", "if (n > 40 && n < 320) { printf(\"seen %zu\", n); exit((int)n); }");
    const json_t *lesson = grade_first("");
    ck_assert_str_eq(json_text(lesson, "status"), "failed");
    assert_has(output, "passes every visible case");
    g_autofree char *json = read_text("result.json");
    assert_lacks(json, "seen");
    assert_lacks(json, "exit(");
}
END_TEST

START_TEST(prints_are_shown_as_text)
{
    write_answer("", "printf(\"\\033[2J\\377 n is %zu\\n\", n);");
    grade_first("");
    assert_has(output, "\\x1b[2J\\xff n is ");
    assert_lacks(output, "\033");
}
END_TEST

START_TEST(an_oversized_file_is_refused)
{
    assert_run(0, "head -c 3000000 /dev/zero | tr '\\0' ' ' > " EXERCISE);
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "compile_error", 0);
    assert_has(output, "limit of 256 KB");
}
END_TEST

START_TEST(a_misnamed_file_is_pointed_out)
{
    assert_run(0, "mv " EXERCISE " " EXERCISE ".txt");
    const json_t *lesson = grade_first("");
    assert_verdict(lesson, "missing", 0);
    assert_has(output, "softmax.c.txt is your work");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("students");
    TCase *tests = add_course_case(suite, "one exercise");
    tcase_add_loop_test(tests, right_answers_pass_in_any_style, 0, G_N_ELEMENTS(harmless));
    tcase_add_loop_test(tests, each_fault_is_told_and_costs_one_function, 0, G_N_ELEMENTS(faults));
    tcase_add_loop_test(tests, no_advice_on_silencing_a_warning_is_passed_on, 0,
                        G_N_ELEMENTS(warned));
    tcase_add_test(tests, a_size_below_zero_is_shown_as_such);
    tcase_add_test(tests, an_unset_total_is_named);
    tcase_add_test(tests, an_error_is_found_behind_many_warnings_and_on_a_long_line);
    tcase_add_loop_test(tests, compile_errors_name_the_cause, 0, G_N_ELEMENTS(typos));
    tcase_add_loop_test(tests, any_editor_gives_the_same_grade, 0, G_N_ELEMENTS(editors));
    tcase_add_test(tests, a_file_may_end_as_on_dos);
    tcase_add_test(tests, a_mistake_is_named_however_it_is_written);
    tcase_add_test(tests, a_blank_is_unfinished_and_names_its_line);
    tcase_add_test(tests, hidden_failures_name_only_their_topic);
    tcase_add_test(tests, prints_are_shown_as_text);
    tcase_add_test(tests, an_oversized_file_is_refused);
    tcase_add_test(tests, a_misnamed_file_is_pointed_out);
    return suite;
}
