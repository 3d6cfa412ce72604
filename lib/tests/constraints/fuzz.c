/* libFuzzer's target for the constraints. An input is
 *
 *     a byte that chooses JSON, a list of choices or an automaton
 *     the language: for JSON a byte of limits, and for the others a line
 *     a vocabulary, with | between its tokens, which is also the order in which to write them
 *
 * An empty token is a rollback. Every mask must equal a plain checker's, which reads the whole text
 * again for each token. */
#include "../json_checker.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 256,
    ROLLBACK = 2,
    STATES = 5,
    CLASSES = 4, /* of bytes, which an automaton tells apart */
    DEPTH = 3
};

typedef enum language_kind {
    KIND_JSON,
    KIND_CHOICES,
    KIND_AUTOMATON,
    KIND_COUNT
} language_kind;

typedef struct rules {
    language_kind kind;
    nt_json_options options;
    char line[MOST_BYTES + 1]; /* padded with zeros */
    const char *choices[MOST_BYTES + 1];
    size_t choice_count;
} rules;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

/* The line is the automaton's table. Its states are far apart, since any 64 bits may be one. */
#define STATE(number) ((uint64_t)((number) % STATES) << 61)

static nt_move step(const void *line, uint64_t state, uint8_t byte)
{
    unsigned entry = ((const uint8_t *)line)[(state >> 61) * CLASSES + byte % CLASSES];
    return (nt_move){(nt_move_kind)(entry % 4), STATE(entry / 4), STATE(entry / 4 / STATES)};
}

static bool is_final(const void *line, uint64_t state)
{
    return ((const uint8_t *)line)[(state >> 61) * CLASSES] >= 0x40;
}

static json_verdict check_automaton(const rules *r, const char *text, size_t length)
{
    uint64_t stack[DEPTH], state = 0;
    size_t depth = 0;
    for (size_t i = 0; i < length; i++) {
        nt_move move = step(r->line, state, (uint8_t)text[i]);
        if (move.kind == NT_MOVE_REFUSE || (move.kind == NT_MOVE_PUSH && depth == DEPTH) ||
            (move.kind == NT_MOVE_POP && depth == 0))
            return TEXT_WRONG;
        if (move.kind == NT_MOVE_PUSH)
            stack[depth++] = move.resume;
        state = move.kind == NT_MOVE_POP ? stack[--depth] : move.state;
    }
    return depth == 0 && is_final(r->line, state) ? TEXT_WHOLE : TEXT_PARTIAL;
}

static json_verdict check_choices(const rules *r, const char *text, size_t length)
{
    json_verdict verdict = TEXT_WRONG;
    for (size_t i = 0; i < r->choice_count && verdict != TEXT_WHOLE; i++)
        if (strlen(r->choices[i]) >= length && memcmp(r->choices[i], text, length) == 0)
            verdict = r->choices[i][length] ? TEXT_PARTIAL : TEXT_WHOLE;
    return verdict;
}

static json_verdict check(const rules *r, const char *text, size_t length)
{
    return r->kind == KIND_JSON      ? check_json(text, length, &r->options)
           : r->kind == KIND_CHOICES ? check_choices(r, text, length)
                                     : check_automaton(r, text, length);
}

/* Returns how many of the size >= 2 bytes describe the language. */
static size_t read_rules(const uint8_t *data, size_t size, rules *r)
{
    const size_t spaces[] = {0, 1, 2, SIZE_MAX};
    *r = (rules){(language_kind)(data[0] % KIND_COUNT),
                 .options = {(nt_json_root)(data[1] % 3), 1 + data[1] / 3 % 5U,
                             spaces[data[1] / 64], spaces[data[1] / 16 % 4]}};
    if (r->kind == KIND_JSON)
        return 2;
    const uint8_t *end = memchr(data + 1, '\n', size - 1);
    size_t length = end ? (size_t)(end - data) - 1 : size - 1;
    memcpy(r->line, data + 1, length);
    r->choices[r->choice_count++] = r->line;
    for (size_t i = 0; r->kind == KIND_CHOICES && i < length; i++) {
        if (r->line[i] == '|') {
            r->line[i] = '\0';
            r->choices[r->choice_count++] = r->line + i + 1;
        }
    }
    return 1 + length + (end != NULL);
}

/* Token 0 is the end token. */
static size_t split(const char *bytes, size_t size, nt_token *tokens)
{
    size_t count = 1;
    tokens[0] = (nt_token){"", 0, true};
    for (size_t start = 0, at = 0; at <= size; at++) {
        if (at == size || bytes[at] == '|') {
            tokens[count++] = (nt_token){bytes + start, at - start, false};
            start = at + 1;
        }
    }
    return count;
}

/* text has room for any token after it. */
static void check_mask(const rules *r, const uint32_t *mask, const nt_token *tokens, size_t count,
                       char *text, size_t length)
{
    bool is_whole = check(r, text, length) == TEXT_WHOLE;
    require(NT_MASK_HAS(mask, 0) == is_whole);
    require(!is_whole || r->kind != KIND_JSON || jansson_parses(text, length));
    for (size_t id = 1; id < count; id++) {
        memcpy(text + length, tokens[id].bytes, tokens[id].length);
        require(
            NT_MASK_HAS(mask, id) ==
            (tokens[id].length > 0 && check(r, text, length + tokens[id].length) != TEXT_WRONG));
    }
}

static void write_tokens(const rules *r, nt_constraint **constraint, const nt_token *tokens,
                         size_t count)
{
    char text[2 * MOST_BYTES];
    uint32_t mask[NT_MASK_WORDS(MOST_BYTES + 2)];
    size_t lengths[MOST_BYTES + 2] = {0}, written = 0;
    for (size_t id = 1;; id++) {
        size_t length = lengths[written];
        nt_constraint_mask(*constraint, mask);
        check_mask(r, mask, tokens, count, text, length);
        if (id == count)
            return;
        bool taken = nt_constraint_accept(*constraint, (int32_t)id) == NT_OK;
        require(taken == NT_MASK_HAS(mask, id));
        size_t back = 1 + id % ROLLBACK;
        if (taken) {
            memcpy(text + length, tokens[id].bytes, tokens[id].length);
            lengths[++written] = length + tokens[id].length;
        } else if (tokens[id].length == 0 && nt_constraint_rollback(*constraint, back) == NT_OK) {
            written -= back;
        }
        if (id % 5 == 0) { /* a clone must go on as its original would */
            nt_constraint *original = *constraint;
            require(nt_constraint_clone(original, constraint) == NT_OK);
            nt_constraint_free(original);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2 || size > MOST_BYTES)
        return 0;
    rules r;
    size_t used = read_rules(data, size, &r);
    nt_token tokens[MOST_BYTES + 2];
    size_t count = split((const char *)data + used, size - used, tokens);
    nt_vocabulary *vocabulary;
    nt_language *language;
    nt_constraint *constraint;
    nt_automaton automaton = {step, is_final, DEPTH, r.line, .max_prepared = data[0] / 64};
    require(nt_vocabulary_new(tokens, count, (const int32_t[]){0}, 1, &vocabulary) == NT_OK);
    require((r.kind == KIND_JSON ? nt_language_json(vocabulary, &r.options, &language)
             : r.kind == KIND_CHOICES
                 ? nt_language_choices(vocabulary, r.choices, r.choice_count, &language)
                 : nt_language_new(vocabulary, &automaton, &language)) == NT_OK);
    require(nt_constraint_new(language, ROLLBACK, &constraint) == NT_OK);
    write_tokens(&r, &constraint, tokens, count);
    nt_constraint_free(constraint);
    nt_language_free(language);
    nt_vocabulary_free(vocabulary);
    return 0;
}
