/* One step of beam search, by selection: most tiles are read only for their maximum. */
#include "boundary.h"
#include "shortlist.h"

#include <float.h>
#include <math.h>

enum {
    TILES = 2048, /* a row is taken in pieces of this many tiles, whose maxima fit on the stack */
    PIECE = TILES * NT_TILE
};

/* Candidates come in the order that breaks ties, so one that only equals the worst is out. */
static bool can_enter(const nt_shortlist *list, double score)
{
    return score > (list->count < list->capacity ? -INFINITY : list->picks[0].score);
}

/* Offer n tokens of one beam. origin has that beam, its score and the id of the first token. */
static nt_status offer_piece(nt_shortlist *list, const nt_kernels *kernels, nt_beam_pick origin,
                             const float *logprobs, size_t n)
{
    float maxima[TILES];
    float top = kernels->scan(logprobs, n, maxima);
    if (!(top < INFINITY))
        return NT_BAD_LOGITS;
    if (!can_enter(list, origin.score + top))
        return NT_OK;
    size_t tiles = nt_tiles(n), best = kernels->first(maxima, tiles, top);
    nt_cut cut = nt_rough_boundary(kernels, maxima, tiles, logprobs + best * NT_TILE,
                                   nt_tile_length(n, best), list->capacity);
    /* A slightly worse token can round to the same score, and win that tie by its id. */
    double rounding = fabs(origin.score + cut.floor) * DBL_EPSILON;
    float floor = (float)fmax(cut.floor - rounding, -FLT_MAX);
    for (size_t tile = 0; tile < tiles; tile++) {
        if (maxima[tile] < floor || !can_enter(list, origin.score + maxima[tile]))
            continue;
        size_t start = tile * NT_TILE, length = nt_tile_length(n, tile);
        int32_t places[NT_TILE];
        size_t found =
            kernels->find(logprobs + start, length, floor, INFINITY, (int32_t)start, places);
        for (size_t i = 0; i < found; i++) {
            double score = origin.score + logprobs[places[i]];
            if (can_enter(list, score))
                nt_shortlist_offer(list,
                                   (nt_beam_pick){origin.parent, origin.token + places[i], score});
        }
    }
    return NT_OK;
}

nt_status nt_beam_step(const double *scores, size_t beams, const float *logprobs, size_t vocab_size,
                       size_t width, nt_beam_pick *next, size_t *count)
{
    if (!scores || !logprobs || !next || !count || width == 0 || vocab_size > INT32_MAX)
        return NT_INVALID;
    const nt_kernels *kernels = nt_best_kernels();
    nt_shortlist list = {next, 0, width};
    for (size_t beam = 0; beam < beams; beam++) {
        if (!(scores[beam] < INFINITY))
            return NT_BAD_LOGITS;
        for (size_t start = 0; start < vocab_size; start += PIECE) {
            nt_beam_pick origin = {beam, (int32_t)start, scores[beam]};
            size_t n = vocab_size - start < PIECE ? vocab_size - start : PIECE;
            const float *piece = logprobs + beam * vocab_size + start;
            if (offer_piece(&list, kernels, origin, piece, n) != NT_OK)
                return NT_BAD_LOGITS;
        }
    }
    nt_shortlist_sort(&list);
    *count = list.count;
    return NT_OK;
}
