/* The numbers, tables and chart of lesson 02. */
#include "figures.h"

#include <math.h>
#include <nextok/distribution.h>
#include <nextok/sampler.h>
#include <string.h>

/* The visible cases use the same best tokens of a recording. */
enum {
    MOST_TOKENS = 20,
    NAMED = 5
};

struct set {
    const char *name;
    const nt_column *column;
    size_t n;
    size_t named; /* how many tokens get a row of their own */
};

/* A set at one temperature, best token first. */
struct view {
    const double *probs;
    double rest;  /* the share of the tokens that have no row */
    size_t reach; /* how many tokens have 1% or more */
    double bits;
};

static struct set open_set(struct figures *figures, const char *name, size_t most, size_t named)
{
    struct set set = {.name = name, .column = figure_tokens(figures, name, "ranked", 2, SIZE_MAX)};
    set.n = set.column->n < most ? set.column->n : most;
    set.named = named < set.n ? named : set.n;
    return set;
}

static const char *token(struct figures *figures, const struct set *set, size_t rank)
{
    return figure_token(figures, set->column->labels[rank]);
}

static const double *probs_at(struct figures *figures, const double *logits, size_t n,
                              double temperature)
{
    nt_params params = nt_default_params();
    params.temperature = temperature;
    return figure_probs(figures, logits, n, &params);
}

static struct view view_at(struct figures *figures, const struct set *set, double temperature)
{
    const double *probs = probs_at(figures, set->column->values, set->n, temperature);
    struct view view = {.probs = probs, .bits = nt_entropy_bits(probs, set->n)};
    for (size_t rank = 0; rank < set->n; rank++) {
        view.rest += rank < set->named ? 0 : probs[rank];
        view.reach += view.probs[rank] >= 0.01;
    }
    return view;
}

/* Name the parts of a table's column, such as parcel.t2.top, for the prose and for pins. */
static void name_parts(struct figures *figures, const char *stem, const struct view *view, size_t n)
{
    figure(figures, figure_format(figures, "%s.top", stem), "%.1f%%", 100 * view->probs[0]);
    figure(figures, figure_format(figures, "%s.rest", stem), "%.1f%%", 100 * view->rest);
    figure(figures, figure_format(figures, "%s.reach", stem), "%zu", view->reach);
    figure(figures, figure_format(figures, "%s.bits", stem), "%.2f", view->bits);
    for (size_t count = 2; count <= 8; count++) {
        const char *name = figure_format(figures, "%s.first%zu", stem, count);
        for (size_t rank = 0; rank < count && rank < n; rank++)
            figure(figures, name, "%s%.1f%%", rank ? ", " : "", 100 * view->probs[rank]);
    }
}

/* A row for each of the best tokens and a column for each temperature, until a negative one. */
static void table(struct figures *figures, const struct set *set, const double *temperatures)
{
    size_t rows = set->named;
    const char *name = figure_format(figures, "%s.temperatures", set->name);
    struct view views[8];
    size_t columns = 0;
    figure(figures, name, "| Token |");
    for (; temperatures[columns] >= 0; columns++) {
        views[columns] = view_at(figures, set, temperatures[columns]);
        name_parts(figures, figure_format(figures, "%s.t%g", set->name, temperatures[columns]),
                   &views[columns], set->n);
        figure(figures, name, " T = %g |", temperatures[columns]);
    }
    figure(figures, name, "\n|---|");
    for (size_t i = 0; i < columns; i++)
        figure(figures, name, "--:|");
    for (size_t rank = 0; rank < rows; rank++) {
        figure(figures, name, "\n| %s |", token(figures, set, rank));
        for (size_t i = 0; i < columns; i++)
            figure(figures, name, " %.1f%% |", 100 * views[i].probs[rank]);
    }
    if (set->n > rows) {
        figure(figures, name, "\n| The other %zu |", set->n - rows);
        for (size_t i = 0; i < columns; i++)
            figure(figures, name, " %.1f%% |", 100 * views[i].rest);
    }
    figure(figures, name, "\n| Tokens that reach 1%% |");
    for (size_t i = 0; i < columns; i++)
        figure(figures, name, " %zu |", views[i].reach);
    figure(figures, name, "\n| Entropy in bits |");
    for (size_t i = 0; i < columns; i++)
        figure(figures, name, " %.2f |", views[i].bits);
    figure(figures, name, "\n");
    figure(figures, figure_format(figures, "%s.temperatures.prompt", set->name), "%s",
           figure_token(figures, set->column->prompt ? set->column->prompt : ""));
}

/* How the other two sets relate to parcel. What cannot be computed is said only of the prompts and
 * models of which it is known. */
static void compare(struct figures *figures, const struct set *parcel, const struct set *colis)
{
    const nt_data *first = figure_data(figures, "parcel", NT_DATA_DISTRIBUTION);
    const nt_data *second = figure_data(figures, "colis", NT_DATA_DISTRIBUTION);
    const nt_data *other = figure_data(figures, "parcel-recorded", NT_DATA_DISTRIBUTION);

    /* own */
    bool translated =
        strcmp(first->prompt, "The parcel arrived late, so the customer asked for a") == 0 &&
        strcmp(second->prompt, "Le colis est arrivé en retard, alors le client a demandé un") == 0;
    bool smaller = strcmp(first->model, "Gemma 3 4B") == 0 &&
                   strcmp(other->model, "smollm2-135m-instruct") == 0;

    figure(figures, "colis.relation", "%s",
           translated ? "the same sentence in French" : "a second sentence");
    if (strcmp(first->model, second->model) != 0)
        figure(figures, "colis.relation", ", given to %s", figure_fact(figures, "colis:model"));
    double lead = view_at(figures, colis, 2).probs[0] - view_at(figures, parcel, 2).probs[0];
    figure(figures, "colis.sureness", "%s here, and at T = 2 its favourite%s",
           fabs(lead) < 0.005 ? "about as sure"
           : lead > 0         ? "surer"
                              : "less sure",
           lead >= 0.005 ? " still" : "");
    size_t before = view_at(figures, parcel, 1).reach, after = view_at(figures, parcel, 2).reach;
    if (before == after)
        figure(figures, "parcel.reach", "stays at %zu", before);
    else
        figure(figures, "parcel.reach", "goes from %zu to %zu", before, after);
    figure(figures, "parcel.others", "%s",
           view_at(figures, parcel, 1).probs[parcel->named] < 0.05 ? "unlikely" : "an underdog");

    const char *name = "parcel-recorded.introduction";
    figure(figures, name, "%s%s", figure_fact(figures, "parcel-recorded:model"),
           smaller ? ", a model about a thirtieth of its size" : "");
    if (strcmp(first->prompt, other->prompt) != 0)
        figure(figures, name, ", for a sentence of its own, \"%s\"",
               figure_fact(figures, "parcel-recorded:prompt"));
}

static void side_by_side(struct figures *figures, const struct set *parcel)
{
    const char *name = "parcel-recorded.beside-gemma";
    struct set recorded = open_set(figures, "parcel-recorded", MOST_TOKENS, NAMED);
    const struct set *sets[] = {parcel, &recorded};
    figure(figures, name, "| %s | T = 1 | T = 2 | %s | T = 1 | T = 2 |\n",
           figure_fact(figures, "parcel:family"), figure_fact(figures, "parcel-recorded:family"));
    figure(figures, name, "|---|--:|--:|---|--:|--:|\n");
    for (size_t rank = 0; rank < parcel->named && rank < recorded.named; rank++) {
        for (size_t i = 0; i < 2; i++)
            figure(figures, name, "| %s | %.1f%% | %.1f%% ", token(figures, sets[i], rank),
                   100 * view_at(figures, sets[i], 1).probs[rank],
                   100 * view_at(figures, sets[i], 2).probs[rank]);
        figure(figures, name, "|\n");
    }
    for (size_t i = 0; i < 2; i++)
        figure(figures, name, "| Entropy in bits | %.2f | %.2f ", view_at(figures, sets[i], 1).bits,
               view_at(figures, sets[i], 2).bits);
    figure(figures, name, "|\n");
}

static void chart(struct figures *figures, const struct set *set)
{
    struct view cool = view_at(figures, set, 0.5), plain = view_at(figures, set, 1),
                warm = view_at(figures, set, 2);
    figure_bars(
        figures, "temperatures.svg",
        &(struct bars){
            .title = "The same logits at three temperatures",
            .labels = (const char *const *)set->column->labels,
            .rows = set->n,
            .series = {{"T = 0.5", cool.probs}, {"T = 1", plain.probs}, {"T = 2", warm.probs}}});
}

/* The two paper examples, whose inputs are in the lesson's text. */
static void on_paper(struct figures *figures)
{
    const double pair[] = {log(0.913), log(0.034)};
    figure(figures, "two-tokens.t1", "%.0f%%", 100 * probs_at(figures, pair, 2, 1)[0]);
    figure(figures, "two-tokens.t2", "%.0f%%", 100 * probs_at(figures, pair, 2, 2)[0]);
    figure(figures, "two-tokens.t0.5", "%.1f%%", 100 * probs_at(figures, pair, 2, 0.5)[0]);

    const double four[] = {3.0, 1.5, 0.5, 0.2};
    const double *plain = probs_at(figures, four, 4, 1), *warm = probs_at(figures, four, 4, 2);
    for (size_t i = 0; i < 4; i++) {
        figure(figures, "tutorial.t1", "%s%.4f", i ? ", " : "", plain[i]);
        figure(figures, "tutorial.t2", "%s%.4f", i ? ", " : "", warm[i]);
    }
    figure(figures, "tutorial.t1.top", "%.4f", plain[0]);
    figure(figures, "tutorial.t2.top", "%.4f", warm[0]);
    figure(figures, "tutorial.t0.1.top", "%.4f", probs_at(figures, four, 4, 0.1)[0]);
}

void make_figures(struct figures *figures)
{
    /* The text speaks of parcel's row for the others, so at least two tokens are left to it. */
    size_t spare = figure_tokens(figures, "parcel", "ranked", 3, SIZE_MAX)->n - 2;
    struct set words = open_set(figures, "eight-words", FIGURE_TOY, FIGURE_TOY);
    struct set parcel = open_set(figures, "parcel", SIZE_MAX, spare < NAMED ? spare : NAMED);
    struct set colis = open_set(figures, "colis", SIZE_MAX, 3);
    struct set featured = open_set(figures, "featured", MOST_TOKENS, NAMED);
    figure_need(figures, words.name, words.column->values[0] > words.column->values[1],
                "a clear favourite, and the two best logits tie");
    table(figures, &words, (const double[]){0.1, 0.5, 1, 2, -1});
    table(figures, &parcel, (const double[]){0, 0.5, 0.7, 1, 1.5, 2, -1});
    table(figures, &colis, (const double[]){1, 1.5, 2, -1});
    table(figures, &featured, (const double[]){0.5, 1, 1.5, 2, -1});
    compare(figures, &parcel, &colis);
    side_by_side(figures, &parcel);
    chart(figures, &words);
    on_paper(figures);
}
