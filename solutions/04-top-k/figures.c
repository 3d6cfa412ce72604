/* The numbers, table and chart of lesson 04. */
#include "figures.h"

#include <nextok/sampler.h>
#include <string.h>

static const double *top_k(struct figures *figures, const double *logits, size_t n, size_t k,
                           double temperature)
{
    nt_params params = nt_default_params();
    params.top_k = k;
    params.temperature = temperature;
    return figure_probs(figures, logits, n, &params);
}

/* The probability that the k best tokens of a set hold before the cut. */
static double kept_mass(struct figures *figures, const nt_column *set, size_t k, double temperature)
{
    const double *before = top_k(figures, set->values, set->n, 0, temperature);
    const double *after = top_k(figures, set->values, set->n, k, temperature);
    double mass = 0;
    for (size_t i = 0; i < set->n; i++)
        mass += after[i] > 0 ? before[i] : 0;
    return mass;
}

static void eight_words(struct figures *figures)
{
    const nt_column *words = figure_tokens(figures, "eight-words", "logits", 4, FIGURE_TOY);
    const double *before = top_k(figures, words->values, words->n, 0, 1);
    const double *after = top_k(figures, words->values, words->n, 3, 1);
    const char *table = "eight-words.top-k.table";
    figure(figures, table, "| Token | Before | Kept? | After |\n|---|--:|---|--:|\n");
    size_t listed = 0;
    for (size_t i = 0; i < words->n; i++) {
        figure(figures, table, "| %s | %.1f%% | %s | %.1f%% |\n",
               figure_token(figures, words->labels[i]), 100 * before[i],
               after[i] > 0 ? "yes" : "no", 100 * after[i]);
        if (after[i] > 0)
            figure(figures, "eight-words.top-k.probs", "%s%.1f%%", listed++ ? ", " : "",
                   100 * after[i]);
    }
    /* Lesson 01 works through the first three in the file. */
    bool familiar = after[0] > 0 && after[1] > 0 && after[2] > 0;
    figure(figures, "eight-words.top-k.familiar", "%s", familiar ? " may look familiar: it" : "");
    const nt_data *data = figure_data(figures, "eight-words", NT_DATA_DISTRIBUTION);
    const char *worst = figure_column(figures, "eight-words", "ranked", NULL)->labels[words->n - 1];
    figure(figures, "eight-words.worst-sentence", "%s.",
           figure_plain(figures,
                        figure_format(figures, "%s%s%s", data->prompt, data->separator, worst)));
    figure(figures, "eight-words.top-k.mass", "%.3f", kept_mass(figures, words, 3, 1));
    figure_bars(figures, "cut.svg",
                &(struct bars){.title = "Top-k with k = 3",
                               .labels = (const char *const *)words->labels,
                               .rows = words->n,
                               .series = {{"Before", before}, {"After", after}}});
}

static void five_words(struct figures *figures)
{
    const nt_column *words = figure_tokens(figures, "five-words", "ranked", 3, FIGURE_TOY);
    const double *before = top_k(figures, words->values, words->n, 0, 1);
    const double *after = top_k(figures, words->values, words->n, 2, 1);

    for (size_t i = 0; i < words->n; i++)
        figure(figures, "five-words.top-k.before", "%s%s %.2f", i ? ", " : "",
               figure_token(figures, words->labels[i]), before[i]);
    double mass = before[0] + before[1];
    figure_need(figures, "five-words",
                strcmp(figure_format(figures, "%.2f", before[1]),
                       figure_format(figures, "%.2f", after[1])) != 0,
                "a cut at k = 2 that changes the second token's probability, to two decimals");
    figure(figures, "five-words.top-k.token", "%s", figure_token(figures, words->labels[1]));
    figure(figures, "five-words.top-k.second", "%.2f", after[1]);
    figure(figures, "five-words.top-k.unscaled", "%.2f", before[1]);
    figure(figures, "five-words.top-k.split", "%.2f", before[1] + (1 - mass) / 2);
    figure(figures, "five-words.top-k.sum", "%.2f ÷ %.2f", before[1], mass);
}

static void four_logits(struct figures *figures)
{
    const double logits[] = {2, 1, 0.5, -1};
    const double *two = top_k(figures, logits, 4, 2, 1), *three = top_k(figures, logits, 4, 3, 2);
    figure(figures, "four-logits.k2", "%.4f and %.4f", two[0], two[1]);
    figure(figures, "four-logits.k3", "%.4f, %.4f and %.4f", three[0], three[1], three[2]);
}

static void real_tail(struct figures *figures)
{
    const nt_column *unsure = figure_tokens(figures, "unsure", "logits", 1001, SIZE_MAX);
    figure(figures, "unsure.tail.prompt", "%s",
           figure_token(figures, unsure->prompt ? unsure->prompt : ""));
    figure(figures, "unsure.tail.t1", "%.1f%%", 100 * (1 - kept_mass(figures, unsure, 1000, 1)));
    figure(figures, "unsure.tail.t1.5", "%.1f%%",
           100 * (1 - kept_mass(figures, unsure, 1000, 1.5)));
}

void make_figures(struct figures *figures)
{
    eight_words(figures);
    five_words(figures);
    four_logits(figures);
    real_tail(figures);
}
