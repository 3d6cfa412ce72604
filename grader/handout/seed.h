/* Makes the private seed, and keeps the record that ties a term's handouts to it. */
#ifndef HANDOUT_SEED_H
#define HANDOUT_SEED_H

#include "core/course/term.h"
#include "core/pack/manifest.h"

/* See that the private seed is this term's, unless new_seed allows another, and make it if nothing
 * has gone out yet. Returns the term as it is to be saved; NULL on failure. manifest is that of the
 * folder about to be written, or NULL. */
struct term *term_begin(const struct course *course, const struct manifest *manifest, bool new_seed,
                        GError **error);
bool term_save(const struct term *term, GError **error);

#endif
