#include "core/edit/edits.h"

#include "core/edit/tokens.h"

#include <string.h>

#define TYPES "double float int size_t uint64_t bool char long short unsigned signed void"
#define MATHS "exp exp2 log log2 log10 log1p expm1 pow sqrt fabs fmax fmin floor ceil round"
#define ASSIGNMENTS "= += -= *= /= %= ++ --"

struct swap {
    const char *from, *to;
    bool narrowing;
};

static const struct swap between_operands[] = {
    {"+", "-", false},   {"-", "+", false},
    {"*", "/", false},   {"/", "*", false},
    {"%", "/", false},   {"<", "<=", false},
    {"<", ">", false},   {"<=", "<", false},
    {">", ">=", false},  {">", "<", false},
    {">=", ">", false},  {"==", "!=", false},
    {"!=", "==", false}, {"&&", "||", false},
    {"||", "&&", false}, {"+=", "=", false},
    {"+=", "-=", false}, {"-=", "+=", false},
    {"*=", "/=", false}, {"/=", "*=", false},
    {"++", "--", false}, {0},
};

static const struct swap elsewhere[] = {
    {"++", "--", false},
    {"!", "", false},
    {"-", "", false},
    {"true", "false", false},
    {"false", "true", false},
    {"fmax", "fmin", false},
    {"fmin", "fmax", false},
    {"fabs", "abs", false},
    {"exp", "exp2", false},
    {"log", "log2", false},
    {"log2 log10", "log", false},
    {"0 0.0", "1", false},
    {"1 1.0", "0", false},
    {0},
};

/* In a declaration or a cast. */
static const struct swap types[] = {
    {"double", "float", true},   {"double", "int", false},
    {"double", "size_t", false}, {"size_t", "int", true},
    {"uint64_t", "int", true},   {"uint64_t", "uint32_t", true},
    {"uint64_t", "float", true}, {0},
};

/* What a name was last declared as. */
struct declaration {
    const struct token *type;
    bool indirect; /* an array, a pointer or a function: the name alone is no number */
};

struct finder {
    const char *source;
    GHashTable *declarations; /* by name */
    GArray *edits;
};

/* Replace the tokens from first to last with text, taking it over. */
static void add(const struct finder *finder, const struct token *first, const struct token *last,
                char *text, bool narrowing)
{
    struct edit edit = {first->start, last->end, NULL, narrowing};
    edit.text = text;
    g_array_append_val(finder->edits, edit);
}

static void add_swaps(const struct finder *finder, const struct token *token,
                      const struct swap *swaps)
{
    for (; swaps->from; swaps++)
        if (token_is(token, swaps->from))
            add(finder, token, token, g_strdup(swaps->to), swaps->narrowing);
}

/* Whether the token opens a cast to a plain type, such as (double). */
static bool opens_cast(const struct token *token)
{
    return token_is(token, "(") && token->partner == 2 && token_is(token + 1, TYPES) &&
           !token_is(token - 1, "sizeof");
}

/* Whether the token closes the head of an if or of a loop. */
static bool closes_head(const struct token *token)
{
    return token_is(token, ")") && token_is(token + token->partner - 1, "if for while");
}

static bool ends_operand(const struct token *token)
{
    if (token_is(token, ")"))
        return !opens_cast(token + token->partner) && !closes_head(token);
    return (token->kind == TOKEN_NAME && !token_is(token, TYPES)) || token->kind == TOKEN_NUMBER ||
           token->kind == TOKEN_QUOTED || token_is(token, "] ++ --");
}

/* If the token is the name in a declaration, remember its type and return true. */
static bool declare(const struct finder *finder, const struct token *token)
{
    if (token->kind != TOKEN_NAME || token_is(token, TYPES))
        return false;
    const struct token *type = token - 1;
    while (token_is(type, "* const") || (token_is(type, "(") && token_is(type + 1, "*")))
        type--;
    if (!token_is(type, TYPES))
        return false;
    struct declaration *declaration = g_new(struct declaration, 1);
    *declaration = (struct declaration){type, type != token - 1 || token_is(token + 1, "[ (")};
    g_hash_table_insert(finder->declarations, token->text, declaration);
    return true;
}

/* Follow an operand such as next[i].score or pow(x, y) from its first name to its last token.
 * Returns whether it is known to be a number of one of those types. */
static bool has_type(const struct finder *finder, const struct token *name, const char *type,
                     const struct token **last)
{
    for (*last = name;;) {
        const struct token *next = *last + 1;
        if (token_is(next, "[ (") && next->partner)
            *last = next + next->partner;
        else if (token_is(next, ". ->") && next[1].kind == TOKEN_NAME)
            *last = name = next + 1;
        else
            break;
    }
    const struct declaration *declared = g_hash_table_lookup(finder->declarations, name->text);
    if (!declared)
        return *last != name && token_is(name, MATHS) && strcmp(type, "double") == 0;
    return token_is(declared->type, type) && declared->indirect == (*last != name);
}

static void add_cast(const struct finder *finder, const struct token *first,
                     const struct token *last, const char *type, bool narrowing)
{
    int length = (int)(last->end - first->start);
    add(finder, first, last,
        g_strdup_printf("(%s)%.*s", type, length, finder->source + first->start), narrowing);
}

/* Whether brackets hold arithmetic on a double, and no comparison. */
static bool groups_doubles(const struct finder *finder, const struct token *open)
{
    bool real = false;
    for (const struct token *token = open + 1; token < open + open->partner; token++) {
        if (token_is(token, "< <= > >= == != && ||"))
            return false;
        if (token->kind == TOKEN_NAME)
            real |= has_type(finder, token, "double", &token);
    }
    return real;
}

/* Put a cast before the call, the operand or the brackets that start here, if they are read. */
static void add_casts(const struct finder *finder, const struct token *token)
{
    const struct token *last = token + token->partner;
    bool real = false, wide = false;
    if (token->kind == TOKEN_NAME && !token_is(token - 1, ". -> & sizeof ++ --")) {
        real = has_type(finder, token, "double", &last);
        wide = has_type(finder, token, "uint64_t", &last);
    } else if (token_is(token, "(") && !ends_operand(token - 1) &&
               !token_is(token - 1, "if for while switch sizeof")) {
        real = groups_doubles(finder, token);
    }
    if ((!real && !wide) || token_is(last + 1, ASSIGNMENTS))
        return;
    add_cast(finder, token, last, "int", wide);
    if (real)
        add_cast(finder, token, last, "float", true);
}

/* Change a type. In the cast of an integer, no change loses a fraction of the operand. */
static void add_types(const struct finder *finder, const struct token *token)
{
    guint first = finder->edits->len;
    add_swaps(finder, token, types);
    const struct token *last;
    if (opens_cast(token - 1) && token[2].kind == TOKEN_NAME &&
        (has_type(finder, token + 2, "size_t uint64_t int bool", &last)))
        for (guint i = first; i < finder->edits->len; i++)
            g_array_index(finder->edits, struct edit, i).narrowing = true;
}

/* Drop the statement that starts here, if it is a plain one that declares nothing. */
static void add_drop(const struct finder *finder, const struct token *token)
{
    bool starts = token_is(token - 1, "; { } else do") || closes_head(token - 1);
    bool declares =
        token_is(token, TYPES) || (token->kind == TOKEN_NAME && token[1].kind == TOKEN_NAME);
    if (!starts || declares ||
        (token->kind != TOKEN_NAME && !token_is(token, "break continue * ( ++ --")))
        return;
    const struct token *last = token;
    while (last->in_function && !token_is(last, "; }"))
        last += MAX(last->partner, 0) + 1;
    if (token_is(last, ";"))
        add(finder, token, last, g_strdup(";"), false);
}

static void add_edits(const struct finder *finder, const struct token *token, bool in_head)
{
    add_swaps(finder, token, ends_operand(token - 1) ? between_operands : elsewhere);
    add_types(finder, token);
    if (token->kind == TOKEN_NUMBER && g_ascii_strtod(token->text, NULL) != 0)
        add(finder, token, token, g_strdup_printf("(%s + 1)", token->text), false);
    if (token_is(token, MATHS) && token_is(token + 1, "("))
        add(finder, token, token, g_strconcat(token->text, "f", NULL), true);
    if (opens_cast(token) && !token_is(token + 1, "void"))
        add(finder, token, token + 2, g_strdup(""), true);
    add_casts(finder, token);
    if (!in_head)
        add_drop(finder, token);
}

static void clear_edit(void *edit)
{
    g_free(((struct edit *)edit)->text);
}

GArray *source_find_edits(const char *source, const char *header)
{
    g_autoptr(GArray) declared = tokens_read(header);
    g_autoptr(GArray) tokens = tokens_read(source);
    g_autoptr(GHashTable) declarations =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct finder finder = {source, declarations, g_array_new(FALSE, FALSE, sizeof(struct edit))};
    g_array_set_clear_func(finder.edits, clear_edit);
    for (const struct token *token = tokens_first(declared); token->kind != TOKEN_END; token++)
        declare(&finder, token);

    const struct token *head_end = tokens_first(tokens); /* of the latest for loop's head */
    for (const struct token *token = tokens_first(tokens); token->kind != TOKEN_END; token++) {
        if (token_is(token - 1, "for"))
            head_end = token + token->partner;
        if (!declare(&finder, token) && token->in_function)
            add_edits(&finder, token, token < head_end);
    }
    return finder.edits;
}

char *source_with_edit(const char *source, const struct edit *edit)
{
    return g_strdup_printf("%.*s%s%s", (int)edit->start, source, edit->text, source + edit->end);
}
