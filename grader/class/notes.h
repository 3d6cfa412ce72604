/* Things for the instructor to look at after a run. */
#ifndef CLASS_NOTES_H
#define CLASS_NOTES_H

#include "core/base/record.h"

struct note {
    char *about; /* a student's key, a name or a path */
    char *text;
    bool conflict; /* something in the sheet is at odds with the results */
};

/* Add to a list of records. Conflicts go before all other notes. */
void note_add(GPtrArray *notes, const char *about, const char *format, ...) G_GNUC_PRINTF(3, 4);
void note_conflict(GPtrArray *notes, const char *about, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
