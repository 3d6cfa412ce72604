/* Which rows of a sheet a submission belongs on. */
#ifndef CLASS_MATCH_H
#define CLASS_MATCH_H

#include "class/sheet.h"
#include "class/student.h"

/* sheet_read, and then index the people in it, as sheet_match needs. */
struct sheet *sheet_open(const char *path, const char *typed, const char *title,
                         const struct course *course, GError **error);

/* The name of the person on a row. */
char *sheet_name(const struct sheet *sheet, guint row);

enum {
    NOBODY = -1,
    SEVERAL = -2
};

/* Combine two look-ups, each a position, NOBODY or SEVERAL. Two different positions give SEVERAL.
 */
int either(int a, int b);

/* The row with this id, student number, login or email address, and the row with this whole name,
 * its words in any order. Either may be NOBODY or SEVERAL. */
int sheet_find_id(const struct sheet *sheet, const char *id);
int sheet_find_name(const struct sheet *sheet, const char *name);

/* The row for which sheet_person gives this id. */
int sheet_find_own_id(const struct sheet *sheet, const char *id);

/* Whether a name is that of another row, or has nothing in common with this row's. */
bool sheet_contradicts(const struct sheet *sheet, guint row, const char *name);

/* A cell's text as UTF-8, whichever encoding the sheet was saved in. */
char *sheet_decode(const char *text);

/* A name as Moodle puts it in a file's name, made plain. */
char *moodle_form(const char *name);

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

/* The rows for a student. docs/class.md states the rules. */
struct match *sheet_match(const struct sheet *sheet, const struct student *who);
void match_free(struct match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* The team that a Moodle worksheet puts someone in, whose work came in a folder of their own as
 * older versions pack it: "Team-Jane Doe". NULL for any other match. */
const char *sheet_team_of(const struct sheet *sheet, const struct student *who,
                          const struct match *match);

#endif
