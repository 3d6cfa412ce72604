/* A mutator for libFuzzer that edits C by its tokens. After a change of bytes, little is still a
 * function that the interpreter would run. */
#include "core/edit/tokens.h"

#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

/* In each of these, @ stands for a name of the file. */
static const char *const operands[] = {"0",
                                       "1",
                                       "-1",
                                       "2.5f",
                                       "1e308",
                                       "0x7fffffff",
                                       "4294967296",
                                       "SIZE_MAX",
                                       "INT_MIN",
                                       "LONG_MIN",
                                       "NAN",
                                       "INFINITY",
                                       "NULL",
                                       "'\\377'",
                                       "\"a\\x62\\0%s\"",
                                       "____",
                                       "@",
                                       "&@",
                                       "*@",
                                       "-@",
                                       "~@",
                                       "@++",
                                       "--@",
                                       "@[@]",
                                       "@.@",
                                       "@->@",
                                       "@(@)",
                                       "@(@, @)",
                                       "(@ = @)",
                                       "(@, @)",
                                       "(@ ? @ : @)",
                                       "sizeof @",
                                       "sizeof(int[@])",
                                       "(char)@",
                                       "(unsigned)@",
                                       "(long double)@",
                                       "(bool)@",
                                       "(void)@",
                                       "(char *)@",
                                       "(void **)@",
                                       "(int (*)[@])@",
                                       "((int (*)(int))@)(@)",
                                       "(int[]){@, @}",
                                       "(struct s){.b = @}",
                                       "abs(@)",
                                       "pow(@, @)",
                                       "ldexp(@, @)",
                                       "lround(@)",
                                       "rand()",
                                       "malloc(@)",
                                       "calloc(@, @)",
                                       "realloc(@, @)",
                                       "strlen(@)",
                                       "strcmp(@, @)",
                                       "strstr(@, @)",
                                       "strchr(@, @)",
                                       "strdup(@)",
                                       "memcmp(@, @, @)",
                                       "memchr(@, @, @)"};
static const char *const statements[] = {
    "free(@);",
    "memset(@, @, @);",
    "memcpy(@, @, @);",
    "memmove(@, @, @);",
    "strcpy(@, @);",
    "strncpy(@, @, @);",
    "strcat(@, @);",
    "qsort(@, @, 8, @);",
    "rank_tokens(@, @, @);",
    "snprintf(@, @, \"%*d%.9s%g%c\", @, @, @, @, @);",
    "printf(\"%zu\", @);",
    "assert(@);",
    "exit(0);",
    "return;",
    "return @;",
    "break;",
    "continue;",
    "goto @;",
    "@:;",
    "if (@)",
    "else",
    "while (@)",
    "for (;;)",
    "do @++; while (@);",
    "switch (@) { case 1: @--; default: break; }",
    "@ = @;",
    "@[@] = @;",
    "int @;",
    "static int @ = 1;",
    "static double @[4];",
    "double @[@];",
    "int @[@][@];",
    "char @[] = \"abc\";",
    "int @[3] = {[2] = @};",
    "void *@ = &@;",
    "enum { @ = 3 };",
    "typedef short @;",
    "struct s { char a[3]; double b; struct s *c; } @ = {{1}, @};",
    "struct s @;",
    "union { double a; char b[8]; } @;",
    "int @(int);",
    "\n#define @(x) @ \\\n@\n",
    "/* @ */",
    "// @ \\\n"};
static const char *const operators[] = {"+", "-",  "*",  "/",  "%",  "<<",  ">>",
                                        "<", "<=", "==", "!=", "&&", "||",  "&",
                                        "^", "=",  "+=", "/=", "%=", "<<=", ","};
static const char *const types[] = {"char",   "unsigned",    "long",     "float",
                                    "double", "long double", "bool",     "void",
                                    "void *", "char *",      "struct s", "static int"};

struct mutator {
    const char *source;
    const struct token *tokens;
    gint32 count;
    GRand *random;
};

#define ONE_OF(mutator, list) (list)[g_rand_int_range((mutator)->random, 0, G_N_ELEMENTS(list))]

static const struct token *any_token(const struct mutator *mutator)
{
    return mutator->tokens + g_rand_int_range(mutator->random, 0, mutator->count);
}

/* Names come from near the place of the change, so that most are in scope there. */
static void add_filled(const struct mutator *mutator, GString *text, const char *pattern,
                       const struct token *near)
{
    for (g_string_append_c(text, ' '); *pattern; pattern++) {
        if (*pattern != '@') {
            g_string_append_c(text, *pattern);
            continue;
        }
        const struct token *name =
            near -
            g_rand_int_range(mutator->random, 0, (gint32)MIN(near - mutator->tokens, 60) + 1);
        while (name > mutator->tokens && name->kind != TOKEN_NAME)
            name--;
        g_string_append(text, name->text);
    }
    g_string_append_c(text, ' ');
}

/* The last token of the statement that starts here. */
static const struct token *statement_end(const struct token *token)
{
    while (token[1].kind != TOKEN_END && !token_is(token, "; }"))
        token += MAX(token->partner, 1);
    return token;
}

/* Add what takes the place of a token. Returns where the source goes on after that. */
static size_t add_change(const struct mutator *mutator, GString *text, const struct token *token)
{
    if (token_is(token, "; { }")) {
        g_string_append(text, token->text);
        const struct token *other = statement_end(any_token(mutator));
        gint32 how = g_rand_int_range(mutator->random, 0, 4);
        if (how == 0 && token[1].kind != TOKEN_END)
            return statement_end(token + 1)->end;
        if (how == 1 && other[1].kind != TOKEN_END)
            g_string_append_len(text, mutator->source + other->end,
                                (gssize)(statement_end(other + 1)->end - other->end));
        else
            add_filled(mutator, text, ONE_OF(mutator, statements), token);
        return token->end;
    }
    if (token->partner > 0) {
        add_filled(mutator, g_string_append(text, token->text), ONE_OF(mutator, operands), token);
        return token[token->partner].start;
    }
    bool is_type = token->kind == TOKEN_KEYWORD || g_str_has_suffix(token->text, "_t");
    const char *pattern = is_type                           ? ONE_OF(mutator, types)
                          : token->kind == TOKEN_PUNCTUATOR ? ONE_OF(mutator, operators)
                          : g_rand_boolean(mutator->random) ? ONE_OF(mutator, operands)
                                                            : "@";
    add_filled(mutator, text, pattern, token);
    return token->end;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    g_autofree char *source = g_strndup((const char *)data, size);
    g_autoptr(GArray) tokens = tokens_read(source);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct mutator mutator = {source, tokens_first(tokens), (gint32)tokens->len - 2, random};
    if (mutator.count == 0 || g_rand_int_range(random, 0, 8) == 0)
        return LLVMFuzzerMutate(data, size, room);
    const struct token *token = any_token(&mutator);
    token += MIN(token->partner, 0);
    g_autoptr(GString) text = g_string_new_len(source, (gssize)token->start);
    g_string_append(text, source + add_change(&mutator, text, token));
    size = MIN(text->len, room);
    memcpy(data, text->str, size);
    return size;
}
