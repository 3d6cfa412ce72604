/* Lab 11: variety against quality. The model is asked for a number again and again, and the grammar
 * is that every token is made of digits. */
#include "lab.h"
#include "diversity.h"

/* Lesson 05's, which are needed only if you ask for a cut. They are weak so that the lab loads
 * without that lesson, even where every name is looked up at once, as it may be on a Mac. */
__attribute__((weak)) void top_p_mask(const double *probs, size_t n, double p, bool *keep);
__attribute__((weak)) void min_p_mask(const double *probs, size_t n, double ratio, bool *keep);

static double top_p, min_p;

static size_t pick(struct lab_text *text, double temperature, nt_rng *rng)
{
    lab_probs(text, temperature);
    if (top_p < 1)
        top_p_mask(text->probs, text->n, top_p, text->keep);
    if (min_p > 0)
        min_p_mask(text->probs, text->n, min_p, text->keep);
    if (top_p < 1 || min_p > 0)
        lab_probs_kept(text, temperature);
    return lab_draw(text->probs, text->n, rng);
}

/* Write `count` texts side by side, and put their ids in a table, row after row. */
static void write_batch(const struct lab_text *start, double temperature, uint64_t seed,
                        struct lab_text **texts, size_t count, size_t length, size_t *table)
{
    nt_rng rng;
    nt_rng_seed(&rng, seed);
    for (size_t t = 0; t < count; t++)
        texts[t] = lab_fork(start);
    for (size_t step = 0; step < length; step++) {
        lab_next_all(texts, count);
        for (size_t t = 0; t < count; t++) {
            struct lab_text *text = texts[t];
            if (text->n > 0) /* a text that has ended repeats its last token */
                lab_add(text, pick(text, temperature, &rng));
            table[t * length + step] =
                (size_t)text->tokens[text->prompt_tokens + text->written - 1];
            lab_progress();
        }
    }
}

int main(void)
{
    struct lab_model *model = lab_model(NULL);
    const char *prompt = lab_string("PROMPT", "My lucky three-digit number is ");
    const char *alphabet = lab_string("ALLOW", "0123456789");
    size_t count = lab_count("TEXTS", 40, 1, 200);
    size_t length = lab_count("TOKENS", 3, 1, 100);
    double own = lab_number("TEMPERATURE", NAN, 0, 1000);
    top_p = lab_number("TOP_P", 1, 0, 1);
    min_p = lab_number("MIN_P", 0, 0, 1);
    uint64_t seed = lab_seed(1);
    if (top_p < 1 && min_p > 0)
        lab_refuse("This lab makes one cut at a time: give TOP_P or MIN_P.");
    lab_needs("count_distinct count_grammatical count_sentences");
    lab_needs(top_p < 1 ? "top_p_mask" : min_p > 0 ? "min_p_mask" : "");
    lab_start();

    size_t vocab = nt_local_about(lab_local(model))->vocab_size, words = 0;
    bool allowed[length * vocab];
    for (size_t id = 0; id < vocab; id++) {
        const char *bytes = lab_bytes(model, (int32_t)id);
        bool fits = *bytes && strspn(bytes, alphabet) == strlen(bytes);
        words += fits;
        for (size_t position = 0; position < length; position++)
            allowed[position * vocab + id] = fits;
    }
    printf("%s…\n\nThe grammar allows %zu tokens, made of \"%s\", in each position", prompt, words,
           alphabet);
    if (pow((double)words, (double)length) < 1e19)
        printf(": %llu texts", (unsigned long long)count_sentences(allowed, length, vocab));
    printf(".\n\n     T  distinct  grammatical   the first few\n");

    const double temperatures[] = {isnan(own) ? 0 : own, 0.3, 0.7, 1, 1.5, 2, 3};
    size_t rows = isnan(own) ? sizeof temperatures / sizeof *temperatures : 1;
    struct lab_text *start = lab_text(model, prompt, length), *texts[count];
    for (size_t row = 0; row < rows; row++) {
        size_t table[count * length];
        write_batch(start, temperatures[row], seed, texts, count, length, table);
        size_t distinct = count_distinct(table, count, length);
        size_t good = count_grammatical(table, count, length, allowed, vocab);
        const char *note =
            lab_format("T = %g: %zu distinct, %zu grammatical", temperatures[row], distinct, good);
        size_t node = lab_node((nt_node){NT_TREE_ROOT, prompt, NAN, note, NULL, NT_NODE_PLAIN});
        const char *few = "";
        for (size_t t = 0; t < count; t++) {
            if (t < 3)
                lab_node((nt_node){node, texts[t]->string, NAN, NULL, NULL, 0});
            if (t < 12)
                few = lab_format("%s%s%s", few, t ? " | " : "", texts[t]->string);
            lab_free(texts[t]);
        }
        printf("%6g %9zu %12zu   ", temperatures[row], distinct, good);
        lab_cell(few, 60);
        printf("\n");
    }
    return 0;
}
