/* The instructor's own Canvas gradebook or Moodle grading worksheet. */
#ifndef CLASS_SHEET_H
#define CLASS_SHEET_H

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
    char separator;
    GPtrArray *rows;
    bool moodle;  /* or else Canvas */
    bool english; /* the columns are known by their titles */
    guint header, points_row;
    /* Columns, of which all but id and grade may be NO_COLUMN. The last three are Moodle's. */
    guint id, grade, name, first_name, status, group, changeable;
    double maximum; /* what the column is out of; 0 if the sheet does not say */
    bool decimal_comma;
    GHashTable *index[INDEXES]; /* from a text to a GArray of rows */
} Sheet;

/* Read a sheet and find its column: the one that was typed, or else in Canvas the one with the
 * assignment's title. Either may be NULL. */
struct sheet *sheet_open(const char *path, const char *typed, const char *title,
                         const struct course *course, GError **error);
void sheet_free(struct sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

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

/* The score in a student's row, on the sheet's scale and to two decimals. */
double sheet_score(const struct sheet *sheet, const json_t *student);

/* match.c. The name of the person on a row. */
char *sheet_name(const struct sheet *sheet, guint row);
void sheet_index(struct sheet *sheet);

enum {
    NOBODY = -1,
    SEVERAL = -2
};

/* Join two findings, each a position, NOBODY or SEVERAL. */
int either(int a, int b);

typedef struct match {
    enum match_kind {
        MATCH_PERSON,
        MATCH_GROUP,
        MATCH_OTHER_NAME,   /* a Canvas id under a name that is nobody's, such as a group's */
        MATCH_CONTRADICTED, /* the id's row is someone else's */
        MATCH_NO_ROW,
        MATCH_SEVERAL_ROWS,
        MATCH_SEVERAL_GROUPS,
        MATCH_ANONYMOUS
    } kind;
    GArray *rows; /* of guint; at least one for the first four kinds */
} Match;

/* The rows for a result's "student". docs/class.md states the rules. */
struct match *sheet_match(const struct sheet *sheet, const json_t *who);
void match_free(struct match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* Add to a "student" what the sheet says: the real name, a group's members, and Moodle's status. */
void sheet_describe(const struct sheet *sheet, json_t *who);

/* upload.c: what the instructor must know before uploading. */
const char *upload_advice(const struct sheet *sheet);

/* upload.c: the file that sets the cells for which scores, which has a text for each row, is not
 * NULL. It has the sheet's encoding, quoting and line ends. */
GBytes *sheet_upload(const struct sheet *sheet, char *const *scores);

#endif
