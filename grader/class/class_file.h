/* OUT/class.json: it marks a folder of results, and holds what the next run must know. */
#ifndef CLASS_CLASS_FILE_H
#define CLASS_CLASS_FILE_H

#include "class/student_result.h"

#define CLASS_FILE "class.json"

struct row_lesson {
    char *id;
    enum status status;
    double score;        /* after adjustments; NaN if the grader failed, or it is excused */
    double grader_score; /* NaN too in the rows of older versions */
    char *sha256, *cases_version, *note;
    GPtrArray *mistakes; /* the ids of known ones */
    GPtrArray
        *failures; /* the first failing group of each function that matches no known mistake */
    bool from_earlier_run; /* only older versions wrote it here */
};

/* The little of a student's result that the tables of the class need. */
struct row {
    struct student student;
    enum state state;
    double score, max_score; /* the final score; NaN for STATE_ERROR and STATE_EXCUSED */
    double grader_score, deduction;
    double lessons_score; /* after the lessons' own adjustments; it is not saved */
    struct standing standing;

    GPtrArray *doubts;
    char *error;
    char *comment;      /* the instructor's, for the student */
    GPtrArray *lessons; /* of struct row_lesson */
    /* Only a row that stands apart has these, which are not saved and may be NOBODY: its place in
     * the sheet, and the submission that it starts from. */
    int sheet_row, work;
};

/* A score that changed from one run to the next. NaN stands for no score. */
struct move {
    int regrade; /* counts the runs in which anything moved */
    char *student, *lesson;
    double before, after;
    char *cause;
};

/* What is known of one person's cell in a gradebook. */
struct cell_history {
    char *id;       /* the service's, for the person */
    json_t *scores; /* numbers written for upload, and not yet seen replaced; the latest last */
    bool arrived;   /* a sheet has shown the latest */
    char *over;     /* what the cell held when the latest was written, */
    char *sheet;    /* the stamp of that sheet, */
    int run;        /* and the number of that run */
    char *by_hand;  /* what a person put in place of one of the scores */
    char *typed;    /* what a person typed into OUT/gradebook.csv, until a sheet shows it */
    GPtrArray *comments; /* the HTML of those that were written for upload */
    char *typed_comment; /* as `typed`, for the comment */
};

struct seen_sheet {
    char *hash;
    bool seen;
};

struct column_history {
    char *key;
    int runs;          /* that have filled it in */
    GPtrArray *sheets; /* of struct seen_sheet */
    GPtrArray *cells;  /* of struct cell_history */
};

/* The scores that runs have put in gradebooks. */
struct upload_history {
    GPtrArray *columns; /* of struct column_history */
    /* Older versions kept no such history, so the graded rows of their last run stand in for it.
     * These are struct row, with only the student and the scores. */
    GPtrArray *upgraded;
    char *title; /* of the column that was filled in last */
};

struct class_file {
    char *graded_with; /* the setting that chose the lessons */
    struct upload_history entered;
    char *grades_hash, *gradebook_hash, *repairs_hash; /* of those tables, as they were written */
    GPtrArray *rows;                                   /* of the last run that finished */
    GPtrArray *moves;                                  /* of every run */
};

extern const struct schema row_lesson_schema, row_schema, move_schema, cell_history_schema,
    seen_sheet_schema, column_history_schema, class_file_schema;

struct class_file *class_file_read(const char *folder, GError **error);
bool class_file_write(const struct class_file *file, const char *folder, GError **error);

/* Whether a folder is marked as one of results, even by a file that class_file_read refuses. */
bool class_file_marks(const char *folder);

#endif
