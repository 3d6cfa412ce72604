/* What the terminal shows at the end of a run. */
#include "class/class.h"

#include "class/entered.h"

#include <math.h>
#include <stdio.h>

enum {
    SHOWN = 20 /* lines of any list */
};

static void print_rest(const struct run *run, const json_t *list, const char *file)
{
    if (json_array_size(list) > SHOWN)
        printf("  and %zu more, in %s/%s\n", json_array_size(list) - SHOWN, run->out, file);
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
    if (filled == 0)
        puts("No score changes, so there is nothing to upload.");
    else
        puts(upload_advice(sheet));
}

void run_report(const struct run *run, const json_t *moved, const struct filling *filling)
{
    struct totals totals = class_totals(run);
    printf("%s: %zu of %zu students graded", run_title(run), totals.graded,
           json_array_size(run->rows));
    if (totals.graded > 0)
        printf(", median %s of %s", figure(totals.median).text, figure(totals.maximum).text);
    printf(totals.late ? ", %zu late.\n" : ".\n", totals.late);

    json_auto_t *mistakes = common_mistakes(run);
    for (size_t i = 0; i < MIN(json_array_size(mistakes), 3); i++) {
        const json_t *mistake = json_array_get(mistakes, i);
        printf("%s%5zu  %s: %s\n", i ? "" : "\nCommonest mistakes\n",
               json_array_size(json_object_get(mistake, "students")), json_text(mistake, "lesson"),
               json_text(mistake, "id"));
    }
    for (size_t i = 0; i < MIN(json_array_size(moved), SHOWN); i++) {
        const json_t *move = json_array_get(moved, i);
        double before = score_in(move, "before");
        double after = score_in(move, "after");
        printf("%s  %s, %s: %s to %s (%s)\n", i ? "" : "\nScores that moved\n",
               json_text(move, "student"), json_text(move, "lesson"),
               isnan(before) ? "none" : figure(before).text,
               isnan(after) ? "none" : figure(after).text, json_text(move, "cause"));
    }
    print_rest(run, moved, "moved.csv");
    for (size_t i = 0; i < MIN(json_array_size(run->notes), SHOWN); i++) {
        const json_t *note = json_array_get(run->notes, i);
        printf("%s  %s: %s\n", i ? "" : "\nTo look at\n", json_text(note, "about"),
               json_text(note, "text"));
    }
    print_rest(run, run->notes, "notes.csv");

    printf("\nWrote %s/index.html and grades.csv.\n", run->out);
    if (run->sheet)
        report_sheet(run, &totals, filling);
}
