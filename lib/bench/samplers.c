/* Times our sampler beside a rival, from raw float logits to a token id.
 * Usage: samplers [--set=avx2] [--only=CHAIN] [recorded.npy ...] */
#include "../decoding/sampler_state.h"
#include "../tests/rows.h"
#include "rival.h"
#include "timing.h"

#include <math.h>
#include <nextok/nextok.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    LARGE = 262144, /* also how many logits a job holds, in as many different rows as fit */
    GPT2 = 50257,
    WINDOW = 64
};

typedef struct chain {
    const char *name;
    nt_params params;
    bool one_pass; /* it should cost at most two plain passes on large peaked logits */
} chain;

#define PLAIN .top_p = 1, .repetition = 1
static const chain chains[] = {
    {"greedy", {.temperature = 0, PLAIN}, true},
    {"temperature", {.temperature = 0.8, PLAIN}, false},
    {"top-k", {.temperature = 1, .top_k = 40, PLAIN}, true},
    {"top-k,top-p,temp", {.temperature = 0.8, .top_k = 64, .top_p = 0.95, .repetition = 1}, true},
    {"top-p", {.temperature = 1, .top_p = 0.95, .repetition = 1}, false},
    {"min-p", {.temperature = 1, .min_p = 0.05, PLAIN}, true},
    {"penalties,top-k",
     {.temperature = 1,
      .top_k = 40,
      .top_p = 1,
      .repetition = 1.1,
      .frequency = 0.1,
      .presence = 0.1,
      .penalty_window = WINDOW},
     false},
};

typedef struct job {
    const char *name;
    float *logits;
    size_t vocab_size, rows;
    double target; /* how many times as fast as llama.cpp */
    bool is_peaked;
    nt_sampler *sampler;
    rival *peer;
} job;

static const nt_kernels *kernels;
static const char *only;
static int misses;

/* ---- The tasks. Each accepts its token, as an engine would. ---- */

static void run_ours(void *context, size_t repeats)
{
    const job *j = context;
    for (size_t done = 0; done < repeats; done += j->rows) {
        for (size_t row = 0; row < j->rows; row++) {
            int32_t token = -1;
            nt_sampler_pick(j->sampler, j->logits + row * j->vocab_size, &token);
            if (nt_sampler_accept(j->sampler, token) != NT_OK)
                give_up("no token was picked");
        }
    }
}

static void run_rival(void *context, size_t repeats)
{
    const job *j = context;
    for (size_t done = 0; done < repeats; done += j->rows)
        for (size_t row = 0; row < j->rows; row++)
            rival_accept(j->peer, rival_pick(j->peer, j->logits + row * j->vocab_size));
}

/* One plain pass: a vector maximum. */
static void run_pass(void *context, size_t repeats)
{
    const job *j = context;
    for (size_t done = 0; done < repeats; done += j->rows)
        for (size_t row = 0; row < j->rows; row++)
            kernels->scan(j->logits + row * j->vocab_size, j->vocab_size,
                          j->sampler->candidates.maxima);
}

/* ---- The sampler's table. ---- */

static void check_same_job(const job *j)
{
    double *probs = allocate(j->vocab_size, sizeof *probs), top = 0;
    require(nt_sampler_probs(j->sampler, j->logits, probs) == NT_OK, "bad logits");
    for (size_t i = 0; i < j->vocab_size; i++)
        top = fmax(top, probs[i]);
    free(probs);
    rival_pick(j->peer, j->logits);
    /* llama.cpp sums in float, which can move top-p's boundary by a token or more. */
    require(fabs(rival_top_prob(j->peer) / top - 1) < 0.02, "the two chains are not equivalent");
}

static void time_chain(job *j, const chain *c, nt_rng *rng)
{
    require(nt_sampler_new(&c->params, j->vocab_size, 1, &j->sampler) == NT_OK, "no sampler");
    j->sampler->candidates.kernels = kernels;
    j->peer = rival_new(&c->params, j->vocab_size);
    for (int i = 0; i < WINDOW; i++) {
        int32_t token = (int32_t)random_below(rng, j->vocab_size);
        nt_sampler_accept(j->sampler, token);
        rival_accept(j->peer, token);
    }
    check_same_job(j);

    timed_task all[] = {{.run = run_rival, .context = j},
                        {.run = run_ours, .context = j},
                        {.run = run_pass, .context = j}};
    time_in_turns(all, COUNT(all), j->rows);
    double gain = all[0].microseconds / all[1].microseconds;
    double passes = all[1].microseconds / all[2].microseconds;
    bool missed = (rival_sets_targets && gain < j->target) ||
                  (c->one_pass && j->is_peaked && j->vocab_size >= GPT2 && passes > 2);
    misses += missed;
    printf("%-18s %7zu  %-17s %10.3f %9.3f %7.1fx %7.1f%s\n", j->name, j->vocab_size, c->name,
           all[0].microseconds, all[1].microseconds, gain, passes, missed ? "  under target" : "");
    nt_sampler_free(j->sampler);
    rival_free(j->peer);
}

static void time_job(job *j, nt_rng *rng)
{
    for (size_t i = 0; i < COUNT(chains); i++)
        if (!only || strcmp(only, chains[i].name) == 0)
            time_chain(j, chains + i, rng);
    free(j->logits);
}

static void time_shape(row_shape shape, size_t vocab_size, double target, nt_rng *rng)
{
    job j = {.name = row_name(shape),
             .vocab_size = vocab_size,
             .rows = vocab_size < LARGE ? LARGE / vocab_size : 1,
             .target = target,
             .is_peaked = shape == ROW_PEAKED};
    j.logits = allocate(j.rows * vocab_size, sizeof *j.logits);
    for (size_t row = 0; row < j.rows; row++)
        row_fill(shape, rng, j.logits + row * vocab_size, vocab_size);
    time_job(&j, rng);
}

static void time_recording(const char *path, nt_rng *rng)
{
    job j = {.name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path, .rows = 1, .target = 10};
    double *values;
    nt_error error;
    require(nt_npy_read(path, &values, &j.vocab_size, &error) == NT_OK, error.message);
    j.logits = allocate(j.vocab_size, sizeof *j.logits);
    for (size_t i = 0; i < j.vocab_size; i++)
        j.logits[i] = (float)values[i];
    free(values);
    time_job(&j, rng);
}

static const nt_kernels *kernels_named(const char *name)
{
    const nt_kernels *sets[NT_KERNEL_SETS];
    for (size_t i = nt_kernel_sets(sets); i > 0; i--)
        if (strcmp(sets[i - 1]->name, name) == 0)
            return sets[i - 1];
    give_up("this machine has no such instruction set");
}

int main(int argc, char **argv)
{
    kernels = nt_best_kernels();
    int next = 1;
    for (; next < argc && argv[next][0] == '-'; next++) {
        if (strncmp(argv[next], "--set=", 6) == 0) {
            kernels = kernels_named(argv[next] + 6);
        } else {
            require(strncmp(argv[next], "--only=", 7) == 0, "the options are --set= and --only=");
            only = argv[next] + 7;
        }
    }
    printf("Microseconds a token, with %s. The last column is our time in plain passes.\n\n",
           kernels->name);
    printf("%-18s %7s  %-17s %10s %9s %8s %7s\n", "logits", "tokens", "chain", rival_name, "nextok",
           "gain", "passes");

    const size_t sizes[] = {32, 1000, GPT2, LARGE};
    const double targets[] = {2, 5, 10, 10};
    nt_rng rng;
    nt_rng_seed(&rng, 1);
    for (row_shape shape = ROW_PEAKED; shape <= ROW_MASKED; shape++)
        for (size_t i = 0; i < COUNT(sizes); i++)
            time_shape(shape, sizes[i], shape <= ROW_FLAT ? targets[i] : 1, &rng);
    time_shape(ROW_PEAKED, 10 * (size_t)GPT2, 10, &rng);
    for (; next < argc; next++)
        time_recording(argv[next], &rng);
    printf("\nRows under target: %d\n", misses);
    return 0;
}
