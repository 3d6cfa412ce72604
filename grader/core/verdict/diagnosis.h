/* Adding to a verdict where the code goes wrong. The work is done by a program of its own,
 * bin/diagnose, which is confined and is given only the file and its result. Nothing here can
 * change a score, and if anything fails there is simply no diagnosis. */
#ifndef CORE_VERDICT_DIAGNOSIS_H
#define CORE_VERDICT_DIAGNOSIS_H

#include "core/verdict/grader.h"

/* Whether diagnosis_add could add anything. False too if the course file has turned it off. */
bool diagnosis_is_due(const struct grader *grader, const struct lesson_result *result);

/* Fill in suspect_lines, diagnosis and trace for each function that fails, and add the known
 * mistakes that are then recognised. file is what was graded. The answer is cached. */
void diagnosis_add(struct grader *grader, GBytes *file, struct lesson_result *result);

/* The same for a whole result of grade_work, on all cores. A file that has changed is passed over.
 */
void diagnosis_add_all(struct grader *grader, struct result *result);

/* Fill in only the trace, for each function that does not pass, whatever the course file says. */
void diagnosis_add_traces(struct grader *grader, struct lesson_result *result);

/* ---- What passes between the two programs. All are records. ---- */

struct diagnosis_request {
    char *source;
    bool only_trace;
    struct lesson_result verdict; /* with its visible groups alone */
};

struct function_diagnosis {
    char *name, *text, *trace;
    GArray *suspect_lines;
    GPtrArray *mistakes;
};

struct diagnosis {
    GPtrArray *functions;
};

extern const struct schema diagnosis_request_schema, function_diagnosis_schema, diagnosis_schema;

bool diagnosis_concerns(const struct function_result *function, bool only_trace);

/* A mistake's explanation, a warning and the diagnosis can each tell of a < b < c, and once is
 * enough. A text that does so has these words. */
#define CHAIN_WORDS "b < c"
bool tells_of_chain(const char *text);

#endif
