#include "class/report.h"

#include "class/tally.h"
#include "class/upload.h"

#include <math.h>
#include <stdio.h>

enum {
    SHOWN = 20 /* lines of any list */
};

static void print_rest(const struct run *run, const GPtrArray *list, const char *file)
{
    if (list->len > SHOWN)
        printf("  and %u more, in %s/%s\n", list->len - SHOWN, run->out, file);
}

static void report_sheet(const struct run *run, const struct totals *totals,
                         const struct filling *filling)
{
    const struct sheet *sheet = run->sheet;
    size_t filled = filling->written;
    if (filling->matched == 0) {
        puts(totals->mean == 0
                 ? "No sheet was filled in, since nobody earned a point. Is this their assignment?"
                 : "No sheet was filled in, since no row took a score. Is this their sheet?");
        return;
    }
    printf("Entered %zu score%s under \"%s\" in %s/gradebook.csv", filled, filled == 1 ? "" : "s",
           table_text(sheet->rows, sheet->header, sheet->grade), run->out);
    if (sheet->maximum > 0 && fabs(sheet->maximum - totals->maximum) > 1e-5)
        printf(", scaled from %s points to its %s", figure(totals->maximum).text,
               figure(sheet->maximum).text);
    puts(".");
    if (filling->commented > 0)
        printf("It has %zu new comment%s, under \"%s\".\n", filling->commented,
               filling->commented == 1 ? "" : "s",
               table_text(sheet->rows, sheet->header, sheet->comment));
    if (filled + filling->commented == 0)
        puts("No score changes, so there is nothing to upload.");
    else
        puts(upload_advice(sheet));
}

void run_report(const struct run *run, const GPtrArray *moves, const struct filling *filling)
{
    struct totals totals = class_totals(run);
    printf("%s: %zu of %u students graded", run_title(run), totals.graded, run->rows->len);
    if (totals.graded > 0)
        printf(", median %s of %s", figure(totals.median).text, figure(totals.maximum).text);
    printf(totals.late ? ", %zu late.\n" : ".\n", totals.late);

    g_autoptr(GPtrArray) mistakes = common_faults(run, true);
    for (size_t i = 0; i < MIN(mistakes->len, 3); i++) {
        const struct common_fault *mistake = mistakes->pdata[i];
        printf("%s%5u  %s: %s\n", i ? "" : "\nCommonest mistakes\n", mistake->students->len,
               mistake->lesson, mistake->id);
    }
    for (size_t i = 0; i < MIN(moves->len, SHOWN); i++) {
        const struct move *move = moves->pdata[i];
        printf("%s  %s, %s: %s to %s (%s)\n", i ? "" : "\nScores that moved\n", move->student,
               move->lesson, isnan(move->before) ? "none" : figure(move->before).text,
               isnan(move->after) ? "none" : figure(move->after).text, move->cause);
    }
    print_rest(run, moves, "moved.csv");
    for (size_t i = 0; i < MIN(run->notes->len, SHOWN); i++) {
        const struct note *note = run->notes->pdata[i];
        printf("%s  %s: %s\n", i ? "" : "\nTo look at\n", note->about, note->text);
    }
    print_rest(run, run->notes, "notes.csv");

    printf("\nWrote %s/index.html and grades.csv.\n", run->out);
    if (run->similar_pairs > 0)
        printf("%s/similar.html has %u pair%s with similar work.\n", run->out, run->similar_pairs,
               run->similar_pairs == 1 ? "" : "s");
    if (run->sheet)
        report_sheet(run, &totals, filling);
}
