/* Reading tokenizer.json. Whatever would change the ids and is not built here is refused by name.
 */
#include "../support/fail.h"
#include "../support/json.h"
#include "../support/text.h"
#include "tokenizer_state.h"
#include <stdlib.h>
#include <string.h>

/* How GPT-2 cut text into words, which is what "use_regex" asks for. */
#define WORDS "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"

#define DAMAGED(r, ...) NT_FAIL((r)->error, NT_BAD_DATA, __VA_ARGS__)
#define UNSUPPORTED(r, what, ...) DAMAGED(r, what " is not supported", __VA_ARGS__)

enum {
    ALPHABET = 256 + 68
};

typedef struct reader {
    nt_tokenizer *tokenizer;
    int16_t byte_of[ALPHABET]; /* by code point; -1 if it stands for no byte */
    size_t id_limit;
    char *unused;  /* the rest of tokenizer->bytes */
    char *scratch; /* room for any token */
    size_t longest;
    bool has_byte_level;
    nt_error *error;
} reader;

static bool is_on(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static bool is_a(const json_t *object, const char *type)
{
    return strcmp(nt_json_text(object, "type"), type) == 0;
}

/* The file spells every byte as a character that can be seen. Those that Latin-1 can show stand for
 * themselves, and the other 68 take the code points from 256 on: a space is Ġ and a newline Ċ. */
static void make_alphabet(reader *r)
{
    int16_t next = 256;
    for (int16_t byte = 0; byte < 256; byte++) {
        bool is_seen = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        r->byte_of[byte] = (int16_t)(is_seen ? byte : -1);
        if (!is_seen)
            r->byte_of[next++] = byte;
    }
}

/* Write the bytes that size bytes of such characters stand for. Returns how many, or 0 if one of
 * the characters stands for none. */
static size_t unspell(const reader *r, const char *spelt, size_t size, char *bytes)
{
    size_t length = 0;
    for (const char *end = spelt + size; spelt < end;) {
        uint32_t code = (unsigned char)*spelt;
        size_t step = code < 0x80 ? 1 : nt_utf8_next(spelt, &code);
        if (step == 0 || code >= ALPHABET || r->byte_of[code] < 0)
            return 0;
        bytes[length++] = (char)r->byte_of[code];
        spelt += step;
    }
    return length;
}

/* Make the length bytes at r->unused a token. An added token may repeat one of the vocabulary. */
static nt_status add_token(reader *r, const json_t *number, size_t length, int32_t *id)
{
    nt_tokenizer *t = r->tokenizer;
    json_int_t value = json_is_integer(number) ? json_integer_value(number) : -1;
    if (value < 0 || (uint64_t)value >= r->id_limit)
        return DAMAGED(r, "a token's id is not a whole number from 0 to %zu", r->id_limit - 1);
    *id = (int32_t)value;
    nt_token *token = &t->tokens[*id];
    if (length == 0)
        return DAMAGED(r, "token %d is empty", *id);
    if (token->bytes && (token->length != length || memcmp(token->bytes, r->unused, length) != 0))
        return DAMAGED(r, "two tokens have the id %d", *id);
    *token = (nt_token){r->unused, length, false};
    r->unused[length] = '\0';
    r->unused += length + 1;
    if ((size_t)*id >= t->token_count)
        t->token_count = (size_t)*id + 1;
    int32_t *slot = nt_slot_of_bytes(t, token->bytes, length);
    if (*slot == 0)
        *slot = *id + 1;
    return NT_OK;
}

static nt_status read_added_token(reader *r, const json_t *entry)
{
    const char *content = nt_json_text(entry, "content");
    if (is_on(entry, "lstrip") || is_on(entry, "rstrip") || is_on(entry, "single_word"))
        return UNSUPPORTED(r, "lstrip, rstrip or single_word, which the token %s has,", content);
    size_t length = strlen(content);
    memcpy(r->unused, content, length);
    int32_t id;
    nt_status status = add_token(r, json_object_get(entry, "id"), length, &id);
    if (status != NT_OK)
        return status;
    r->tokenizer->tokens[id].is_special = is_on(entry, "special");
    nt_added *added = &r->tokenizer->added[is_on(entry, "normalized")];
    added->ids[added->count++] = id;
    added->begins_with[(unsigned char)*content] = true;
    return NT_OK;
}

static nt_status make_room(reader *r, json_t *vocab, const json_t *added)
{
    nt_tokenizer *t = r->tokenizer;
    size_t count = json_object_size(vocab) + json_array_size(added), bytes = count;
    if (json_object_size(vocab) == 0)
        return DAMAGED(r, "has no vocabulary");
    if (json_array_size(added) > NT_MOST_ADDED)
        return DAMAGED(r, "has over %d added tokens", NT_MOST_ADDED);
    for (void *at = json_object_iter(vocab); at; at = json_object_iter_next(vocab, at)) {
        size_t length = strlen(json_object_iter_key(at));
        bytes += length;
        r->longest = length > r->longest ? length : r->longest;
    }
    for (size_t i = 0; i < json_array_size(added); i++)
        bytes += strlen(nt_json_text(json_array_get(added, i), "content"));
    r->id_limit = 2 * count; /* ids may leave gaps */
    t->tokens = calloc(r->id_limit, sizeof *t->tokens);
    r->unused = t->bytes = malloc(bytes);
    r->scratch = malloc(r->longest + 1);
    bool has_room = nt_index_new(&t->by_bytes, count) && t->tokens && t->bytes && r->scratch;
    return has_room ? NT_OK : nt_plainly(r->error, NT_NO_MEMORY);
}

static nt_status read_tokens(reader *r, json_t *vocab, const json_t *added)
{
    nt_tokenizer *t = r->tokenizer;
    nt_status status = make_room(r, vocab, added);
    for (void *at = json_object_iter(vocab); at && status == NT_OK;
         at = json_object_iter_next(vocab, at)) {
        const char *spelt = json_object_iter_key(at);
        size_t size = strlen(spelt), length = unspell(r, spelt, size, r->unused);
        if (length == 0) /* the name of an added token, which is spelt as it is */
            memcpy(r->unused, spelt, length = size);
        int32_t id;
        status = add_token(r, json_object_iter_value(at), length, &id);
    }
    for (int byte = 0; byte < 256 && status == NT_OK; byte++)
        t->of_byte[byte] = nt_tokenizer_find(t, &(char){(char)byte}, 1);
    for (size_t i = 0; i < json_array_size(added) && status == NT_OK; i++)
        status = read_added_token(r, json_array_get(added, i));
    for (size_t id = 0; id < t->token_count; id++)
        if (!t->tokens[id].bytes)
            t->tokens[id] = (nt_token){"", 0, true};
    return status;
}

/* A merge is "left right", or in newer files ["left", "right"]. */
static bool read_merge(const reader *r, const json_t *entry, nt_merge *merge)
{
    const char *left = json_string_value(json_array_get(entry, 0)),
               *right = json_string_value(json_array_get(entry, 1));
    size_t left_size = left ? strlen(left) : 0;
    if (json_is_string(entry)) {
        left = json_string_value(entry);
        left_size = strcspn(left, " ");
        right = left[left_size] ? left + left_size + 1 : NULL;
    }
    if (!left || !right || left_size + strlen(right) > r->longest)
        return false;
    size_t first = unspell(r, left, left_size, r->scratch);
    size_t second = unspell(r, right, strlen(right), r->scratch + first);
    *merge = (nt_merge){nt_tokenizer_find(r->tokenizer, r->scratch, first),
                        nt_tokenizer_find(r->tokenizer, r->scratch + first, second),
                        nt_tokenizer_find(r->tokenizer, r->scratch, first + second)};
    return merge->left != NT_NO_ID && merge->right != NT_NO_ID && merge->merged != NT_NO_ID;
}

static nt_status read_merges(reader *r, const json_t *list)
{
    nt_tokenizer *t = r->tokenizer;
    if (!json_is_array(list))
        return DAMAGED(r, "has no list of merges");
    t->merge_count = json_array_size(list);
    t->merges = calloc(t->merge_count + 1, sizeof *t->merges);
    if (!t->merges || !nt_index_new(&t->by_pair, t->merge_count))
        return nt_plainly(r->error, NT_NO_MEMORY);
    for (size_t rank = 0; rank < t->merge_count; rank++) {
        nt_merge *merge = &t->merges[rank];
        if (!read_merge(r, json_array_get(list, rank), merge))
            return DAMAGED(r, "merge %zu is not two tokens that join to make a third", rank + 1);
        if (t->tokens[merge->merged].is_special)
            return DAMAGED(r, "merge %zu lets plain text forge the special token %s", rank + 1,
                           t->tokens[merge->merged].bytes);
        *nt_slot_of_pair(t, merge->left, merge->right) = (int32_t)rank + 1;
    }
    return NT_OK;
}

static nt_status check_bytes(const reader *r, const json_t *model)
{
    const nt_tokenizer *t = r->tokenizer;
    bool has_fallback = *nt_json_text(model, "unk_token") || is_on(model, "byte_fallback");
    for (unsigned byte = 0; byte < 256; byte++) {
        if (t->of_byte[byte] == NT_NO_ID && has_fallback)
            return UNSUPPORTED(r, "unk_token or byte_fallback, for the missing byte 0x%02X,", byte);
        if (t->of_byte[byte] != NT_NO_ID && t->tokens[t->of_byte[byte]].is_special)
            return DAMAGED(r, "plain text could forge the special token that is byte 0x%02X", byte);
    }
    return NT_OK;
}

static nt_status read_pre_tokenizer(reader *r, const json_t *step)
{
    const char *pattern = nt_json_text(json_object_get(step, "pattern"), "Regex");
    if (is_a(step, "Sequence")) {
        const json_t *steps = json_object_get(step, "pretokenizers");
        nt_status status = NT_OK;
        for (size_t i = 0; i < json_array_size(steps) && status == NT_OK; i++)
            status = read_pre_tokenizer(r, json_array_get(steps, i));
        return status;
    }
    if (r->has_byte_level)
        return UNSUPPORTED(r, "the pre-tokenizer \"%s\" after ByteLevel",
                           nt_json_text(step, "type"));
    if (is_a(step, "ByteLevel")) {
        r->has_byte_level = true;
        if (is_on(step, "add_prefix_space"))
            return UNSUPPORTED(r, "%s", "add_prefix_space");
        if (json_is_false(json_object_get(step, "use_regex")))
            return NT_OK;
        pattern = WORDS;
    } else if (is_a(step, "Digits")) {
        pattern = is_on(step, "individual_digits") ? "\\p{N}" : "\\p{N}+";
    } else if (!is_a(step, "Split")) {
        return UNSUPPORTED(r, "the pre-tokenizer \"%s\"", nt_json_text(step, "type"));
    } else if (!*pattern || strcmp(nt_json_text(step, "behavior"), "Isolated") != 0) {
        return UNSUPPORTED(r, "%s", "a Split that does not isolate the matches of a Regex");
    }
    return nt_tokenizer_add_pattern(r->tokenizer, pattern, r->error);
}

/* The one thing that may be done after encoding is to put a token before the text. */
static nt_status read_post_processor(reader *r, const json_t *step)
{
    if (!json_is_object(step) || is_a(step, "ByteLevel"))
        return NT_OK;
    if (is_a(step, "Sequence")) {
        const json_t *steps = json_object_get(step, "processors");
        nt_status status = NT_OK;
        for (size_t i = 0; i < json_array_size(steps) && status == NT_OK; i++)
            status = read_post_processor(r, json_array_get(steps, i));
        return status;
    }
    if (!is_a(step, "TemplateProcessing"))
        return UNSUPPORTED(r, "the post-processor \"%s\"", nt_json_text(step, "type"));
    const json_t *parts = json_object_get(step, "single");
    if (json_array_size(parts) == 1)
        return NT_OK;
    const char *name =
        nt_json_text(json_object_get(json_array_get(parts, 0), "SpecialToken"), "id");
    r->tokenizer->start = nt_tokenizer_find(r->tokenizer, name, strlen(name));
    if (json_array_size(parts) != 2 || r->tokenizer->start == NT_NO_ID)
        return UNSUPPORTED(r, "%s", "a post-processor that adds more than a first token");
    return NT_OK;
}

static nt_status check_kind(const reader *r, const json_t *root)
{
    const json_t *model = json_object_get(root, "model"),
                 *normalizer = json_object_get(root, "normalizer");
    if (!json_is_object(model))
        return DAMAGED(r, "has no \"model\", so it is not a tokenizer");
    if (*nt_json_text(model, "type") && !is_a(model, "BPE"))
        return DAMAGED(r, "is a %s tokenizer, and only byte-level BPE is supported",
                       nt_json_text(model, "type"));
    if (json_is_object(normalizer) &&
        (!is_a(normalizer, "Sequence") ||
         json_array_size(json_object_get(normalizer, "normalizers")) > 0))
        return UNSUPPORTED(r, "the normalizer \"%s\"", nt_json_text(normalizer, "type"));
    if (json_number_value(json_object_get(model, "dropout")) > 0 ||
        *nt_json_text(model, "continuing_subword_prefix") ||
        *nt_json_text(model, "end_of_word_suffix"))
        return UNSUPPORTED(r, "%s", "dropout, continuing_subword_prefix or end_of_word_suffix");
    return NT_OK;
}

nt_status nt_tokenizer_from_json(json_t *root, nt_tokenizer **tokenizer, nt_error *error)
{
    *tokenizer = NULL;
    reader r = {.tokenizer = calloc(1, sizeof *r.tokenizer), .error = error};
    if (!r.tokenizer)
        return nt_plainly(error, NT_NO_MEMORY);
    const json_t *model = json_object_get(root, "model"),
                 *pre_tokenizer = json_object_get(root, "pre_tokenizer");
    r.tokenizer->start = NT_NO_ID;
    r.tokenizer->keeps_whole_pieces = is_on(model, "ignore_merges");
    make_alphabet(&r);
    nt_status status = check_kind(&r, root);
    if (status == NT_OK && json_is_object(pre_tokenizer))
        status = read_pre_tokenizer(&r, pre_tokenizer);
    if (status == NT_OK && !r.has_byte_level)
        status = DAMAGED(&r, "has no ByteLevel step, and only byte-level BPE is supported");
    if (status == NT_OK)
        status =
            read_tokens(&r, json_object_get(model, "vocab"), json_object_get(root, "added_tokens"));
    if (status == NT_OK)
        status = check_bytes(&r, model);
    if (status == NT_OK)
        status = read_merges(&r, json_object_get(model, "merges"));
    if (status == NT_OK)
        status = read_post_processor(&r, json_object_get(root, "post_processor"));
    free(r.scratch);
    if (status == NT_OK)
        *tokenizer = r.tokenizer;
    else
        nt_tokenizer_free(r.tokenizer);
    return status;
}

nt_status nt_tokenizer_open(const char *path, nt_tokenizer **tokenizer, nt_error *error)
{
    *tokenizer = NULL;
    json_t *root;
    nt_status status = nt_json_load(path, 0, &root, error);
    if (status != NT_OK)
        return status;
    nt_error cause;
    status = nt_tokenizer_from_json(root, tokenizer, &cause);
    json_decref(root);
    return status == NT_OK ? NT_OK : NT_FAIL(error, status, "%s: %s", path, cause.message);
}
