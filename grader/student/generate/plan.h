/* Which exercises `make generate` runs, from the generate.json in a lesson's folder, and how far
 * the student has got with them. */
#ifndef STUDENT_GENERATE_PLAN_H
#define STUDENT_GENERATE_PLAN_H

#include "core/course/generate_file.h"
#include "core/verdict/grader.h"
#include "core/verdict/result.h"
#include "student/generate/options.h"

typedef struct plan {
    struct grader *grader;
    struct generate_file *file;
    const struct function *sampler;
    const struct function *timed,
        *softmax; /* which makes its input; both NULL if nothing is timed */
    /* Set by plan_grade. */
    GPtrArray *needed; /* of struct function: the sampler, and the stages that the settings use */
    struct result *result;
} Plan;

struct plan *plan_open(struct grader *grader, GError **error);
void plan_free(struct plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Grade the lessons that the settings need. from is as for grade_work. */
bool plan_grade(struct plan *plan, const struct options *options, const char *from, GError **error);

const struct lesson *plan_lesson(const struct plan *plan, const struct function *function);

/* The file that was graded for a lesson; "" if there was none. */
const char *plan_file(const struct plan *plan, const struct lesson *lesson);

bool plan_passed(const struct plan *plan, const struct function *function);

/* Print what is still missing, or else what will run although it fails its tests. Returns whether
 * the sampler can run. */
bool plan_report(const struct plan *plan);

#endif
