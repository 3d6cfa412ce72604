/* The numbers, tables and trees of lesson 06. */
#include "figures.h"

#include <math.h>
#include <nextok/distribution.h>
#include <string.h>

enum {
    MOST_STEPS = 100,
    LONGEST = 400
};

static size_t add(struct figures *figures, nt_tree *tree, nt_node node)
{
    size_t index = 0;
    figure_check(figures, nt_tree_add(tree, &node, &index));
    return index;
}

static const nt_column *main_path(struct figures *figures, const char *set)
{
    figure_data(figures, set, NT_DATA_TREE);
    const nt_column *path = figure_column(figures, set, "path", NULL);
    figure_need(figures, set, path->n >= 2 && path->n <= MOST_STEPS,
                "2 to %d steps on the path of likeliest tokens, and there are %zu", MOST_STEPS,
                path->n);
    return path;
}

/* Draw the steps of a set's main path from first up to end, with the branches that it passes. */
static void draw_path(struct figures *figures, const char *set, size_t first, size_t end,
                      const char *file)
{
    const nt_column *path = main_path(figures, set);
    const char *so_far[MOST_STEPS + 1] = {NULL};
    for (size_t step = 0; step < first; step++)
        so_far[step] = path->labels[step];

    nt_tree *tree = NULL;
    figure_check(figures, nt_tree_new(NULL, &tree));
    size_t parent = NT_TREE_ROOT;
    for (size_t step = first; step < end; step++) {
        const nt_column *next = figure_column(figures, set, "probs", so_far);
        if (step == first)
            parent = add(
                figures, tree,
                (nt_node){.parent = parent, .text = next->prompt ? next->prompt : "", .prob = NAN});
        nt_node node = {.parent = parent};
        for (size_t i = 0; i < next->n; i++) {
            bool chosen = strcmp(next->labels[i], path->labels[step]) == 0;
            node.text = next->labels[i];
            node.prob = next->values[i];
            node.flags = chosen ? NT_NODE_CHOSEN : 0;
            size_t index = add(figures, tree, node);
            parent = chosen ? index : parent;
        }
        so_far[step] = path->labels[step];
    }
    figure_tree(figures, file, tree);
    nt_tree_free(tree);
}

/* Two ways in which the first tree can start. */
static void describe_fork(struct figures *figures)
{
    const nt_column *first = figure_column(figures, "opening", "ranked", NULL);
    figure_need(figures, "opening", first->n >= 2, "at least two branches at the first step");
    const char *texts[2];
    for (size_t i = 0; i < 2; i++) {
        const nt_data *data = figure_data(figures, "opening", NT_DATA_TREE);
        texts[i] = figure_plain(figures, figure_format(figures, "%s%s%s", data->prompt,
                                                       data->separator, first->labels[i]));
    }

    /* own */
    bool tale =
        strcmp(texts[0], "Once upon a time") == 0 && strcmp(texts[1], "Once upon a midnight") == 0;

    figure(figures, "opening.fork", "\"%s\", a model expects %s. After \"%s\", it expects %s",
           texts[0], tale ? "a fairy tale" : "one thing", texts[1],
           tale ? "something darker" : "another");
}

/* Returns the number of steps. */
static size_t describe_path(struct figures *figures, const char *set)
{
    const nt_column *path = main_path(figures, set);
    const char *separator = figure_data(figures, set, NT_DATA_TREE)->separator;
    const char *table = figure_format(figures, "%s.steps", set), *text = "";
    figure(figures, table, "| Token | Probability | Product so far | ln | Sum so far |\n");
    figure(figures, table, "|---|--:|--:|--:|--:|\n");
    double logprob = 0, weakest = 1, strongest = 0, sum = 0;
    for (size_t i = 0; i < path->n; i++) {
        double prob = path->values[i];
        logprob = nt_path_logprob(path->values, i + 1);
        weakest = fmin(weakest, prob);
        strongest = fmax(strongest, prob);
        sum += prob;
        text = figure_format(figures, "%s%s%s", text, i ? separator : "", path->labels[i]);
        figure(figures, table, "| %s | %.2f | %.3f | %.2f | %.2f |\n",
               figure_token(figures, path->labels[i]), prob, exp(logprob), log(prob), logprob);
        figure(figures, figure_format(figures, "%s.factors", set), "%s%.2f", i ? ", " : "", prob);
    }
    figure(figures, figure_format(figures, "%s.text", set), "%s", figure_token(figures, text));
    figure(figures, figure_format(figures, "%s.length", set), "%zu", path->n);
    int places = (int)fmax(1, ceil(-log10(100 * exp(logprob))));
    figure(figures, figure_format(figures, "%s.prob", set), "%.*f%%", places, 100 * exp(logprob));
    figure(figures, figure_format(figures, "%s.leavers", set), "%s",
           exp(logprob) < 0.5 ? "most" : "some");
    figure(figures, figure_format(figures, "%s.size", set), "%s",
           path->n <= 12 ? "a few words" : figure_format(figures, "%zu tokens", path->n));
    figure(figures, figure_format(figures, "%s.forks", set), "%s",
           strongest >= 0.9 && weakest < 0.5
               ? "nearly forced by the text before them, and others are real forks"
               : "more open than others");
    figure(figures, figure_format(figures, "%s.logprob", set), "%.2f", logprob);
    figure(figures, figure_format(figures, "%s.one-in", set), "%.0f", exp(-logprob));
    figure(figures, figure_format(figures, "%s.weakest", set), "%.0f%%", 100 * weakest);
    figure(figures, figure_format(figures, "%s.mean", set), "%.0f%%", 100 * sum / (double)path->n);
    return path->n;
}

static void underflow(struct figures *figures)
{
    const char *table = "tenths.table";
    figure(figures, table, "| Steps | True product | As a `float` | As a `double` | Sum of ln |\n");
    figure(figures, table, "|--:|--:|--:|--:|--:|\n");
    double tenths[LONGEST], wide = 1;
    float narrow = 1;
    for (size_t steps = 1; steps <= LONGEST; steps++) {
        tenths[steps - 1] = 0.1;
        narrow *= 0.1F;
        wide *= 0.1;
        if (steps != 10 && steps != 100 && steps != LONGEST)
            continue;
        double logprob = nt_path_logprob(tenths, steps);
        figure(figures, table, "| %zu | 1e-%zu | %g | %g | %.1f |\n", steps, steps, (double)narrow,
               wide, logprob);
        figure(figures, figure_format(figures, "tenths.%zu", steps), "%.1f", logprob);
    }
}

void make_figures(struct figures *figures)
{
    draw_path(figures, "opening", 0, describe_path(figures, "opening"), "opening.svg");
    describe_fork(figures);
    size_t steps = describe_path(figures, "parcel-path"), half = (steps + 1) / 2;
    draw_path(figures, "parcel-path", 0, half, "parcel-path.svg");
    draw_path(figures, "parcel-path", half, steps, "parcel-path-later.svg");
    underflow(figures);
    figure(figures, "continuations.ten-steps", "%.0f", nt_log10_continuations(100000, 10));
}
