/* The interpreter, held against the compiler. */
#include "tests/support.h"

#include "core/base/text.h"
#include "core/diagnose/subject.h"
#include "core/edit/solution.h"
#include "core/interpret/parse.h"
#include "core/verdict/grader.h"

#include <inttypes.h>
#include <nextok/random.h>

static struct grader *open_grader(void)
{
    g_autofree char *program = g_build_filename(g_getenv("BIN"), "grader", NULL);
    struct grader *grader = grader_open(program, NULL);
    ck_assert_ptr_nonnull(grader);
    return grader;
}

/* Interpret `body` as that of a function which returns a long, after `top`. */
static enum fault_kind interpret(const char *top, const char *body, int64_t *result)
{
    g_autofree char *text =
        g_strdup_printf("# 1 \"" OWN_FILE "\"\n%s\nlong run(void) { %s }", top, body);
    g_autoptr(Unit) unit = unit_parse(text);
    const struct routine *routine = unit_routine(unit, "run");
    if (!routine)
        return FAULT_UNSUPPORTED;
    g_autoptr(Machine) machine = machine_new(unit);
    machine->fuel = 1000000;
    union value value = {0};
    enum fault_kind fault = machine_call(machine, routine, NULL, &value);
    *result = value.i;
    return fault;
}

/* Each returns 7. */
static const struct {
    const char *top, *body;
} programs[] = {
    {"", "int a[2][3] = {{1, 2, 3}, {4, 5, 6}}; return a[1][2] + **a;"},
    {"",
     "size_t n = 2, m = 3; int a[n][m]; a[1][2] = 5; return ((int *)a)[5] + sizeof a / sizeof *a;"},
    {"static int at(size_t w, const int t[][w]) { return t[1][0]; }",
     "int t[] = {1, 2, 7, 4}; return at(2, (void *)t);"},
    {"typedef struct { char c; double d; } pair; pair make(double d) { return (pair){.d = d}; }",
     "pair p = make(3), q; q = p; p.d++; return (long)(p.d + q.d) + q.c + (sizeof p != 16);"},
    {"union bits { double d; uint64_t u; };",
     "union bits b = {.d = 1}; return (b.u >> 52) - 1016;"},
    {"struct link { struct link *next; int value; };",
     "struct link *a = calloc(1, sizeof *a), b = {a, 3}; a->value = 4; long sum = 0;"
     "for (struct link *at = &b; at; at = at->next) sum += at->value; free(a); return sum;"},
    {"enum colour { RED = 2, BLUE }; int score(enum colour c) { int n = 0; switch (c) { case RED: "
     "n++; case BLUE: n += 3; break; default: n = 99; } return n; }",
     "return score(RED) + score(BLUE);"},
    {"", "int i = 0; again: if (++i < 7) goto again; do { if (i) continue; } while (0); return i;"},
    {"static int order(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }",
     "int a[] = {2, 9, 4, 7, 1}; qsort(a, 5, sizeof a[0], order); return a[1];"},
    {"static int twice(int x) { return 2 * x; } static int (*const table[])(int) = {twice, "
     "&twice};",
     "return (*table[1])(2) + table[0](1) + 1;"},
    {"int count(void) { static int calls = 4; return ++calls; }",
     "count(); count(); return count();"},
    {"long sum(int n) { return n ? n + sum(n - 1) : 0; }", "return sum(100) - 5043;"},
    {"", "char s[9] = \"a\\x62\\143\"; strcat(s, \"\\n\"); snprintf(s + 4, 5, \"%s%zu\", \"x\", "
         "sizeof s); return strlen(s) + (strstr(s, \"9\") - s == 5);"},
    {"", "double *a = malloc(8); *a = 7; a = realloc(a, 800); return (long)fmax(*a, -INFINITY);"},
    {"", "return ldexp(3, 1) + (ldexp(0, NAN) == 0);"},
    {"", "double v[] = {1, 3, 2}; size_t o[3]; rank_tokens(v, 3, o); return o[0] + 3 * o[1];"},
    {"", "float f = 16777216; f += 1; unsigned char c = 263; bool b = 0.5; return (f == 16777216) "
         "* c * b;"},
};

START_TEST(the_language_is_covered)
{
    int64_t result = 0;
    ck_assert_int_eq(interpret(programs[_i].top, programs[_i].body, &result), FAULT_NONE);
    ck_assert_int_eq(result, 7);
}
END_TEST

static const struct {
    const char *body;
    enum fault_kind fault;
} undefined[] = {
    {"int a[3] = {0}; return a[3];", FAULT_OUTSIDE},
    {"int a[3] = {0}; return a[(size_t)1 << 62];", FAULT_OUTSIDE},
    {"char s[2] = {1, 1}; return strlen(s);", FAULT_OUTSIDE},
    {"int *p = 0; return *p;", FAULT_NULL},
    {"return *(long *)0x7ffc12345678;", FAULT_NULL},
    {"long (*f)(void) = (void *)12345; return f();", FAULT_NULL},
    {"int *p; { int x = 1; p = &x; } return *p;", FAULT_STALE},
    {"char *p = malloc(1); free(p); return *p;", FAULT_STALE},
    {"char *p = malloc(2); free(p + 1); return 0;", FAULT_BAD_FREE},
    {"int x; return x;", FAULT_UNSET},
    {"double a[2]; memset(a, 0, 2); return a[0] > 0;", FAULT_UNSET},
    {"int x = 0; return 1 / x;", FAULT_DIVISION},
    {"int x = INT_MAX; return x + 1;", FAULT_OVERFLOW},
    {"return (size_t)-1.5;", FAULT_CONVERSION},
    {"char a[1 << 30]; return 0;", FAULT_TOO_LARGE},
    {"return run();", FAULT_TOO_DEEP},
    {"for (;;);", FAULT_OUT_OF_FUEL},
    {"", FAULT_NO_RETURN},
    {"return system(\"true\");", FAULT_UNSUPPORTED},
    {"return fopen(\"solutions/seed\", \"r\") != 0;", FAULT_UNSUPPORTED},
};

START_TEST(what_is_undefined_or_reaches_out_is_a_fault)
{
    int64_t result;
    ck_assert_int_eq(interpret("", undefined[_i].body, &result), undefined[_i].fault);
}
END_TEST

static void add_expression(GString *text, nt_rng *rng, int depth)
{
    static const char *const leaves[] = {"0",   "1",   "-3",   "7u",  "200",  "(size_t)5",
                                         "-2L", "0.5", "2.5f", "'a'", "true", "4000000000"};
    static const char *const operators[] = {"+", "-", "*", "/", "<", ">=", "==", "&&", "||"};
    static const char *const prefixes[] = {"-",      "!",      "(int)",   "(unsigned)",
                                           "(char)", "(bool)", "(float)", "(size_t)"};
    uint64_t choice = nt_rng_next(rng);
    g_string_append(text, "(");
    if (depth == 0) {
        g_string_append(text, leaves[choice % G_N_ELEMENTS(leaves)]);
    } else if (choice % 4 == 0) {
        add_expression(g_string_append(text, prefixes[choice / 4 % G_N_ELEMENTS(prefixes)]), rng,
                       depth - 1);
    } else {
        /* Three operands in a row, so that precedence counts. */
        bool chooses = choice % 16 == 1;
        for (int i = 0; i < 3; i++) {
            add_expression(text, rng, (int)(nt_rng_next(rng) % (uint64_t)depth));
            g_string_append(text, i == 2 ? ""
                                  : chooses
                                      ? i ? ":" : "?"
                                      : operators[nt_rng_next(rng) % G_N_ELEMENTS(operators)]);
        }
    }
    g_string_append(text, ")");
}

START_TEST(random_arithmetic_gives_what_the_compiler_gives)
{
    nt_rng rng;
    nt_rng_seed(&rng, 13);
    g_autoptr(GString) program =
        g_string_new("#include <stdbool.h>\n#include <stdio.h>\nint main(void) {\n");
    g_autoptr(GString) expected = g_string_new(NULL);
    int count = 0;
    for (int i = 0; i < 600; i++) {
        g_autoptr(GString) expression = g_string_new("(long)(16 * (double)");
        add_expression(expression, &rng, 3);
        g_autofree char *body =
            g_strconcat("return ", g_string_append(expression, ")")->str, ";", NULL);
        int64_t result;
        enum fault_kind fault = interpret("", body, &result);
        ck_assert_int_ne(fault, FAULT_UNSUPPORTED);
        if (fault)
            continue;
        g_string_append_printf(program, "printf(\"%%ld\\n\", %s);\n", expression->str);
        g_string_append_printf(expected, "%" PRId64 "\n", result);
        count++;
    }
    write_text("build/arithmetic.c", g_string_append(program, "}\n")->str);
    assert_run(
        0, "cc -w -ffp-contract=off build/arithmetic.c -o build/arithmetic && build/arithmetic");
    ck_assert_int_gt(count, 400);
    ck_assert_msg(strcmp(output, expected->str) == 0, "the results differ");
}
END_TEST

/* None of these may be taken for a use of the parameter that has no name. */
static const char *const strangers[] = {"abs(_Generic(1, int: 2))", "abs(({ 1; }))",
                                        "(int[]){]}[0]"};

START_TEST(what_is_not_understood_beside_an_unnamed_parameter_is_given_up_on)
{
    g_autofree char *top = g_strdup_printf("int f(int) { return %s; }", strangers[_i]);
    int64_t result;
    ck_assert_int_eq(interpret(top, "return f(1);", &result), FAULT_UNSUPPORTED);
}
END_TEST

START_TEST(nesting_without_end_is_given_up_on)
{
    static const char *const pieces[] = {"(",  "{",     "-",     "1+",      "if (1) ",
                                         "x[", "int *", "(int)", "struct {"};
    g_autoptr(GString) body = g_string_new(NULL);
    for (int i = 0; i < 30000; i++)
        g_string_append(body, pieces[_i]);
    int64_t result;
    ck_assert_int_eq(interpret("int *x;", g_string_append(body, "1;")->str, &result),
                     FAULT_UNSUPPORTED);
}
END_TEST

/* Each line is written so many times, with # for its number and @ for the number before. */
static const struct {
    const char *top, *top_line, *body, *body_line, *end;
    int count;
    enum fault_kind fault;
} chains[] = {
    {"", "", "int n = 1; typedef char t0[n];", "typedef char t#[sizeof(t@) / sizeof(t@)];",
     "return sizeof(t#);", 60, FAULT_OUT_OF_FUEL},
    {"", "", "int n = 1; typedef char t0[n];", "typedef char t#[sizeof(t@)];", "return sizeof(t#);",
     100000, FAULT_UNSUPPORTED},
    {"void *p0;", "void *p# = &p@;", "", "", "return !p#;", 100000, FAULT_UNSUPPORTED},
    {"", "", "int a[] = {[0", "+0", "] = 1}; return *a;", 1000, FAULT_UNSUPPORTED},
    {"struct s { struct s inner; };", "", "struct s x = {0};", "", "return 1;", 0,
     FAULT_UNSUPPORTED},
    {"", "", "struct {", "char a#[1 << 30][1 << 30];", "int b; } x = {.b = 1}; return 1;", 9,
     FAULT_UNSUPPORTED},
};

static void add_numbered(GString *text, const char *line, int number)
{
    for (; *line; line++)
        if (*line == '#' || *line == '@')
            g_string_append_printf(text, "%d", number - (*line == '@'));
        else
            g_string_append_c(text, *line);
}

START_TEST(a_chain_of_declarations_takes_bounded_time_and_stack)
{
    g_autoptr(GString) top = g_string_new(chains[_i].top);
    g_autoptr(GString) body = g_string_new(chains[_i].body);
    for (int i = 1; i <= chains[_i].count; i++) {
        add_numbered(top, chains[_i].top_line, i);
        add_numbered(body, chains[_i].body_line, i);
    }
    add_numbered(body, chains[_i].end, chains[_i].count);
    int64_t result;
    ck_assert_int_eq(interpret(top->str, body->str, &result), chains[_i].fault);
}
END_TEST

/* Every function of a right answer passes; or the one with a mistake behaves as that mistake does.
 */
static void check_answer(struct grader *grader, const struct lesson *lesson, const char *source,
                         const char *name, const struct mistake *mistake)
{
    g_autorecord struct lesson_result *verdict = record_new(&lesson_result_schema);
    g_autofree char *whole = unit_source(lesson, source, NULL);
    g_autofree char *text = sandbox_preprocess(grader->sandbox, whole, NULL);
    ck_assert_ptr_nonnull(text);
    g_autoptr(Exercise) exercise =
        exercise_new(lesson, grader_visible(grader, lesson, NULL),
                     mistake ? suite_new() : suite_read_variations(lesson), verdict, source, text);
    FOR_EACH (const struct function, function, lesson->functions) {
        struct function_result *result = record_new(&function_result_schema);
        record_set(&result->name, function->name);
        g_ptr_array_add(verdict->functions, result);
        if (mistake && strcmp(mistake->function, function->name) != 0)
            continue;
        g_autoptr(Subject) subject = subject_new(exercise, function);
        ck_assert_msg(subject && subject->probes->len > 0, "%s: %s is not interpreted", name,
                      function->name);
        FOR_EACH (struct probe, probe, subject->variations)
            ck_assert_msg(subject_run(subject, probe, 50000) || probe->fault,
                          "%s: %s fails a variation", name, function->name);
        FOR_EACH (const struct probe, probe, subject->probes) {
            const struct outcome *known = test_outcome_of(probe->test, mistake ? mistake->id : "");
            ck_assert_msg(outcomes_agree(&probe->test->call, known, &probe->got) ||
                              (mistake && probe->fault == FAULT_UNSET),
                          "%s: %s differs on \"%s\", with fault %d", name, function->name,
                          probe->test->name, probe->fault);
        }
    }
}

START_TEST(the_lessons_answers_behave_as_when_compiled)
{
    g_autoptr(Grader) grader = open_grader();
    FOR_EACH (const struct lesson, lesson, grader->course->lessons) {
        g_autoptr(GPtrArray) paths = files_matching("solutions/%s/right/*.c", lesson->id);
        g_ptr_array_add(paths, g_strdup(lesson->solution));
        FOR_EACH (const char, path, paths) {
            g_autofree char *source = read_text(path);
            if (!strstr(source, "long double"))
                check_answer(grader, lesson, source, path, NULL);
        }
        g_autofree char *solution = read_text(lesson->solution);
        g_autoptr(GPtrArray) mistakes = mistakes_read(lesson, NULL);
        for (guint i = 0; i < mistakes->len; i += 1) {
            const struct mistake *mistake = mistakes->pdata[i];
            g_autofree char *source = source_with_mistake(solution, mistake, NULL);
            check_answer(grader, lesson, source, mistake->id, mistake);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("interpreter");
    TCase *alone = tcase_create("alone");
    tcase_set_timeout(alone, 60);
    suite_add_tcase(suite, alone);
    tcase_add_loop_test(alone, the_language_is_covered, 0, G_N_ELEMENTS(programs));
    tcase_add_loop_test(alone, what_is_undefined_or_reaches_out_is_a_fault, 0,
                        G_N_ELEMENTS(undefined));
    tcase_add_loop_test(alone, nesting_without_end_is_given_up_on, 0, 9);
    tcase_add_loop_test(alone, a_chain_of_declarations_takes_bounded_time_and_stack, 0,
                        G_N_ELEMENTS(chains));
    tcase_add_loop_test(alone, what_is_not_understood_beside_an_unnamed_parameter_is_given_up_on, 0,
                        G_N_ELEMENTS(strangers));
    TCase *course = add_course_case(suite, "beside the compiler");
    tcase_add_test(course, random_arithmetic_gives_what_the_compiler_gives);
    if (sweeping())
        tcase_add_test(course, the_lessons_answers_behave_as_when_compiled);
    return suite;
}
