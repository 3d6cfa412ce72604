/* The interpreter's values in words. The caller frees every string. */
#ifndef CORE_DIAGNOSE_VALUES_H
#define CORE_DIAGNOSE_VALUES_H

#include "core/interpret/machine.h"

/* Such as "0.25", "true", or "18446744073709551614 (-2)" for an unsigned number gone below 0. */
char *number_text(union value value, const struct c_type *type);

/* A number, or what a pointer points to, such as {0.5, 0.25, ?} with the last not set. NULL for
 * anything else. */
char *value_text(const struct machine *machine, union value value, const struct c_type *type);

/* A variable's value, or an array's address. False if it has none yet. */
bool variable_value(const struct machine *machine, const struct frame *frame,
                    const struct variable *variable, union value *value);

/* Add the variables that a tree names, each once. */
void variables_in(const struct node *tree, GPtrArray *variables);

#endif
