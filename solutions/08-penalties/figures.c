/* The numbers and pictures of lesson 08. */
#include "figures.h"

#include <math.h>
#include <nextok/counting.h>
#include <nextok/generate.h>
#include <nextok/rank.h>
#include <string.h>

enum {
    MOST_WORDS = 2 * NT_GRAMMAR_MAX_SLOTS,
    SHOWN = 3
};

enum {
    NONE,
    MILD,
    HARSH,
    PENALTIES
};

/* The counting model, which writes two sentences' worth of words. */
struct writer {
    const nt_grammar *grammar;
    nt_model *model;
    size_t first_slot, length;
};

struct text {
    const char *words[2 + MOST_WORDS]; /* the prompt's two, and then those written */
    bool follows;                      /* the grammar */
};

static void describe_grammar(struct figures *figures, const nt_grammar *grammar)
{
    figure(figures, "penalties.grammar.table", "| Slot | Words |\n|---|---|");
    for (size_t i = 0; i < grammar->slot_count; i++) {
        const nt_slot *slot = &grammar->slots[i];
        figure(figures, "penalties.grammar.table", "\n| %zu |", i + 1);
        for (size_t j = 0; j < slot->n; j++)
            figure(figures, "penalties.grammar.table", " %s%s%s",
                   figure_token(figures, slot->words[j]),
                   slot->n > 1 ? figure_format(figures, " %g", slot->probs[j]) : "",
                   j + 1 < slot->n ? "," : " |");
    }
    const char *words[MOST_WORDS];
    nt_grammar_write(grammar, words, 2 * grammar->slot_count);
    for (size_t i = 0; i < 2 * grammar->slot_count; i++)
        figure(figures, "penalties.corpus", "%s%s", i ? " " : "", figure_plain(figures, words[i]));
    figure(figures, "penalties.sentences", "%zu", grammar->sentences);
    figure(figures, "penalties.mix", "%g", grammar->mix);
}

/* What the sampler draws from at the start, if one word has been written once. */
static void penalised_probs(struct figures *figures, const nt_column *logprobs, size_t word,
                            double frequency, double *probs)
{
    float logits[NT_GRAMMAR_MAX_WORDS];
    for (size_t i = 0; i < logprobs->n; i++)
        logits[i] = (float)logprobs->values[i];
    nt_params params = nt_default_params();
    params.frequency = frequency;
    nt_sampler *sampler = NULL;
    figure_check(figures, nt_sampler_new(&params, logprobs->n, 0, &sampler));
    figure_check(figures, nt_sampler_accept(sampler, (int32_t)word));
    figure_check(figures, nt_sampler_probs(sampler, logits, probs));
    nt_sampler_free(sampler);
}

static void penalise_favourite(struct figures *figures, const nt_column *logprobs,
                               const size_t *order, const double *frequencies)
{
    const char *labels[SHOWN + 1] = {[SHOWN] = "all the others"};
    double shares[PENALTIES][SHOWN + 1] = {{0}};
    struct bars bars = {.title =
                            figure_format(figures, "The next word, when %s has been written once",
                                          logprobs->labels[order[0]]),
                        .labels = labels,
                        .rows = SHOWN + 1};
    for (size_t i = 0; i < SHOWN; i++)
        labels[i] = logprobs->labels[order[i]];

    for (size_t f = 0; f < PENALTIES; f++) {
        double probs[NT_GRAMMAR_MAX_WORDS];
        penalised_probs(figures, logprobs, order[0], frequencies[f], probs);
        for (size_t i = 0; i < logprobs->n; i++)
            shares[f][i < SHOWN ? i : SHOWN] += probs[order[i]];
        bars.series[f].name = figure_format(figures, "frequency %g", frequencies[f]);
        bars.series[f].values = shares[f];
    }
    figure_bars(figures, "frequency.svg", &bars);

    /* The runner-up keeps its score, so the ratio of the two gives away the favourite's. */
    double first = logprobs->values[order[0]], second = logprobs->values[order[1]];
    figure(figures, "penalties.cat.logprob", "%.4f", first);
    figure(figures, "penalties.dog.logprob", "%.4f", second);
    figure(figures, "penalties.cat.penalised", "%.4f",
           second + log(shares[MILD][0] / shares[MILD][1]));
    figure(figures, "penalties.gap", "%.2f", first - second);
}

static void describe_start(struct figures *figures, const double *frequencies)
{
    const nt_column *counts = figure_column(figures, "grammar", "counts", NULL);
    const nt_column *logprobs = figure_column(figures, "grammar", "logits", NULL);
    size_t order[NT_GRAMMAR_MAX_WORDS] = {0};
    figure_check(figures, nt_rank(logprobs->values, logprobs->n, order));

    figure(figures, "penalties.vocab", "%zu", counts->n);
    figure(figures, "penalties.start.table",
           "| Next word | Times seen | p | ln p |\n|---|---|---|---|");
    for (size_t i = 0; i < counts->n; i++) {
        size_t word = order[i];
        bool seen = counts->values[word] > 0;
        figure(figures, "penalties.start.table", "\n| %s | %.0f | %.4f | %.4f |",
               seen ? figure_token(figures, counts->labels[word])
                    : figure_format(figures, "each of the other %zu", counts->n - i),
               counts->values[word], exp(logprobs->values[word]), logprobs->values[word]);
        if (!seen)
            break;
    }
    penalise_favourite(figures, logprobs, order, frequencies);
}

static struct text write_greedily(struct figures *figures, const struct writer *writer,
                                  double frequency)
{
    nt_params params = nt_default_params();
    params.temperature = 0;
    params.frequency = frequency;
    nt_sampler *sampler = NULL;
    nt_generation reply;
    nt_generate_options options = {.max_tokens = writer->length};
    figure_check(figures, nt_sampler_new(&params, nt_model_vocab_size(writer->model), 0, &sampler));
    figure_check(figures, nt_generate(writer->model, sampler, &options, &reply, NULL));
    struct text text = {.words = {writer->grammar->start[0], writer->grammar->start[1]}};
    for (size_t i = 0; i < reply.count; i++)
        text.words[2 + i] = nt_model_text(writer->model, reply.tokens[i]);
    text.follows =
        nt_grammar_allows(writer->grammar, writer->first_slot, text.words + 2, reply.count);
    nt_generation_free(&reply);
    nt_sampler_free(sampler);
    return text;
}

static bool same_words(const char *const *a, const char *const *b, size_t count)
{
    while (count > 0 && strcmp(a[count - 1], b[count - 1]) == 0)
        count--;
    return count == 0;
}

/* Say where the text without a penalty first meets a pair of words for the second time. */
static void describe_loop(struct figures *figures, const struct writer *writer,
                          const struct text *text)
{
    for (size_t again = 1; again <= writer->length; again++) {
        for (size_t first = 0; first < again; first++) {
            if (!same_words(text->words + first, text->words + again, 2))
                continue;
            figure(figures, "penalties.loop", "%s, the last two words are \"%s %s\"",
                   again == writer->grammar->slot_count
                       ? "one sentence"
                       : figure_format(figures, "%s words", figure_count(figures, again)),
                   figure_plain(figures, text->words[again]),
                   figure_plain(figures, text->words[again + 1]));
            return;
        }
    }
    figure_need(figures, "grammar", false, "greedy text to repeat itself within two sentences");
}

static const char *commonest(const struct writer *writer, const struct text *text)
{
    size_t best = 0, most = 0;
    for (size_t i = 1; i < 2 + writer->length; i++) {
        size_t count = 0;
        for (size_t j = 1; j < 2 + writer->length; j++)
            count += same_words(text->words + i, text->words + j, 1);
        if (count > most) {
            best = i;
            most = count;
        }
    }
    return text->words[best];
}

/* The mild penalty is the first whole number that unseats the favourite and changes the text, and
 * the harsh one the first from two more that also breaks the grammar. */
static void choose_penalties(struct figures *figures, const struct writer *writer,
                             double *frequencies)
{
    const nt_column *start = figure_column(figures, "grammar", "ranked", NULL);
    figure_need(figures, "grammar", start->n > SHOWN, "at least four different words");
    figure_need(figures, "grammar", writer->grammar->mix > 0,
                "a \"mix\" above 0, so that a penalty can push the model out of the grammar");
    struct text plain = write_greedily(figures, writer, 0);
    int mild = (int)floor(start->values[0] - start->values[1] + 0.01) + 1;
    while (mild < 50 &&
           same_words(plain.words, write_greedily(figures, writer, mild).words, 2 + writer->length))
        mild++;
    int harsh = mild + 2;
    while (harsh < 50 && write_greedily(figures, writer, harsh).follows)
        harsh++;
    figure_need(figures, "grammar", harsh < 50,
                "a high penalty to break the grammar; give it a slot of just one word, which every "
                "sentence must repeat");
    frequencies[MILD] = mild;
    frequencies[HARSH] = harsh;
    figure(figures, "penalties.mild", "%d", mild);
    figure(figures, "penalties.harsh", "%d", harsh);
    describe_loop(figures, writer, &plain);
    figure(figures, "penalties.commonest", "%s", figure_plain(figures, commonest(writer, &plain)));
}

void make_figures(struct figures *figures)
{
    const nt_data *data = figure_data(figures, "grammar", NT_DATA_GRAMMAR);
    const nt_grammar *grammar = &data->grammar;
    struct writer writer = {grammar, figure_model(figures, data),
                            figure_first_slot(figures, "grammar"), 2 * grammar->slot_count};
    double frequencies[PENALTIES] = {0};
    choose_penalties(figures, &writer, frequencies);
    describe_grammar(figures, grammar);
    describe_start(figures, frequencies);
    figure(figures, "penalties.length", "%s", figure_count(figures, writer.length));
    figure(figures, "penalties.prompt.last", "%s", figure_plain(figures, grammar->start[1]));
    figure(figures, "penalties.place", "%s",
           writer.first_slot <= 1 ? ", at the start of a sentence" : "");
    figure(figures, "penalties.full-stop", "%s",
           nt_model_find(writer.model, ".") == NT_NO_ID ? "" : ", counting the full stop");

    /* These names can be pinned, so they stay the same whichever penalties were chosen. */
    static const char *const names[PENALTIES] = {
        "penalties.frequency0.text", "penalties.frequency1.text", "penalties.frequency3.text"};
    for (size_t f = 0; f < PENALTIES; f++) {
        struct text text = write_greedily(figures, &writer, frequencies[f]);
        for (size_t i = 1; i < 2 + writer.length; i++)
            figure(figures, names[f], "%s%s", i > 1 ? " " : "",
                   figure_plain(figures, text.words[i]));
    }
}
