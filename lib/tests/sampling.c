#include "sampling.h"

#include <stdio.h>

nt_sampler *new_sampler(nt_params params, size_t vocab_size, uint64_t seed)
{
    nt_sampler *sampler;
    EXPECT(nt_sampler_new(&params, vocab_size, seed, &sampler) == NT_OK, "no sampler was made");
    return sampler;
}

int32_t pick(nt_sampler *sampler, const float *logits)
{
    int32_t token = -1;
    EXPECT(nt_sampler_pick(sampler, logits, &token) == NT_OK, "no token was picked");
    return token;
}

void probs_under(nt_params params, const float *logits, size_t n, double *probs)
{
    nt_sampler *sampler = new_sampler(params, n, 0);
    EXPECT(nt_sampler_probs(sampler, logits, probs) == NT_OK, "no probabilities were given");
    nt_sampler_free(sampler);
}

size_t count_positive(const double *probs, size_t n)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += probs[i] > 0;
    return count;
}

const char *figures(const double *values, size_t n, double scale, int places)
{
    static char text[1024];
    size_t length = 0;
    for (size_t i = 0; i < n && length < sizeof text; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%.*f", i ? " " : "",
                                   places, values[i] * scale);
    return text;
}
