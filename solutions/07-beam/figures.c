/* The numbers and pictures of lesson 07. */
#include "figures.h"

#include <math.h>
#include <nextok/beam.h>
#include <nextok/distribution.h>
#include <string.h>

/* Two decimals, or more for a probability that two would hide. */
static const char *prob_text(struct figures *figures, double logprob)
{
    return figure_format(figures, "%.*f", exp(logprob) < 0.1 ? 3 : 2, exp(logprob));
}

/* The toy's first two steps, with each branch named by its whole text. Its ids then follow the
 * file's order in every step, so that ties fall as they do in the lesson's cases. */
static nt_model *toy_model(struct figures *figures)
{
    const nt_data *data = figure_data(figures, "two-steps", NT_DATA_TREE);
    nt_branch branches[data->branch_count];
    size_t count = 0, first = 0;
    const char *first_word = "";
    for (size_t i = 0; i < data->branch_count; i++) {
        nt_branch branch = data->branches[i];
        if (branch.parent == NT_PROMPT) {
            bool goes_on = i + 1 < data->branch_count && data->branches[i + 1].parent == i;
            figure_need(figures, "two-steps", goes_on, "a \"next\" after every first word");
            first = count;
            first_word = branch.text;
            branches[count++] = branch;
        } else if (data->branches[branch.parent].parent == NT_PROMPT) {
            const char *text = figure_format(figures, "%s%s%s", first_word, data->separator,
                                             branch.is_end ? NT_END_TEXT : branch.text);
            branches[count++] =
                (nt_branch){.parent = first, .text = text, .logprob = branch.logprob};
        }
    }
    nt_model *model = NULL;
    figure_check(figures, nt_tree_model_new(NULL, NULL, branches, count, &model));
    return model;
}

static nt_beam_result search(struct figures *figures, nt_model *model, size_t width, size_t steps)
{
    nt_beam_result result;
    nt_beam_options options = {.width = width, .max_tokens = steps};
    figure_check(figures, nt_beam_search(model, &options, &result, NULL));
    return result;
}

/* The text of the path that ends at a node. */
static const char *path_text(struct figures *figures, const nt_model *model,
                             const nt_beam_node *nodes, size_t node)
{
    const char *text = nt_model_text(model, nodes[node].token);
    while ((node = nodes[node].parent) != NT_PROMPT)
        text = figure_format(figures, "%s%s%s", nt_model_text(model, nodes[node].token),
                             nt_model_separator(model), text);
    return text;
}

/* Every path of the toy model, with greedy's marked. */
static void draw_model(struct figures *figures)
{
    const nt_column *first = figure_column(figures, "two-steps", "probs", NULL);
    char *const *greedy = figure_column(figures, "two-steps", "path", NULL)->labels;

    nt_tree *tree = NULL;
    figure_check(figures, nt_tree_new("Greedy's path through the toy model", &tree));
    nt_node root = {.parent = NT_TREE_ROOT, .text = "start", .prob = NAN, .flags = NT_NODE_PLAIN};
    figure_check(figures, nt_tree_add(tree, &root, NULL));
    for (size_t i = 0; i < first->n; i++) {
        bool taken = strcmp(first->labels[i], greedy[0]) == 0;
        nt_node word = {.parent = 0,
                        .text = first->labels[i],
                        .prob = first->values[i],
                        .flags = taken ? NT_NODE_CHOSEN : 0};
        size_t parent = 0;
        figure_check(figures, nt_tree_add(tree, &word, &parent));

        const char *after[] = {first->labels[i], NULL};
        const nt_column *second = figure_column(figures, "two-steps", "probs", after);
        figure(figures, "beam.model.table", "%s| %s %.2f |",
               i ? "\n" : "| First word | Second word |\n|---|---|\n",
               figure_token(figures, first->labels[i]), first->values[i]);
        for (size_t j = 0; j < second->n; j++) {
            bool chosen = taken && strcmp(second->labels[j], greedy[1]) == 0;
            if (chosen)
                figure(figures, "beam.greedy.product", "%.3g × %.3g", first->values[i],
                       second->values[j]);
            nt_node leaf = {.parent = parent,
                            .text = second->labels[j],
                            .prob = second->values[j],
                            .flags = chosen ? NT_NODE_CHOSEN : 0};
            figure_check(figures, nt_tree_add(tree, &leaf, NULL));
            figure(figures, "beam.model.table", " %s %.2f%s",
                   figure_token(figures, second->labels[j]), second->values[j],
                   j + 1 < second->n ? "," : " |");
        }
    }
    figure_tree(figures, "greedy.svg", tree);
    nt_tree_free(tree);
}

/* What a search weighed at each step. */
static void tabulate_steps(struct figures *figures, const nt_model *model,
                           const nt_beam_result *result)
{
    figure(figures, "beam.steps.table",
           "| Step | Candidate | Parent's score + last word's | Score | Probability | |\n"
           "|---|---|---|---|---|---|");
    for (size_t i = 0; i < result->node_count; i++) {
        const nt_beam_node *node = &result->nodes[i];
        double before = node->parent == NT_PROMPT ? 0 : result->nodes[node->parent].logprob;
        figure(figures, "beam.steps.table", "\n| %zu | %s | %.2f + (%.2f) | %.2f | %.2f | %s |",
               node->length, figure_token(figures, nt_model_text(model, node->token)), before,
               node->logprob - before, node->logprob, exp(node->logprob),
               node->fate == NT_BEAM_DROPPED ? "dropped" : "**kept**");
    }
}

/* The likeliest text of all, and the wrong ways to work out its probability. */
static double describe_best(struct figures *figures, nt_model *model)
{
    nt_beam_result all = search(figures, model, NT_BEAM_MAX_WIDTH, 2);
    const nt_beam_node *last = &all.nodes[all.paths[0].node];
    double logprob = last->logprob, first = exp(all.nodes[last->parent].logprob),
           second = exp(logprob) / first;
    figure(figures, "beam.best.text", "%s",
           figure_plain(figures, nt_model_text(model, last->token)));
    figure(figures, "beam.best.prob", "%s", prob_text(figures, logprob));
    figure(figures, "beam.best.last", "%.3g", second);
    figure(figures, "beam.best.sum", "%.3g", first + second);
    figure(figures, "beam.best.reason", "%s, but what follows is %s",
           last->parent == 1 ? "only the runner-up" : "not the favourite",
           second > 0.85 ? "nearly certain" : "surer");
    nt_beam_result_free(&all);
    return logprob;
}

static void search_toy(struct figures *figures)
{
    static const char *const names[] = {"greedy", "width2", "width3"};
    nt_model *model = toy_model(figures);
    double found[3];
    for (size_t i = 0; i < 3; i++) {
        nt_beam_result result = search(figures, model, i + 1, 2);
        found[i] = result.paths[0].logprob;
        figure(figures, figure_format(figures, "beam.%s.text", names[i]), "%s",
               figure_plain(figures, nt_model_text(model, result.paths[0].tokens[1])));
        figure(figures, figure_format(figures, "beam.%s.prob", names[i]), "%s",
               prob_text(figures, found[i]));
        if (i == 1)
            tabulate_steps(figures, model, &result);
        nt_beam_result_free(&result);
    }
    figure_need(figures, "two-steps", found[1] > found[0] + 1e-6,
                "beam search of width 2 to beat greedy: the second likeliest first word must start "
                "a text that is likelier than greedy's %.3g",
                exp(found[0]));
    double best = describe_best(figures, model);
    figure(figures, "beam.best.logprob", "%.4f", found[1]);
    figure(figures, "beam.width3.finds", "%s",
           found[2] > found[1] ? "does better still, and finds" : "also finds");
    figure(figures, "beam.width3.verdict", "%s",
           found[2] < best       ? ": it takes a wider search to find the best"
           : found[2] > found[1] ? ""
                                 : ", since there is nothing better to find");
    nt_model_free(model);
}

/* The beams of a short search through a real model's recording. */
static void search_story(struct figures *figures)
{
    nt_model *model = figure_model(figures, figure_data(figures, "story", NT_DATA_TREE));
    figure(figures, "beam.story.prompt", "%s", figure_fact(figures, "story:prompt"));
    nt_beam_result greedy = search(figures, model, 1, 3), wide = search(figures, model, 4, 3);
    figure(figures, "beam.story.greedy", "%s",
           figure_token(figures, path_text(figures, model, greedy.nodes, greedy.paths[0].node)));
    figure(figures, "beam.story.table", "| Beam | Score | Probability |\n|---|---|---|");
    double mass = 0;
    for (size_t i = 0; i < wide.path_count; i++) {
        const nt_beam_path *path = &wide.paths[i];
        figure(figures, "beam.story.table", "\n| %s | %.2f | %.1f%% |",
               figure_token(figures, path_text(figures, model, wide.nodes, path->node)),
               path->logprob, 100 * exp(path->logprob));
        mass += exp(path->logprob);
    }
    figure(figures, "beam.story.mass", "%.0f%%", 100 * mass);
    nt_beam_result_free(&greedy);
    nt_beam_result_free(&wide);
}

static void compare_lengths(struct figures *figures)
{
    figure(figures, "beam.length.table",
           "| α | Short: -2 over 2 tokens | Long: -3 over 6 tokens | Winner |\n|---|---|---|---|");
    for (int halves = 0; halves <= 2; halves++) {
        double alpha = halves / 2.0;
        double brief = nt_length_normalized(-2, 2, alpha),
               full = nt_length_normalized(-3, 6, alpha);
        figure(figures, "beam.length.table", "\n| %g | %.2f | %.2f | %s |", alpha, brief, full,
               full > brief ? "long" : "short");
    }
    figure(figures, "beam.prompted.short", "%.4f", nt_length_normalized(-2, 102, 1));
    figure(figures, "beam.prompted.long", "%.4f", nt_length_normalized(-3, 106, 1));
}

void make_figures(struct figures *figures)
{
    search_toy(figures);
    draw_model(figures);
    search_story(figures);
    compare_lengths(figures);
}
