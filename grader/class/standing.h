/* What the instructor's rules and rulings make of the grader's score. */
#ifndef CLASS_STANDING_H
#define CLASS_STANDING_H

#include "class/student.h"

/* A row of the adjustments. Its times are ISO 8601. */
struct adjustment {
    char *lesson; /* an id; "" for the whole assignment */
    double add;
    double set; /* or NaN */
    char *due, *submitted;
    bool excused;
    char *comment;
    char *made_for; /* of a lesson's set score or a time: the hash of the work that it first met */
    /* These are not saved. */
    char *student; /* as it was typed */
    char *place;   /* the file and the row, for messages */
};

/* How the time of a submission stands to its deadline. */
enum timing {
    TIMING_FINE,
    TIMING_LATE,
    TIMING_LATE_UNTIMED, /* the service says that it is late, and not by how much */
    TIMING_IN_GRACE,
    TIMING_EXTENDED,
    TIMING_ALLOWED /* Moodle has another deadline for this student */
};

struct standing {
    GPtrArray *adjustments; /* of struct adjustment */
    char *group;            /* whose work it is; "" for one person's */
    enum timing timing;
    char *deadline; /* the student's own; "" unless it has a bearing */
    int late_days;
    double late_percent; /* of the assignment's points */
};

extern const struct schema adjustment_schema, standing_schema;

/* Overwrite a standing that lies within another record. */
void standing_assign(struct standing *to, const struct standing *from);
bool standing_equal(const struct standing *a, const struct standing *b);

/* What the adjustments say of one lesson, or of the whole assignment if `lesson` is "". */
struct ruling {
    double set; /* or NaN */
    double add;
    bool excused;
};
struct ruling standing_ruling(const struct standing *standing, const char *lesson);

/* All the comments, each on a line of its own and after its lesson, if it has one. */
char *standing_comment(const struct standing *standing);

#endif
