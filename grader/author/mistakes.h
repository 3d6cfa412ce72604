/* Records how each known mistake behaves, so that it can be recognised without the solutions. */
#ifndef AUTHOR_MISTAKES_H
#define AUTHOR_MISTAKES_H

#include "core/run/solver.h"

/* Run the mistakes and the right answers on the visible cases, and record in the suite what the
 * mistakes give and what the harness asks of its helpers. */
bool mistakes_record(struct solver *solver, const struct lesson *lesson, struct suite *suite,
                     GError **error);

/* Add a text to notes for each mistake that an edit of a data set could hide, or confuse with
 * another. */
void mistakes_note_data(const struct suite *suite, GPtrArray *notes);

#endif
