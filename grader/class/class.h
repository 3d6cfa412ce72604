/* Grading a whole class. docs/class.md describes the commands and all that they write. */
#ifndef CLASS_CLASS_H
#define CLASS_CLASS_H

#include "class/roster.h"
#include "core/verdict/command.h"

/* The settings that only these commands take. Those not given are NULL. */
extern struct class_settings {
    char *out, *assignment, *sheet, *column, *student, *due, *codepage;
} class_settings;

int command_class(struct grader *grader, const struct settings *settings);
int command_one(struct grader *grader, const struct settings *settings);
int command_list(struct grader *grader, const struct settings *settings);
int command_merge(struct grader *grader, const struct settings *settings);
int command_replay(struct grader *grader, const struct settings *settings);

/* One run of a command that writes to OUT. */
typedef struct run {
    struct grader *grader;
    const struct assignment *assignment; /* NULL if none was named */
    GPtrArray *lessons;
    char *out;
    char *style;         /* of the pages */
    struct sheet *sheet; /* NULL if none was given */
    GDateTime *due;      /* NULL if none was given */
    json_t *rows;        /* for each student, as student_save gives it */
    json_t *notes;       /* see note_add */
} Run;

/* run.c. Check the settings and the sheet, before any time is spent. */
struct run *run_open(struct grader *grader, const char *from, const char *assignment,
                     const char *lessons, GError **error);
void run_free(struct run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* The assignment's column, or else the course's title. */
const char *run_title(const struct run *run);

/* folder.c. The path of something in OUT. */
char *run_path(const struct run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fail if OUT is in a handout, or is one of the course's own folders. */
bool run_check_place(const struct run *run, GError **error);

/* Fail if writing to OUT would replace an input, or hide a part of it. */
bool run_check_apart(const struct run *run, const char *input, GError **error);

/* Mark OUT as the folder of this assignment's results, unless it holds something else. */
bool run_claim(const struct run *run, GError **error);

/* absent.c: add a row for each student who has a result in OUT and none in this run. */
bool run_keep_absent(struct run *run, GError **error);

/* moves.c: the scores that differ from those in the record of the last run that finished. */
json_t *find_moves(const struct run *run, const json_t *record);

/* summary.c: write all that is about the class as a whole, and report. Gives the exit code. */
int run_finish(struct run *run);

/* report.c: print the outcome of a run. */
struct filling;
void run_report(const struct run *run, const json_t *moved, const struct filling *filling);

/* assess.c. Grade a student, write their files in OUT, and return their row. */
json_t *student_grade(const struct run *run, const struct student *student);

/* Likewise, from the files that were kept in OUT along with an earlier result. */
json_t *student_regrade(const struct run *run, const json_t *earlier);

/* The same for a student who could not be graded: every lesson is an error. */
json_t *student_fail(const struct run *run, const json_t *who, const char *message);

/* student.c. Write a result, its feedback page and the files that were graded (NULL for a lesson
 * without one), and return its row: the little that the class's tables need. A file that is
 * replaced is first copied to OUT/replaced/. earlier is the result that OUT has, or NULL. */
json_t *student_save(const struct run *run, json_t *result, GBytes *const *files, json_t *earlier);

/* The key of the student in a row or a result. */
const char *key_of(const json_t *row);

/* A score, or NaN where the grader failed. */
double score_in(const json_t *item, const char *member);

/* feedback.c and overview.c: the pages. */
char *feedback_page(const struct run *run, const json_t *result, GBytes *const *files);
char *overview_page(const struct run *run, const json_t *moved);

/* tally.c. The figures are over the students whose state is "graded". */
struct totals {
    size_t graded, late, perfect;
    double median, mean, maximum;
};
struct totals class_totals(const struct run *run);

/* The known mistakes that were met, the commonest first. Each has its "lesson", "id", "function",
 * "explanation", "students" (their keys) and "names". */
json_t *common_mistakes(const struct run *run);

/* Likewise for failures that match no known mistake, where "id" is the first group that failed. */
json_t *common_failures(const struct run *run);

#endif
