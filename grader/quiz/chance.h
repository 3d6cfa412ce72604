/* The random streams of a quiz. */
#ifndef QUIZ_CHANCE_H
#define QUIZ_CHANCE_H

#include <glib.h>
#include <nextok/random.h>

/* Start the stream that one version has for one purpose. Seeing it tells nothing of another. */
void chance_seed(nt_rng *rng, const char *seed, const char *purpose, guint version);

/* Shuffle a list from the element `first` on. */
void chance_shuffle(nt_rng *rng, GPtrArray *list, guint first);

#endif
