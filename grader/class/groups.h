/* Groups: who is in which, by the groups file or by the sheet, and whose work counts for them. */
#ifndef CLASS_GROUPS_H
#define CLASS_GROUPS_H

#include "class/class_file.h"

#define GROUPS_FILE "groups.csv"

/* The positions are NOBODY where there is none. */
struct group_member {
    struct student person; /* with a key, a name, and the id and email address if they are known */
    char *group;
    int row;                 /* of the sheet */
    int own;                 /* among the run's rows: what they handed in under their own name */
    int work;                /* among the run's rows: the submission whose score they get */
    const struct row *apart; /* their scores, if they have adjustments of their own; else NULL */
};

/* How a submission stands to its group. */
struct group_work {
    char *group;        /* its name; "" if the submission is no group's */
    GPtrArray *members; /* their names */
    char *rivals;       /* if the group's submissions differ in score, a text that lists them */
    int counts;     /* its own position, unless it has no exercise and another of the group's has */
    bool from_file; /* the members, and not the sheet alone, say which rows it goes on */
};

typedef struct groups {
    GPtrArray *members; /* of struct group_member */
    GPtrArray *works;   /* a struct group_work for each of the run's rows */
    /* A struct row for each person whose adjustments are no submission's: one member of a group, or
     * someone in the sheet who handed in nothing. */
    GPtrArray *apart;
} Groups;

struct run;

/* Read GROUPS, or else OUT's own file if there is one, into run->listed. */
bool groups_read(struct run *run, GError **error);

/* Fill in run->groups, once the run has its rows, and keep a copy of GROUPS in OUT. Fails if
 * someone is in two groups, or a line of the file could be several people. */
bool groups_assign(struct run *run, GError **error);

/* Give each group's rows the members' names, and put rival submissions up for review. */
void groups_mark(const struct run *run);

/* The row that stands apart for a row of the sheet; NULL if there is none. groups may be NULL. */
const struct row *groups_apart(const struct groups *groups, guint sheet_row);

void groups_free(struct groups *groups);

#endif
