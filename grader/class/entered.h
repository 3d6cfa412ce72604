/* The scores that runs have put in a gradebook's column. They tell a number that nextok may replace
 * from one that a person entered. */
#ifndef CLASS_ENTERED_H
#define CLASS_ENTERED_H

#include "class/class_file.h"
#include "class/sheet.h"

/* A working copy of one column's history. */
typedef struct entered {
    struct column_history *column; /* whose count of runs includes this one */
    GHashTable *cells;             /* the column's, by id */
    char *sheet;                   /* the hash of this run's sheet */
} Entered;

/* Copy the history of a sheet's column, and put it back. */
struct entered *entered_read(const struct upload_history *all, const struct sheet *sheet);
void entered_write(struct entered *entered, const struct sheet *sheet, struct upload_history *all);
void entered_free(struct entered *entered);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entered, entered_free)

/* A person's history, which is added if there is none. */
struct cell_history *entered_cell(struct entered *entered, const char *id);

/* The position among a cell's scores of the number in text; -1 if it is not among them. */
int entered_position(const struct cell_history *history, const char *text);
bool entered_is_latest(const struct cell_history *history, const char *text);

/* Remember what was typed into the gradebook.csv at path. sheet is this run's, or NULL. */
void entered_take_edits(struct upload_history *all, const char *path, const struct sheet *sheet,
                        const struct course *course);

#endif
