#include "core/edit/tokens.h"

#include <string.h>

static const char keywords[] =
    "auto bool break case char const continue default do double else enum extern float for goto if "
    "inline int long register restrict return short signed sizeof static struct switch typedef "
    "union unsigned void volatile while _Alignas _Alignof _Atomic _Bool _Complex _Generic "
    "_Noreturn _Static_assert _Thread_local";

/* The longest come first. Any other character is a token by itself. */
static const char *const punctuators[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                          "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                          "*=",  "/=",  "%=",  "&=", "|=", "^="};

bool text_is_among(const char *text, const char *texts)
{
    while (*texts) {
        const char *own = text;
        for (; *own && *own == *texts && *texts != ' '; own++)
            texts++;
        if (!*own && (!*texts || *texts == ' '))
            return true;
        while (*texts && *texts++ != ' ')
            continue;
    }
    return false;
}

static bool is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (unsigned char)c >= 0x80;
}

/* The length of a backslash that joins two lines, with its line end; 0 if there is none. */
static size_t splice(const char *at)
{
    return at[0] != '\\' ? 0 : at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

const char *skip_comment(const char *at)
{
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (at[0] == '/' && at[1] == '/')
        while (*at && *at != '\n')
            at += MAX(splice(at), 1);
    return at;
}

const char *skip_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += splice(at) ? splice(at) : at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

/* Step over white space, comments and preprocessor lines. */
static const char *skip_blank(const char *at)
{
    bool directive = false;
    while (*at) {
        directive = *at != '\n' && (directive || *at == '#');
        if (skip_comment(at) != at)
            at = skip_comment(at);
        else if (directive && (*at == '"' || *at == '\''))
            at = skip_quoted(at);
        else if (directive || splice(at) || g_ascii_isspace(*at))
            at += MAX(splice(at), 1);
        else
            break;
    }
    return at;
}

static const char *skip_token(const char *at, enum token_kind *kind)
{
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1]))) {
        *kind = TOKEN_NUMBER;
        while (is_word(*at) || *at == '.' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
            at++;
        return at;
    }
    if (is_word(*at)) {
        *kind = TOKEN_NAME;
        while (is_word(*at))
            at++;
        return at;
    }
    *kind = *at == '"' || *at == '\'' ? TOKEN_QUOTED : TOKEN_PUNCTUATOR;
    for (size_t i = 0; i < G_N_ELEMENTS(punctuators); i++)
        if (*at == *punctuators[i] && g_str_has_prefix(at, punctuators[i]))
            return at + strlen(punctuators[i]);
    return *kind == TOKEN_QUOTED ? skip_quoted(at) : at + 1;
}

static void pair_brackets(struct token *first)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (struct token *token = first; token->kind != TOKEN_END; token++) {
        struct token *last = open->len ? open->pdata[open->len - 1] : NULL;
        if (token_is(token, "( [ {")) {
            g_ptr_array_add(open, token);
        } else if (last && token_is(token, *last->text == '('   ? ")"
                                           : *last->text == '[' ? "]"
                                                                : "}")) {
            last->partner = (int)(token - last);
            token->partner = -last->partner;
            g_ptr_array_remove_index(open, open->len - 1);
            bool body = open->len == 0 && token_is(last, "{") && token_is(last - 1, ")");
            for (struct token *inner = last + 1; body && inner < token; inner++)
                inner->in_function = true;
        }
    }
}

static void clear_token(void *token)
{
    g_free(((struct token *)token)->text);
}

GArray *tokens_read(const char *source)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
    g_array_set_clear_func(tokens, clear_token);
    struct token edge = {.kind = TOKEN_END, .text = g_strdup("")};
    g_array_append_val(tokens, edge);
    for (const char *at = skip_blank(source); *at; at = skip_blank(at)) {
        struct token token = {.start = (size_t)(at - source)};
        at = skip_token(at, &token.kind);
        token.end = (size_t)(at - source);
        token.text = g_strndup(source + token.start, token.end - token.start);
        if (token.kind == TOKEN_NAME && token_is(&token, keywords))
            token.kind = TOKEN_KEYWORD;
        g_array_append_val(tokens, token);
    }
    edge = (struct token){TOKEN_END, g_strdup(""), strlen(source), strlen(source), 0, false};
    g_array_append_val(tokens, edge);
    pair_brackets(&g_array_index(tokens, struct token, 1));
    return tokens;
}

const struct token *tokens_first(const GArray *tokens)
{
    return &g_array_index(tokens, struct token, 1);
}
