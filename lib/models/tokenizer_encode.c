/* Turning pieces of text into tokens.
 *
 * Searching a piece afresh for its best pair after each merge would take quadratic time, and one
 * piece may be a megabyte without a space. So its tokens form a linked list, in which a merge
 * touches only its neighbours, and the pairs that could merge wait in a heap. */
#include "../support/fail.h"
#include "../support/grow.h"
#include "tokenizer_state.h"
#include <stdlib.h>

enum {
    NOWHERE = -1
};

typedef struct list_node {
    int32_t id; /* NT_NO_ID once it has been merged into the node before it */
    int32_t before, after;
} list_node;

/* A pair that could merge is a rank above the place of its left node, in one number. The smallest
 * is then the pair of lowest rank, and of equals, the leftmost. */
typedef uint64_t waiting_pair;

typedef struct encoder {
    const nt_tokenizer *tokenizer;
    list_node *nodes;
    waiting_pair *heap; /* entry i is no larger than entries 2i + 1 and 2i + 2 */
    size_t waiting;
} encoder;

nt_status nt_tokens_add(nt_tokens *tokens, int32_t id)
{
    int32_t *ids = nt_grow(tokens->ids, tokens->count, &tokens->capacity, sizeof *ids);
    if (!ids)
        return NT_NO_MEMORY;
    tokens->ids = ids;
    tokens->ids[tokens->count++] = id;
    return NT_OK;
}

static void heap_push(encoder *e, waiting_pair pair)
{
    size_t at = e->waiting++;
    for (; at > 0 && e->heap[(at - 1) / 2] > pair; at = (at - 1) / 2)
        e->heap[at] = e->heap[(at - 1) / 2];
    e->heap[at] = pair;
}

static waiting_pair heap_pop(encoder *e)
{
    waiting_pair smallest = e->heap[0], last = e->heap[--e->waiting];
    size_t at = 0;
    for (size_t child = 1; child < e->waiting; at = child, child = 2 * child + 1) {
        child += child + 1 < e->waiting && e->heap[child + 1] < e->heap[child];
        if (last <= e->heap[child])
            break;
        e->heap[at] = e->heap[child];
    }
    e->heap[at] = last;
    return smallest;
}

/* The rank of the pair that now begins at a node, or -1. */
static int32_t rank_at(const encoder *e, int32_t place)
{
    if (place == NOWHERE || e->nodes[place].id == NT_NO_ID || e->nodes[place].after == NOWHERE)
        return -1;
    return nt_tokenizer_rank(e->tokenizer, e->nodes[place].id, e->nodes[e->nodes[place].after].id);
}

static void enqueue(encoder *e, int32_t place)
{
    int32_t rank = rank_at(e, place);
    if (rank >= 0)
        heap_push(e, (uint64_t)rank << 32 | (uint64_t)place);
}

static void merge_all(encoder *e)
{
    while (e->waiting > 0) {
        waiting_pair pair = heap_pop(e);
        int32_t rank = (int32_t)(pair >> 32), place = (int32_t)(pair & UINT32_MAX);
        if (rank_at(e, place) != rank)
            continue; /* while it waited, one of its two tokens merged with another */
        list_node *left = &e->nodes[place], *right = &e->nodes[left->after];
        left->id = e->tokenizer->merges[rank].merged;
        right->id = NT_NO_ID;
        left->after = right->after;
        if (left->after != NOWHERE)
            e->nodes[left->after].before = place;
        enqueue(e, left->before);
        enqueue(e, place);
    }
}

static nt_status encode_piece(encoder *e, const char *bytes, size_t length, nt_tokens *tokens)
{
    const nt_tokenizer *tokenizer = e->tokenizer;
    if (tokenizer->keeps_whole_pieces) {
        int32_t whole = nt_tokenizer_find(tokenizer, bytes, length);
        if (whole != NT_NO_ID && !tokenizer->tokens[whole].is_special)
            return nt_tokens_add(tokens, whole);
    }
    int32_t count = 0;
    for (size_t i = 0; i < length; i++) {
        int32_t id = tokenizer->of_byte[(unsigned char)bytes[i]];
        if (id == NT_NO_ID)
            continue;
        e->nodes[count] = (list_node){id, count - 1, NOWHERE};
        if (count > 0) {
            e->nodes[count - 1].after = count;
            enqueue(e, count - 1);
        }
        count++;
    }
    merge_all(e);
    nt_status status = NT_OK;
    for (int32_t at = count ? 0 : NOWHERE; at != NOWHERE && status == NT_OK;
         at = e->nodes[at].after)
        status = nt_tokens_add(tokens, e->nodes[at].id);
    return status;
}

nt_status nt_tokenizer_encode(const nt_tokenizer *tokenizer, const char *text, size_t length,
                              nt_specials specials, nt_tokens *tokens, nt_error *error)
{
    nt_piece *pieces;
    size_t count, longest = 1, had = tokens->count;
    nt_status status =
        nt_tokenizer_split(tokenizer, text, length, specials, &pieces, &count, error);
    if (status != NT_OK)
        return status;
    for (size_t i = 0; i < count; i++)
        longest = pieces[i].length > longest ? pieces[i].length : longest;
    /* The heap starts with under one pair for each byte. A merge takes one out and puts two in. */
    encoder e = {.tokenizer = tokenizer,
                 .nodes = malloc(longest * sizeof *e.nodes),
                 .heap = malloc(2 * longest * sizeof *e.heap)};
    status = e.nodes && e.heap ? NT_OK : NT_NO_MEMORY;
    for (size_t i = 0; i < count && status == NT_OK; i++)
        status = pieces[i].added != NT_NO_ID
                     ? nt_tokens_add(tokens, pieces[i].added)
                     : encode_piece(&e, text + pieces[i].start, pieces[i].length, tokens);
    if (status != NT_OK)
        tokens->count = had;
    free(e.heap);
    free(e.nodes);
    free(pieces);
    return nt_plainly(error, status);
}
