/* The kernels of kernels.h, for any width of vector. vector.h says how to build them. */

enum {
    HALF = LANES / 2,
    STRIDE = 64, /* values whose comparisons fit in one word */
    /* How many vectors go through the exponential together. Alone, each step would wait for the
     * last. */
    AT_ONCE = LANES == 8 ? 4 : 8,
    PARTS = NT_GROUP / HALF
};

#include "sources.h"

/* ---- Sums. Value i always goes to lane i mod 16 and the lanes are always folded in the same
 * order, so the rounding does not depend on LANES. ---- */

typedef struct sum {
    doubles part[PARTS];
} sum;

INLINE void add_at(sum *total, size_t lane, floats vector)
{
    total->part[lane / HALF] += widen(vector, false);
    total->part[lane / HALF + 1] += widen(vector, true);
}

INLINE double fold(sum total)
{
    UNROLLED
    for (size_t count = PARTS / 2; count > 0; count /= 2) {
        UNROLLED
        for (size_t i = 0; i < count; i++)
            total.part[i] += total.part[i + count];
    }
    double lanes[HALF];
    UNROLLED
    for (size_t i = 0; i < HALF; i++)
        lanes[i] = total.part[0][i];
    UNROLLED
    for (size_t count = HALF / 2; count > 0; count /= 2) {
        UNROLLED
        for (size_t i = 0; i < count; i++)
            lanes[i] += lanes[i + count];
    }
    return lanes[0];
}

INLINE size_t add_lanes(ints counts)
{
    int32_t count = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        count += counts[lane];
    return (size_t)count;
}

#include "scanning.h"

/* ---- Searching. ---- */

/* Bit j says whether values[j] is at least floor, for j up to width. */
INLINE uint64_t bits_from(const float *values, size_t width, size_t n, float floor)
{
    uint64_t bits = 0;
#ifdef HAS_STRIDE_BITS
    if (width == STRIDE && n >= STRIDE)
        return stride_bits(values, splat(floor));
#endif
#ifdef HAS_BITS_AT_LEAST
    UNROLLED
    for (size_t j = 0; j < width; j += LANES)
        bits |= bits_at_least(load_at(values, j, n, -INFINITY), splat(floor)) << j;
#else
    /* Joining the lanes is the slow part, so each first gathers all its bits of a half word. */
    words halves[2] = {{0}};
    UNROLLED
    for (size_t j = 0; j < width; j += LANES) {
        words passed = (words)(load_at(values, j, n, -INFINITY) >= floor);
        halves[j / 32] |= passed & (words){1, 2, 4, 8} << (uint32_t)(j % 32);
    }
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        bits |= halves[0][lane] | (uint64_t)halves[1][lane] << 32;
#endif
    return bits;
}

TARGET static size_t first(const float *values, size_t n, float floor)
{
    for (size_t i = 0;; i += STRIDE / 2) {
        uint64_t bits = bits_from(values + i, STRIDE / 2, n - i, floor);
        if (bits)
            return i + (size_t)__builtin_ctzll(bits);
    }
}

#ifndef HAS_LIST_BITS
/* List base + j for each bit j that is set, and return how many. */
INLINE size_t list_bits(uint64_t bits, size_t width, int32_t base, int32_t *places)
{
    (void)width;
    size_t count = 0;
    for (; bits; bits &= bits - 1)
        places[count++] = base + __builtin_ctzll(bits);
    return count;
}
#endif

INLINE size_t find_in(const float *values, size_t width, size_t n, float low, float high,
                      int32_t base, int32_t *places)
{
    uint64_t bits = bits_from(values, width, n, low);
    if (high < INFINITY)
        bits &= ~bits_from(values, width, n, high);
    if (bits & (bits - 1))
        return list_bits(bits, width, base, places);
    /* None or one is the usual case, and needs no branch between the two. */
    *places = base + __builtin_ctzll(bits | 1ULL << (width - 1));
    return bits != 0;
}

TARGET static size_t find(const float *values, size_t n, float low, float high, int32_t base,
                          int32_t *places)
{
    size_t count = 0, i = 0;
    if (n == NT_TILE && high == INFINITY) { /* nearly every call, and worth unrolling */
        UNROLLED
        for (; i < NT_TILE; i += STRIDE)
            count += find_in(values + i, STRIDE, STRIDE, low, INFINITY, base + (int32_t)i,
                             places + count);
        return count;
    }
    for (; i + STRIDE <= n; i += STRIDE)
        count += find_in(values + i, STRIDE, STRIDE, low, high, base + (int32_t)i, places + count);
    for (; i < n; i += NT_GROUP)
        count += find_in(values + i, NT_GROUP, n - i, low, high, base + (int32_t)i, places + count);
    return count;
}

TARGET static size_t extent(const float *values, size_t n, float low, float high, float *smallest,
                            float *largest)
{
    floats least = splat(INFINITY), most = splat(-INFINITY);
    ints counts = {0};
    for (size_t i = 0; i < n; i += LANES) {
        floats vector = load_at(values, i, n, -INFINITY);
        counts -= vector >= low;
        least = smaller(least, choose(vector >= low, vector, splat(INFINITY)));
        most = larger(most, choose(vector < high, vector, splat(-INFINITY)));
    }
    *smallest = -largest_lane(-least);
    *largest = largest_lane(most);
    return add_lanes(counts);
}

#include "sifting.h"

/* ---- Counting and weighing. ---- */

TARGET static size_t count_at_least(const float *values, size_t n, float pivot)
{
    ints counts = {0}; /* a true comparison is -1 */
    size_t i = 0;
    for (; i + 4 * LANES <= n; i += 4 * LANES) {
        UNROLLED
        for (size_t j = 0; j < 4 * LANES; j += LANES)
            counts -= load(values + i + j) >= pivot;
    }
    for (; i < n; i += LANES)
        counts -= load_at(values, i, n, -INFINITY) >= pivot;
    return add_lanes(counts);
}

TARGET static double mass_at_least(const float *values, const float *weights, size_t n, float pivot)
{
    sum total = {0};
    size_t i = 0;
    for (; i + STRIDE <= n; i += STRIDE) {
        floats passed[STRIDE / LANES];
        FOR_J (STRIDE / LANES)
            passed[j] = (floats)((load(values + i + j * LANES) >= pivot) &
                                 (ints)load(weights + i + j * LANES));
        FOR_J (STRIDE / LANES)
            add_at(&total, j * LANES % NT_GROUP, passed[j]);
    }
    for (; i < n; i += NT_GROUP) {
        UNROLLED
        for (size_t lane = 0; lane < NT_GROUP; lane += LANES) {
            ints passed = load_at(values, i + lane, n, -INFINITY) >= pivot;
            add_at(&total, lane, (floats)(passed & (ints)load_at(weights, i + lane, n, 0)));
        }
    }
    return fold(total);
}

TARGET static void outweigh(const float *values, const float *weights, size_t n,
                            double above[NT_FEW])
{
    for (size_t i = 0; i < n; i += NT_GROUP) {
        sum own = {0}, total = {0};
        UNROLLED
        for (size_t lane = 0; lane < NT_GROUP; lane += LANES)
            add_at(&own, lane, load_at(values, i + lane, n, -INFINITY));
        for (size_t j = 0; j < n; j++) {
            doubles rival = (double)values[j] - (doubles){0};
            longs weight = (longs)((weights ? (double)weights[j] : 1.0) - (doubles){0});
            UNROLLED
            for (size_t part = 0; part < PARTS; part++)
                total.part[part] += (doubles)((longs)(rival > own.part[part]) & weight);
        }
        memcpy(above + i, &total, sizeof total);
    }
}

/* 2^x for x <= 0, within 2e-7 of its size and exact at whole numbers; 0 under -126 and for NaN.
 * The polynomial is the fit of least relative error from -0.5 to 0.5 that gives 1 at 0. */
INLINE void powers_of_two(floats *x, size_t count)
{
    const float rounder = 0x1.8p23F; /* adding it leaves the nearest whole number in the low bits */
    const float terms[] = {0.00967151265F, 0.0555073374F, 0.240222421F, 0.693146978F, 1.0F};
    floats shifted[AT_ONCE], rest[AT_ONCE], power[AT_ONCE];
    FOR_J (count)
        shifted[j] = x[j] + rounder;
    FOR_J (count)
        rest[j] = shifted[j] - rounder;
    FOR_J (count)
        rest[j] = x[j] - rest[j];
    FOR_J (count)
        power[j] = splat(0.00132647271F);
    UNROLLED
    for (size_t term = 0; term < 5; term++) {
        FOR_J (count)
            power[j] *= rest[j];
        FOR_J (count)
            power[j] += terms[term];
    }
    FOR_J (count)
        x[j] = (floats)(((words)power[j] + ((words)shifted[j] << 23)) & (words)(x[j] >= -126.0F));
}

/* Weigh `count` vectors of logits, which make up whole groups. */
INLINE void weigh_vectors(floats *x, size_t count, float top, float scale, float *weights,
                          sum *total)
{
    FOR_J (count)
        x[j] -= top;
    FOR_J (count)
        x[j] *= scale;
    powers_of_two(x, count);
    FOR_J (count)
        store(weights + j * LANES, x[j]);
    FOR_J (count)
        add_at(total, j * LANES % NT_GROUP, x[j]);
}

INLINE double weigh_from(source from, size_t n, float top, float scale, float *weights,
                         double *sums)
{
    double whole = 0;
    for (size_t start = 0; start < n; start += NT_TILE) {
        size_t end = n - start < NT_TILE ? n : start + NT_TILE, i = start;
        if (end - start == NT_TILE && is_shut(from, start, NT_TILE)) {
            memset(weights + start, 0, NT_TILE * sizeof *weights);
            *sums++ = 0;
            continue;
        }
        sum total = {0};
        floats x[AT_ONCE];
        for (; i + AT_ONCE * LANES <= end; i += AT_ONCE * LANES) {
            FOR_J (AT_ONCE)
                x[j] = load_logits(tile_at(from, i), j * LANES);
            weigh_vectors(x, AT_ONCE, top, scale, weights + i, &total);
        }
        for (; i < end; i += NT_GROUP) {
            FOR_J (NT_GROUP / LANES)
                x[j] = load_logits_at(from, i + j * LANES, end);
            weigh_vectors(x, NT_GROUP / LANES, top, scale, weights + i, &total);
        }
        *sums = fold(total);
        whole += *sums++;
    }
    return whole;
}

__attribute__((noinline)) TARGET static double weigh_long(const float *values, size_t n, float top,
                                                          float scale, float *weights, double *sums)
{
    return weigh_from(plain(values), n, top, scale, weights, sums);
}

/* A short list gets its own inlined copy of the loop, which has less to set up. */
TARGET static double weigh(const float *values, size_t n, float top, float scale, float *weights,
                           double *sums)
{
    return n < AT_ONCE * LANES ? weigh_from(plain(values), n, top, scale, weights, sums)
                               : weigh_long(values, n, top, scale, weights, sums);
}

TARGET static double weigh_row(const nt_row *row, size_t n, float top, float scale, float *weights,
                               double *sums)
{
    return ON_ROW(weigh_from, row, n, top, scale, weights, sums);
}

/* ---- The spread of the logits. ---- */

typedef struct moment_sums {
    sum gaps, squares;
    ints counts;
} moment_sums;

/* Add `count` vectors of logits, which make up whole groups. weights may be NULL. */
INLINE void add_moments(moment_sums *sums, floats *x, size_t count, float top, const float *weights)
{
    FOR_J (count) {
        ints unmasked = x[j] > -INFINITY;
        sums->counts -= unmasked;
        x[j] = choose(unmasked, x[j], splat(top));
    }
    doubles gaps[2 * AT_ONCE];
    FOR_J (2 * count)
        gaps[j] = (double)top - widen(x[j / 2], j % 2);
    FOR_J (2 * count) {
        doubles weighed = weights ? gaps[j] * widen(load(weights + j / 2 * LANES), j % 2) : gaps[j];
        sums->gaps.part[j % PARTS] += weighed;
        sums->squares.part[j % PARTS] += weighed * gaps[j];
    }
}

INLINE nt_moments moments_from(source from, size_t n, float top, const float *weights)
{
    moment_sums sums = {0};
    floats x[AT_ONCE];
    size_t i = 0;
    for (; i + AT_ONCE * LANES <= n; i += AT_ONCE * LANES) {
        FOR_J (AT_ONCE)
            x[j] = load_logits(tile_at(from, i), j * LANES);
        if (weights)
            add_moments(&sums, x, AT_ONCE, top, weights + i);
        else
            add_moments(&sums, x, AT_ONCE, top, NULL);
    }
    for (; i < n; i += NT_GROUP) {
        FOR_J (NT_GROUP / LANES)
            x[j] = load_logits_at(from, i + j * LANES, n);
        add_moments(&sums, x, NT_GROUP / LANES, top, weights ? weights + i : NULL);
    }
    return (nt_moments){add_lanes(sums.counts), fold(sums.gaps), fold(sums.squares)};
}

TARGET static nt_moments moments(const nt_row *row, size_t n, float top, const float *weights)
{
    return ON_ROW(moments_from, row, n, top, weights);
}

TARGET static void nearness(const float *values, size_t n, float top, float gap, float *keys)
{
    for (size_t i = 0; i < n; i += LANES) {
        floats distance = top - load_at(values, i, n, -INFINITY) - gap;
        store(keys + i, (floats)((words)distance | 0x80000000U));
    }
}

const nt_kernels KERNELS = {
    .name = NAME,
    .scan = scan,
    .scan_row = scan_row,
    .read = read_row,
    .sift = sift,
    .sift_tiles = sift_tiles,
    .first = first,
    .find = find,
    .extent = extent,
    .count = count_at_least,
    .mass = mass_at_least,
    .outweigh = outweigh,
    .weigh = weigh,
    .weigh_row = weigh_row,
    .moments = moments,
    .nearness = nearness,
};
