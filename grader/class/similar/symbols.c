#include "class/similar/symbols.h"

#include "class/similar/traits.h"

/* What a file declares a name to be. */
enum {
    OWN_FUNCTION = 1,
    OWN_MEMBER = 2, /* or a tag, or a constant of an enum */
    OWN_VARIABLE = 4
};

static bool is_mark(const struct token *token, char mark)
{
    return token->text[0] == mark && !token->text[1];
}

static bool is_type(const struct token *token)
{
    return token->kind == TOKEN_KEYWORD
               ? token_is(token, "int double float bool char long short unsigned")
               : token->kind == TOKEN_NAME && g_str_has_suffix(token->text, "_t");
}

static bool is_tag(const struct token *token)
{
    return token[-1].kind == TOKEN_KEYWORD && token_is(token - 1, "struct enum union");
}

static GHashTable *declared_names(const GArray *tokens)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    const struct token *braces_end = tokens_first(tokens);
    for (const struct token *token = braces_end; token->kind != TOKEN_END; token++) {
        if (is_mark(token, '{') && token >= braces_end)
            braces_end = token + token->partner;
        if (token->kind != TOKEN_NAME)
            continue;
        guint role = is_type(token - 1) ? OWN_VARIABLE : 0;
        if (!token->in_function && is_mark(token + 1, '('))
            role |= OWN_FUNCTION;
        else if (!token->in_function && (token < braces_end || is_mark(token + 1, '{')))
            role |= OWN_MEMBER | OWN_VARIABLE;
        if (role) {
            role |= GPOINTER_TO_UINT(g_hash_table_lookup(names, token->text));
            g_hash_table_insert(names, token->text, GUINT_TO_POINTER(role));
        }
    }
    return names;
}

/* Whether a name is the author's choice, and does not come from a header. */
static bool is_chosen(GHashTable *declared, const struct token *name)
{
    guint role = GPOINTER_TO_UINT(g_hash_table_lookup(declared, name->text));
    if (is_mark(name - 1, '.') || strcmp(name[-1].text, "->") == 0 || is_tag(name))
        return role & OWN_MEMBER;
    if (is_mark(name + 1, '('))
        return role & OWN_FUNCTION;
    if (role & OWN_VARIABLE)
        return true;
    bool constant = g_ascii_isupper(*name->text) && strchr(name->text, '_') &&
                    !strpbrk(name->text, G_CSET_a_2_z G_CSET_DIGITS);
    return !constant && !token_is(name, "size_t true false NULL INFINITY NAN ____");
}

/* How often each name is used in a body, where `(void)x` is no use. */
static GHashTable *count_uses(const struct token *open)
{
    GHashTable *uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (const struct token *token = open + 1; token < open + open->partner; token++) {
        if (token->kind != TOKEN_NAME || (is_mark(token - 1, ')') && token_is(token - 2, "void")))
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, token->text));
        g_hash_table_insert(uses, token->text, GUINT_TO_POINTER(count + 1));
    }
    return uses;
}

/* If `(void)x;` or the declaration of an unused variable starts here, its last token; else NULL. */
static const struct token *idle_end(GHashTable *uses, const struct token *start)
{
    if (!is_mark(start - 1, ';') && !is_mark(start - 1, '{') && !is_mark(start - 1, '}'))
        return NULL;
    if (is_mark(start, '(') && start->partner == 2 && token_is(start + 1, "void"))
        return start[3].kind == TOKEN_NAME && is_mark(start + 4, ';') ? start + 4 : NULL;
    const struct token *at = start;
    while (is_type(at) || (at->kind == TOKEN_KEYWORD && token_is(at, "const volatile")))
        at++;
    if (at == start || GPOINTER_TO_UINT(g_hash_table_lookup(uses, at->text)) != 1)
        return NULL;
    while (at[1].in_function && !is_mark(at, ';') && !is_mark(at, ','))
        at += MAX(at->partner, 1);
    return at;
}

/* `latest` has the position + 1 of each chosen name's latest symbol. */
static void add_symbol(GArray *symbols, GHashTable *latest, GHashTable *declared,
                       const struct token *token)
{
    struct symbol symbol = {.token = token};
    if (token->kind == TOKEN_NAME && is_chosen(declared, token)) {
        guint after = GPOINTER_TO_UINT(g_hash_table_lookup(latest, token->text));
        if (after > 0)
            g_array_index(symbols, struct symbol, after - 1).next = symbols->len + 1 - after;
        g_hash_table_insert(latest, token->text, GUINT_TO_POINTER(symbols->len + 1));
    } else if (token->kind == TOKEN_NUMBER) {
        double value = g_ascii_strtod(token->text, NULL); /* 0, 0.0 and 0u are one */
        memcpy(&symbol.hash, &value, sizeof value);
        symbol.hash = hash_extend(hash_extend(4, symbol.hash), 0);
    } else {
        symbol.hash = hash_text(token->text);
    }
    g_array_append_val(symbols, symbol);
}

static struct body read_symbols(GHashTable *declared, const struct token *open)
{
    struct body body = {.name = open + open[-1].partner - 2,
                        .close = open + open->partner,
                        .symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol)),
                        .idle = g_array_new(FALSE, FALSE, sizeof(struct symbol))};
    g_autoptr(GHashTable) uses = count_uses(open);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) latest_idle = g_hash_table_new(g_str_hash, g_str_equal);
    const struct token *idle_until = NULL;
    for (const struct token *token = open + 1; token < body.close; token++) {
        if (!idle_until || token > idle_until)
            idle_until = idle_end(uses, token);
        if (!is_mark(token, '{') && !is_mark(token, '}') && strcmp(token->text, "const") != 0)
            add_symbol(idle_until ? body.idle : body.symbols, idle_until ? latest_idle : latest,
                       declared, token);
    }
    return body;
}

static void clear_body(void *body)
{
    g_array_unref(((struct body *)body)->symbols);
    g_array_unref(((struct body *)body)->idle);
}

GArray *bodies_read(const GArray *tokens)
{
    GArray *bodies = g_array_new(FALSE, FALSE, sizeof(struct body));
    g_array_set_clear_func(bodies, clear_body);
    g_autoptr(GHashTable) declared = declared_names(tokens);
    for (const struct token *token = tokens_first(tokens); token->kind != TOKEN_END; token++) {
        if (token->in_function || !token[1].in_function)
            continue;
        struct body body = read_symbols(declared, token);
        g_array_append_val(bodies, body);
    }
    return bodies;
}
