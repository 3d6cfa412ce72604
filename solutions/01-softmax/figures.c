/* The numbers, tables and chart of lesson 01. */
#include "figures.h"

#include <math.h>
#include <string.h>

/* With every digit that a reader needs to check a row on a calculator. */
static const char *logit_text(struct figures *figures, double logit)
{
    return figure_format(figures, fabs(10 * logit - round(10 * logit)) < 1e-9 ? "%.1f" : "%g",
                         logit);
}

static const char *weight_text(struct figures *figures, double weight)
{
    return figure_format(figures, weight >= 1 && weight < 1e6 ? "%.2f" : "%.3g", weight);
}

/* A toy whose weights can be worked out without the shift. */
static const nt_column *toy(struct figures *figures, const char *name, size_t least)
{
    const nt_column *words = figure_tokens(figures, name, "logits", least, FIGURE_TOY);
    for (size_t i = 0; i < words->n; i++)
        figure_need(figures, name,
                    fabs(words->values[i]) < 700 || (i > 0 && isinf(words->values[i])),
                    "logits between -700 and 700, since it shows e to their power");
    return words;
}

/* The sentence that opens the lesson, and the loop that it goes round. */
static void opening(struct figures *figures)
{
    const nt_column *words = figure_tokens(figures, "eight-words", "ranked", 4, FIGURE_TOY);
    figure(figures, "softmax.opening", "> %s …", figure_fact(figures, "eight-words:prompt"));
    const char *fair = words->labels[words->n > 4 ? 2 : 1];
    figure(figures, "softmax.fair", "%s", figure_plain(figures, fair));
    const char *best = figure_code(figures, words->labels[0]);
    figure(figures, "softmax.loop",
           "```text\n"
           "    ┌──> the text so far       %s\n"
           "    │          │\n"
           "    │          │  the model scores every token\n"
           "    │          v\n"
           "    │       logits             %s: high   %s: fair   %s: low\n"
           "    │          │\n"
           "    │          │  YOUR CODE chooses one\n"
           "    │          v\n"
           "    │       a token            %s\n"
           "    │          │\n"
           "    └──────────┘  add it to the text, and go round again\n"
           "```",
           figure_code(figures, words->prompt), best, figure_code(figures, fair),
           figure_code(figures, words->labels[words->n - 1]), best);
}

/* The first three of the eight words, worked through on paper, with and without the shift. */
static void three_words(struct figures *figures)
{
    const nt_column *words = toy(figures, "eight-words", 4);
    size_t n = 3;
    const double *logits = words->values;
    const double *probs = figure_probs(figures, logits, n, NULL);

    const char *plain = "eight-words.three.table", *shifted = "eight-words.three.shifted";
    figure(figures, plain, "| Token | Logit | Weight, e^logit | Share |\n|---|--:|--:|--:|\n");
    figure(figures, shifted,
           "| Token | Logit | Shifted | Weight | Share |\n|---|--:|--:|--:|--:|\n");
    double largest = logits[0];
    for (size_t i = 1; i < n; i++)
        largest = fmax(largest, logits[i]);
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        const char *token = figure_token(figures, words->labels[i]);
        double gap = logits[i] - largest, percent = 100 * probs[i];
        const char *logit = logit_text(figures, logits[i]);
        figure(figures, plain, "| %s | %s | %s | %.1f%% |\n", token, logit,
               weight_text(figures, exp(logits[i])), percent);
        figure(figures, shifted, "| %s | %s | %s | %.3f | %.1f%% |\n", token, logit,
               logit_text(figures, gap), exp(gap), percent);
        figure(figures, "eight-words.three.probs", "%s%.1f%%", i ? ", " : "", percent);
        total += exp(logits[i]);
    }
    figure(figures, plain, "| Total | | %s | 100%% |\n", weight_text(figures, total));
    figure(figures, shifted, "| Total | | | %.3f | 100%% |\n", total / exp(largest));
    figure(figures, "eight-words.three.sum", "%s ÷ %s = %.3f", weight_text(figures, exp(logits[0])),
           weight_text(figures, total), probs[0]);
}

static void five_words(struct figures *figures)
{
    const nt_column *words = toy(figures, "five-words", 3);
    const double *probs = figure_probs(figures, words->values, words->n, NULL);
    size_t rows = words->n;
    const char *labels[FIGURE_TOY];
    double weights[FIGURE_TOY];
    bool negative = false;
    double largest = 0;
    for (size_t i = 0; i < rows; i++) {
        labels[i] = figure_format(figures, "%s, logit %s", words->labels[i],
                                  logit_text(figures, words->values[i]));
        negative |= words->values[i] < 0 && probs[i] >= 0.00005;
        weights[i] = exp(words->values[i]);
        largest = fmax(largest, weights[i]);
        figure(figures, "five-words.probs", "%s%.4f", i ? ", " : "", probs[i]);
    }
    figure(figures, "five-words.negative", "%s",
           negative ? ", and that a negative logit still gets a share" : "");
    figure_bars(figures, "weights.svg",
                &(struct bars){.title = "From logits to probabilities",
                               .labels = labels,
                               .rows = rows,
                               .format = largest >= 1 && largest < 1e5 ? "%.2f" : "%.3g",
                               .series = {{"Weight, e^logit", weights}, {"Probability", probs}}});
}

/* What the lesson knows of one model and one of its tokens is said only of those. */
static void introduce_model(struct figures *figures, const char *best)
{
    const nt_data *data = figure_data(figures, "parcel", NT_DATA_DISTRIBUTION);
    figure(figures, "parcel.quoted", "> %s", figure_fact(figures, "parcel:prompt"));
    figure(figures, "parcel.vocabulary", "%s",
           data->vocab_size ? figure_count(figures, data->vocab_size) : "many thousands of");

    bool known = strcmp(data->model, "Gemma 3 4B") == 0; /* own */
    bool numbered = known && strcmp(best, " refund") == 0;

    figure(figures, "parcel.size", "%s", known ? " (its size: four billion learned numbers)" : "");
    if (best[0] == ' ' && best[1])
        figure(figures, "parcel.one-token", "\"%s\" with a space before it is %s",
               figure_plain(figures, best), numbered ? "number 19527" : "one of them");
    else
        figure(figures, "parcel.one-token", "many of them are a word with a space before it");
}

static void parcel(struct figures *figures)
{
    const nt_column *top = figure_tokens(figures, "parcel", "ranked", 3, SIZE_MAX);
    introduce_model(figures, top->labels[0]);
    const double *probs = figure_probs(figures, top->values, top->n, NULL);
    const char *table = "parcel.softmax.table";
    figure(figures, table,
           "| Token | Log-probability | Of the whole vocabulary | Among the %zu |\n", top->n);
    figure(figures, table, "|---|--:|--:|--:|\n");
    double covered = 0;
    for (size_t i = 0; i < top->n; i++) {
        double whole = exp(top->values[i]);
        covered += whole;
        if (i < 5)
            figure(figures, table, "| %s | %.2f | %.1f%% | %.1f%% |\n",
                   figure_token(figures, top->labels[i]), top->values[i], 100 * whole,
                   100 * probs[i]);
    }
    figure_need(
        figures, "parcel", covered < 0.9995,
        "each token's \"p\" or \"logprob\" in the whole vocabulary, adding up to less than 1");
    figure(figures, "parcel.more", "%s", covered > 0.9 ? "a little more" : "more");
    figure(figures, "parcel.count", "%zu", top->n);
    figure(figures, "parcel.first", "%s", figure_token(figures, top->labels[0]));
    figure(figures, "parcel.among-top", "%.1f%%", 100 * probs[0]);
    figure(figures, "parcel.of-whole", "%.1f%%", 100 * exp(top->values[0]));
    figure(figures, "parcel.covered", "%.1f%%", 100 * covered);
}

void make_figures(struct figures *figures)
{
    opening(figures);
    three_words(figures);
    five_words(figures);
    parcel(figures);
    const double *pair = figure_probs(figures, (const double[]){2, 1}, 2, NULL);
    figure(figures, "softmax.one-ahead", "%.1f%%", 100 * pair[0]);
}
