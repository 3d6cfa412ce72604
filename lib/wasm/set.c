/* Turns a packet back into a row of logits or a model. */
#include "set.h"

#include <nextok/rank.h>
#include <stdlib.h>
#include <string.h>

/* Reading past the end gives zeroes and empty texts, and sets `broken`. */
struct cursor {
    const char *at;
    size_t left;
    bool broken;
};

static void take(struct cursor *cursor, void *into, size_t size)
{
    cursor->broken |= size > cursor->left;
    if (cursor->broken)
        return;
    memcpy(into, cursor->at, size);
    cursor->at += size;
    cursor->left -= size;
}

static uint32_t take_count(struct cursor *cursor, size_t most)
{
    uint32_t count = 0;
    take(cursor, &count, sizeof count);
    cursor->broken |= count > most;
    return cursor->broken ? 0 : count;
}

static double take_number(struct cursor *cursor)
{
    double number = 0;
    take(cursor, &number, sizeof number);
    return number;
}

static const char *take_text(struct cursor *cursor)
{
    const char *text = cursor->at, *end = memchr(text, 0, cursor->left);
    cursor->broken |= !end;
    if (!end)
        return "";
    cursor->left -= (size_t)(end + 1 - text);
    cursor->at = end + 1;
    return text;
}

static bool read_row(struct set *set, struct cursor *cursor)
{
    size_t n = set->n = take_count(cursor, cursor->left / sizeof(float));
    if (n == 0)
        return false;
    set->logits = calloc(n, sizeof *set->logits);
    set->order = calloc(n, sizeof *set->order);
    set->before = calloc(n, sizeof *set->before);
    set->after = calloc(n, sizeof *set->after);
    set->seen_by_top_p = calloc(n, sizeof *set->seen_by_top_p);
    if (!set->logits || !set->order || !set->before || !set->after || !set->seen_by_top_p)
        return false;
    take(cursor, set->logits, n * sizeof *set->logits);
    for (size_t i = 0; i < n; i++)
        set->before[i] = set->logits[i];
    return nt_rank(set->before, n, set->order) == NT_OK;
}

static bool read_tree(struct set *set, struct cursor *cursor)
{
    size_t n = take_count(cursor, cursor->left);
    nt_branch *branches = calloc(n + 1, sizeof *branches);
    for (size_t i = 0; branches && i < n; i++) {
        branches[i].parent = (size_t)take_count(cursor, i) - 1;
        branches[i].is_end = take_count(cursor, 1);
        branches[i].logprob = take_number(cursor);
        branches[i].text = take_text(cursor);
    }
    bool made = branches && nt_tree_model_new(NULL, NULL, branches, n, &set->model) == NT_OK;
    free(branches);
    return made;
}

static bool read_grammar(struct set *set, struct cursor *cursor)
{
    nt_grammar *grammar = &set->grammar;
    grammar->sentences = take_count(cursor, NT_GRAMMAR_MAX_SENTENCES);
    grammar->seed = take_count(cursor, UINT32_MAX);
    grammar->seed |= (uint64_t)take_count(cursor, UINT32_MAX) << 32;
    grammar->mix = take_number(cursor);
    grammar->start[0] = take_text(cursor);
    grammar->start[1] = take_text(cursor);
    grammar->slot_count = take_count(cursor, NT_GRAMMAR_MAX_SLOTS);
    grammar->slots = set->slots;
    for (size_t s = 0; s < grammar->slot_count; s++) {
        size_t n = take_count(cursor, NT_GRAMMAR_MAX_WORDS);
        set->slots[s] = (nt_slot){n, set->words[s], set->shares[s]};
        for (size_t i = 0; i < n; i++) {
            set->words[s][i] = take_text(cursor);
            set->shares[s][i] = take_number(cursor);
        }
    }
    if (nt_counting_model_new(grammar, &set->model) != NT_OK)
        return false;
    size_t slots = grammar->slot_count;
    while (set->first_slot < slots &&
           !nt_grammar_allows(grammar, set->first_slot + 2 * slots - 2, grammar->start, 2))
        set->first_slot++;
    return true;
}

struct set *set_open(char *packet, size_t size)
{
    struct set *set = calloc(1, sizeof *set);
    if (!set) {
        free(packet);
        return NULL;
    }
    struct cursor cursor = {packet, size, false};
    set->packet = packet;
    set->kind = (enum packet_kind)take_count(&cursor, PACKET_GRAMMAR);
    bool made = set->kind == PACKET_ROW    ? read_row(set, &cursor)
                : set->kind == PACKET_TREE ? read_tree(set, &cursor)
                                           : read_grammar(set, &cursor);
    if (!made || cursor.broken) {
        set_close(set);
        return NULL;
    }
    if (set->model)
        set->n = nt_model_vocab_size(set->model);
    return set;
}

void set_close(struct set *set)
{
    if (!set)
        return;
    nt_model_free(set->model);
    free(set->seen_by_top_p);
    free(set->after);
    free(set->before);
    free(set->order);
    free(set->logits);
    free(set->packet);
    free(set);
}

nt_status set_sampler(const struct set *set, enum packet_kind kind, const nt_params *params,
                      uint32_t seed, nt_sampler **sampler)
{
    *sampler = NULL;
    return set->kind == kind ? nt_sampler_new(params, set->n, seed, sampler) : NT_INVALID;
}
