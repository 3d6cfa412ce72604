/* An assignment's deadline, and what lateness costs. */
#ifndef CLASS_DEADLINE_H
#define CLASS_DEADLINE_H

#include "class/standing.h"
#include "core/course/course.h"

struct deadline {
    GDateTime *due; /* NULL if there is none */
    struct late_rule rule;
    bool moodle_has_one; /* it calls some of the class late */
};

/* typed is DUE=, which stands in for the assignment's. Both may be NULL. */
bool deadline_read(struct deadline *deadline, const struct assignment *assignment,
                   const char *typed, GError **error);

/* When the work was handed in, by the service or else by the adjustments; "" if nobody says. */
const char *submission_time(const struct student *who, const struct standing *standing);

/* Fill in the rest of a standing that has its adjustments. */
void deadline_apply(const struct deadline *deadline, const struct student *who,
                    struct standing *standing);

/* A sentence or two on a standing's timing, for the student; NULL if there is nothing to say. */
char *timing_words(const struct student *who, const struct standing *standing);

#endif
