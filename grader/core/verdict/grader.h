/* Grading: from the bytes of an exercise file to a result. docs/results.md describes the result. */
#ifndef CORE_VERDICT_GRADER_H
#define CORE_VERDICT_GRADER_H

#include "core/cases/suite.h"
#include "core/run/run.h"
#include "core/verdict/result.h"

typedef struct grader {
    struct course *course;
    struct sandbox *sandbox;
    char *home;         /* the folder of this build, such as build/ */
    bool visible_only;  /* leave the hidden cases out even where there are solutions */
    bool as_handout;    /* the same, and answer a harness from the table alone */
    bool uncached;      /* neither use nor keep verdicts */
    bool keeps_objects; /* the files are the course's own, and have no blanks: see BUILD_SOLUTION */
    GHashTable *stamps; /* by lesson; see grader_cases_stamp */
    GHashTable *suites; /* those read so far, by path */
} Grader;

/* Open the course in the current folder. program is argv[0], which lies one folder below home. */
struct grader *grader_open(const char *program, GError **error);
void grader_free(struct grader *grader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grader, grader_free)

/* A lesson's cases, read once; NULL on failure. To share them, ask before starting a pool. */
const struct suite *grader_visible(struct grader *grader, const struct lesson *lesson,
                                   GError **error);
const struct suite *grader_hidden(struct grader *grader, const struct lesson *lesson,
                                  GError **error);
bool grader_has_hidden(const struct grader *grader, const struct lesson *lesson);

/* A hash that changes with anything that a lesson's cases are made from. It is taken once, before
 * they are read, so an edit during a long run cannot file an old verdict under a new hash. */
const char *grader_cases_stamp(struct grader *grader, const struct lesson *lesson);

/* The result for one lesson, from the cache if nothing that made it has changed. Never NULL: a
 * fault of the grader gives STATUS_ERROR. file is as it was saved; give at most
 * grader_source_limit bytes of it, which is one more than is accepted. */
struct lesson_result *grade_file(struct grader *grader, const struct lesson *lesson, GBytes *file);
size_t grader_source_limit(const struct grader *grader);

/* The file that a result is about; NULL if it has since changed or gone. */
GBytes *grader_read_graded(const struct grader *grader, const struct lesson_result *result);

/* Where the verdict on a file with this SHA-256 is kept: under a hash of all that makes it. */
char *verdict_cache_path(struct grader *grader, const struct lesson *lesson, const char *file_hash);

/* The result for a lesson that could not be graded, with STATUS_MISSING or STATUS_ERROR. */
struct lesson_result *result_without_work(const struct grader *grader, const struct lesson *lesson,
                                          enum status status, const char *message);

#endif
