#include "candidates.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t whole_groups(size_t n)
{
    return (n + NT_GROUP - 1) / NT_GROUP * NT_GROUP;
}

nt_status nt_candidates_open(nt_candidate_set *set, size_t vocab_size)
{
    *set = (nt_candidate_set){.kernels = nt_best_kernels(), .vocab_size = vocab_size};
    if (vocab_size > SIZE_MAX / 16)
        return NT_NO_MEMORY;
    set->tiles = nt_tiles(vocab_size);
    size_t tokens = whole_groups(vocab_size), tiles = whole_groups(set->tiles);

    /* One block, in which every array starts on a cache line. */
    set->sums = aligned_alloc(64, tiles * sizeof(double) + (3 * tokens + 2 * tiles) * 4);
    if (!set->sums)
        return NT_NO_MEMORY;
    set->maxima = (float *)(set->sums + tiles);
    set->values = set->maxima + tiles;
    set->weights = set->values + tokens;
    set->ids = (int32_t *)(set->weights + tokens);
    set->open_tiles = set->ids + tokens;
    return NT_OK;
}

void nt_candidates_close(nt_candidate_set *set)
{
    free(set->sums);
}

/* ---- The row, tile by tile. ---- */

static size_t tile_of(const nt_patch *patch)
{
    return (size_t)patch->token / NT_TILE;
}

/* A tile's logits: the caller's own, or a patched copy in spare. *next is the first patch that may
 * lie in this tile or a later one, and moves past the tile. */
static inline const float *read_tile(const nt_candidate_set *set, size_t tile, size_t *next,
                                     float *spare)
{
    const float *logits = set->logits + tile * NT_TILE;
    const nt_patch *patches = set->patches;
    size_t i = *next;
    while (i < set->patch_count && tile_of(patches + i) < tile)
        i++;
    if (i < set->patch_count && tile_of(patches + i) == tile) {
        memmove(spare, logits, nt_tile_length(set->vocab_size, tile) * sizeof *spare);
        for (; i < set->patch_count && tile_of(patches + i) == tile; i++)
            spare[(size_t)patches[i].token % NT_TILE] = patches[i].value;
        logits = spare;
    }
    *next = i;
    return logits;
}

void nt_candidates_patch(nt_candidate_set *set, const nt_patch *patches, size_t count)
{
    set->patches = patches;
    set->patch_count = count;

    /* A tile is read again only if its largest logit may have changed. */
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        size_t tile = tile_of(patches + i);
        float *largest = set->maxima + tile;
        if (i < next || (set->logits[patches[i].token] < *largest && patches[i].value <= *largest))
            continue;
        float spare[NT_TILE];
        const float *logits = read_tile(set, tile, &next, spare);
        set->kernels->scan(logits, nt_tile_length(set->vocab_size, tile), largest);
    }
    float unused;
    set->kernels->extent(set->maxima, set->tiles, -FLT_MAX, INFINITY, &unused, &set->top);
}

static size_t best_tile(const nt_candidate_set *set)
{
    return set->tiles > 1 ? set->kernels->first(set->maxima, set->tiles, set->top) : 0;
}

int32_t nt_candidates_best(const nt_candidate_set *set)
{
    const nt_kernels *kernels = set->kernels;
    if (!set->whole)
        return set->ids[kernels->first(set->values, set->count, set->top)];
    size_t tile = best_tile(set), next = 0;
    float spare[NT_TILE];
    const float *logits = read_tile(set, tile, &next, spare);
    size_t place = kernels->first(logits, nt_tile_length(set->vocab_size, tile), set->top);
    return (int32_t)(tile * NT_TILE + place);
}

/* ---- Cutting. ---- */

/* Apply a cut to the list from place `from` on, using up its ties. Every token is moved, kept or
 * not, as half of the branches on its value would be mispredicted. */
static void cut_list(nt_candidate_set *set, size_t from, nt_cut *cut)
{
    const float floor = cut->floor;
    float *values = set->values;
    int32_t *ids = set->ids;
    size_t kept = from, i = from, count = set->count, ties = cut->ties;
    for (; i < count && ties > 0; i++) {
        float value = values[kept] = values[i];
        ids[kept] = ids[i];
        size_t reaches = value >= floor, exceeds = value > floor;
        kept += reaches;
        ties -= reaches - exceeds;
    }
    for (; i < count; i++) {
        float value = values[kept] = values[i];
        ids[kept] = ids[i];
        kept += value > floor;
    }
    set->count = kept;
    cut->ties = ties;
}

/* A cut on its way through the row. */
typedef struct row_cut {
    nt_cut cut;
    float low;      /* the least logit still worth finding */
    size_t fetched; /* the list's ids from here on have been found, but lack their logits */
} row_cut;

/* Fetch those logits from a stretch that begins at token `start`, and drop any ties too many. */
static inline void fetch_logits(nt_candidate_set *set, row_cut *s, const float *logits,
                                size_t start)
{
    const float floor = s->cut.floor;
    size_t tied = 0;
    for (size_t i = s->fetched; i < set->count; i++) {
        float value = logits[(size_t)set->ids[i] - start];
        set->values[i] = value;
        tied += value <= floor;
    }
    if (tied > s->cut.ties) {
        cut_list(set, s->fetched, &s->cut);
        s->low = nextafterf(floor, FLT_MAX);
    } else {
        s->cut.ties -= tied;
    }
    s->fetched = set->count;
}

static void cut_row(nt_candidate_set *set, nt_cut cut)
{
    const nt_kernels *kernels = set->kernels;
    size_t open = 1, next = 0;
    set->open_tiles[0] = 0;
    if (set->tiles > 1)
        open = kernels->find(set->maxima, set->tiles, cut.floor, INFINITY, 0, set->open_tiles);
    set->whole = false;
    set->count = 0;
    row_cut s = {cut, cut.floor, 0};
    for (size_t i = 0; i < open; i++) {
        size_t tile = (size_t)set->open_tiles[i], start = tile * NT_TILE;
        if (set->maxima[tile] < s.low)
            continue;
        float spare[NT_TILE];
        const float *logits = read_tile(set, tile, &next, spare);
        if (logits == spare)
            fetch_logits(set, &s, set->logits, 0);
        size_t found = kernels->find(logits, nt_tile_length(set->vocab_size, tile), s.low, INFINITY,
                                     (int32_t)start, set->ids + set->count);
        bool too_many = found > s.cut.ties;
        /* In a tile of nothing but ties, one too many is enough to see that they have run out. */
        set->count += too_many && set->maxima[tile] <= cut.floor ? s.cut.ties + 1 : found;
        /* Fetching in batches lets the processor search several tiles at once. */
        if (logits == spare)
            fetch_logits(set, &s, spare, start);
        else if (too_many || set->count - s.fetched >= NT_TILE)
            fetch_logits(set, &s, set->logits, 0);
    }
    fetch_logits(set, &s, set->logits, 0);
}

void nt_candidates_cut(nt_candidate_set *set, nt_cut cut)
{
    if (set->whole)
        cut_row(set, cut);
    else
        cut_list(set, 0, &cut);
}

void nt_candidates_list(nt_candidate_set *set)
{
    nt_candidates_cut(set, NT_KEEP_UNMASKED);
}

void nt_candidates_remove_masked(nt_candidate_set *set)
{
    nt_candidates_cut(set, NT_KEEP_UNMASKED);
    float least;
    set->kernels->extent(set->values, set->count, -FLT_MAX, INFINITY, &least, &set->top);
}

void nt_candidates_rough_top_k(nt_candidate_set *set, size_t k)
{
    size_t tile = best_tile(set), next = 0;
    float spare[NT_TILE];
    const float *logits = read_tile(set, tile, &next, spare);
    size_t length = nt_tile_length(set->vocab_size, tile);
    nt_cut cut = nt_rough_boundary(set->kernels, set->maxima, set->tiles, logits, length, k);
    /* If even a whole tile clears the floor, so may k tiles, and listing them would be slower than
     * selecting on the row. */
    if (set->kernels->count(logits, length, nextafterf(cut.floor, FLT_MAX)) < length)
        cut_row(set, cut);
}

/* ---- Weighing and drawing. ---- */

const float *nt_candidates_values(nt_candidate_set *set)
{
    if (!set->whole)
        return set->values;
    if (set->patch_count == 0)
        return set->logits;
    memcpy(set->values, set->logits, set->vocab_size * sizeof *set->values);
    for (size_t i = 0; i < set->patch_count; i++)
        set->values[set->patches[i].token] = set->patches[i].value;
    return set->values;
}

/* Rounding a patched logit of 20 to a float moves it by up to 1e-6, which a low temperature
 * magnifies. Put that back into its weight, by the series of e^x for a tiny x. */
static void restore_residue(nt_candidate_set *set, size_t place, double shift)
{
    const double limit = 0.03125;
    double x = shift * (1 / NT_LOG2_E);
    x = x < limit ? x : limit;
    x = x > -limit ? x : -limit;
    double before = set->weights[place];
    set->weights[place] = (float)(before * (1 + x * (1 + x * (0.5 + x * (1.0 / 6)))));
    set->sums[place / NT_TILE] += set->weights[place] - before;
    set->total += set->weights[place] - before;
}

static double weigh_values(nt_candidate_set *set, const float *values, double scale)
{
    const nt_kernels *kernels = set->kernels;
    float *weights = set->weights;
    if (scale > 0x1p-100 && scale < 0x1p100)
        return kernels->weigh(values, set->count, set->top, (float)scale, weights, set->sums);
    /* At such a temperature the scale, or a gap that matters, may be too large for a float. */
    for (size_t i = 0; i < set->count; i++)
        weights[i] = (float)fmax(((double)values[i] - set->top) * scale, -FLT_MAX);
    return kernels->weigh(weights, set->count, 0, 1, weights, set->sums);
}

const float *nt_candidates_weigh(nt_candidate_set *set, double scale)
{
    const float *values = nt_candidates_values(set);
    set->total = weigh_values(set, values, scale);
    size_t place = 0;
    for (size_t i = 0; i < set->patch_count; i++) {
        nt_patch patch = set->patches[i];
        if (set->whole) {
            place = (size_t)patch.token;
        } else {
            while (place + 1 < set->count && set->ids[place] < patch.token)
                place++;
            if (set->count == 0 || set->ids[place] != patch.token)
                continue;
        }
        restore_residue(set, place, patch.residue * scale);
    }
    return values;
}

int32_t nt_candidates_draw(const nt_candidate_set *set, double u)
{
    double rest = u * set->total;
    size_t tile = 0, tiles = nt_tiles(set->count);
    for (; tile + 1 < tiles && rest >= set->sums[tile]; tile++)
        rest -= set->sums[tile];
    size_t place = tile * NT_TILE, last = place + nt_tile_length(set->count, tile) - 1;
    for (; place < last && rest >= set->weights[place]; place++)
        rest -= set->weights[place];
    /* Only rounding can end on a token of no weight, and only at the end of a tile. */
    while (set->weights[place] == 0 && place > 0)
        place--;
    return set->whole ? (int32_t)place : set->ids[place];
}
