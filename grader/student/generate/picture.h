/* The picture of the path that the sampler took, folded into rows as text is into lines. */
#ifndef STUDENT_GENERATE_PICTURE_H
#define STUDENT_GENERATE_PICTURE_H

#include "student/generate/generation.h"

/* Remove an earlier run's picture, which must not pass for this one's. */
void picture_remove(void);

/* Draw the first tokens, each with the likeliest that were passed over, and say where. */
bool picture_write(const struct generation *generation, const char *settings, GError **error);

#endif
