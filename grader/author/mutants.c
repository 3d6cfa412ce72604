/* make mutants: change each solution in one small way at a time, and see that a student would be
 * told, by a visible case. */
#include "author/commands.h"

#include "author/equivalent.h"
#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/edit/edits.h"
#include "core/edit/solution.h"
#include "core/run/solver.h"
#include "core/verdict/grader.h"
#include "core/verdict/judge.h"

#include <stdio.h>

enum fate {
    FATE_UNKNOWN, /* the grader failed */
    FATE_INVALID, /* it does not compile */
    FATE_FAILS,
    FATE_FAILS_ON_DATA, /* only on visible cases that come from a data set */
    FATE_FAILS_HIDDEN,  /* only on hidden cases */
    FATE_PASSES
};

static const char *const fate_names[] = {"unknown", "invalid", "fails", "data",
                                         "hidden",  "passes",  NULL};

struct attempt {
    enum fate fate;
    char *cause; /* the case that failed, or the grader's fault */
};

static DEFINE_SCHEMA(attempt_schema, struct attempt,
                     {"fate", CHOICE_AT(struct attempt, fate, fate_names)},
                     {"cause", TEXT_AT(struct attempt, cause)});

struct mutator {
    struct grader *grader;
    const struct lesson *lesson;
    const struct suite *visible, *hidden;
    const char *source;
    const GArray *edits;
};

/* The cases in the order that they are tried, and the fate of a mutant that first fails there. */
static const enum fate rounds[] = {FATE_FAILS, FATE_FAILS_ON_DATA, FATE_FAILS_HIDDEN};

/* Set *failed to the first case of a round that fails, if any does. */
static bool run_round(const struct mutator *mutator, struct program *program, enum fate round,
                      const struct test **failed, GError **error)
{
    bool hidden = round == FATE_FAILS_HIDDEN;
    const GPtrArray *tests = hidden ? mutator->hidden->tests : mutator->visible->tests;
    for (guint i = 0; !*failed && i < tests->len; i++) {
        const struct test *test = tests->pdata[i];
        if (!hidden && test->from_data != (round == FATE_FAILS_ON_DATA))
            continue;
        g_auto(Outcome) outcome = {0};
        bool thorough = !hidden && test_size(test) <= LARGE_CASE;
        if (!program_call(program, &test->call, CALL_JUDGED | (thorough ? CALL_TWICE : 0), &outcome,
                          error))
            return false;
        *failed = test_status(test, &outcome) == STATUS_PASSED ? NULL : test;
    }
    return true;
}

/* Unlike a verdict, this stops at the first case that fails. */
static enum fate try_source(const struct mutator *mutator, const char *source,
                            const struct test **failed, GError **error)
{
    const struct grader *grader = mutator->grader;
    g_autoptr(Solver) solver = solver_new(grader->course, grader->sandbox);
    g_autoptr(Program) program = program_start(grader->sandbox, mutator->lesson, source,
                                               BUILD_CHECKED, solver_helpers(solver), error);
    const struct compilation *compilation = program ? program_finish(program, error) : NULL;
    if (!compilation)
        return FATE_UNKNOWN;
    if (!compilation->compiled)
        return program_was_unhindered(program, error) ? FATE_INVALID : FATE_UNKNOWN;
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++) {
        if (!run_round(mutator, program, rounds[i], failed, error))
            return FATE_UNKNOWN;
        if (*failed)
            return rounds[i];
    }
    return FATE_PASSES;
}

static void *mutant_job(size_t index, void *data)
{
    const struct mutator *mutator = data;
    g_autofree char *source =
        source_with_edit(mutator->source, &g_array_index(mutator->edits, struct edit, index));
    const struct test *failed = NULL;
    g_autoptr(GError) error = NULL;
    struct attempt *attempt = record_new(&attempt_schema);
    attempt->fate = try_source(mutator, source, &failed, &error);
    record_set(&attempt->cause, error ? error->message : failed ? failed->name : NULL);
    return attempt;
}

static char *line_around(const char *text, size_t position)
{
    while (position > 0 && text[position - 1] != '\n')
        position--;
    g_autofree char *line = text_line(text + position, 1);
    return text_replace(line, " */\\*.*", "");
}

/* A mutant as equivalent.json lists it. */
static struct mutant *describe(const char *source, const struct edit *edit)
{
    g_autofree char *edited = source_with_edit(source, edit);
    struct mutant *mutant = record_new(&mutant_schema);
    g_free(mutant->line);
    g_free(mutant->becomes);
    mutant->line = line_around(source, edit->start);
    mutant->becomes = line_around(edited, edit->start);
    return mutant;
}

/* Whether equivalent.json lists a mutant. If so, its entry is marked as used. */
static bool is_listed(const GPtrArray *listed, const struct mutant *mutant, bool *used)
{
    for (guint i = 0; i < listed->len; i++) {
        const struct mutant *entry = listed->pdata[i];
        if (strcmp(entry->line, mutant->line) == 0 && strcmp(entry->becomes, mutant->becomes) == 0)
            return used[i] = true;
    }
    return false;
}

static void print_entry(const char *problem, const char *cause, const struct mutant *mutant)
{
    json_auto_t *entry = record_to_json(mutant);
    g_autofree char *text = json_dumps(entry, 0);
    printf(*cause ? "  %s (%s): %s\n" : "  %s%s: %s\n", problem, cause, text);
}

/* Returns how many mutants, and entries of equivalent.json, need attention. */
static size_t report(const struct mutator *mutator, const GPtrArray *attempts,
                     const GPtrArray *listed)
{
    static const char *const complaints[] = {
        [FATE_UNKNOWN] = "could not be graded",
        [FATE_FAILS_ON_DATA] = "note: only a data set shows it",
        [FATE_FAILS_HIDDEN] = "fails only a hidden case",
        [FATE_PASSES] = "passes",
    };
    size_t failed = 0, equivalent = 0, narrowed = 0, invalid = 0, problems = 0;
    g_autofree bool *used = g_new0(bool, listed->len + 1);
    for (guint i = 0; i < mutator->edits->len; i++) {
        const struct edit *edit = &g_array_index(mutator->edits, struct edit, i);
        const struct attempt *attempt = attempts->pdata[i];
        enum fate fate = attempt ? attempt->fate : FATE_UNKNOWN;
        g_autorecord struct mutant *mutant = describe(mutator->source, edit);
        if (fate == FATE_FAILS) {
            failed++;
        } else if (fate == FATE_INVALID) {
            invalid++;
        } else if (fate == FATE_PASSES && is_listed(listed, mutant, used)) {
            equivalent++;
        } else if (fate == FATE_PASSES && edit->narrowing) {
            narrowed++;
        } else {
            print_entry(complaints[fate], attempt ? attempt->cause : "", mutant);
            failed += fate == FATE_FAILS_ON_DATA;
            problems += fate != FATE_FAILS_ON_DATA;
        }
    }
    for (size_t i = 0; i < listed->len; i++) {
        if (!used[i]) {
            print_entry("listed as equivalent, but no such mutant passes", "", listed->pdata[i]);
            problems++;
        }
    }
    printf("%s %s: %zu mutants fail a visible case, %zu are equivalent, %zu narrow a type and "
           "pass, %zu do not compile\n",
           problems ? "FAIL " : "ok   ", mutator->lesson->id, failed, equivalent, narrowed,
           invalid);
    return problems;
}

static size_t longest(const struct suite *suite, const struct function *function, size_t arg)
{
    size_t most = 0;
    FOR_EACH (const struct test, test, suite->tests)
        most = MAX(most, test->call.function == function ? test->call.counts[arg] : 0);
    return most;
}

/* A buffer of fixed size is a usual mistake that no mutant makes. To catch it, the visible cases
 * need arrays as long as the hidden ones. */
static void note_lengths(const struct mutator *mutator)
{
    FOR_EACH (const struct function, function, mutator->lesson->functions) {
        for (size_t arg = 0; arg < function->count; arg++) {
            size_t hidden = longest(mutator->hidden, function, arg);
            size_t visible = longest(mutator->visible, function, arg);
            if (hidden > visible)
                printf("  note: %s of %s has %zu elements in a hidden case, and at most %zu in a "
                       "visible one\n",
                       function->args[arg].name, function->name, hidden, visible);
        }
    }
}

static bool mutate_lesson(struct grader *grader, const struct lesson *lesson, size_t *problems,
                          GError **error)
{
    g_autoptr(GPtrArray) listed = equivalent_read(lesson, error);
    g_autofree char *path = lesson_path(lesson, "lessons", lesson->header);
    g_autofree char *header = listed ? file_read(path, error) : NULL;
    g_autofree char *solution = header ? file_read(lesson->solution, error) : NULL;
    const struct suite *visible = solution ? grader_visible(grader, lesson, error) : NULL;
    const struct suite *hidden = visible ? grader_hidden(grader, lesson, error) : NULL;
    if (!hidden)
        return false;
    g_autofree char *source = source_plain(solution);
    g_autoptr(GArray) edits = source_find_edits(source, header);
    struct mutator mutator = {grader, lesson, visible, hidden, source, edits};
    const struct test *failed = NULL;
    enum fate control = try_source(&mutator, source, &failed, error);
    if (control != FATE_PASSES)
        return control != FATE_UNKNOWN &&
               fail_with(error, "%s must pass before it is mutated", lesson->solution);

    g_autoptr(GPtrArray) attempts = pool_collect(edits->len, mutant_job, &attempt_schema, &mutator);
    note_lengths(&mutator);
    *problems += report(&mutator, attempts, listed);
    fflush(stdout);
    return true;
}

int command_mutants(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    if (!lessons || !sandbox_prepare(grader->sandbox, &error))
        return fault(error);
    size_t problems = 0;
    FOR_EACH (const struct lesson, lesson, lessons)
        if (!mutate_lesson(grader, lesson, &problems, &error))
            return fault(error);
    if (problems)
        puts("For each of these, add a visible case. If one cannot differ from the solution, list "
             "it\n"
             "with the reason in the lesson's equivalent.json: {\"format\": 1, \"equivalent\": "
             "[...]}");
    return problems ? EXIT_WRONG_WORK : EXIT_FINE;
}
