/* The numbers and picture of lesson 11. The texts that are sampled here are also figures, so that
 * the lesson's cases can take them as inputs. */
#include "figures.h"

#include <nextok/counting.h>
#include <nextok/distribution.h>
#include <nextok/generate.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXTS = 200,
    SEED = 1,
    MOST_SENTENCES = 5000
};

struct experiment {
    struct figures *figures;
    const nt_grammar *grammar;
    nt_model *model;
    size_t first_slot, length; /* of a text, which runs once round the slots but for one */
};

struct setting {
    const char *key, *title;
    double temperature;
    size_t top_k;
    double top_p;
};

struct batch {

    size_t distinct, grammatical;
    const char *broken; /* the first text that breaks the grammar, or NULL */
};

static const struct setting in_table[] = {
    {"greedy", "Greedy", 0, 0, 1}, {"t05", "T = 0.5", 0.5, 0, 1}, {"t1", "T = 1", 1, 0, 1},
    {"t2", "T = 2", 2, 0, 1},      {"top-k", "Top-k 3", 1, 3, 1}, {"top-p", "Top-p 0.9", 1, 0, 0.9},
};
enum {
    GREEDY,
    COOL,
    PLAIN,
    HOT,
    TOP_K,
    TOP_P,
    COLUMNS
};

static const struct setting in_hidden_cases[] = {
    {"t15", NULL, 1.5, 0, 1},
    {"t15-top-p", NULL, 1.5, 0, 0.9},
};

/* Write `texts` texts. Unless it is NULL, `record` names a figure that gets their ids. */
static void sample(const struct experiment *lab, struct setting setting, size_t texts,
                   const char *record, struct batch *batch)
{
    nt_params params = nt_default_params();
    params.temperature = setting.temperature;
    params.top_k = setting.top_k;
    params.top_p = setting.top_p;
    nt_sampler *sampler = NULL;
    figure_check(lab->figures,
                 nt_sampler_new(&params, nt_model_vocab_size(lab->model), SEED, &sampler));

    *batch = (struct batch){0};
    int32_t *ids = calloc(texts * lab->length + 1, sizeof *ids);
    figure_check(lab->figures, ids ? NT_OK : NT_NO_MEMORY);
    for (size_t i = 0; ids && i < texts; i++) {
        nt_generation reply;
        nt_generate_options options = {.max_tokens = lab->length};
        figure_check(lab->figures, nt_generate(lab->model, sampler, &options, &reply, NULL));
        const char *words[NT_GRAMMAR_MAX_SLOTS];
        for (size_t j = 0; j < reply.count; j++) {
            ids[i * lab->length + j] = reply.tokens[j];
            if (record)
                figure(lab->figures, record, "%d ", (int)reply.tokens[j]);
            words[j] = nt_model_text(lab->model, reply.tokens[j]);
        }
        if (nt_grammar_allows(lab->grammar, lab->first_slot, words, reply.count))
            batch->grammatical++;
        else if (!batch->broken)
            batch->broken = figure_format(lab->figures, "%s%s", lab->grammar->start[1], reply.text);
        nt_generation_free(&reply);
    }
    figure_check(lab->figures, nt_count_distinct(ids, texts, lab->length, &batch->distinct));
    free(ids);
    nt_sampler_free(sampler);
}

static void sample_and_record(const struct experiment *lab, struct setting setting,
                              struct batch *batch)
{
    struct figures *figures = lab->figures;
    const char *name = figure_format(figures, "diversity.%s", setting.key);
    sample(lab, setting, TEXTS, figure_format(figures, "%s.texts", name), batch);
    figure(figures, figure_format(figures, "%s.distinct", name), "%zu", batch->distinct);
    figure(figures, figure_format(figures, "%s.grammatical", name), "%zu", batch->grammatical);
    if (batch->broken)
        figure(figures, figure_format(figures, "%s.broken", name), "%s",
               figure_plain(figures, batch->broken));
}

/* The question of which careful setting keeps more variety, with whichever answer is true. */
static void ask_which_is_varied(struct figures *figures, const double *distinct, const double *good)
{
    double lead = distinct[TOP_P] - distinct[COOL];
    figure(
        figures, "diversity.careful.choices",
        "<details>\n<summary>Answer</summary>\n<!--choice\nT = 0.5 | %s\nTop-p 0.9 | %s\nThey are "
        "the same | %s\n-->",
        lead < 0 ? "right"
                 : "Cooling shrinks every less likely word, the good ones along with the bad.",
        lead > 0
            ? "right"
            : "That is the usual winner. But here the cut also removes good words that are rare.",
        lead == 0 ? "right"
                  : "One reshapes the whole distribution. The other removes its tail and leaves "
                    "the rest in proportion.");
    const char *name = "diversity.careful.winner";
    size_t winner = lead > 0 ? TOP_P : COOL, loser = lead > 0 ? COOL : TOP_P;
    if (lead == 0)
        figure(figures, name, "neither: both write %.0f distinct texts, though in different ways",
               distinct[COOL]);
    else
        figure(figures, name, "%s, with %.0f distinct texts against %.0f, and %s",
               lead > 0 ? "top-p" : "T = 0.5", distinct[winner], distinct[loser],
               good[winner] >= good[loser] ? "no loss of grammar" : "some loss of grammar");
}

static void comment(struct figures *figures, const double *distinct, const double *good)
{
    figure_need(figures, "grammar", distinct[COOL] < distinct[HOT] && good[COOL] > good[HOT],
                "T = 2 to write more distinct texts than T = 0.5, and fewer grammatical ones; try "
                "fewer words, or a \"mix\" near 0.04");
    figure(figures, "diversity.t2.summary", "%s, and %s are",
           distinct[HOT] >= 0.85 * TEXTS ? "nearly every text is new" : "more texts are new",
           good[HOT] < TEXTS / 2.0 ? "most" : "some");
    bool better = good[TOP_P] > good[TOP_K], varied = distinct[TOP_P] > distinct[TOP_K];
    figure(figures, "diversity.cuts.verdict", "%s",
           better && varied ? "it wins on both counts"
           : better         ? "it wins on grammar"
           : varied         ? "it wins on variety"
                            : "that happens not to pay");
    ask_which_is_varied(figures, distinct, good);
}

static void tabulate(const struct experiment *lab)
{
    struct figures *figures = lab->figures;
    const char *labels[COLUMNS];
    double distinct[COLUMNS], good[COLUMNS];
    struct batch batch;
    figure(figures, "diversity.table",
           "| Setting | Distinct | Follow the grammar |\n|---|---|---|");
    for (size_t i = 0; i < COLUMNS; i++) {
        sample_and_record(lab, in_table[i], &batch);
        labels[i] = in_table[i].title;
        distinct[i] = (double)batch.distinct;
        good[i] = (double)batch.grammatical;
        figure(figures, "diversity.table", "\n| %s | %zu | %zu |", labels[i], batch.distinct,
               batch.grammatical);
    }
    figure_bars(figures, "settings.svg",
                &(struct bars){.title = "Of 200 continuations",
                               .labels = labels,
                               .rows = COLUMNS,
                               .format = "%.0f",
                               .series = {{"distinct", distinct}, {"follow the grammar", good}}});
    comment(figures, distinct, good);

    for (size_t i = 0; i < sizeof in_hidden_cases / sizeof *in_hidden_cases; i++)
        sample_and_record(lab, in_hidden_cases[i], &batch);
}

/* Record which words each position allows, and return how many sentences that makes. */
static size_t describe_grammar(const struct experiment *lab)
{
    struct figures *figures = lab->figures;
    size_t vocab = nt_model_vocab_size(lab->model), sentences = 1;
    for (size_t position = 0; position < lab->length; position++) {
        size_t choices = 0;
        for (size_t id = 0; id < vocab; id++) {
            const char *word = nt_model_text(lab->model, (int32_t)id);
            bool allowed = nt_grammar_allows(lab->grammar, lab->first_slot + position, &word, 1);
            figure(figures, "diversity.allowed", "%d ", allowed);
            choices += allowed;
        }
        figure(figures, "diversity.product", "%s%zu", position ? " × " : "", choices);
        sentences *= choices;
        figure_need(figures, "grammar", sentences <= MOST_SENTENCES,
                    "at most %d different sentences, so that a batch can run out of them",
                    MOST_SENTENCES);
    }
    size_t slots = lab->grammar->slot_count, filled = (lab->first_slot + slots - 1) % slots + 1;
    figure(figures, "diversity.prompt.slot", "%s slot %zu", filled == 1 ? "fills" : "ends in",
           filled);
    if (filled == 1)
        figure(figures, "diversity.slots", "slots 2 to %zu", slots);
    else
        figure(figures, "diversity.slots", "all slots but slot %zu", filled);
    figure(figures, "diversity.length.word", "%s", figure_count(figures, lab->length));
    figure(figures, "diversity.length", "%zu", lab->length);
    figure(figures, "diversity.vocab", "%zu", vocab);
    figure(figures, "diversity.sentences", "%zu", sentences);
    return sentences;
}

static const nt_slot *slot_at(const struct experiment *lab, size_t position)
{
    return &lab->grammar->slots[(lab->first_slot + position) % lab->grammar->slot_count];
}

/* The text of each slot's first word, or of its last, with a stray word in one position. */
static const char *paper_text(const struct experiment *lab, bool last, size_t position,
                              const char *stray)
{
    const char *text = "";
    for (size_t i = 0; i < lab->length; i++) {
        const nt_slot *slot = slot_at(lab, i);
        const char *word = stray && i == position ? stray : slot->words[last ? slot->n - 1 : 0];
        text = figure_format(lab->figures, "%s%s%s", text, i ? " " : "",
                             figure_plain(lab->figures, word));
    }
    return text;
}

/* Five texts to count by hand: three of them distinct, and four grammatical. */
static void paper_batch(const struct experiment *lab)
{
    size_t position = lab->length - 1;
    while (position > 0 && slot_at(lab, position)->n == 1)
        position--;
    const char *stray = NULL;
    for (size_t i = 0; !stray && i < lab->grammar->slot_count; i++) {
        const nt_slot *slot = slot_at(lab, i);
        if (!nt_grammar_allows(lab->grammar, lab->first_slot + position, &slot->words[slot->n - 1],
                               1))
            stray = slot->words[slot->n - 1];
    }
    figure_need(lab->figures, "grammar", stray && slot_at(lab, position)->n > 1,
                "a slot with a choice of words, and a word that does not belong in it");
    const char *usual = paper_text(lab, false, 0, NULL);
    figure(lab->figures, "diversity.paper",
           "| | Continuation | New? | Follows the grammar? |\n|---|---|---|---|\n"
           "| 1 | %s | yes | yes |\n"
           "| 2 | %s | yes | yes |\n"
           "| 3 | %s | no, it is number 1 again | yes |\n"
           "| 4 | %s | yes | no: slot %zu has no %s |\n"
           "| 5 | %s | no | yes |",
           usual, paper_text(lab, true, 0, NULL), usual, paper_text(lab, false, position, stray),
           (lab->first_slot + position) % lab->grammar->slot_count + 1,
           figure_plain(lab->figures, stray ? stray : ""), usual);
}

/* The most varied setting of a coarse grid that keeps 95% of its texts grammatical. */
static void search_grid(const struct experiment *lab, size_t texts)
{
    static const double temperatures[] = {0.5, 1, 1.5, 2, 2.5, 3};
    static const double top_ps[] = {0.5, 0.6, 0.7, 0.8, 0.9, 1};
    struct setting best = {0};
    size_t most = 0;
    for (size_t t = 0; t < sizeof temperatures / sizeof *temperatures; t++) {
        for (size_t p = 0; p < sizeof top_ps / sizeof *top_ps; p++) {
            struct setting setting = {.temperature = temperatures[t], .top_p = top_ps[p]};
            struct batch batch;
            sample(lab, setting, texts, NULL, &batch);
            if (batch.grammatical >= texts - texts / 20 && batch.distinct > most) {
                best = setting;
                most = batch.distinct;
            }
        }
    }
    figure_need(lab->figures, "grammar", most > 0,
                "some setting to keep 95%% of texts grammatical; lower the \"mix\"");
    figure(lab->figures, "diversity.grid.distinct", "%zu", most);
    figure(lab->figures, "diversity.grid.setting", "T = %g with top-p %g", best.temperature,
           best.top_p);
}

void make_figures(struct figures *figures)
{
    const nt_data *data = figure_data(figures, "grammar", NT_DATA_GRAMMAR);
    struct experiment lab = {figures, &data->grammar, figure_model(figures, data),
                             figure_first_slot(figures, "grammar"), data->grammar.slot_count - 1};
    size_t sentences = describe_grammar(&lab);
    paper_batch(&lab);
    tabulate(&lab);

    /* The puzzle's batch grows with the grammar, so that half of it is always out of reach. */
    size_t texts = TEXTS;
    while (sentences + texts / 20 > texts / 2)
        texts += TEXTS;
    figure(figures, "diversity.puzzle.target", "%zu of %s%zu", texts / 2,
           texts == TEXTS ? "the " : "a batch of ", texts);
    figure(figures, "diversity.puzzle.wrong", "%zu", texts / 20);
    figure(figures, "diversity.ceiling", "%zu", sentences + texts / 20);
    search_grid(&lab, texts);
}
