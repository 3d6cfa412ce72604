#include "author/tests/edits.h"

#include <math.h>

struct edit {
    unsigned parts;
    GRand *random;
    json_t *renamed; /* each former word's new one */
    int made;        /* how many words have been made up */
};

static size_t between(const struct edit *edit, size_t least, size_t most)
{
    return (size_t)g_rand_int_range(edit->random, (gint32)least, (gint32)most + 1);
}

static double uniform(const struct edit *edit, double least, double most)
{
    return g_rand_double_range(edit->random, least, most);
}

/* A word that no lesson has. Some hold characters that mean something in Markdown, SVG or DOT. */
static json_t *new_word(struct edit *edit, bool spaced)
{
    static const char *const starts[] = {"zel", "quor", "vam", "plix", "dru", "Yem", "kéb", "fwo"};
    static const char *const middles[] = {"'", "-", "*", "|", "&", "<", "\"", "_", "%s", "\\"};
    g_autoptr(GString) word = g_string_new(spaced ? " " : "");
    g_string_append(word, starts[between(edit, 0, G_N_ELEMENTS(starts) - 1)]);
    if (between(edit, 0, 9) == 0)
        g_string_append(word, middles[between(edit, 0, G_N_ELEMENTS(middles) - 1)]);
    g_string_append_c(word, 'x');
    for (int rest = ++edit->made; rest > 0; rest /= 26)
        g_string_append_c(word, (char)('a' + rest % 26));
    return json_string(word->str);
}

static json_t *new_sentence(struct edit *edit)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = between(edit, 3, 8); i > 0; i--) {
        json_auto_t *word = new_word(edit, text->len > 0);
        g_string_append(text, json_string_value(word));
    }
    return json_string(text->str);
}

/* Give a JSON string its new word, the same wherever the former one stands. */
static void rename_word(struct edit *edit, json_t *word)
{
    const char *former = json_string_value(word);
    if (!former || !(edit->parts & EDIT_WORDS))
        return;
    if (!json_object_get(edit->renamed, former))
        json_object_set_new(edit->renamed, former, new_word(edit, *former == ' '));
    json_string_set(word, json_text(edit->renamed, former));
}

static void shuffle(const struct edit *edit, json_t *list)
{
    for (size_t i = json_array_size(list); (edit->parts & EDIT_ORDER) && i > 1; i--) {
        size_t j = between(edit, 0, i - 1);
        json_auto_t *last = json_incref(json_array_get(list, i - 1));
        json_array_set(list, i - 1, json_array_get(list, j));
        json_array_set(list, j, last);
    }
}

static void shorten(json_t *list, size_t size)
{
    while (json_array_size(list) > size)
        json_array_remove(list, json_array_size(list) - 1);
}

static double prob_of(const json_t *item)
{
    return json_object_get(item, "p") ? json_number(item, "p") : exp(json_number(item, "logprob"));
}

static void set_prob(json_t *item, double prob)
{
    json_object_del(item, "logprob");
    json_object_set_new(item, "p", json_real(prob));
}

static double total_of(const json_t *list)
{
    double total = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        total += prob_of(json_array_get(list, i));
    return total;
}

static void scale_to(json_t *list, double total)
{
    double factor = total / total_of(list);
    for (size_t i = 0; i < json_array_size(list); i++)
        set_prob(json_array_get(list, i), factor * prob_of(json_array_get(list, i)));
}

/* A whole vocabulary, whose logits fall faster if the model is sure. */
static void edit_vocabulary(struct edit *edit, json_t *data, bool sure)
{
    if (edit->parts == EDIT_WORDS)
        return;
    json_t *tokens = json_array();
    double fall = sure ? uniform(edit, 2, 5) : uniform(edit, 0.7, 1.3);
    for (size_t i = 1, n = between(edit, 1500, 4000); i <= n; i++)
        json_array_append_new(tokens, json_pack("{so sf}", "token", new_word(edit, true), "logit",
                                                10 - fall * log((double)i)));
    shuffle(edit, tokens);
    json_object_del(data, "logits");
    json_object_del(data, "vocabulary");
    json_object_set_new(data, "tokens", tokens);
}

static void edit_distribution(struct edit *edit, json_t *data)
{
    json_t *tokens = json_object_get(data, "tokens");
    bool toy = json_object_get(data, "separator") != NULL;
    const char *key = json_object_get(json_array_get(tokens, 0), "logit") ? "logit" : "logprob";
    size_t former = json_array_size(tokens);
    size_t n = edit->parts & EDIT_LENGTH ? between(edit, 4, toy ? 14 : 30) : former;
    shorten(tokens, n);
    double value = round(uniform(edit, -20, 50)) / 10;
    for (size_t i = 0; i < n; i++) {
        if (i >= former)
            json_array_append_new(tokens, json_pack("{so}", "token", new_word(edit, !toy)));
        else
            rename_word(edit, json_object_get(json_array_get(tokens, i), "token"));
        json_t *token = json_array_get(tokens, i);
        if (i >= former || (edit->parts & EDIT_NUMBERS))
            json_object_set_new(token, key, json_real(value - round(uniform(edit, 0, 14)) / 10));
        value = json_number(token, key);
    }
    if (strcmp(key, "logprob") == 0 && (edit->parts & (EDIT_NUMBERS | EDIT_LENGTH)))
        scale_to(tokens, uniform(edit, 0.6, 0.99));
    shuffle(edit, tokens);
}

static json_t *new_branch(struct edit *edit, bool spaced)
{
    return json_pack("{so sf}", "token", new_word(edit, spaced), "p", uniform(edit, 0.02, 0.3));
}

/* Edit the branches under a node that is `depth` steps from the prompt. */
static void edit_branches(struct edit *edit, json_t *node, bool spaced, size_t depth)
{
    json_t *next = json_object_get(node, "next");
    if (!next)
        return;
    double total = total_of(next);
    for (size_t i = 0; i < json_array_size(next); i++) {
        json_t *branch = json_array_get(next, i);
        rename_word(edit, json_object_get(branch, "token"));
        if (edit->parts & EDIT_NUMBERS)
            set_prob(branch, prob_of(branch) * uniform(edit, 0.5, 1.5));
        if ((edit->parts & EDIT_LENGTH) && depth >= 3 && between(edit, 0, 5) == 0)
            json_object_del(branch, "next");
        edit_branches(edit, branch, spaced, depth + 1);
    }
    size_t change = edit->parts & EDIT_LENGTH ? between(edit, 0, 2) : 0;
    if (change == 1 && json_array_size(next) > 2)
        shorten(next, json_array_size(next) - 1);
    if (change == 2) {
        json_t *branch = new_branch(edit, spaced);
        if (depth == 0)
            json_object_set_new(
                branch, "next",
                json_pack("[oo]", new_branch(edit, spaced), new_branch(edit, spaced)));
        json_array_append_new(next, branch);
    }
    if (edit->parts & (EDIT_NUMBERS | EDIT_LENGTH))
        scale_to(next, fmin(total, 1));
    shuffle(edit, next);
}

static void edit_slot(struct edit *edit, json_t *slot)
{
    for (size_t i = 0; i < json_array_size(slot); i++)
        rename_word(edit, json_array_get(json_array_get(slot, i), 0));
    if (json_array_size(slot) == 1)
        return;
    size_t n = edit->parts & EDIT_LENGTH ? between(edit, 2, 5) : json_array_size(slot);
    shorten(slot, n);
    while (json_array_size(slot) < n)
        json_array_append_new(slot, json_pack("[of]", new_word(edit, false), 0.0));
    /* Whole percentages that add up to 100. */
    for (size_t i = 0, left = 100; (edit->parts & (EDIT_NUMBERS | EDIT_LENGTH)) && i < n; i++) {
        size_t even = left / (n - i);
        size_t share = i + 1 == n ? left : between(edit, even / 2 + 1, even * 3 / 2);
        json_array_set_new(json_array_get(slot, i), 1, json_real((double)share / 100));
        left -= share;
    }
    shuffle(edit, slot);
}

static void edit_grammar(struct edit *edit, json_t *data)
{
    json_t *slots = json_object_get(data, "slots");
    for (size_t i = 0; i < json_array_size(slots); i++)
        edit_slot(edit, json_array_get(slots, i));
    for (size_t i = 0; i < 2; i++)
        rename_word(edit, json_array_get(json_object_get(data, "start"), i));
    size_t change = edit->parts & EDIT_LENGTH ? between(edit, 0, 2) : 0;
    size_t inner = between(edit, 1, json_array_size(slots) - 2);
    if (change == 1)
        json_array_remove(slots, inner);
    if (change == 2)
        json_array_insert_new(
            slots, inner,
            json_pack("[[of][of]]", new_word(edit, false), 0.7, new_word(edit, false), 0.3));
    if (edit->parts & EDIT_NUMBERS) {
        json_object_set_new(data, "mix", json_real((double)between(edit, 1, 10) / 100));
        json_object_set_new(data, "seed", json_integer((json_int_t)between(edit, 0, 99)));
        json_object_set_new(data, "sentences", json_integer((json_int_t)between(edit, 500, 5000)));
    }
}

static void edit_classifications(struct edit *edit, json_t *data)
{
    json_t *items = json_object_get(data, "items");
    shuffle(edit, items);
    if (edit->parts & EDIT_LENGTH)
        shorten(items, between(edit, 10, json_array_size(items)));
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        rename_word(edit, json_object_get(item, "label"));
        rename_word(edit, json_object_get(item, "answer"));
        if (edit->parts & EDIT_WORDS)
            json_object_set_new(item, "text", new_sentence(edit));
        if (edit->parts & EDIT_NUMBERS)
            set_prob(item, (double)between(edit, 25, 100) / 100);
    }
}

void edit_data_set(json_t *data, const char *name, unsigned parts, GRand *random)
{
    json_auto_t *renamed = json_object();
    struct edit edit = {parts, random, renamed, 0};
    json_object_del(data, "pinned");
    if ((parts & EDIT_WORDS) && json_object_get(data, "prompt"))
        json_object_set_new(data, "prompt", new_sentence(&edit));
    if ((parts & EDIT_WORDS) && json_object_get(data, "model"))
        json_object_set_new(data, "model", new_word(&edit, false));
    if (json_object_get(data, "logits"))
        edit_vocabulary(&edit, data, strcmp(name, "sure") == 0);
    else if (json_text_is(data, "kind", "distribution"))
        edit_distribution(&edit, data);
    else if (json_text_is(data, "kind", "tree"))
        edit_branches(&edit, data, !json_object_get(data, "separator"), 0);
    else if (json_text_is(data, "kind", "grammar"))
        edit_grammar(&edit, data);
    else
        edit_classifications(&edit, data);
}
