/* For libFuzzer: any text is read as a student's file. It goes to the readers in core/edit, which
 * run unconfined, and then to the diagnosis, as the lesson whose functions it defines. A real file
 * has been accepted by a compiler before it is diagnosed, so this asks more than is needed. */
#include "core/diagnose/diagnose.h"
#include "core/edit/bare.h"
#include "core/edit/outline.h"
#include "core/edit/uses.h"
#include "core/interpret/parse.h"
#include "core/verdict/grader.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A real diagnosis may take a second. These let it run each of its parts in milliseconds. */
enum {
    CASES_KEPT = 3, /* of each function */
    MOST_FUEL = 3000,
    LISTING_BUDGET = 12000,  /* is spent before any edit has been tried */
    SINGLES_BUDGET = 400000, /* for one input in 7 */
    PAIRS_BUDGET = 3000000   /* for one in 101 */
};

/* An input that is turned away early tests little, so a run says how many were not. */
static size_t interpreted;

static void report(void)
{
    fprintf(stderr, "Inputs whose function was interpreted: %zu\n", interpreted);
}

struct prepared {
    struct suite *suite;
    char *headers; /* the preprocessor's output for an empty file */
    char *stub_code;
};

static const struct prepared *prepare(const struct grader *grader, const struct lesson *lesson)
{
    static GHashTable *all;
    all = all ? all : g_hash_table_new(NULL, NULL);
    struct prepared *prepared = g_hash_table_lookup(all, lesson);
    if (prepared)
        return prepared;
    g_autofree char *source = unit_source(lesson, "", NULL);
    prepared = g_new(struct prepared, 1);
    prepared->suite = suite_read(lesson, lesson->table, NULL);
    prepared->headers = sandbox_preprocess(grader->sandbox, source, NULL);
    g_assert_true(prepared->suite && prepared->headers);
    prepared->stub_code = outline_code(prepared->suite->stub);
    GPtrArray *tests = prepared->suite->tests;
    for (guint i = tests->len; i-- > CASES_KEPT;)
        if (((struct test *)tests->pdata[i])->call.function ==
            ((struct test *)tests->pdata[i - CASES_KEPT])->call.function)
            g_ptr_array_remove_index(tests, i);
    g_hash_table_insert(all, (void *)lesson, prepared);
    return prepared;
}

/* The tokens must lie in order within the source, and their brackets must pair up. */
static void check_tokens(const char *source)
{
    g_autoptr(GArray) tokens = tokens_read(source);
    for (const struct token *token = tokens_first(tokens); token->kind != TOKEN_END; token++) {
        g_assert_true(token[-1].end <= token->start && token->start < token->end);
        g_assert_true(token->end <= token[1].start);
        g_assert_true(token[token->partner].partner == -token->partner);
    }
}

static void read_as_text(const struct lesson *lesson, const struct prepared *prepared,
                         const char *source, const char *code)
{
    (void)outline_defined(code, lesson, false);
    (void)outline_is_untouched(code, prepared->stub_code, lesson);
    g_free(bare_stub(source));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, ((const struct function *)lesson->functions->pdata[0])->name);
    g_free(uses_extract(source, names, names));
}

/* The verdict says that one function, chosen by the number, ran out of time. */
static void diagnose_as(const struct lesson *lesson, const struct prepared *prepared,
                        const char *source, guint number)
{
    g_autorecord struct lesson_result *verdict = record_new(&lesson_result_schema);
    for (guint i = 0; i < lesson->functions->len; i++) {
        struct function_result *result = record_new(&function_result_schema);
        record_set(&result->name, ((const struct function *)lesson->functions->pdata[i])->name);
        record_set(&result->finding.case_name, "none");
        result->finding.ending = ENDING_TIMEOUT;
        result->status = i == number % lesson->functions->len ? STATUS_FAILED : STATUS_PASSED;
        g_ptr_array_add(verdict->functions, result);
    }
    g_autofree char *text =
        g_strconcat(prepared->headers, "\n# 1 \"" OWN_FILE "\"\n", source, NULL);
    g_autoptr(Exercise) exercise =
        exercise_new(lesson, prepared->suite, suite_new(), verdict, source, text);
    exercise->budget = number % 101 == 0 ? PAIRS_BUDGET
                       : number % 7 == 0 ? SINGLES_BUDGET
                                         : LISTING_BUDGET;
    exercise->most_fuel = MOST_FUEL;
    g_autorecord struct diagnosis *diagnosis = diagnose(exercise, false);
    interpreted += diagnosis->functions->len > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct grader *grader;
    if (!grader) {
        grader = grader_open("build/bin/grader", NULL);
        atexit(report);
    }
    g_autofree char *source = g_strndup(size ? (const char *)data : "", size);
    check_tokens(source);
    g_autofree char *code = outline_code(source);
    const struct lesson *chosen = grader->course->lessons->pdata[0];
    FOR_EACH (const struct lesson, lesson, grader->course->lessons)
        if (outline_function(code, ((const struct function *)lesson->functions->pdata[0])->name,
                             NULL))
            chosen = lesson;
    const struct prepared *prepared = prepare(grader, chosen);
    read_as_text(chosen, prepared, source, code);
    /* The request for a diagnosis is JSON, so its source is UTF-8. */
    g_autofree char *valid = g_utf8_make_valid(source, -1);
    diagnose_as(chosen, prepared, valid, g_str_hash(valid));
    return 0;
}
