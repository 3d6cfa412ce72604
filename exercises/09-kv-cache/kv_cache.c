/* Write your answers in exercises/09-kv-cache/kv_cache.c. */
#include "kv_cache.h"

/* How many times a token has its key and value computed, in `steps` runs of the model.
 *
 * The first run sees `prompt` tokens, at least 1, and each later run sees one more. Without a
 * cache, a run computes every token that it sees. With one, it computes only those that no earlier
 * run has. steps may be 0: no run, no work. A loop and a formula are both welcome.
 *
 * A prompt of 3 over 4 steps gives 18 without a cache, and 6 with one. */
uint64_t kv_computations(uint64_t prompt, uint64_t steps, bool cached)
{
    uint64_t total = 0;
    /* 1: add up the work of all the runs */
    ____;
    return total;
}

/* The size in bytes of a cache that holds `tokens` tokens, which may be 0.
 *
 * For each token, every head of every layer keeps one key and one value. Each of those is head_dim
 * numbers, and a number takes bytes_per_value bytes. The result may need far more than 32 bits.
 *
 * 10 tokens in 3 layers of 4 heads of 8, at 2 bytes a number, take 3840 bytes. */
uint64_t kv_cache_bytes(uint64_t tokens, uint64_t layers, uint64_t kv_heads, uint64_t head_dim,
                        uint64_t bytes_per_value)
{
    /* 2: what does one token cost? */
    uint64_t per_token = ____;
    return tokens * per_token;
}

/* One head's attention for a new token, whose query, key and value are q, k and v.
 *
 * q, k, v and out hold dim numbers each. keys and values hold cached + 1 rows of dim numbers, row
 * after row. Their first `cached` rows, perhaps none, belong to earlier tokens and must not change.
 * The last row, and out, start with rubbish in them.
 *
 * Store k and v as row `cached`. Then score every row, the new one too: the dot product of q with
 * its key, divided by the square root of dim. Set out to the average of the values, weighted by the
 * softmax of those scores. The scores may all be in the thousands, of either sign, so take the same
 * care with exp as in lesson 01.
 *
 * With nothing cached, out is v. With equal scores, it is the plain average of the values. */
void attend_cached(const double *q, const double *k, const double *v, size_t dim, double *keys,
                   double *values, size_t cached, double *out)
{
    size_t rows = cached + 1;
    double weights[rows];

    /* 3: put the new key and value in the cache */
    ____;

    /* 4: score each row against the query, into weights */
    ____;

    /* 5: turn those scores into weights that add up to 1 */
    ____;

    /* 6: blend the values into out */
    ____;
}
