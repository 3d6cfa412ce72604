/* make bench-diagnosis [SET=tuning] [LESSON=05] [LIST=missed|all]: grade labelled wrong answers as
 * a handout does, and count those that are named or located.
 *
 * A set is the files solutions/ID/wrong/SET.txt. Each answer there starts with a line such as
 * "// free, 2 bugs: ...", and its faulty lines end with "//!". */
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/diagnose/diagnose.h"
#include "core/diagnose/repair.h"
#include "core/interpret/parse.h"
#include "core/verdict/command.h"

#include <stdio.h>
#include <stdlib.h>

enum kind {
    ALL,
    STUB,
    FREE,
    TWO_BUGS,
    CRASHING,
    KINDS
};

struct tally {
    int answers, named_by_catalogue, named, located, first, either, misdirected;
};

struct totals {
    struct tally kinds[KINDS];
    int repairs, lucky;
    GArray *seconds;
};

/* Whether a repair that passes the visible cases fails a hidden one. */
static bool is_lucky(struct exercise *exercise, struct subject *subject,
                     const struct repair *repair, const struct suite *hidden)
{
    struct undo undos[MAX_BUGS];
    int count = 0;
    for (int i = 0; i < repair->count; i++)
        count += edit_apply(subject, repair->bugs[i].edits->pdata[0], &undos[count]);
    const struct suite *visible = exercise->suite;
    exercise->suite = hidden;
    g_autoptr(Subject) repaired = subject_new(exercise, subject->function);
    exercise->suite = visible;
    bool lucky = false;
    FOR_EACH (const struct probe, probe, repaired ? repaired->tried : NULL)
        lucky |= probe->got.ending != ENDING_NOT_RUN && !probe->passed &&
                 probe->fault != FAULT_OUT_OF_FUEL && probe->fault != FAULT_UNANSWERED &&
                 probe->fault != FAULT_UNSUPPORTED;
    while (count > 0)
        edit_undo(subject, &undos[--count]);
    return lucky;
}

static void count_lucky(struct grader *grader, const struct lesson *lesson, const char *source,
                        const struct lesson_result *result, struct totals *totals)
{
    g_autofree char *whole = unit_source(lesson, source, NULL);
    g_autofree char *text = sandbox_preprocess(grader->sandbox, whole, NULL);
    g_autoptr(Exercise) exercise =
        exercise_new(lesson, grader_visible(grader, lesson, NULL), suite_read_variations(lesson),
                     result, source, text ? text : "");
    FOR_EACH (const struct function_result, function, result->functions) {
        g_autoptr(Subject) subject =
            diagnosis_concerns(function, false)
                ? subject_new(exercise, lesson_function(lesson, function->name))
                : NULL;
        g_auto(Repair) repair = {0};
        if (subject)
            repair_search(subject, exercise->budget, (const int[]){0, 0}, &repair);
        totals->repairs += repair.whole;
        totals->lucky += repair.whole &&
                         is_lucky(exercise, subject, &repair, grader_hidden(grader, lesson, NULL));
    }
}

static struct tally judge(const struct lesson_result *result, char *const *lines)
{
    struct tally tally = {.answers = 1, .named = result->mistakes->len > 0};
    bool pointed = false;
    FOR_EACH (const struct function_result, function, result->functions) {
        for (guint i = 0; i < function->suspect_lines->len; i++) {
            bool faulty =
                strstr(lines[g_array_index(function->suspect_lines, int, i) - 1], "//!") != NULL;
            pointed = true;
            tally.located |= faulty;
            tally.first |= faulty && i == 0;
        }
    }
    tally.either = tally.named || tally.located;
    tally.misdirected = pointed && !tally.located;
    return tally;
}

static void add(struct tally *sum, const struct tally *one)
{
    *sum = (struct tally){sum->answers + 1,
                          sum->named_by_catalogue + one->named_by_catalogue,
                          sum->named + one->named,
                          sum->located + one->located,
                          sum->first + one->first,
                          sum->either + one->either,
                          sum->misdirected + one->misdirected};
}

static void list_answer(const struct lesson_result *result, char *const *lines,
                        const struct tally *tally, double seconds)
{
    printf("==== %s%s%s, %.2f s: %s\n",
           tally->misdirected ? "MISDIRECTED "
           : !tally->located  ? "NOT LOCATED "
                              : "",
           tally->named ? "named " : "", result->id, seconds, lines[0]);
    for (int i = 0; lines[i]; i++)
        if (strstr(lines[i], "//!"))
            printf("  fault %d: %s\n", i + 1, lines[i]);
    FOR_EACH (const struct function_result, function, result->functions)
        if (function->status != STATUS_PASSED)
            printf("-- %s, %s\n%s\n", function->name, status_names[function->status],
                   function->diagnosis);
}

static void try_answer(struct grader *grader, const struct lesson *lesson, const char *answer,
                       const char *listed, struct totals *totals)
{
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    g_autofree char *source = text_replace(answer, "\\A//.*| *//!", "");
    g_autoptr(GBytes) file = g_bytes_new(source, strlen(source));
    grader->uncached = false;
    g_autorecord struct lesson_result *result = grade_file(grader, lesson, file);
    bool catalogued = result->mistakes->len > 0;
    grader->uncached = true;
    gint64 start = g_get_monotonic_time();
    diagnosis_add(grader, file, result);
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    g_array_append_val(totals->seconds, seconds);

    struct tally tally = judge(result, lines);
    tally.named_by_catalogue = catalogued;
    bool crashes = false;
    FOR_EACH (const struct function_result, function, result->functions)
        crashes |= function->finding.ending == ENDING_CRASHED;
    const bool is[KINDS] = {true, g_str_has_prefix(answer, "// stub"),
                            g_str_has_prefix(answer, "// free"), strstr(lines[0], "2 bugs") != NULL,
                            crashes};
    for (enum kind kind = 0; kind < KINDS; kind++)
        if (is[kind])
            add(&totals->kinds[kind], &tally);
    if (!listed)
        count_lucky(grader, lesson, source, result, totals);
    else if (strcmp(listed, "all") == 0 || (!tally.first && strcmp(listed, "missed") == 0))
        list_answer(result, lines, &tally, seconds);
}

static void print_totals(const char *set, const struct totals *totals)
{
    static const char *const names[KINDS] = {"All", "In the stub's shape", "In free style",
                                             "With two bugs", "Crashing"};
    printf("\n%s\n%-20s %8s %10s %6s %8s %8s %7s %12s\n", set, "", "Answers", "Catalogue", "Named",
           "Located", "as first", "Either", "Misdirected");
    for (enum kind kind = 0; kind < KINDS; kind++) {
        const struct tally *tally = &totals->kinds[kind];
        printf("%-20s %8d %10d %6d %8d %8d %7d %12d\n", names[kind], tally->answers,
               tally->named_by_catalogue, tally->named, tally->located, tally->first, tally->either,
               tally->misdirected);
    }
    g_array_sort(totals->seconds, compare_numbers);
    const double *seconds = (const void *)totals->seconds->data;
    guint count = totals->seconds->len;
    if (count > 0)
        printf("Seconds: median %.2f, nine in ten within %.2f, longest %.2f\n", seconds[count / 2],
               seconds[count * 9 / 10], seconds[count - 1]);
    if (totals->repairs > 0)
        printf("Repairs that fail a hidden case: %d of %d\n", totals->lucky, totals->repairs);
}

static int rates(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    g_auto(GStrv) sets = g_strsplit(settings->from ? settings->from : "tuning,held-out", ",", -1);
    grader->as_handout = true;
    for (char **set = sets; lessons && *set; set++) {
        g_autoptr(GArray) seconds = g_array_new(FALSE, FALSE, sizeof(double));
        struct totals totals = {.seconds = seconds};
        FOR_EACH (const struct lesson, lesson, lessons) {
            g_autofree char *path = g_strdup_printf("solutions/%s/wrong/%s.txt", lesson->id, *set);
            g_autofree char *text = file_read(path, NULL);
            g_auto(GStrv) answers =
                g_regex_split_simple("\n(?=// (?:stub|free), )", text ? text : "", 0, 0);
            for (char **answer = answers; *answer; answer++)
                try_answer(grader, lesson, *answer, settings->name, &totals);
        }
        print_totals(*set, &totals);
    }
    return lessons ? EXIT_FINE : fault(error);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {{"rates", rates}, {NULL, NULL}};
    return command_main(argc, argv, commands, NULL);
}
