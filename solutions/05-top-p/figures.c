/* The numbers, tables and chart of lesson 05. */
#include "figures.h"

#include <math.h>
#include <nextok/rank.h>
#include <nextok/sampler.h>

static nt_params cut(double temperature, double top_p, double min_p)
{
    nt_params params = nt_default_params();
    params.temperature = temperature;
    params.top_p = top_p;
    params.min_p = min_p;
    return params;
}

static const double *apply(struct figures *figures, const nt_column *set, nt_params params)
{
    return figure_probs(figures, set->values, set->n, &params);
}

static size_t survivors(struct figures *figures, const nt_column *set, nt_params params)
{
    const double *probs = apply(figures, set, params);
    size_t count = 0;
    for (size_t i = 0; i < set->n; i++)
        count += probs[i] > 0;
    return count;
}

/* A small set at p = 0.9, best token first, as figures whose names begin with stem. */
static void walk(struct figures *figures, const char *stem, const nt_column *set)
{
    size_t order[FIGURE_TOY], n = set->n;
    figure_check(figures, nt_rank(set->values, n, order));
    const double *before = apply(figures, set, cut(1, 1, 0));
    const double *after = apply(figures, set, cut(1, 0.9, 0));

    const char *table = figure_format(figures, "%s.table", stem);
    figure(figures, table, "| Token | Probability | Mass above it | Under 90%%? | After |\n");
    figure(figures, table, "|---|--:|--:|---|--:|\n");
    double above = 0;
    size_t kept = 0;
    for (size_t rank = 0; rank < n; rank++) {
        size_t id = order[rank];
        const char *token = figure_token(figures, set->labels[id]), *comma = rank ? ", " : "";
        figure(figures, table, "| %s | %.1f%% | %.1f%% | %s | %.1f%% |\n", token, 100 * before[id],
               100 * above, after[id] > 0 ? "yes: keep" : "no", 100 * after[id]);
        figure(figures, figure_format(figures, "%s.all", stem), "%s%s %.2f", comma, token,
               before[id]);
        above += before[id];
        if (after[id] == 0)
            continue;
        kept++;

        figure(figures, figure_format(figures, "%s.tokens", stem), "%s%s", comma, token);
        figure(figures, figure_format(figures, "%s.after", stem), "%s%.4f", comma, after[id]);
        figure(figures, figure_format(figures, "%s.totals", stem), "%s%.1f%%", comma, 100 * above);
    }
    figure(figures, figure_format(figures, "%s.kept", stem), "%zu", kept);
    figure(figures, figure_format(figures, "%s.one-fewer", stem), "%zu", kept - 1);
    figure(figures, figure_format(figures, "%s.one-more", stem), "%zu", kept + 1);
    figure(figures, figure_format(figures, "%s.survive", stem), "%s",
           kept > 1 ? "survive, and the last of them" : "survives, and it");
}

static const char *likeliest(const nt_grammar *grammar, size_t place)
{
    const nt_slot *slot = &grammar->slots[place % grammar->slot_count];
    size_t best = 0;
    for (size_t i = 1; i < slot->n; i++)
        best = slot->probs[i] > slot->probs[best] ? i : best;
    return slot->words[best];
}

/* The counting model just before the slot that has the most words. */
static void counting_model(struct figures *figures)
{
    const nt_grammar *grammar = &figure_data(figures, "grammar", NT_DATA_GRAMMAR)->grammar;
    size_t widest = 0, slots = grammar->slot_count;
    for (size_t i = 1; i < slots; i++)
        widest = grammar->slots[i].n > grammar->slots[widest].n ? i : widest;
    const char *const after[] = {likeliest(grammar, widest + 2 * slots - 2),
                                 likeliest(grammar, widest + slots - 1), NULL};
    figure(figures, "grammar.top-p.context", "%s %s", figure_plain(figures, after[0]),
           figure_plain(figures, after[1]));

    const nt_column *words = figure_column(figures, "grammar", "ranked", after);
    double unseen = words->values[words->n - 1];
    size_t seen = 0, kept = survivors(figures, words, cut(1, 0.9, 0));
    for (; words->values[seen] > unseen; seen++) {
        const char *comma = seen ? ", " : "";
        figure(figures, "grammar.top-p.seen", "%s%s", comma,
               figure_token(figures, words->labels[seen]));
        figure(figures, "grammar.top-p.before", "%s%.4f", comma, exp(words->values[seen]));
    }
    figure_need(figures, "grammar", seen > 0,
                "a model that has learned something: more \"sentences\", or a \"mix\" under 1");
    figure(figures, "grammar.top-p.worst", "%.4f", exp(unseen));
    figure(figures, "grammar.top-p.kept", "%zu", kept);
    figure(figures, "grammar.top-p.verdict",
           kept == seen && kept > 1 ? "those %zu are just what is kept" : "it keeps the best %zu",
           kept);
}

static void sure_and_unsure(struct figures *figures)
{
    const char *names[] = {"sure", "unsure"}, *table = "cuts.sure-and-unsure";
    figure(figures, table, "| Prompt | Best token | Top-k 40 keeps | Top-p 0.9 | Min-p 0.1 |\n");
    figure(figures, table, "|---|--:|--:|--:|--:|\n");
    size_t kept[2];
    for (size_t i = 0; i < 2; i++) {
        const nt_column *set = figure_tokens(figures, names[i], "logits", 1001, SIZE_MAX);
        const double *probs = apply(figures, set, cut(1, 1, 0));
        double best = 0;
        for (size_t id = 0; id < set->n; id++)
            best = fmax(best, probs[id]);
        nt_params forty = nt_default_params();
        forty.top_k = 40;
        kept[i] = survivors(figures, set, cut(1, 0.9, 0));
        figure(figures, table, "| %s | %.1f%% | %zu | %zu | %zu |\n",
               figure_token(figures, set->prompt ? set->prompt : ""), 100 * best,
               survivors(figures, set, forty), kept[i], survivors(figures, set, cut(1, 1, 0.1)));
    }
    figure_need(figures, "sure", kept[0] < kept[1],
                "a surer prompt than that of data/unsure.json, but top-p 0.9 keeps %zu tokens here "
                "and %zu there",
                kept[0], kept[1]);
}

static void with_temperature(struct figures *figures)
{
    const nt_column *parcel = figure_tokens(figures, "parcel", "logits", 3, SIZE_MAX);
    const char *table = "parcel.top-p.temperatures";
    figure(figures, table, "| T | Top-p 0.9, after temperature | Top-p 0.9, before it |");
    figure(figures, table, " Min-p 0.1, after temperature |\n|--:|--:|--:|--:|\n");
    for (int halves = 1; halves <= 4; halves++) {
        nt_params first = cut(halves / 2.0, 0.9, 0), last = first;
        last.temperature_last = true;
        figure(figures, table, "| %g | %zu | %zu | %zu |\n", first.temperature,
               survivors(figures, parcel, first), survivors(figures, parcel, last),
               survivors(figures, parcel, cut(first.temperature, 1, 0.1)));
    }
    size_t kept = survivors(figures, parcel, cut(1, 0.9, 0));
    figure_need(figures, "parcel", survivors(figures, parcel, cut(2, 0.9, 0)) > kept,
                "top-p 0.9 to keep more tokens at T = 2 than at T = 1, but it keeps %zu at both; "
                "add some unlikely tokens",
                kept);
    const char *tokens = figure_format(figures, "%s tokens", figure_count(figures, kept));
    figure(figures, "parcel.top-p.kept", "%s", kept > 1 ? tokens : "just one token");
    if (kept > 1)
        figure(figures, "parcel.top-p.cut-first", "always the same %s, and no heat can add another",
               tokens);
    else
        figure(figures, "parcel.top-p.cut-first",
               "a single token, so the temperature does nothing at all");
}

void make_figures(struct figures *figures)
{
    const nt_column *eight = figure_tokens(figures, "eight-words", "logits", 4, FIGURE_TOY);
    walk(figures, "eight-words.top-p", eight);
    walk(figures, "five-words.top-p",
         figure_tokens(figures, "five-words", "logits", 3, FIGURE_TOY));
    counting_model(figures);
    figure_bars(figures, "cuts.svg",
                &(struct bars){.title = "Two cuts of the same distribution",
                               .labels = (const char *const *)eight->labels,
                               .rows = eight->n,
                               .series = {{"No cut", apply(figures, eight, cut(1, 1, 0))},
                                          {"Top-p 0.9", apply(figures, eight, cut(1, 0.9, 0))},
                                          {"Min-p 0.3", apply(figures, eight, cut(1, 1, 0.3))}}});
    sure_and_unsure(figures);
    with_temperature(figures);
}
