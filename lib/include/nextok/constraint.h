/* Constrained output: which tokens keep a text inside a language.
 *
 *   nt_vocabulary   every token's bytes, in a trie         one for a model
 *   nt_language     an automaton, prepared for that trie   one for a format
 *   nt_constraint   how far one text has got               one for a sequence
 *
 * Each must outlive those that are made from it. The first two never change, so threads may share
 * them. A constraint serves one thread at a time. Only the functions that make one of the three
 * allocate, and they set it to NULL on failure. The free functions take NULL. */
#ifndef NEXTOK_CONSTRAINT_H
#define NEXTOK_CONSTRAINT_H

#include <nextok/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Masks. Token i is allowed if bit i % 32 of mask[i / 32] is set. ---- */

#define NT_MASK_WORDS(vocab_size) (((vocab_size) + 31) / 32)
#define NT_MASK_HAS(mask, token) (((mask)[(token) / 32] >> ((token) % 32) & 1U) != 0)

/* ---- The vocabulary. ---- */

typedef struct nt_vocabulary nt_vocabulary;

/* Copy the bytes that each of vocab_size tokens adds to a text; no zero byte need follow them. A
 * token that is special or empty is never allowed, so pad with empty ones to the length of a row of
 * logits. The end tokens are allowed just when the text is complete, and their bytes are not read.
 * NT_INVALID if an end token is out of range, vocab_size is not from 1 to INT32_MAX, or the tokens
 * add up to 2 GB. */
nt_status nt_vocabulary_new(const nt_token *tokens, size_t vocab_size, const int32_t *end_tokens,
                            size_t end_count, nt_vocabulary **vocabulary);

/* The same for the tokens that a model has given out so far, each after the model's separator. */
nt_status nt_vocabulary_from_model(const nt_model *model, nt_vocabulary **vocabulary);

void nt_vocabulary_free(nt_vocabulary *vocabulary);

/* ---- Languages. ---- */

typedef struct nt_language nt_language;

/* Exactly one of count >= 1 strings, which are copied. One may be the start of another. */
nt_status nt_language_choices(const nt_vocabulary *vocabulary, const char *const *choices,
                              size_t count, nt_language **language);

typedef enum nt_json_root {
    NT_JSON_ANY,       /* any value */
    NT_JSON_CONTAINER, /* an object or an array */
    NT_JSON_OBJECT
} nt_json_root;

typedef struct nt_json_options {
    nt_json_root root;
    size_t max_depth;  /* of objects and arrays, from 1 to NT_MAX_DEPTH */
    size_t max_spaces; /* the longest run of whitespace outside strings. SIZE_MAX is no limit */
    size_t max_outer_spaces; /* a further limit on the run before the value, and the run after it */
} nt_json_options;

#define NT_MAX_DEPTH 65536

/* Any value, nested up to 512 deep, with up to 64 bytes of whitespace in a row anywhere. */
nt_json_options nt_default_json_options(void);

/* One JSON text, by RFC 8259, in valid UTF-8. A \u escape of a surrogate must be half of a pair.
 * options may be NULL for the defaults. */
nt_status nt_language_json(const nt_vocabulary *vocabulary, const nt_json_options *options,
                           nt_language **language);

typedef enum nt_move_kind {
    NT_MOVE_REFUSE, /* the byte may not come here */
    NT_MOVE_GO,     /* go to state */
    NT_MOVE_PUSH,   /* put resume on the stack, and go to state. Refused if the stack is full */
    NT_MOVE_POP     /* take a state off the stack, and go to it. Refused if the stack is empty */
} nt_move_kind;

typedef struct nt_move {
    nt_move_kind kind;
    uint64_t state, resume;
} nt_move;

/* A deterministic automaton over bytes, with a stack if it wants one. It starts in state 0, and a
 * state is any 64 bits. A text is complete when the stack is empty and the state is final.
 *
 * Both functions must always give the same answer to the same question, on any thread that uses the
 * language. step should refuse a byte after which the text can never be completed. */
typedef struct nt_automaton {
    nt_move (*step)(const void *context, uint64_t state, uint8_t byte);
    bool (*is_final)(const void *context, uint64_t state);
    size_t max_depth; /* of the stack, from 0 to NT_MAX_DEPTH */
    void *context;
    void (*release)(void *context); /* may be NULL */
    size_t max_prepared;            /* see nt_language_new. 0 is as many as there may be */
} nt_automaton;

/* Make a language from any automaton. It owns the context from this call on, even if the call
 * fails. The masks of the states nearest the start, up to max_prepared or 1,024, are worked out
 * here. Any other state costs a walk of the trie each time that its mask is asked for. */
nt_status nt_language_new(const nt_vocabulary *vocabulary, const nt_automaton *automaton,
                          nt_language **language);

void nt_language_free(nt_language *language);

/* ---- One text. ---- */

typedef struct nt_constraint nt_constraint;

/* Start an empty text, of which the latest max_rollback tokens can be taken back. */
nt_status nt_constraint_new(const nt_language *language, size_t max_rollback,
                            nt_constraint **constraint);

/* Make another constraint that has got as far, and can take back the same tokens. */
nt_status nt_constraint_clone(const nt_constraint *constraint, nt_constraint **clone);

/* The same, into one that exists. NT_INVALID unless they share a language and a max_rollback. */
nt_status nt_constraint_copy(nt_constraint *to, const nt_constraint *from);

void nt_constraint_free(nt_constraint *constraint);

/* Fill NT_MASK_WORDS(vocab_size) words with the tokens that may come next, for
 * nt_sampler_pick_masked. Spare bits are 0. After an end token, only end tokens are allowed. */
void nt_constraint_mask(nt_constraint *constraint, uint32_t *mask);

/* Add a token to the text. NT_INVALID, with nothing changed, if the mask does not allow it. */
nt_status nt_constraint_accept(nt_constraint *constraint, int32_t token);

/* Take back the latest count tokens. It runs again those that were kept since the last rollback, or
 * up to max_rollback if it goes back past that. NT_INVALID, with nothing changed, if that would
 * undo more than the latest max_rollback of the longest text so far. */
nt_status nt_constraint_rollback(nt_constraint *constraint, size_t count);

/* Go back to the empty text. */
void nt_constraint_reset(nt_constraint *constraint);

/* Whether the text so far is in the language, so that it may end here. */
bool nt_constraint_is_complete(const nt_constraint *constraint);

#ifdef __cplusplus
}
#endif
#endif
