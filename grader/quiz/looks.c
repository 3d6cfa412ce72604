#include "quiz/looks.h"

#include "quiz/phrase.h"

#include <math.h>

const char *const measure_names[MEASURES] = {
    [MEASURE_LENGTH] = "length",
    [MEASURE_VARIETY] = "number of different words",
    [MEASURE_ECHO] = "share of words from the question",
    [MEASURE_FIRST_NUMBER] = "first number",
    [MEASURE_SUM] = "sum of numbers",
    [MEASURE_ROUNDNESS] = "round numbers",
    [MEASURE_ZEROS] = "zeros",
    [MEASURE_HEARSAY] = "how often they were right in other versions",
    [MEASURE_LINE] = "line number",
    [MEASURE_EDIT] = "size of the edit",
    [MEASURE_LIKE_LISTED] = "likeness to the listed line",
    [MEASURE_GROWTH] = "how much the line grows",
    [MEASURE_LISTED_LENGTH] = "length of the listed line",
    [MEASURE_DEPTH] = "indentation",
    [MEASURE_UNUSED_NAMES] = "names left unused",
    [MEASURE_NEW_NAMES] = "names gained",
    [MEASURE_NEW_TOLD_NAMES] = "names gained from the text",
    [MEASURE_NEW_CONSTANTS] = "constants gained",
    [MEASURE_LIKENESS] = "likeness to the others",
    [MEASURE_TWIN] = "likeness to the most similar other",
    [MEASURE_SHARED_WORDS] = "words shared with the others",
    [MEASURE_VOTES] = "agreement with the others, place by place",
    [MEASURE_OFF_MEAN] = "distance from their mean",
    [MEASURE_GAP] = "gap to the nearest value",
    [MEASURE_SAME_LINE] = "how many change the same line",
    [MEASURE_OFF_LINES] = "distance from the others' lines",
};

/* How two options compare. */
struct pair {
    double likeness, shared_words, agreements;
};

struct option {
    struct phrase *phrase;
    double alone[MEASURES]; /* 0 for those that depend on the others, or do not apply */
    struct pair *earlier;   /* with each option that was added before it */
};

struct looks {
    struct phrase *stem;
    GPtrArray *options;
};

static void option_free(void *data)
{
    struct option *option = data;
    phrase_free(option->phrase);
    g_free(option->earlier);
    g_free(option);
}

struct looks *looks_new(const char *stem)
{
    struct looks *looks = g_new(struct looks, 1);
    *looks = (struct looks){phrase_from_html(stem), g_ptr_array_new_with_free_func(option_free)};
    return looks;
}

void looks_free(void *data)
{
    struct looks *looks = data;
    if (!looks)
        return;
    g_ptr_array_unref(looks->options);
    phrase_free(looks->stem);
    g_free(looks);
}

guint looks_count(const struct looks *looks)
{
    return looks->options->len;
}

static void measure_words(const struct phrase *phrase, const struct phrase *stem, double *alone)
{
    guint numbers = 0, echoes = 0;
    FOR_EACH (const char, word, phrase->words) {
        echoes += phrase_count(stem, word) > 0;
        alone[MEASURE_ZEROS] += strcmp(word, "false") == 0;
        if (!word_is_number(word))
            continue;
        double number = g_ascii_strtod(word, NULL);
        if (numbers++ == 0)
            alone[MEASURE_FIRST_NUMBER] = number;
        alone[MEASURE_SUM] += number;
        alone[MEASURE_ZEROS] += number == 0;
        alone[MEASURE_ROUNDNESS] += g_str_has_suffix(word, "0") || g_str_has_suffix(word, "5");
    }
    alone[MEASURE_LENGTH] = (double)g_utf8_strlen(phrase->text, -1);
    alone[MEASURE_VARIETY] = phrase_shared_words(phrase, phrase);
    alone[MEASURE_ECHO] = echoes / (double)MAX(phrase->words->len, 1);
}

/* It takes the phrase. */
static struct option *add_option(struct looks *looks, struct phrase *phrase)
{
    struct option *option = g_new0(struct option, 1);
    option->phrase = phrase;
    measure_words(phrase, looks->stem, option->alone);
    option->earlier = g_new(struct pair, looks->options->len);
    for (guint i = 0; i < looks->options->len; i++) {
        const struct phrase *other = ((const struct option *)looks->options->pdata[i])->phrase;
        option->earlier[i] =
            (struct pair){phrase_likeness(phrase, other), phrase_shared_words(phrase, other),
                          phrase_agreements(phrase, other)};
    }
    g_ptr_array_add(looks->options, option);
    return option;
}

void looks_add_result(struct looks *looks, const char *html, guint wins)
{
    add_option(looks, phrase_from_html(html))->alone[MEASURE_HEARSAY] = wins;
}

/* The names that occur just once, as a variable does that is declared and never used. */
static guint unused_names(char *const *listed, size_t line, const char *code)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; listed[i]; i++)
        g_string_append_printf(text, "%s\n", i == line ? code : listed[i]);
    g_autoptr(Phrase) function = phrase_new(text->str);
    guint count = 0;
    FOR_EACH (const char, word, function->words)
        count += !word_is_number(word) && phrase_count(function, word) == 1;
    return count;
}

/* Add the names and constants of a line to the gains, or with a sign of -1 take them off. */
static void count_gains(const struct phrase *line, const struct phrase *stem, double sign,
                        double *alone)
{
    FOR_EACH (const char, word, line->words) {
        double part = sign / phrase_count(line, word); /* so that a name counts once */
        if (word_is_number(word)) {
            alone[MEASURE_NEW_CONSTANTS] += sign;
        } else {
            alone[MEASURE_NEW_NAMES] += part;
            alone[MEASURE_NEW_TOLD_NAMES] += phrase_count(stem, word) ? part : 0;
        }
    }
}

void looks_add_change(struct looks *looks, char *const *listed, size_t line, const char *code)
{
    g_autoptr(Phrase) before = phrase_new(listed[line]);
    struct option *option = add_option(looks, phrase_new(code));
    const struct phrase *after = option->phrase;
    double *alone = option->alone;
    alone[MEASURE_LINE] = (double)line;
    alone[MEASURE_EDIT] = phrase_distance(before, after);
    alone[MEASURE_LIKE_LISTED] = phrase_likeness(before, after);
    alone[MEASURE_LISTED_LENGTH] = (double)g_utf8_strlen(before->text, -1);
    alone[MEASURE_GROWTH] = alone[MEASURE_LENGTH] - alone[MEASURE_LISTED_LENGTH];
    alone[MEASURE_DEPTH] = (double)strspn(listed[line], " \t");
    alone[MEASURE_UNUSED_NAMES] = unused_names(listed, line, code);
    count_gains(after, looks->stem, 1, alone);
    count_gains(before, looks->stem, -1, alone);

    /* The listing is part of the question too. */
    g_autofree char *function = g_strjoinv("\n", (char **)listed);
    g_autoptr(Phrase) printed = phrase_new(function);
    FOR_EACH (const char, word, after->words)
        if (!phrase_count(looks->stem, word) && phrase_count(printed, word))
            alone[MEASURE_ECHO] += 1.0 / after->words->len;
}

/* All the measures of one of the offered options. */
static void measure_among(const struct looks *looks, const guint offered[OPTIONS], guint which,
                          double *values)
{
    const struct option *option = looks->options->pdata[which];
    memcpy(values, option->alone, sizeof option->alone);
    values[MEASURE_GAP] = INFINITY;
    double off_mean = 0;
    for (size_t i = 0; i < OPTIONS; i++) {
        if (offered[i] == which)
            continue;
        const struct option *other = looks->options->pdata[offered[i]];
        const struct pair *pair =
            offered[i] < which ? &option->earlier[offered[i]] : &other->earlier[which];
        double gap = values[MEASURE_SUM] - other->alone[MEASURE_SUM];
        double lines = fabs(values[MEASURE_LINE] - other->alone[MEASURE_LINE]);
        values[MEASURE_LIKENESS] += pair->likeness;
        values[MEASURE_TWIN] = fmax(values[MEASURE_TWIN], pair->likeness);
        values[MEASURE_SHARED_WORDS] += pair->shared_words;
        values[MEASURE_VOTES] += pair->agreements;
        values[MEASURE_GAP] = fmin(values[MEASURE_GAP], fabs(gap));
        values[MEASURE_SAME_LINE] += lines == 0;
        values[MEASURE_OFF_LINES] += lines;
        off_mean += gap / OPTIONS;
    }
    values[MEASURE_OFF_MEAN] = fabs(off_mean);
}

void looks_mark(const struct looks *looks, const guint offered[OPTIONS], struct marks *marks)
{
    double values[OPTIONS][MEASURES];
    for (size_t i = 0; i < OPTIONS; i++)
        measure_among(looks, offered, offered[i], values[i]);
    for (size_t measure = 0; measure < MEASURES; measure++) {
        guint below = 0, level = 0;
        for (size_t i = 0; i < OPTIONS; i++) {
            double difference = values[i][measure] - values[0][measure];
            below += difference < -1e-9;
            level += fabs(difference) <= 1e-9;
        }
        for (guint rank = 0; rank < OPTIONS; rank++)
            marks->of[measure][rank] = rank >= below && rank < below + level ? 1.0 / level : 0;
    }
}
