/* Bisection on the value at which a cut falls. Each pass halves a band of values that holds the
 * boundary. Once few are left in the band they are copied out, and the last few are compared in
 * pairs. */
#include "boundary.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    ROOM = 1024,         /* the most values that are copied out */
    PASSES_BY_VALUE = 16 /* after these, the band is halved by bits */
};

typedef struct search {
    const nt_kernels *kernels;
    const float *values, *weights;
    size_t n;
    double target;
    float low, high;         /* the band: low <= value < high */
    size_t reach_low;        /* this many values are at least low */
    size_t reach_high;       /* this many are at least high, */
    double mass_high;        /* and this is their weight, which is under the target */
    float smallest, largest; /* bounds on the values in the band */
    float kept_values[ROOM], kept_weights[ROOM];
} search;

/* Drop all values outside the band. */
static void copy_band(search *s)
{
    int32_t places[ROOM + NT_GROUP];
    size_t count = s->kernels->find(s->values, s->n, s->low, s->high, 0, places);
    for (size_t i = 0; i < count; i++)
        s->kept_values[i] = s->values[places[i]];
    s->values = s->kept_values;
    if (s->weights) {
        for (size_t i = 0; i < count; i++)
            s->kept_weights[i] = s->weights[places[i]];
        s->weights = s->kept_weights;
    }
    s->n = s->reach_low = count;
    s->target -= s->mass_high;
    s->reach_high = 0;
    s->mass_high = 0;
    s->high = INFINITY;
}

/* Swap a float's bits with an integer that sorts as the float does, in either direction. */
static int32_t reorder(int32_t bits)
{
    return bits < 0 ? bits ^ INT32_MAX : bits;
}

/* Halving by value suits real logits. Halving by bits ends within 32 passes on anything. */
static float midpoint(float a, float b, bool by_bits)
{
    float middle = a / 2 + b / 2;
    if (by_bits) {
        int32_t from, to;
        memcpy(&from, &a, sizeof from);
        memcpy(&to, &b, sizeof to);
        int32_t between = reorder((int32_t)(((int64_t)reorder(from) + reorder(to)) / 2));
        memcpy(&middle, &between, sizeof middle);
    }
    return middle > a ? middle : b;
}

/* Keep the half of the band that holds the boundary. False if no value left the band. */
static bool halve(search *s, float pivot)
{
    size_t reach = s->kernels->count(s->values, s->n, pivot);
    double mass = s->weights ? s->kernels->mass(s->values, s->weights, s->n, pivot) : (double)reach;
    size_t before = s->reach_low - s->reach_high;
    if (mass >= s->target) {
        s->low = s->smallest = pivot;
        s->reach_low = reach;
    } else {
        s->high = s->largest = pivot;
        s->reach_high = reach;
        s->mass_high = mass;
    }
    return s->reach_low - s->reach_high < before;
}

/* The cut among the tokens that tie with values[place], given the weight still wanted. */
static nt_cut cut_at(const search *s, size_t place, double wanted)
{
    if (s->values[place] == -INFINITY)
        return NT_KEEP_UNMASKED;
    double ties = s->weights ? wanted / s->weights[place] : wanted;
    nt_cut cut = {s->values[place], SIZE_MAX};
    if (ties <= 1)
        cut.ties = 1;
    else if (ties < (double)s->n)
        cut.ties = (size_t)ceil(ties);
    return cut;
}

static nt_cut compare_pairs(const search *s)
{
    double above[NT_FEW];
    s->kernels->outweigh(s->values, s->weights, s->n, above);
    double most = 0;
    for (size_t i = 0; i < s->n; i++) {
        double mass = above[i] * (above[i] < s->target);
        most = mass > most ? mass : most;
    }
    size_t last = 0;
    while (last + 1 < s->n && above[last] != most)
        last++;
    return cut_at(s, last, s->target - most);
}

static nt_cut split_ties(const search *s)
{
    size_t place = 0;
    while (s->values[place] != s->smallest)
        place++;
    return cut_at(s, place, s->target - s->mass_high);
}

/* As nt_boundary, but when counting it may keep up to `spare` values too many. */
static nt_cut bisect(const nt_kernels *kernels, const float *values, const float *weights, size_t n,
                     double target, size_t spare)
{
    search s; /* filled in by hand, as an initialiser would clear its two arrays */
    s.kernels = kernels;
    s.values = values;
    s.weights = weights;
    s.n = s.reach_low = n;
    s.target = target;
    s.low = -FLT_MAX;
    s.high = INFINITY;
    s.reach_high = 0;
    s.mass_high = 0;

    bool shrank = false;
    for (int pass = 0; s.n > NT_FEW; pass++) {
        if (!shrank) {
            /* The bounds are loose, or the band is one big tie: see what is really in it. */
            s.reach_low = kernels->extent(s.values, s.n, s.low, s.high, &s.smallest, &s.largest);
            if (s.smallest > s.largest)
                return NT_KEEP_UNMASKED;
            if (s.smallest == s.largest)
                return split_ties(&s);
        }
        shrank = halve(&s, midpoint(s.smallest, s.largest, pass >= PASSES_BY_VALUE));
        if (!weights && (double)s.reach_low <= s.target + (double)spare)
            return (nt_cut){s.low, SIZE_MAX};
        size_t inside = s.reach_low - s.reach_high;
        if (inside <= NT_GROUP || (inside <= ROOM && inside <= s.n / 8))
            copy_band(&s);
    }
    return s.n > 0 ? compare_pairs(&s) : NT_KEEP_UNMASKED;
}

nt_cut nt_boundary(const nt_kernels *kernels, const float *values, const float *weights, size_t n,
                   double target)
{
    return bisect(kernels, values, weights, n, target, 0);
}

nt_cut nt_rough_boundary(const nt_kernels *kernels, const float *maxima, size_t tiles,
                         const float *best_tile, size_t length, size_t k)
{
    size_t spare = k / 8;
    /* The floor is the k-th largest of the tiles' maxima, so at least k values reach it, unless
     * fewer than k tiles have an unmasked token. */
    nt_cut cut = NT_KEEP_UNMASKED;
    if (kernels->count(maxima, tiles, cut.floor) >= k)
        cut = bisect(kernels, maxima, NULL, tiles, (double)k, spare);
    /* Where the best values sit together, as in a sorted row, one tile gives a higher floor. */
    if (k < length && kernels->count(best_tile, length, cut.floor) > k + spare)
        cut = bisect(kernels, best_tile, NULL, length, (double)k, spare);
    return (nt_cut){cut.floor, k};
}
