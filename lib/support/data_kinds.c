#include "data_kinds.h"
#include "text.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Published shares are rounded, and may add up to a little over 1. */
#define MOST_COVERED 1.01

static bool check_total(nt_reader *reader, const nt_place *place, const char *key, double total)
{
    return total <= MOST_COVERED ||
           nt_reader_fail(reader, place,
                          "the probabilities in \"%s\" add up to %g, which is over 1", key, total);
}

static const char *read_spelling(nt_reader *reader, const nt_place *place, const json_t *value)
{
    if (json_is_string(value))
        return json_string_value(value);
    char *text;
    if (nt_json_to_token(value, &text) != NT_BAD_DATA)
        return nt_reader_keep(reader, text);
    nt_reader_fail(reader, place,
                   "a \"token\" is needed, as text or a list of bytes from 1 to 255");
    return NULL;
}

/* A distribution's tokens may go unnamed. */
static const char *read_label(nt_reader *reader, const nt_place *place, const json_t *value)
{
    if (!json_is_null(value))
        return read_spelling(reader, place, value);
    nt_text label = {0};
    nt_text_format(&label, "#%zu", place->index + 1);
    return nt_reader_keep(reader, nt_text_take(&label));
}

static bool read_logprob(nt_reader *reader, const nt_place *place, const json_t *item,
                         double *logprob)
{
    if (!json_object_get(item, "p") == !json_object_get(item, "logprob"))
        return nt_reader_fail(reader, place, "give either \"p\" or \"logprob\"");
    if (!json_object_get(item, "p"))
        return nt_reader_number(reader, place, item, "logprob", -INFINITY, 0, logprob);
    bool ok = nt_reader_number(reader, place, item, "p", 0, 1, logprob);
    *logprob = log(*logprob);
    return ok;
}

static bool is_end(const json_t *item)
{
    return json_is_true(json_object_get(item, "end"));
}

static bool read_listed_tokens(nt_reader *reader)
{
    const json_t *list = nt_reader_list(reader, NULL, reader->root, "tokens");
    if (!list)
        return false;
    size_t n = json_array_size(list);
    double *logits = nt_reader_keep(reader, calloc(n, sizeof *logits));
    const char **labels = nt_reader_keep(reader, calloc(n, sizeof *labels));
    bool is_logprobs = !json_object_get(json_array_get(list, 0), "logit");
    double total = 0;
    for (size_t i = 0; logits && labels && i < n; i++) {
        nt_place place = {NULL, "tokens", i};
        json_t *item = json_array_get(list, i);
        if (!nt_reader_object(reader, &place, item, " token end logit logprob p "))
            return false;
        bool has_share = json_object_get(item, "p") || json_object_get(item, "logprob");
        if (is_logprobs ? json_object_get(item, "logit") != NULL : has_share)
            return nt_reader_fail(reader, &place,
                                  "either every token has a \"logit\", or none has");
        labels[i] =
            is_end(item) ? NT_END_TEXT : read_label(reader, &place, json_object_get(item, "token"));
        if (!labels[i] || !(is_logprobs ? read_logprob(reader, &place, item, &logits[i])
                                        : nt_reader_number(reader, &place, item, "logit", -1e30,
                                                           1e30, &logits[i])))
            return false;
        total += is_logprobs ? exp(logits[i]) : 0;
    }
    reader->data.distribution =
        (nt_distribution){n, logits, labels, is_logprobs, is_logprobs ? fmin(total, 1) : 1};
    return reader->status == NT_OK && check_total(reader, NULL, "tokens", total);
}

/* The path of the file that key names, which is relative to the data set's folder. */
static const char *beside(nt_reader *reader, const char *key)
{
    const char *name = nt_reader_text(reader, NULL, reader->root, key, NULL);
    if (!name)
        return NULL;
    const char *path = reader->data.path, *slash = strrchr(path, '/');
    nt_text text = {0};
    nt_text_add_bytes(&text, path, slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0);
    nt_text_add(&text, name);
    return nt_reader_keep(reader, nt_text_take(&text));
}

/* The names go into the root, which keeps them alive. */
static const json_t *read_vocabulary(nt_reader *reader, size_t n)
{
    const char *path = beside(reader, "vocabulary");
    json_t *names;
    if (!path || (reader->status = nt_json_load(path, 0, &names, reader->error)) != NT_OK)
        return NULL;
    json_object_set_new(reader->root, "vocabulary", names);
    if (json_array_size(names) == n)
        return names;
    nt_reader_fail(reader, NULL, "%s lists %zu tokens, but there are %zu logits", path,
                   json_array_size(names), n);
    return NULL;
}

static bool read_whole_vocabulary(nt_reader *reader)
{
    if (json_object_get(reader->root, "tokens") ||
        !json_is_string(json_object_get(reader->root, "logits")))
        return nt_reader_fail(
            reader, NULL, "\"logits\" names a .npy file; list numbers under \"tokens\" instead");
    const char *path = beside(reader, "logits");
    double *logits;
    size_t n;
    if (!path || (reader->status = nt_npy_read(path, &logits, &n, reader->error)) != NT_OK ||
        !nt_reader_keep(reader, logits))
        return false;
    const json_t *names =
        json_object_get(reader->root, "vocabulary") ? read_vocabulary(reader, n) : NULL;
    const char **labels = nt_reader_keep(reader, calloc(n, sizeof *labels));
    for (size_t i = 0; reader->status == NT_OK && i < n; i++) {
        if (!(logits[i] <= 1e30))
            return nt_reader_fail(reader, NULL, "logit %zu of %s is %g", i, path, logits[i]);
        labels[i] = read_label(reader, &(nt_place){NULL, "vocabulary", i},
                               names ? json_array_get(names, i) : json_null());
    }
    reader->data.distribution = (nt_distribution){n, logits, labels, false, 1};
    return reader->status == NT_OK;
}

bool nt_read_distribution(nt_reader *reader)
{
    if (!(json_object_get(reader->root, "logits") ? read_whole_vocabulary(reader)
                                                  : read_listed_tokens(reader)))
        return false;
    const nt_distribution *row = &reader->data.distribution;
    for (size_t i = 0; row->logits && i < row->n; i++)
        if (isfinite(row->logits[i]))
            return true;
    return nt_reader_fail(reader, NULL, "every token has probability 0");
}

static size_t count_branches(const json_t *node)
{
    const json_t *list = json_object_get(node, "next");
    size_t count = json_array_size(list);
    for (size_t i = 0; i < json_array_size(list); i++)
        count += count_branches(json_array_get(list, i));
    return count;
}

/* Note text in the object `seen`. Its keys must be UTF-8, which a token need not be. */
static bool is_new(nt_reader *reader, const nt_place *place, json_t *seen, const char *text)
{
    if (json_object_get(seen, text))
        return nt_reader_fail(reader, place, "\"%s\" is listed twice", text);
    json_object_set_new_nocheck(seen, text, json_null());
    return true;
}

static bool read_children(nt_reader *reader, const nt_place *up, const json_t *node, size_t parent,
                          nt_branch *branches)
{
    const json_t *list = json_object_get(node, "next");
    if (up && (!list || (json_is_array(list) && json_array_size(list) == 0)))
        return true;
    if (is_end(node))
        return nt_reader_fail(reader, up, "nothing can follow the end token");
    bool ok = nt_reader_list(reader, up, node, "next") != NULL;
    json_t *seen = json_array_size(list) > 1 ? json_object() : NULL;
    double total = 0;
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        nt_place place = {up, "next", i};
        json_t *item = json_array_get(list, i);
        size_t index = reader->data.branch_count++;
        nt_branch *branch = &branches[index];
        branch->parent = parent;
        branch->is_end = is_end(item);
        if (nt_reader_object(reader, &place, item, " token end logprob p next "))
            branch->text = branch->is_end
                               ? NT_END_TEXT
                               : read_spelling(reader, &place, json_object_get(item, "token"));
        ok = branch->text && is_new(reader, &place, seen, branch->text) &&
             read_logprob(reader, &place, item, &branch->logprob) &&
             read_children(reader, &place, item, index, branches);
        total += exp(branch->logprob);
    }
    json_decref(seen);
    return ok && check_total(reader, up, "next", total);
}

bool nt_read_tree(nt_reader *reader)
{
    nt_branch *branches =
        nt_reader_keep(reader, calloc(count_branches(reader->root) + 1, sizeof *branches));
    reader->data.branches = branches;
    return branches && read_children(reader, NULL, reader->root, NT_PROMPT, branches);
}

/* A slot is a list, not an object, because the order of its words decides what a seed draws.
 * all_words gathers the words of every slot. */
static bool read_slot(nt_reader *reader, const nt_place *place, const json_t *list,
                      json_t *all_words, nt_slot *slot)
{
    size_t n = json_array_size(list);
    const char **words = nt_reader_keep(reader, calloc(n + 1, sizeof *words));
    double *probs = nt_reader_keep(reader, calloc(n + 1, sizeof *probs));
    if (!words || !probs)
        return false;
    *slot = (nt_slot){n, words, probs};
    double total = 0;
    json_t *seen = json_object();
    for (size_t i = 0; reader->status == NT_OK && (i < n || i == 0); i++) {
        if (json_unpack(json_array_get(list, i), "[sF!]", &words[i], &probs[i]) != 0 ||
            probs[i] < 0)
            nt_reader_fail(reader, place,
                           "expected words and shares, like [[\"on\", 0.6], [\"in\", 0.4]]");
        else if (is_new(reader, place, seen, words[i]))
            total += probs[i];
    }
    json_object_update(all_words, seen);
    json_decref(seen);
    if (reader->status != NT_OK)
        return false;
    if (json_object_size(all_words) > NT_GRAMMAR_MAX_WORDS)
        return nt_reader_fail(reader, place, "a grammar may have at most %d words",
                              NT_GRAMMAR_MAX_WORDS);
    return fabs(total - 1) < 1e-6 ||
           nt_reader_fail(reader, place, "the shares add up to %.8g, not 1", total);
}

bool nt_read_grammar(nt_reader *reader)
{
    nt_grammar *grammar = &reader->data.grammar;
    const json_t *root = reader->root, *list = nt_reader_list(reader, NULL, root, "slots");
    double sentences, seed;
    if (!list ||
        !nt_reader_number(reader, NULL, root, "sentences", 1, NT_GRAMMAR_MAX_SENTENCES,
                          &sentences) ||
        !nt_reader_number(reader, NULL, root, "seed", 0, 1e15, &seed) ||
        !nt_reader_number(reader, NULL, root, "mix", 0, 1, &grammar->mix))
        return false;
    if (sentences != floor(sentences) || seed != floor(seed))
        return nt_reader_fail(reader, NULL, "\"sentences\" and \"seed\" must be whole numbers");
    grammar->sentences = (size_t)sentences;
    grammar->seed = (uint64_t)seed;
    grammar->slot_count = json_array_size(list);
    if (grammar->slot_count > NT_GRAMMAR_MAX_SLOTS)
        return nt_reader_fail(reader, NULL, "a grammar may have at most %d slots",
                              NT_GRAMMAR_MAX_SLOTS);

    nt_slot *slots = nt_reader_keep(reader, calloc(grammar->slot_count, sizeof *slots));
    grammar->slots = slots;
    json_t *all_words = json_object();
    bool ok = slots != NULL;
    for (size_t i = 0; ok && i < grammar->slot_count; i++)
        ok = read_slot(reader, &(nt_place){NULL, "slots", i}, json_array_get(list, i), all_words,
                       &slots[i]);
    const json_t *start = json_object_get(root, "start");
    for (size_t i = 0; ok && i < 2; i++) {
        grammar->start[i] = json_string_value(json_array_get(start, i));
        if (json_array_size(start) != 2 || !grammar->start[i] ||
            !json_object_get(all_words, grammar->start[i]))
            ok = nt_reader_fail(reader, NULL, "\"start\" must list two words of the grammar");
    }
    json_decref(all_words);
    if (!ok)
        return false;
    nt_text prompt = {0};
    nt_text_format(&prompt, "%s %s", grammar->start[0], grammar->start[1]);
    reader->data.separator = " ";
    reader->data.prompt = nt_reader_keep(reader, nt_text_take(&prompt));
    return reader->data.prompt != NULL;
}

bool nt_read_classifications(nt_reader *reader)
{
    const json_t *list = nt_reader_list(reader, NULL, reader->root, "items");
    size_t n = json_array_size(list);
    nt_classification *items = nt_reader_keep(reader, calloc(n + 1, sizeof *items));
    for (size_t i = 0; reader->status == NT_OK && i < n; i++) {
        nt_place place = {NULL, "items", i};
        json_t *item = json_array_get(list, i);
        if (!nt_reader_object(reader, &place, item, " text label answer logprob p "))
            return false;
        items[i].text = nt_reader_text(reader, &place, item, "text", NULL);
        items[i].label = nt_reader_text(reader, &place, item, "label", NULL);
        items[i].answer = nt_reader_text(reader, &place, item, "answer", NULL);
        if (items[i].label && items[i].answer &&
            read_logprob(reader, &place, item, &items[i].logprob))
            items[i].correct = strcasecmp(items[i].label, items[i].answer) == 0;
    }
    reader->data.classification_count = n;
    reader->data.classifications = items;
    return reader->status == NT_OK;
}
