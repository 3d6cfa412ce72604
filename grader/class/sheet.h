/* The instructor's own gradebook or grading worksheet, as a service exports it. */
#ifndef CLASS_SHEET_H
#define CLASS_SHEET_H

#include "class/student.h"
#include "class/table.h"
#include "core/course/course.h"

#define NO_COLUMN G_MAXUINT

enum sheet_index {
    BY_ID,
    BY_OTHER, /* a student number, a login or an email address */
    BY_WORDS, /* of a name */
    BY_LETTERS,
    BY_GROUP,
    INDEXES
};

typedef struct sheet {
    GBytes *bytes;        /* as saved, except that UTF-16 has become UTF-8 */
    const char *encoding; /* that kind of UTF-16, or NULL */
    char *stamp;          /* differs for another download of the same bytes */
    bool is_utf8;         /* if not, the encoding is unknown */
    char separator;
    GPtrArray *rows;
    const struct course *course;
    enum source service;
    bool english; /* the columns are known by their titles */
    guint header, points_row;
    /* Columns, of which all but id and grade may be NO_COLUMN. */
    guint id, grade, name, first_name, group, comment;
    guint number, email;                /* the student number is Brightspace's or Blackboard's */
    guint status, changeable, modified; /* Moodle's */
    guint comment_format;               /* Blackboard's */
    bool *awaits;   /* for each row, whether Blackboard says that an attempt needs grading */
    double maximum; /* what the column is out of; 0 if the sheet does not say */
    bool decimal_comma;
    GHashTable *index[INDEXES]; /* from a text to a GArray of rows */
} Sheet;

/* Read a sheet and find its column: the one that was typed, or else the one with the
 * assignment's title (in Moodle, the grade). Either may be NULL. */
struct sheet *sheet_read(const char *path, const char *typed, const char *title,
                         const struct course *course, GError **error);
void sheet_free(struct sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* The first column whose header has this plain text; NO_COLUMN if there is none. */
guint sheet_column(const struct sheet *sheet, const char *title);

/* The same, for any row. */
guint sheet_column_with(const struct sheet *sheet, guint row, const char *wanted);

/* The number in "Participant 12", in any language; NULL for other text. */
char *sheet_participant(const char *text);

/* What an assignment's column is known by, from one export to the next. */
char *sheet_column_key(const struct sheet *sheet);

/* The service's id for the person on a row; NULL if the row is no person's. */
char *sheet_person(const struct sheet *sheet, guint row);

/* Text for comparing: one form of each letter, in one case, with single spaces. A whole number
 * loses the zeros that spreadsheets add and drop. */
char *sheet_plain(const char *text);

/* The number in a cell, with a decimal point or comma; NaN if it holds anything else. */
double sheet_number(const char *text);

bool sheet_is_blank(const char *text);

/* Whether a cell holds this score, to two decimals. */
bool sheet_shows(const char *text, double score);

/* A score on the sheet's scale and to two decimals. */
double sheet_score(const struct sheet *sheet, double score, double max_score);

#endif
