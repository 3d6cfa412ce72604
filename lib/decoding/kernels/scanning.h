/* The loops of loops.h that make the first pass over a row: each tile's maximum, and any NaN. */

static bool has_nan(nt_row row, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (isnan(nt_row_logit(&row, i)))
            return true;
    return false;
}

/* What a scan keeps in order to notice a NaN, which a maximum may drop. */
typedef struct nan_alarm {
    floats sum;
    halves most; /* of 16-bit logits as unsigned numbers, among which a negative NaN is largest */
} nan_alarm;

#ifndef HAS_HALVES
INLINE halves larger_signed(halves a, halves b)
{
    return choose_halves(a > b, a, b);
}

INLINE halves smaller_signed(halves a, halves b)
{
    return choose_halves(a < b, a, b);
}

INLINE halves larger_unsigned(halves a, halves b)
{
    return choose_halves((a ^ INT16_MIN) > (b ^ INT16_MIN), a, b);
}
#endif

/* 16-bit logits are compared as integers, twice as many at a time. Those that are not negative sort
 * as their bits do, and those that are sort the other way. */
INLINE floats scan_halves(source tile, nan_alarm *alarm)
{
    halves most = {0}, least = {0}, most_unsigned = {0};
    UNROLLED
    for (size_t i = 0; i < NT_TILE; i += 2 * LANES) {
        halves bits = load_halves_once((const char *)tile.row.logits + 2 * i);
        most = i == 0 ? bits : larger_signed(most, bits);
        least = i == 0 ? bits : smaller_signed(least, bits);
        most_unsigned = i == 0 ? bits : larger_unsigned(most_unsigned, bits);
    }
    alarm->most = larger_unsigned(alarm->most, most_unsigned);
    halves best = choose_halves(most < 0, least, most);
    bool is_bfloat16 = tile.row.format == NT_BFLOAT16;
    floats a = is_bfloat16 ? (floats)((words)best << 16) : load_float16(&best);
    floats b = is_bfloat16 ? (floats)((words)best & 0xFFFF0000U)
                           : load_float16((const char *)&best + sizeof best / 2);
    alarm->sum += a + b; /* a positive NaN is among the best */
    return larger(a, b);
}

/* The largest logits, lane by lane, of a whole tile. */
INLINE floats scan_tile(source tile, nan_alarm *alarm)
{
    if (tile.row.format != NT_FLOAT32 && !tile.is_masked)
        return scan_halves(tile, alarm);
    floats best = {0}, total = {0};
    UNROLLED
    for (size_t i = 0; i < NT_TILE; i += 4 * LANES) {
        floats a = load_logits(tile, i), b = load_logits(tile, i + LANES);
        floats c = load_logits(tile, i + 2 * LANES), d = load_logits(tile, i + 3 * LANES);
        floats most = larger(larger(a, b), larger(c, d)), all = (a + b) + (c + d);
        best = i == 0 ? most : larger(best, most);
        total = i == 0 ? all : total + all;
    }
    alarm->sum += total;
    return best;
}

/* The alarm can be false: huge finite values may add up to infinities of both signs, and so to NaN.
 */
INLINE bool has_rung(nan_alarm alarm, nt_format format)
{
    ints rang = ~(alarm.sum >= -INFINITY);
    int16_t minus_infinity = format == NT_BFLOAT16 ? -0x80 : -0x400;
    if (format != NT_FLOAT32)
        rang |= (ints)((alarm.most < 0) & (alarm.most > minus_infinity)) != 0;
    return largest_lane(choose(rang, splat(1), splat(0))) > 0;
}

#ifndef HAS_LARGEST_LANES
/* Write the largest lane of each of four vectors. */
INLINE void largest_lanes(const floats vectors[4], float *maxima)
{
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        maxima[i] = largest_lane(vectors[i]);
}
#endif

INLINE float scan_from(source from, size_t n, float *maxima)
{
    nan_alarm alarm = {0};
    floats tops = splat(-INFINITY);
    size_t start = 0;
    for (; start + 4 * NT_TILE <= n; start += 4 * NT_TILE, maxima += 4) {
        if (is_shut(from, start, 4 * NT_TILE)) {
            maxima[0] = maxima[1] = maxima[2] = maxima[3] = -INFINITY;
            continue;
        }
        floats best[4];
        for (size_t i = 0; i < 4; i++)
            best[i] = scan_tile(tile_at(from, start + i * NT_TILE), &alarm);
        largest_lanes(best, maxima);
        tops = larger(tops, larger(larger(best[0], best[1]), larger(best[2], best[3])));
    }
    float top = start > 0 ? largest_lane(tops) : -INFINITY;
    for (; start < n; start += NT_TILE, maxima++) {
        floats best = splat(-INFINITY);
        if (start + NT_TILE <= n) {
            best = scan_tile(tile_at(from, start), &alarm);
        } else {
            for (size_t i = start; i < n; i += LANES) {
                floats rest = load_logits_at(from, i, n);
                best = larger(best, rest);
                alarm.sum += rest;
            }
        }
        float largest = *maxima = largest_lane(best);
        top = largest > top ? largest : top;
    }
    return has_rung(alarm, from.row.format) && has_nan(from.row, n) ? NAN : top;
}

__attribute__((noinline)) TARGET static float scan_long(const float *values, size_t n,
                                                        float *maxima)
{
    return scan_from(plain(values), n, maxima);
}

/* A short row gets its own inlined copy of the loop, which has less to set up. */
TARGET static float scan(const float *values, size_t n, float *maxima)
{
    return n < NT_TILE ? scan_from(plain(values), n, maxima) : scan_long(values, n, maxima);
}

TARGET static float scan_row(const nt_row *row, size_t n, float *maxima)
{
    return ON_ROW(scan_from, row, n, maxima);
}
