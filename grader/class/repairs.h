/* The files that would compile after a repair of one token, and what they would then earn. */
#ifndef CLASS_REPAIRS_H
#define CLASS_REPAIRS_H

#include "class/run.h"

#define REPAIRS_FILE "repairs.csv"

/* A table of them, in the form of the adjustments. Adds a note if there are any. No score changes.
 */
GString *repairs_table(const struct run *run);

#endif
