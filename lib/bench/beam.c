/* Times the beam step beside a full sort of its candidates, and beside one plain pass over them. */
#include "../decoding/kernels/kernels.h"
#include "../tests/rows.h"
#include "timing.h"

#include <nextok/beam.h>
#include <nextok/rank.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDEST = 16
};

typedef struct job {
    size_t width, vocab_size;
    double scores[WIDEST], *totals;
    float *logprobs, *maxima;
    size_t *order;
    nt_beam_pick next[WIDEST];
} job;

static void run_ours(void *context, size_t repeats)
{
    job *j = context;
    for (size_t count; repeats > 0; repeats--)
        nt_beam_step(j->scores, j->width, j->logprobs, j->vocab_size, j->width, j->next, &count);
}

static void run_sort(void *context, size_t repeats)
{
    job *j = context;
    for (; repeats > 0; repeats--) {
        for (size_t beam = 0, i = 0; beam < j->width; beam++)
            for (size_t token = 0; token < j->vocab_size; token++, i++)
                j->totals[i] = j->scores[beam] + j->logprobs[i];
        nt_rank(j->totals, j->width * j->vocab_size, j->order);
    }
}

static void run_pass(void *context, size_t repeats)
{
    job *j = context;
    for (; repeats > 0; repeats--)
        nt_best_kernels()->scan(j->logprobs, j->width * j->vocab_size, j->maxima);
}

static void time_step(row_shape shape, size_t vocab_size, size_t width, nt_rng *rng)
{
    size_t n = width * vocab_size;
    job j = {.width = width,
             .vocab_size = vocab_size,
             .totals = allocate(n, sizeof *j.totals),
             .logprobs = allocate(n, sizeof *j.logprobs),
             .maxima = allocate(nt_tiles(n), sizeof *j.maxima),
             .order = allocate(n, sizeof *j.order)};
    for (size_t beam = 0; beam < width; beam++) {
        j.scores[beam] = -0.1 * (double)beam;
        row_fill(shape, rng, j.logprobs + beam * vocab_size, vocab_size);
    }
    timed_task all[] = {{.run = run_sort, .context = &j},
                        {.run = run_ours, .context = &j},
                        {.run = run_pass, .context = &j}};
    time_in_turns(all, 3, 1);
    for (size_t i = 0; i < width; i++)
        require(j.next[i].score == j.totals[j.order[i]], "the beam step and the sort disagree");
    printf("%-10s %7zu %6zu %11.1f %9.1f %7.0fx %7.1f\n", row_name(shape), vocab_size, width,
           all[0].microseconds, all[1].microseconds, all[0].microseconds / all[1].microseconds,
           all[1].microseconds / all[2].microseconds);
    free(j.totals);
    free(j.logprobs);
    free(j.maxima);
    free(j.order);
}

int main(void)
{
    puts("Microseconds a beam step. The last column is our time in plain passes.\n");
    printf("%-10s %7s %6s %11s %9s %8s %7s\n", "logits", "tokens", "beams", "full sort", "nextok",
           "gain", "passes");
    nt_rng rng;
    nt_rng_seed(&rng, 1);
    for (row_shape shape = ROW_PEAKED; shape <= ROW_ASCENDING; shape++) {
        time_step(shape, 50257, 4, &rng);
        time_step(shape, 50257, WIDEST, &rng);
        time_step(shape, 262144, 4, &rng);
    }
    return 0;
}
