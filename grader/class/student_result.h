/* OUT/results/KEY.json: a result, with whose it is and how its files were chosen. */
#ifndef CLASS_STUDENT_RESULT_H
#define CLASS_STUDENT_RESULT_H

#include "class/standing.h"
#include "core/verdict/result.h"

enum state {
    STATE_ERROR,   /* the grader failed, so there is no total */
    STATE_MISSING, /* no exercise was handed in */
    STATE_REVIEW,  /* the total may not be final */
    STATE_GRADED,
    STATE_EXCUSED
};
extern const char *const state_names[];

/* A file that was handed in. It has either the lesson that it was graded as, or the reason why not.
 */
struct listed_file {
    char *path, *graded_as, *reason;
};

/* What the runs so far know of one student's work on one lesson. */
struct history {
    char *lesson;
    char *graded;    /* the hash of the file that the last run left under OUT/files/ */
    GPtrArray *seen; /* the digests of the offers so far, the latest last */
    json_t *upload;  /* the highest of their numbers, which may have more digits than a double */
    double modified; /* the latest of their times */
    bool mended;     /* the instructor has changed the kept file */
    bool unnumbered; /* it came from Canvas, in a version that did not record the upload */
    char *doubt;     /* stands until an offer or the instructor settles it */
    /* These are not saved. */
    GBytes *kept; /* the file under OUT/files/, or NULL */
    bool late;
};

struct student_result {
    struct result total;
    struct student student;
    GPtrArray *doubts;    /* texts that say why the total may not be final */
    GPtrArray *files;     /* of struct listed_file */
    GPtrArray *histories; /* of struct history; none in results of older versions */
    char *assignment;
    enum state state;
    struct standing standing;
    double final_score; /* NaN if there is none, and in results of older versions */
    /* These are not saved. */
    bool is_current; /* its verdicts are what this grader gives now */
    json_t *as_read; /* the file that it came from, or NULL */
};

extern const struct schema listed_file_schema, history_schema, student_result_schema;

/* Read a result. One from `make grade JSON=` has a student whose key is "". is_result may be NULL,
 * and otherwise tells whether the file, even if refused, is JSON with a list of lessons. */
struct student_result *student_result_read(const char *path, bool *is_result, GError **error);

/* Whether a result says the same as the file that `earlier` was read from. */
bool student_result_repeats(const struct student_result *result,
                            const struct student_result *earlier);

#endif
