/* Short ways to say common things in the decoding tests. Any failure ends the test. */
#ifndef NEXTOK_TESTS_SAMPLING_H
#define NEXTOK_TESTS_SAMPLING_H

#include "registry.h"

#include <nextok/nextok.h>

nt_sampler *new_sampler(nt_params params, size_t vocab_size, uint64_t seed);
int32_t pick(nt_sampler *sampler, const float *logits);

/* What a new sampler would draw from. */
void probs_under(nt_params params, const float *logits, size_t n, double *probs);
size_t count_positive(const double *probs, size_t n);

/* values[i] * scale, to so many decimal places and with a space between, in static storage. */
const char *figures(const double *values, size_t n, double scale, int places);

#endif
