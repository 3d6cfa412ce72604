/* What a handout's folder has had so far, and how the next release follows on from it. */
#ifndef HANDOUT_RELEASE_H
#define HANDOUT_RELEASE_H

#include "core/course/term.h"
#include "core/pack/install.h"

/* The manifest of a folder that may receive a handout, which is a new one if it has had none. NULL
 * for any other folder. */
struct manifest *release_open(const char *folder, GError **error);

/* Add the stubs, and the exercises as that folder is to have them; see EARLIER_STUBS. */
bool release_add_stubs(GTree *bundle, const char *folder, const GPtrArray *lessons, GError **error);

/* Give the folder, whose manifest is `before`, the bundle as the term's next release. */
bool release_write(struct term *term, const char *folder, const struct manifest *before,
                   GTree *bundle, const GPtrArray *lessons, GError **error);

#endif
