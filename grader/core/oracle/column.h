/* Inputs that are read from a data set. */
#ifndef CORE_ORACLE_COLUMN_H
#define CORE_ORACLE_COLUMN_H

#include "core/oracle/input.h"
#include <nextok/columns.h>

/* Read the column that a "data" input names, with its numbers moved by up to shift. It is empty if
 * its "after" goes by rank beyond the end of a recording. */
bool input_column(const struct input *input, double shift, nt_column *column, GError **error);

#endif
