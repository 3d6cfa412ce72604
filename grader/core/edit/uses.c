#include "core/edit/uses.h"

#include "core/base/record.h"
#include "core/base/text.h"
#include "core/edit/tokens.h"

/* Where a function is defined in the source, from its type to its closing brace. */
struct definition {
    const char *name;
    size_t start, end;
};

struct uses {
    GStringChunk *names;
    GHashTable *mentions; /* by each name that is defined: a GPtrArray of the names in its text */
    GArray *functions;    /* of struct definition, in order */
};

/* Whether a name is being declared as a variable or a parameter, which hides a function's. */
static bool declares_variable(const struct token *name)
{
    const struct token *before = name - 1;
    bool pointer = token_is(before, "*") &&
                   (before[-1].kind == TOKEN_KEYWORD || g_str_has_suffix(before[-1].text, "_t"));
    bool type = before->kind == TOKEN_NAME ||
                (before->kind == TOKEN_KEYWORD && !token_is(before, "return else do"));
    return (pointer || type) && !token_is(name + 1, "(");
}

/* Record that the text of `name`, from first up to end, mentions the names in it. */
static void add_mentions(struct uses *uses, const char *name, const struct token *first,
                         const struct token *end)
{
    GPtrArray *mentions = g_hash_table_lookup(uses->mentions, name);
    if (!mentions) {
        mentions = g_ptr_array_new();
        g_hash_table_insert(uses->mentions, g_string_chunk_insert_const(uses->names, name),
                            mentions);
    }
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    for (const struct token *token = first; token < end; token++) {
        if (token->kind != TOKEN_NAME || token_is(token - 1, ". ->"))
            continue;
        if (!g_str_has_prefix(token->text, "____") && declares_variable(token))
            g_hash_table_add(variables, token->text);
        else if (token_is(token + 1, "(") || !g_hash_table_contains(variables, token->text))
            g_ptr_array_add(mentions, g_string_chunk_insert_const(uses->names, token->text));
    }
}

static void read_macros(struct uses *uses, const char *source)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^[ \\t]*+#[ \\t]*+define[ \\t]++(\\w++)((?:[^\\\\\\n]++|\\\\\\n?)*+)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *body = g_match_info_fetch(match, 2);
        /* After a #, tokens_read would pass over the rest of the line. */
        g_autoptr(GArray) tokens = tokens_read(g_strdelimit(body, "#", '+'));
        const struct token *first = tokens_first(tokens);
        add_mentions(uses, name, first, first + (tokens->len - 2));
    }
}

/* The name that a declaration with an initial value defines, as in "int (*pick)(int) = f". */
static const struct token *variable_defined(const struct token *first, const struct token *equals)
{
    for (const struct token *token = first; token < equals; token++) {
        if (token->kind == TOKEN_NAME && token_is(token + 1, "= [ )"))
            return token;
        if (token_is(token, "{"))
            token += token->partner;
    }
    return NULL;
}

static void read_definitions(struct uses *uses, const struct token *first)
{
    const struct token *equals = NULL;
    for (const struct token *token = first; token->kind != TOKEN_END; token++) {
        bool body = !equals && token_is(token, "{") && token->partner > 0 &&
                    token_is(token - 1, ")") && token[-1].partner < 0;
        if (body) {
            const struct token *name = token + token[-1].partner - 2;
            token += token->partner;
            add_mentions(uses, name->text, name + 1, token);
            struct definition function = {g_string_chunk_insert_const(uses->names, name->text),
                                          first->start, token->end};
            g_array_append_val(uses->functions, function);
            first = token + 1;
        } else if (token_is(token, ";")) {
            const struct token *name = equals ? variable_defined(first, equals) : NULL;
            if (name)
                add_mentions(uses, name->text, equals, token);
            equals = NULL;
            first = token + 1;
        } else if (token->partner > 0) {
            token += token->partner;
        } else if (!equals && token_is(token, "=")) {
            equals = token;
        }
    }
}

struct uses *uses_read(const char *source)
{
    struct uses *uses = g_new(struct uses, 1);
    *uses = (struct uses){
        g_string_chunk_new(1024),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_array_new(FALSE, FALSE, sizeof(struct definition))};
    g_autoptr(GArray) tokens = tokens_read(source);
    read_definitions(uses, tokens_first(tokens));
    read_macros(uses, source);
    return uses;
}

void uses_free(struct uses *uses)
{
    g_hash_table_unref(uses->mentions);
    g_array_unref(uses->functions);
    g_string_chunk_free(uses->names);
    g_free(uses);
}

GHashTable *uses_reach(const struct uses *uses, const GPtrArray *from, const GPtrArray *opaque)
{
    GHashTable *reached = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    FOR_EACH (char, name, from)
        g_ptr_array_add(pending, name);
    while (pending->len > 0) {
        char *name = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!g_hash_table_add(reached, name) || words_have(opaque, name))
            continue;
        const GPtrArray *mentions = g_hash_table_lookup(uses->mentions, name);
        FOR_EACH (char, mentioned, mentions)
            g_ptr_array_add(pending, mentioned);
    }
    return reached;
}

char *uses_extract(const char *source, const GPtrArray *wanted, const GPtrArray *declared)
{
    g_autoptr(Uses) uses = uses_read(source);
    g_autoptr(GHashTable) needed = uses_reach(uses, wanted, NULL);
    g_autofree char *secret = text_hash(source);
    GString *renames = g_string_new(NULL);
    g_autoptr(GString) kept = g_string_new(NULL);
    size_t copied = 0;
    for (guint i = 0; i < uses->functions->len; i++) {
        const struct definition *function = &g_array_index(uses->functions, struct definition, i);
        const char *name = function->name;
        if (!g_hash_table_contains(needed, name)) {
            g_string_append_len(kept, source + copied, (gssize)(function->start - copied));
            copied = function->end;
        } else if (!words_have(wanted, name)) {
            if (words_have(declared, name))
                g_string_append_printf(renames, "__typeof__(%s) %s_%.16s;\n", name, name, secret);
            g_string_append_printf(renames, "#define %s %s_%.16s\n", name, name, secret);
        }
    }
    g_string_append(g_string_append(renames, kept->str), source + copied);
    return g_string_free(renames, FALSE);
}
