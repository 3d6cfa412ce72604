/* The numbers, tables and chart of lesson 03. */
#include "figures.h"

#include <math.h>
#include <nextok/distribution.h>
#include <nextok/random.h>
#include <nextok/sampler.h>
#include <string.h>

enum {
    TOP = 5,
    DRAWS = 200,
    SEEDS = 100,
    RUNS = 3
};

static size_t draw(struct figures *figures, const nt_column *words, double u)
{
    int32_t token = 0;
    figure_check(figures, nt_draw(words->values, words->n, u, &token));
    return (size_t)token;
}

/* A word in the middle of a stretch that is `width` characters long. */
static const char *stretch(struct figures *figures, const char *word, size_t width)
{
    const char *text = figure_format(figures, " %s ", word);
    size_t length = 0;
    for (const char *c = text; *c; c++)
        length += (*c & 0xc0) != 0x80;
    if (length > width)
        return stretch(figures, "…", width);
    for (; length < width; length++)
        text = figure_format(figures, (width - length) % 2 ? "%s─" : "─%s", text);
    return text;
}

/* The toy's best three words, on a line with round numbers. */
static void line(struct figures *figures)
{
    const nt_column *words = figure_tokens(figures, "five-words", "ranked", 3, FIGURE_TOY);
    const char *second = figure_code(figures, words->labels[1]);
    figure(figures, "sampling.line",
           "```text\n"
           "0                        0.5            0.8        1\n"
           "├%s┼%s┼%s┤\n"
           "           0.5                 ^ 0.3         0.2\n"
           "                               │\n"
           "                            u = 0.6 picks %s\n"
           "```",
           stretch(figures, figure_code(figures, words->labels[0]), 25),
           stretch(figures, second, 14),
           stretch(figures, figure_code(figures, words->labels[2]), 9), second);
}

static void stretches(struct figures *figures, const nt_column *words)
{
    const char *table = "five-words.stretches";
    figure(figures, table, "| Token | Probability | Owns from | Up to |\n|---|--:|--:|--:|\n");
    double start = 0;
    for (size_t i = 0; i < words->n; i++) {
        figure(figures, table, "| %s | %.4f | %.4f | %.4f |\n",
               figure_token(figures, words->labels[i]), words->values[i], start,
               start + words->values[i]);
        start += words->values[i];
    }

    nt_rng rng;
    nt_rng_seed(&rng, 0);
    for (int i = 1; i <= 2; i++) {
        double u = nt_rng_uniform(&rng);
        figure(figures, figure_format(figures, "five-words.draw%d.u", i), "%.4f", u);
        figure(figures, figure_format(figures, "five-words.draw%d.token", i), "%s",
               figure_token(figures, words->labels[draw(figures, words, u)]));
    }
}

/* The shares after 10, 100 and 10,000 draws of seed 0. */
static void large_numbers(struct figures *figures, const nt_column *words)
{
    static const int draws[RUNS] = {10, 100, 10000};
    double shares[RUNS][FIGURE_TOY] = {{0}};
    for (size_t run = 0; run < RUNS; run++) {
        nt_rng rng;
        nt_rng_seed(&rng, 0);
        for (int i = 0; i < draws[run]; i++)
            shares[run][draw(figures, words, nt_rng_uniform(&rng))] += 1.0 / draws[run];
        double worst = 0;
        for (size_t i = 0; i < words->n; i++)
            worst = fmax(worst, fabs(shares[run][i] - words->values[i]));
        figure(figures, figure_format(figures, "five-words.miss.%d", draws[run]), "%.1f",
               100 * worst);
    }
    figure_bars(figures, "draws.svg",
                &(struct bars){.title = "Shares of the draws, with seed 0",
                               .labels = (const char *const *)words->labels,
                               .rows = words->n,
                               .series = {{"10 draws", shares[0]},
                                          {"100 draws", shares[1]},
                                          {"10,000 draws", shares[2]},
                                          {"Probability", words->values}}});
}

/* Draw with a seed. Returns the first of the best tokens that beat the one above it, or top. */
static size_t count_draws(struct figures *figures, const nt_column *warm, size_t top, uint64_t seed,
                          size_t *counts)
{
    memset(counts, 0, TOP * sizeof *counts);
    nt_rng rng;
    nt_rng_seed(&rng, seed);
    for (size_t i = 0; i < DRAWS; i++) {
        size_t token = draw(figures, warm, nt_rng_uniform(&rng));
        if (token < top)
            counts[token]++;
    }
    size_t upset = 1;
    while (upset < top && counts[upset] <= counts[upset - 1])
        upset++;
    return upset;
}

/* The published draws while the probabilities are theirs; otherwise ours, with an upset if any. */
static void observe(struct figures *figures, const nt_column *warm, size_t top, bool published)
{
    static const char *const places[TOP] = {"first", "second", "third", "fourth", "fifth"};
    size_t counts[TOP] = {103, 16, 23, 18, 9}, upset = published ? 2 : top;
    for (uint64_t seed = 0; upset == top && seed < SEEDS; seed++)
        upset = count_draws(figures, warm, top, seed, counts);
    const char *name = "parcel.draws.observed";
    figure(figures, name, "%scounts are", published ? "published " : "");
    for (size_t i = 0; i < top; i++)
        figure(figures, name, "%s %zu", i ? "," : "", counts[i]);
    if (upset > 0 && upset < top)
        figure(figures, name, ", so the %s token beat the %s", places[upset], places[upset - 1]);
    figure(figures, "parcel.draws.source", "%s",
           published ? ", but for the 200 that were published in \"Predicting continuations\", a "
                       "lesson from outside this course"
                     : "");
}

static size_t wobble(double prob)
{
    return (size_t)fmax(1, round(sqrt(DRAWS * prob * (1 - prob))));
}

static void parcel(struct figures *figures)
{
    const nt_column *top = figure_tokens(figures, "parcel", "ranked", 3, SIZE_MAX);
    nt_params params = nt_default_params();
    params.temperature = 2;
    const double *warm = figure_probs(figures, top->values, top->n, &params);
    size_t shown = top->n < TOP ? top->n : TOP;
    const char *expected = "";
    for (size_t i = 0; i < shown; i++)
        expected = figure_format(figures, "%s%s%.0f", expected, i ? ", " : "", DRAWS * warm[i]);
    figure(figures, "parcel.draws.expected", "%s", expected);
    figure(figures, "parcel.draws.top", "%s", figure_count(figures, shown));
    observe(figures, &(nt_column){.n = top->n, .values = (double *)warm}, shown,
            strcmp(expected, "108, 21, 16, 15, 8") == 0);
    figure(figures, "parcel.draws.wobble", "%zu", wobble(warm[0]));
    size_t least = wobble(warm[shown - 1]), most = wobble(warm[1]);
    figure(figures, "parcel.draws.small-wobble", "%s%s%s",
           least < most ? figure_count(figures, least) : "about",
           least >= most       ? " "
           : least + 1 == most ? " or "
                               : " to ",
           figure_count(figures, most));

    double best = figure_probs(figures, top->values, top->n, NULL)[0];
    figure(figures, "parcel.draws.token", "%s", figure_token(figures, top->labels[0]));
    figure(figures, "parcel.draws.once", "%.1f%%", 100 * best);
    figure(figures, "parcel.draws.five-times", "%.0f%%", 100 * pow(best, 5));
    figure(figures, "parcel.draws.others", "%.0f", 1000 * (1 - best));
}

void make_figures(struct figures *figures)
{
    const nt_column *words = figure_tokens(figures, "five-words", "probs", 3, FIGURE_TOY);
    line(figures);
    stretches(figures, words);
    large_numbers(figures, words);
    parcel(figures);
}
