/* The names and times in a Gradescope export. */
#ifndef CLASS_SUBMITTERS_H
#define CLASS_SUBMITTERS_H

#include "class/entries.h"
#include "class/student.h"

/* From each submission's folder to a GPtrArray of struct student, who have only a name, an id, an
 * email address and the time that they submitted. NULL on failure. */
GHashTable *gradescope_submitters(const struct entry *names, GError **error);

#endif
