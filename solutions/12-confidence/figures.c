/* The numbers of lesson 12, from a real model's recorded classifications. */
#include "figures.h"

#include <ctype.h>
#include <nextok/calibration.h>
#include <nextok/data.h>
#include <stdlib.h>
#include <string.h>

enum {
    BINS = 5
};

struct answers {
    const double *confidence;
    const bool *correct;
    char *const *messages;
    size_t n;
};

static const char *percent(struct figures *figures, const nt_bin *bin, double share)
{
    return bin->count ? figure_format(figures, "%.0f%%", 100 * share) : "–";
}

static void overall(struct figures *figures, const struct answers *answers)
{
    nt_bin all;
    figure_check(figures,
                 nt_reliability_bins(answers->confidence, answers->correct, answers->n, &all, 1));
    figure(figures, "confidence.messages", "%zu", answers->n);
    figure(figures, "confidence.accuracy", "%s", percent(figures, &all, all.accuracy));
    figure(figures, "confidence.mean", "%s", percent(figures, &all, all.confidence));

    size_t worst = answers->n;
    for (size_t i = 0; i < answers->n; i++)
        if (!answers->correct[i] &&
            (worst == answers->n || answers->confidence[i] > answers->confidence[worst]))
            worst = i;
    figure_need(figures, "support-messages", worst < answers->n, "at least one wrong answer");
    if (worst == answers->n)
        return;
    figure(figures, "confidence.worst.message", "%s",
           figure_token(figures, answers->messages[worst]));
    figure(figures, "confidence.worst", "%.0f%%", 100 * answers->confidence[worst]);
}

static void routing(struct figures *figures, const struct answers *answers)
{
    static const double thresholds[] = {0, 0.4, 0.5, 0.6, 0.7, 0.8};
    const char *table = "confidence.routing";
    figure(figures, table,
           "| Threshold | To a person | Kept | Kept but wrong | Accuracy of the kept |\n"
           "|--:|--:|--:|--:|--:|\n");
    for (size_t t = 0; t < sizeof thresholds / sizeof *thresholds; t++) {
        nt_bin kept, passed_on;
        figure_check(figures, nt_route(answers->confidence, answers->correct, answers->n,
                                       thresholds[t], &kept, &passed_on));
        figure(figures, table, "| %g | %zu | %zu | %.0f | %s |\n", thresholds[t], passed_on.count,
               kept.count, (double)kept.count * (1 - kept.accuracy),
               percent(figures, &kept, kept.accuracy));
    }
}

static void reliability(struct figures *figures, const struct answers *answers)
{
    nt_bin bins[BINS];
    figure_check(figures, nt_reliability_bins(answers->confidence, answers->correct, answers->n,
                                              bins, BINS));
    const char *table = "confidence.bins";
    const char *labels[BINS];
    double claimed[BINS], accuracy[BINS];
    size_t rows = 0;
    figure(figures, table, "| Confidence | Answers | Claimed | Right |\n|---|--:|--:|--:|\n");
    for (size_t b = 0; b < BINS; b++) {
        const nt_bin *bin = &bins[b];
        const char *range =
            figure_format(figures, "%g to %g", (double)b / BINS, (double)(b + 1) / BINS);
        figure(figures, table, "| %s | %zu | %s | %s |\n", range, bin->count,
               percent(figures, bin, bin->confidence), percent(figures, bin, bin->accuracy));
        if (bin->count == 0)
            continue;
        labels[rows] = figure_format(figures, "%s (%zu)", range, bin->count);
        claimed[rows] = bin->confidence;
        accuracy[rows++] = bin->accuracy;
    }
    figure(figures, "confidence.error", "%.3f", nt_calibration_error(bins, BINS));
    figure_bars(figures, "reliability.svg",
                &(struct bars){.title = "Each bin of confidence, with its number of answers",
                               .labels = labels,
                               .rows = rows,
                               .series = {{"What it claimed", claimed},
                                          {"How often it was right", accuracy}}});
}

/* The class of message that the model gets right least often. */
static void blind_spot(struct figures *figures)
{
    const nt_data *data = figure_data(figures, "support-messages", NT_DATA_CLASSIFICATIONS);
    const nt_classification *items = data->classifications;
    const char *worst = "";
    size_t worst_right = 1, worst_count = 0;
    for (size_t i = 0; i < data->classification_count; i++) {
        size_t right = 0, count = 0;
        for (size_t j = 0; j < data->classification_count; j++) {
            bool same = strcmp(items[i].label, items[j].label) == 0;
            count += same;
            right += same && items[j].correct;
        }
        if (right * worst_count < worst_right * count) {
            worst = items[i].label;
            worst_right = right;
            worst_count = count;
        }
    }
    figure(figures, "confidence.model", "%s",
           figure_token(figures, *data->model ? data->model : "Anonymous"));
    const char *label = figure_plain(figures, worst);
    unsigned char initial = (unsigned char)label[0];
    int other = islower(initial) ? toupper(initial) : tolower(initial);
    if (other != initial)
        figure(figures, "confidence.spellings", "\"%c%s\" and \"%s\"", other, label + 1, label);
    else
        figure(figures, "confidence.spellings", "two ways to spell it");
    figure(figures, "confidence.blind-spot", "%zu of the %zu %s messages", worst_right, worst_count,
           figure_token(figures, worst));
}

void make_figures(struct figures *figures)
{
    figure_data(figures, "support-messages", NT_DATA_CLASSIFICATIONS);
    const nt_column *probs = figure_column(figures, "support-messages", "probs", NULL);
    const nt_column *marks = figure_column(figures, "support-messages", "correct", NULL);
    bool *correct = calloc(marks->n, sizeof *correct);
    if (!correct) {
        figure_check(figures, NT_NO_MEMORY);
        return;
    }
    for (size_t i = 0; i < marks->n; i++)
        correct[i] = marks->values[i] != 0;

    struct answers answers = {probs->values, correct, probs->labels, probs->n};
    overall(figures, &answers);
    routing(figures, &answers);
    reliability(figures, &answers);
    blind_spot(figures);
    free(correct);
}
