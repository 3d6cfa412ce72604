/* Which lab is to run, which exercises it needs, and how far the student has got with them. */
#ifndef STUDENT_LAB_PLAN_H
#define STUDENT_LAB_PLAN_H

#include "core/course/generate_file.h"
#include "core/verdict/grader.h"
#include "core/verdict/result.h"
#include "student/lab/protocol.h"

typedef struct plan {
    struct grader *grader;
    const struct lesson *lesson; /* whose lab it is; NULL for a lab of the user's own */
    char *source;                /* the lab's file */
    char *name;                  /* of its picture */
    /* Set by plan_grade. The first four are NULL unless the lab wants the whole sampler. */
    struct generate_file *file;
    const struct function *sampler;
    const struct function *timed;   /* NULL too if nothing is to be timed */
    const struct function *softmax; /* which makes its input */
    GPtrArray *needed;              /* of struct function, in the course's order */
    struct result *result;
} Plan;

/* The lab of the lesson that words names, or else the file `own`. Either may be NULL. */
struct plan *plan_lab(struct grader *grader, const char *words, const char *own, GError **error);

/* The lab of the last lesson that has a generate.json. If none has and a beam search is wanted,
 * the lab of the lesson on that. */
struct plan *plan_generate(struct grader *grader, bool searches, GError **error);

void plan_free(struct plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Grade the lessons that an order needs. from is as for grade_work. */
bool plan_grade(struct plan *plan, const struct order *order, const char *from, GError **error);

const struct lesson *plan_lesson(const struct plan *plan, const struct function *function);

bool plan_passed(const struct plan *plan, const struct function *function);

/* Print what is still missing, or else what will run although it fails its tests. Returns whether
 * the lab can run. */
bool plan_report(const struct plan *plan);

/* Start to compile the file that was graded for a lesson. */
struct program *plan_compile(const struct plan *plan, const struct lesson *lesson, enum build build,
                             GError **error);

/* The recording that the sampler's generate.json names; NULL if there is none. */
const char *plan_recording(const struct plan *plan);

#endif
