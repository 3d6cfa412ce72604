#include "vocabulary.h"

#include "../support/text.h"

#include <stdlib.h>

static nt_status index_tokens(nt_vocabulary *vocabulary)
{
    nt_trie_key *keys = calloc(vocabulary->size, sizeof *keys);
    if (!keys)
        return NT_NO_MEMORY;
    size_t count = 0;
    for (size_t id = 0; id < vocabulary->size; id++) {
        uint32_t start = vocabulary->starts[id], length = vocabulary->starts[id + 1] - start;
        if (length > 0)
            keys[count++] = (nt_trie_key){vocabulary->bytes + start, length, (int32_t)id};
        if (length > vocabulary->longest)
            vocabulary->longest = length;
    }
    nt_status status = nt_trie_open(&vocabulary->trie, keys, count, vocabulary->size);
    free(keys);
    return status;
}

/* What a vocabulary is made from. The ids past the last of the tokens have no bytes. */
typedef struct source {
    const nt_token *tokens;
    size_t count;
    const char *separator;
} source;

/* Copy each text after the separator. is_end is a mask of the tokens to leave out. */
static nt_status copy_texts(nt_vocabulary *vocabulary, source from, const uint32_t *is_end)
{
    nt_text all = {0};
    bool fits = true;
    for (size_t id = 0; id < vocabulary->size && fits; id++) {
        bool has_text = id < from.count && !from.tokens[id].is_special && !NT_MASK_HAS(is_end, id);
        size_t length = has_text ? from.tokens[id].length : 0;
        fits = length < INT32_MAX && all.length + length < INT32_MAX;
        if (length > 0 && fits) {
            nt_text_add(&all, from.separator);
            nt_text_add_bytes(&all, from.tokens[id].bytes, length);
        }
        vocabulary->starts[id + 1] = (uint32_t)all.length;
    }
    vocabulary->bytes = nt_text_take(&all);
    return !fits ? NT_INVALID : vocabulary->bytes ? NT_OK : NT_NO_MEMORY;
}

static nt_status make_vocabulary(source from, size_t size, const int32_t *end_tokens,
                                 size_t end_count, nt_vocabulary **vocabulary)
{
    *vocabulary = NULL;
    if (!from.tokens || size == 0 || size > INT32_MAX || (end_count > 0 && !end_tokens))
        return NT_INVALID;
    for (size_t i = 0; i < end_count; i++)
        if (end_tokens[i] < 0 || (size_t)end_tokens[i] >= size)
            return NT_INVALID;
    nt_vocabulary *made = calloc(1, sizeof *made);
    if (!made)
        return NT_NO_MEMORY;
    made->size = size;
    made->end_count = end_count;
    made->starts = calloc(size + 1, sizeof *made->starts);
    made->end_tokens = calloc(end_count + 1, sizeof *made->end_tokens);
    uint32_t *is_end = calloc(NT_MASK_WORDS(size), sizeof *is_end);
    nt_status status = NT_NO_MEMORY;
    if (made->starts && made->end_tokens && is_end) {
        for (size_t i = 0; i < end_count; i++) {
            made->end_tokens[i] = end_tokens[i];
            nt_mask_allow(is_end, end_tokens[i]);
        }
        status = copy_texts(made, from, is_end);
    }
    free(is_end);
    if (status == NT_OK)
        status = index_tokens(made);
    if (status == NT_OK)
        *vocabulary = made;
    else
        nt_vocabulary_free(made);
    return status;
}

nt_status nt_vocabulary_new(const nt_token *tokens, size_t vocab_size, const int32_t *end_tokens,
                            size_t end_count, nt_vocabulary **vocabulary)
{
    return make_vocabulary((source){tokens, vocab_size, ""}, vocab_size, end_tokens, end_count,
                           vocabulary);
}

nt_status nt_vocabulary_from_model(const nt_model *model, nt_vocabulary **vocabulary)
{
    source from = {.separator = nt_model_separator(model)};
    from.tokens = nt_model_vocabulary(model, &from.count);
    size_t end_count;
    const int32_t *ends = nt_model_ends(model, &end_count);
    return make_vocabulary(from, nt_model_vocab_size(model), ends, end_count, vocabulary);
}

void nt_vocabulary_free(nt_vocabulary *vocabulary)
{
    if (!vocabulary)
        return;
    nt_trie_close(&vocabulary->trie);
    free(vocabulary->end_tokens);
    free(vocabulary->starts);
    free(vocabulary->bytes);
    free(vocabulary);
}
