/* Cutting text into the pieces within which tokens may merge.
 *
 * There is a row of steps: two that look for added tokens, and then one for each of the file's
 * regular expressions. A step cuts its stretch of text around every match, and hands both the
 * matches and the gaps to the next step. Only an added token is cut no further. */
#include "../support/fail.h"
#include "../support/grow.h"
#include "../support/text.h"
#include "tokenizer_state.h"
#include <stdlib.h>
#include <string.h>

enum {
    ADDED_STEPS = 2
};

typedef struct splitter {
    const nt_tokenizer *tokenizer;
    const char *text;
    nt_specials specials;
    pcre2_match_data *match;
    nt_piece *pieces;
    size_t count, capacity;
    nt_status status;
    nt_error *error;
} splitter;

/* Publishers mean Unicode's white space by \s. PCRE2's also has U+180E, so it is spelt out. */
static char *with_unicode_spaces(const char *pattern)
{
#define SPACES "\\p{Z}\\x{85}\\t-\\r"
    nt_text text = {0};
    bool in_class = false;
    for (const char *c = pattern; *c; c++) {
        bool is_escape = c[0] == '\\' && c[1];
        if (is_escape && c[1] == 's')
            nt_text_add(&text, in_class ? SPACES : "[" SPACES "]");
        else if (is_escape && c[1] == 'S' && !in_class)
            nt_text_add(&text, "[^" SPACES "]");
        else
            nt_text_add_bytes(&text, c, is_escape ? 2 : 1);
        in_class = *c == '[' || (in_class && *c != ']');
        c += is_escape;
    }
    return nt_text_take(&text);
}

nt_status nt_tokenizer_add_pattern(nt_tokenizer *tokenizer, const char *pattern, nt_error *error)
{
    if (tokenizer->pattern_count == NT_MOST_PATTERNS)
        return NT_FAIL(error, NT_BAD_DATA, "has over %d pre-tokenizers", NT_MOST_PATTERNS);
    char *spelt = with_unicode_spaces(pattern);
    if (!spelt)
        return nt_plainly(error, NT_NO_MEMORY);
    int fault;
    PCRE2_SIZE place;
    pcre2_code *code = pcre2_compile(
        (PCRE2_SPTR)spelt, PCRE2_ZERO_TERMINATED,
        PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C, &fault, &place, NULL);
    free(spelt);
    if (!code) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(fault, cause, sizeof cause);
        return NT_FAIL(error, NT_BAD_DATA, "cannot use a regular expression (%s): %s",
                       (const char *)cause, pattern);
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* where this fails, PCRE2 interprets instead */
    tokenizer->patterns[tokenizer->pattern_count++] = code;
    return NT_OK;
}

/* The first added token between from and end, and of those that begin there, the longest. */
static nt_piece find_added(const splitter *s, const nt_added *added, size_t from, size_t end)
{
    nt_piece found = {end, 0, NT_NO_ID};
    for (size_t at = from; added->count > 0 && at < end && found.length == 0; at++) {
        for (size_t i = 0; added->begins_with[(unsigned char)s->text[at]] && i < added->count;
             i++) {
            const nt_token *token = &s->tokenizer->tokens[added->ids[i]];
            if ((!token->is_special || s->specials == NT_SPECIALS_AS_TOKENS) &&
                token->length > found.length && token->length <= end - at &&
                memcmp(s->text + at, token->bytes, token->length) == 0)
                found = (nt_piece){at, token->length, added->ids[i]};
        }
    }
    return found;
}

/* The first match at or after from. The pattern sees nothing outside start to end. */
static nt_piece find_match(splitter *s, const pcre2_code *pattern, size_t start, size_t from,
                           size_t end)
{
    /* The text has been checked once. Checking it for every match would take quadratic time. */
    int result = pcre2_match(pattern, (PCRE2_SPTR)s->text + start, end - start, from - start,
                             PCRE2_NOTEMPTY | PCRE2_NO_UTF_CHECK, s->match, NULL);
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(s->match);
    if (result >= 0 && start + span[0] >= from && span[1] > span[0])
        return (nt_piece){start + span[0], span[1] - span[0], NT_NO_ID};
    if (result != PCRE2_ERROR_NOMATCH)
        s->status = NT_FAIL(s->error, NT_BAD_DATA,
                            "the tokenizer's regular expression gave up at byte %zu", from + 1);
    return (nt_piece){end, 0, NT_NO_ID};
}

static void keep(splitter *s, nt_piece piece)
{
    nt_piece *pieces = nt_grow(s->pieces, s->count, &s->capacity, sizeof *pieces);
    if (!pieces) {
        s->status = nt_plainly(s->error, NT_NO_MEMORY);
        return;
    }
    s->pieces = pieces;
    s->pieces[s->count++] = piece;
}

static void cut(splitter *s, size_t step, nt_piece piece)
{
    const nt_tokenizer *tokenizer = s->tokenizer;
    if (piece.length == 0 || s->status != NT_OK)
        return;
    if (piece.added != NT_NO_ID || step == ADDED_STEPS + tokenizer->pattern_count) {
        keep(s, piece);
        return;
    }
    size_t end = piece.start + piece.length;
    for (size_t at = piece.start; at < end && s->status == NT_OK;) {
        nt_piece found = step < ADDED_STEPS ? find_added(s, &tokenizer->added[step], at, end)
                                            : find_match(s, tokenizer->patterns[step - ADDED_STEPS],
                                                         piece.start, at, end);
        cut(s, step + 1, (nt_piece){at, found.start - at, NT_NO_ID});
        cut(s, step + 1, found);
        at = found.start + found.length;
    }
}

/* How many bytes at the start of text are whole UTF-8 characters. */
static size_t valid_length(const char *text, size_t length)
{
    size_t at = 0;
    for (size_t size = 1; at < length && size > 0; at += size) {
        char character[5] = {0}; /* nt_utf8_next reads up to a zero byte, which text may lack */
        size = 1;
        if ((unsigned char)text[at] >= 0x80) {
            memcpy(character, text + at, length - at < 4 ? length - at : 4);
            size = nt_utf8_next(character, NULL);
        }
    }
    return at;
}

nt_status nt_tokenizer_split(const nt_tokenizer *tokenizer, const char *text, size_t length,
                             nt_specials specials, nt_piece **pieces, size_t *count,
                             nt_error *error)
{
    *pieces = NULL;
    *count = 0;
    if (length > NT_TOKENIZER_MAX_TEXT)
        return NT_FAIL(error, NT_INVALID, "the text is longer than the limit of %d MiB",
                       NT_TOKENIZER_MAX_TEXT >> 20);
    size_t valid = valid_length(text, length);
    if (valid < length)
        return NT_FAIL(error, NT_INVALID, "the text is not UTF-8 at byte %zu, which is 0x%02X",
                       valid + 1, (unsigned char)text[valid]);
    splitter s = {.tokenizer = tokenizer,
                  .text = text,
                  .specials = specials,
                  .match = pcre2_match_data_create(1, NULL),
                  .error = error};
    if (!s.match)
        return nt_plainly(error, NT_NO_MEMORY);
    cut(&s, 0, (nt_piece){0, length, NT_NO_ID});
    pcre2_match_data_free(s.match);
    if (s.status != NT_OK) {
        free(s.pieces);
        return s.status;
    }
    *pieces = s.pieces;
    *count = s.count;
    return NT_OK;
}
