/* make mutants: change each solution in one small way at a time, and see that a student would be
 * told, by a visible case. */
#include "author/author.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/edit/edits.h"
#include "core/verdict/judge.h"
#include "core/verdict/untyped.h"

#include <stdio.h>

enum fate {
    FATE_UNKNOWN, /* the grader failed */
    FATE_INVALID, /* it does not compile */
    FATE_FAILS,
    FATE_FAILS_ON_DATA, /* only on visible cases that come from a data set */
    FATE_FAILS_HIDDEN,  /* only on hidden cases */
    FATE_PASSES
};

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

static json_t *mutant_job(size_t index, void *data)
{
    const struct mutator *mutator = data;
    g_autofree char *source =
        edit_apply(mutator->source, &g_array_index(mutator->edits, struct edit, index));
    const struct test *failed = NULL;
    g_autoptr(GError) error = NULL;
    json_t *reply = json_pack("{si}", "fate", (int)try_source(mutator, source, &failed, &error));
    json_set_text(reply, "cause", error ? error->message : failed ? failed->name : NULL);
    return reply;
}

static char *line_around(const char *text, size_t position)
{
    while (position > 0 && text[position - 1] != '\n')
        position--;
    g_autofree char *line = text_line(text + position, 1);
    return text_replace(line, " */\\*.*", "");
}

/* A mutant as equivalent.json lists it. */
static json_t *describe(const char *source, const struct edit *edit)
{
    g_autofree char *mutant = edit_apply(source, edit);
    g_autofree char *line = line_around(source, edit->start);
    g_autofree char *becomes = line_around(mutant, edit->start);
    return json_pack("{ss ss ss}", "line", line, "becomes", becomes, "reason", "");
}

/* Mark as used the entry of equivalent.json that excuses a mutant; false if there is none. */
static bool use_excuse(const json_t *excuses, const json_t *mutant, bool *used)
{
    for (size_t i = 0; i < json_array_size(excuses); i++) {
        const json_t *excuse = json_array_get(excuses, i);
        if (json_text_is(excuse, "line", json_text(mutant, "line")) &&
            json_text_is(excuse, "becomes", json_text(mutant, "becomes")))
            return used[i] = true;
    }
    return false;
}

static void print_entry(const char *problem, const char *cause, const json_t *entry)
{
    g_autofree char *text = json_dumps(entry, 0);
    printf(*cause ? "  %s (%s): %s\n" : "  %s%s: %s\n", problem, cause, text);
}

/* Returns how many mutants or excuses need attention. */
static size_t report(const struct mutator *mutator, const json_t *replies, const json_t *excuses)
{
    static const char *const complaints[] = {
        [FATE_UNKNOWN] = "could not be graded",
        [FATE_FAILS_ON_DATA] = "note: only a data set shows it",
        [FATE_FAILS_HIDDEN] = "fails only a hidden case",
        [FATE_PASSES] = "passes",
    };
    size_t failed = 0, equivalent = 0, narrowed = 0, invalid = 0, problems = 0;
    g_autofree bool *used = g_new0(bool, json_array_size(excuses) + 1);
    for (guint i = 0; i < mutator->edits->len; i++) {
        const struct edit *edit = &g_array_index(mutator->edits, struct edit, i);
        const json_t *reply = json_array_get(replies, i);
        enum fate fate = (enum fate)json_integer_value(json_object_get(reply, "fate"));
        json_auto_t *mutant = describe(mutator->source, edit);
        if (fate == FATE_FAILS) {
            failed++;
        } else if (fate == FATE_INVALID) {
            invalid++;
        } else if (fate == FATE_PASSES && use_excuse(excuses, mutant, used)) {
            equivalent++;
        } else if (fate == FATE_PASSES && edit->narrowing) {
            narrowed++;
        } else {
            print_entry(complaints[fate], json_text(reply, "cause"), mutant);
            failed += fate == FATE_FAILS_ON_DATA;
            problems += fate != FATE_FAILS_ON_DATA;
        }
    }
    for (size_t i = 0; i < json_array_size(excuses); i++) {
        if (!used[i]) {
            print_entry("listed as equivalent, but no such mutant passes", "",
                        json_array_get(excuses, i));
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
    for (guint i = 0; i < suite->tests->len; i++) {
        const struct test *test = suite->tests->pdata[i];
        most = MAX(most, test->call.function == function ? test->call.counts[arg] : 0);
    }
    return most;
}

/* No edit of a solution makes a buffer of fixed size, but students do. */
static void note_lengths(const struct mutator *mutator)
{
    for (guint i = 0; i < mutator->lesson->functions->len; i++) {
        const struct function *function = mutator->lesson->functions->pdata[i];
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

json_t *mutants_read_equivalent(const struct lesson *lesson, GError **error)
{
    static const struct json_key keys[] = {
        {"line", KEY_TEXT | KEY_NEEDED, 0, 0},
        {"becomes", KEY_STRING | KEY_NEEDED, 0, 0},
        {"reason", KEY_TEXT | KEY_NEEDED, 0, 0},
        {0},
    };
    g_autofree char *path = lesson_path(lesson, "solutions", "equivalent.json");
    json_auto_t *list = g_file_test(path, G_FILE_TEST_EXISTS)
                            ? json_read_list(path, "equivalent", error)
                            : json_array();
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_check(json_array_get(list, i), keys, error)) {
            g_prefix_error(error, "%s: entry %zu: ", path, i + 1);
            return NULL;
        }
    }
    return json_incref(list);
}

static bool mutate_lesson(struct grader *grader, const struct lesson *lesson, size_t *problems,
                          GError **error)
{
    json_auto_t *excuses = mutants_read_equivalent(lesson, error);
    g_autofree char *path = lesson_path(lesson, "lessons", lesson->header);
    g_autofree char *header = excuses ? file_read(path, error) : NULL;
    g_autofree char *solution = header ? file_read(lesson->solution, error) : NULL;
    const struct suite *visible = solution ? grader_visible(grader, lesson, error) : NULL;
    const struct suite *hidden = visible ? grader_hidden(grader, lesson, error) : NULL;
    if (!hidden)
        return false;
    g_autofree char *source = source_plain(solution);
    g_autoptr(GArray) edits = edits_find(source, header);
    struct mutator mutator = {grader, lesson, visible, hidden, source, edits};
    const struct test *failed = NULL;
    enum fate control = try_source(&mutator, source, &failed, error);
    if (control != FATE_PASSES)
        return control != FATE_UNKNOWN &&
               fail_with(error, "%s must pass before it is mutated", lesson->solution);

    json_auto_t *replies = untyped_pool_run(edits->len, mutant_job, NULL, &mutator);
    note_lengths(&mutator);
    *problems += report(&mutator, replies, excuses);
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
    for (guint i = 0; i < lessons->len; i++)
        if (!mutate_lesson(grader, lessons->pdata[i], &problems, &error))
            return fault(error);
    if (problems)
        puts("For each of these, add a visible case. If one cannot differ from the solution, list "
             "it\n"
             "with the reason in the lesson's equivalent.json: {\"format\": 1, \"equivalent\": "
             "[...]}");
    return problems ? EXIT_WRONG_WORK : EXIT_FINE;
}
