/* A run of one of the commands that write to OUT: its settings, and its folder. */
#ifndef CLASS_RUN_H
#define CLASS_RUN_H

#include "class/class_file.h"
#include "class/deadline.h"
#include "class/notes.h"
#include "core/verdict/grader.h"

/* The settings that only these commands take. Those not given are NULL. */
extern struct class_settings {
    char *out, *assignment, *sheet, *column, *student, *due, *codepage, *groups;
} class_settings;

typedef struct run {
    struct grader *grader;
    const struct assignment *assignment; /* NULL if none was named */
    GPtrArray *lessons;
    char *out;
    char *style;         /* of the pages */
    struct sheet *sheet; /* NULL if none was given */
    struct deadline deadline;
    GPtrArray *adjustments; /* of struct adjustment */
    char *token;            /* tells this run from a later one in OUT, once it has begun */
    GPtrArray *rows;        /* of struct row, in the order of the keys */
    GPtrArray *listed;      /* the groups file's struct listed_person; NULL without one */
    struct groups *groups;  /* NULL until the rows are complete */
    GPtrArray *notes;       /* of struct note */
    guint similar_pairs;    /* in OUT/similar.csv, once that is written */
} Run;

/* Check the settings and the sheet, before any time is spent. */
struct run *run_open(struct grader *grader, const char *from, const char *assignment,
                     const char *lessons, GError **error);
void run_free(struct run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* The assignment's column, or else the course's title. */
const char *run_title(const struct run *run);

/* The path of something in OUT. */
char *run_path(const struct run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A text that changes whenever a file does. */
char *run_stamp(const char *path);

/* Fail if OUT is in a handout, or is one of the course's own folders. */
bool run_check_place(const struct run *run, GError **error);

/* Fail if writing to OUT would replace an input, or hide a part of it. */
bool run_check_apart(const struct run *run, const char *input, GError **error);

/* Mark OUT as the folder of this assignment's results, unless it holds something else. */
bool run_claim(const struct run *run, GError **error);

/* Fail unless the course's seed is fit for grading, and other people's code can be confined. */
bool may_grade_others(const struct grader *grader, GError **error);

#endif
