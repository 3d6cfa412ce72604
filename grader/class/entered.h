/* The scores that runs have put in a gradebook's column. They tell a number that nextok may replace
 * from one that a person entered. OUT's record holds them under "entered". */
#ifndef CLASS_ENTERED_H
#define CLASS_ENTERED_H

#include "class/sheet.h"

/* What is known of one person's cell. Texts that do not apply are NULL. */
struct cell_history {
    GArray *scores; /* of double: written for upload, and not yet seen replaced; the latest last */
    bool arrived;   /* a sheet has shown the latest */
    char *over;     /* what the cell held when the latest was written, */
    char *sheet;    /* the stamp of that sheet, */
    gint64 run;     /* and the number of that run */
    char *by_hand;  /* what a person put in place of one of the scores */
    char *typed;    /* what a person typed into OUT/gradebook.csv, until a sheet shows it */
};

typedef struct entered {
    GHashTable *cells; /* by the service's id */
    gint64 run;        /* the number of this run */
    char *sheet;       /* the hash of this run's sheet */
    json_t *sheets;    /* a member for the hash of each earlier one */
} Entered;

/* Read a column's part of the record, and put it back. */
struct entered *entered_read(const json_t *record, const struct sheet *sheet);
void entered_write(const struct entered *entered, const struct sheet *sheet, json_t *record);
void entered_free(struct entered *entered);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entered, entered_free)

/* A person's history, which is added if there is none. */
struct cell_history *entered_cell(struct entered *entered, const char *id);

/* The position among a cell's scores of the number in text; -1 if it is not among them. */
int entered_position(const struct cell_history *history, const char *text);

/* A record from before scores were remembered has only its last run's rows. This sets them aside,
 * to count as entered. Call it before the rows are replaced. */
void entered_upgrade(json_t *record);

/* Remember what was typed into the gradebook.csv at path. sheet is this run's, or NULL. */
void entered_take_edits(json_t *record, const char *path, const struct sheet *sheet,
                        const struct course *course);

/* What filling in a sheet came to. */
struct filling {
    size_t matched; /* rows that have a final score */
    size_t written; /* cells that change */
};

/* fill.c: the file to upload, with the scores of students' rows. Adds to notes everyone who was
 * left out, and every cell that was kept or replaced. */
GBytes *sheet_fill(const struct sheet *sheet, const json_t *students, struct entered *entered,
                   json_t *notes, struct filling *filling);

#endif
