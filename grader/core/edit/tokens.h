/* C source as a list of tokens, for programs that edit it. Nothing is expanded. */
#ifndef CORE_EDIT_TOKENS_H
#define CORE_EDIT_TOKENS_H

#include <glib.h>
#include <stdbool.h>

enum token_kind {
    TOKEN_END, /* one stands before the first token, and one after the last */
    TOKEN_NAME,
    TOKEN_KEYWORD,
    TOKEN_NUMBER,
    TOKEN_QUOTED, /* a string or a character */
    TOKEN_PUNCTUATOR
};

struct token {
    enum token_kind kind;
    char *text;
    size_t start, end; /* in the source */
    int partner;       /* for a bracket that has one: how many tokens on, or back, it is; else 0 */
    bool in_function;  /* between the braces of a function's body */
};

/* An array of struct token, without comments and preprocessor lines. Any text can be read. */
GArray *tokens_read(const char *source);

/* The first token that is no TOKEN_END, if there is one. */
const struct token *tokens_first(const GArray *tokens);

/* Whether a text, or a token, is one of these, which are divided by spaces. */
bool text_is_among(const char *text, const char *texts);
static inline bool token_is(const struct token *token, const char *texts)
{
    return text_is_among(token->text, texts);
}

/* Step over a comment, if one starts here. */
const char *skip_comment(const char *at);

/* Step over the string or the character that starts here. One that is never closed ends with its
 * line. */
const char *skip_quoted(const char *at);

#endif
