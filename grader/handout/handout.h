/* make handout and make gradescope, which write the course for someone else. */
#ifndef HANDOUT_HANDOUT_H
#define HANDOUT_HANDOUT_H

#include "core/verdict/grader.h"

struct packing {
    const char *out;
    GPtrArray *lessons; /* those chosen, or all if the user named none */
    bool named, decoding, new_seed;
};

bool handout_write(const struct grader *grader, const struct packing *packing, GError **error);
bool gradescope_write(const struct grader *grader, const struct packing *packing, GError **error);

#endif
