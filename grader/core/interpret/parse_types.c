/* Reading types: specifiers, declarators, structs and enums. */
#include "core/interpret/parser.h"

#include "core/interpret/library.h"

#define QUALIFIERS                                                                              \
    "const volatile restrict __restrict __restrict__ register auto inline __inline __inline__ " \
    "_Noreturn noreturn __extension__"
#define NUMBER_WORDS "void bool _Bool char short int long float double signed unsigned"

static bool binary_value(enum op op, int64_t a, int64_t b, int64_t *value)
{
    switch (op) {
    case OP_ADD:
        return !__builtin_add_overflow(a, b, value);
    case OP_SUBTRACT:
        return !__builtin_sub_overflow(a, b, value);
    case OP_MULTIPLY:
        return !__builtin_mul_overflow(a, b, value);
    case OP_DIVIDE:
        return b > 0 && (*value = a / b, true);
    case OP_LEFT:
        return b >= 0 && b < 63 && binary_value(OP_MULTIPLY, a, INT64_C(1) << b, value);
    default:
        return false;
    }
}

bool constant_value(const struct node *node, int64_t *value)
{
    int64_t a = 0;
    int64_t b = 0;
    switch (node->kind) {
    case NODE_CONSTANT:
        *value = node->value.i;
        return c_is_integer(node->type);
    case NODE_CAST:
        return c_is_integer(node->operand) && constant_value(node->kids[0], value);
    case NODE_SIZEOF:
        *value = (int64_t)(node->operand ? node->operand : node->kids[0]->type)->size;
        return *value > 0;
    case NODE_UNARY:
        return node->op == OP_NEGATE && constant_value(node->kids[0], &a) &&
               binary_value(OP_SUBTRACT, 0, a, value);
    case NODE_BINARY:
        return constant_value(node->kids[0], &a) && constant_value(node->kids[1], &b) &&
               binary_value(node->op, a, b, value);
    default:
        return false;
    }
}

static struct node *parse_checked(struct parser *parser)
{
    struct node *node = parser->expression(parser);
    if (!node_check(parser->unit, node))
        parser_give_up(parser);
    return node;
}

static struct c_type *new_type(const struct parser *parser, struct c_type model)
{
    struct c_type *type = unit_alloc(parser->unit, sizeof *type);
    *type = model;
    return type;
}

static void add_field(const struct parser *parser, const struct c_type *whole, struct c_field model)
{
    struct c_field *field = unit_alloc(parser->unit, sizeof *field);
    *field = model;
    g_ptr_array_add(whole->fields, field);
}

static const struct c_type *named_type(const struct parser *parser)
{
    const struct binding *binding = parser_find(parser, parser->at->text);
    return binding ? binding->type : library_type(parser->at->text);
}

static void skip_attributes(struct parser *parser)
{
    while (token_is(parser->at, "__attribute__ _Alignas") && parser->at[1].partner > 0)
        parser->at += parser->at[1].partner + 2;
}

bool parser_sees_type(const struct parser *parser)
{
    if (parser->at->kind != TOKEN_NAME && parser->at->kind != TOKEN_KEYWORD)
        return false;
    return named_type(parser) ||
           token_is(parser->at, NUMBER_WORDS " struct union enum static extern typedef " QUALIFIERS
                                             " __attribute__ typeof __typeof__");
}

static void parse_members(struct parser *parser, struct c_type *type, bool is_union)
{
    size_t size = 0;
    while (!parser_takes(parser, "}")) {
        const struct c_type *base = parse_specifiers(parser).type;
        do {
            const char *name;
            const struct c_type *member = parse_declarator(parser, base, &name);
            /* A struct has no size until its end, so one that holds itself is given up on here. */
            if (!name || !member->align || (member->kind == C_STRUCT && member->size == 0) ||
                member->size > INT32_MAX)
                parser_give_up(parser);
            size_t offset =
                is_union ? 0 : (size + member->align - 1) / member->align * member->align;
            add_field(parser, type, (struct c_field){name, member, (int64_t)offset});
            size = MAX(size, offset + member->size);
            type->align = MAX(type->align, member->align);
        } while (parser_takes(parser, ","));
        parser_expect(parser, ";");
    }
    type->size = (size + type->align - 1) / type->align * type->align;
}

static void parse_constants(struct parser *parser, const struct c_type *type)
{
    for (int64_t value = 0; !parser_takes(parser, "}"); value++) {
        const char *name = parser_name(parser);
        if (parser_takes(parser, "=") && !constant_value(parse_checked(parser), &value))
            parser_give_up(parser);
        value = (int32_t)value;
        add_field(parser, type, (struct c_field){name, type, value});
        parser_bind(parser, name)->constant =
            node_constant(parser->unit, type, (union value){.i = value});
        (void)parser_takes(parser, ",");
    }
}

/* After `struct`, `union` or `enum`. */
static const struct c_type *parse_tagged(struct parser *parser)
{
    const char *word = parser->at[-1].text;
    bool is_enum = strcmp(word, "enum") == 0;
    const char *tag = NULL;
    if (parser->at->kind == TOKEN_NAME) {
        char text[256];
        g_snprintf(text, sizeof text, "struct %s", parser_name(parser));
        tag = unit_name(parser->unit, text);
    }
    const struct binding *known = tag ? parser_find(parser, tag) : NULL;
    bool defines = parser_takes(parser, "{");
    struct c_type *type = known ? (struct c_type *)known->type : NULL;
    if (!type || (defines && type->fields->len > 0)) {
        type = new_type(parser, is_enum ? c_int : (struct c_type){.kind = C_STRUCT, .align = 1});
        type->fields = unit_list(parser->unit);
        if (tag)
            parser_bind(parser, tag)->type = type;
    }
    if (defines && is_enum)
        parse_constants(parser, type);
    else if (defines)
        parse_members(parser, type, strcmp(word, "union") == 0);
    return type;
}

static const struct c_type *parse_typeof(struct parser *parser)
{
    parser_expect(parser, "(");
    const struct c_type *type =
        parser_sees_type(parser) ? parse_type_name(parser) : parse_checked(parser)->type;
    parser_expect(parser, ")");
    return type;
}

/* The type that some of NUMBER_WORDS make, in any order. */
static const struct c_type *number_type(const char *words)
{
    bool is_unsigned = strstr(words, "unsigned") != NULL;
    if (strstr(words, "void"))
        return &c_void;
    if (strstr(words, "bool") || strstr(words, "_Bool"))
        return &c_bool;
    if (strstr(words, "float"))
        return &c_float;
    if (strstr(words, "double"))
        return strstr(words, "long") ? &c_long_double : &c_double;
    if (strstr(words, "char"))
        return is_unsigned ? &c_unsigned_char : strstr(words, "signed") ? &c_signed_char : &c_char;
    if (strstr(words, "short"))
        return is_unsigned ? &c_unsigned_short : &c_short;
    if (strstr(words, "long"))
        return is_unsigned ? &c_size : &c_long;
    return is_unsigned ? &c_unsigned : &c_int;
}

struct specifiers parse_specifiers(struct parser *parser)
{
    parser_descend(parser);
    struct specifiers found = {0};
    char words[64] = "";
    for (;;) {
        skip_attributes(parser);
        found.is_typedef |= parser_sees(parser, "typedef");
        found.is_static |= parser_sees(parser, "static");
        found.is_extern |= parser_sees(parser, "extern");
        found.is_const |= parser_sees(parser, "const");
        const struct token *word = parser->at;
        if (!found.type && !*words && word->kind == TOKEN_NAME && named_type(parser))
            found.type = named_type(parser);
        else if (token_is(word, NUMBER_WORDS))
            g_strlcat(words, word->text, sizeof words);
        else if (!token_is(word,
                           "struct union enum typeof __typeof__ typedef static extern " QUALIFIERS))
            break;
        parser->at++;
        if (token_is(word, "struct union enum"))
            found.type = parse_tagged(parser);
        else if (token_is(word, "typeof __typeof__"))
            found.type = parse_typeof(parser);
    }
    if (!found.type && !*words)
        parser_give_up(parser);
    found.type = found.type ? found.type : number_type(words);
    parser->depth--;
    return found;
}

const struct c_type *parser_array(const struct parser *parser, const struct c_type *base,
                                  struct node *length)
{
    int64_t count = 0;
    bool fixed = length && constant_value(length, &count) && count >= 0 && count <= INT32_MAX &&
                 base->size <= INT32_MAX;
    return new_type(parser, (struct c_type){.kind = C_ARRAY,
                                            .size = fixed ? (size_t)count * base->size : 0,
                                            .align = base->align,
                                            .base = base,
                                            .length = length});
}

/* After the opening bracket. A length may name an earlier parameter, so each is bound as a variable
 * with the slot that it will have. */
static const struct c_type *parse_parameters(struct parser *parser, const struct c_type *result)
{
    struct c_type *type = new_type(parser, (struct c_type){.kind = C_FUNCTION,
                                                           .size = 1,
                                                           .base = result,
                                                           .fields = unit_list(parser->unit)});
    guint scope = parser->bound->len;
    if (parser_sees(parser, "void") && token_is(parser->at + 1, ")"))
        parser->at++;
    while (!parser_takes(parser, ")")) {
        if (parser_takes(parser, ",") || parser_takes(parser, "..."))
            continue;
        const char *name;
        const struct c_type *given = parse_declarator(parser, parse_specifiers(parser).type, &name);
        if (given->kind == C_ARRAY || given->kind == C_FUNCTION)
            given = c_pointer_to(parser->unit, given->kind == C_ARRAY ? given->base : given);
        struct variable *variable = unit_alloc(parser->unit, sizeof *variable);
        *variable = (struct variable){.name = name, .type = given, .slot = (int)type->fields->len};
        parser_bind(parser, name ? name : "")->variable = variable;
        add_field(parser, type, (struct c_field){name, given, 0});
    }
    parser_close_scope(parser, scope);
    return type;
}

static const struct c_type *parse_suffixes(struct parser *parser, const struct c_type *type)
{
    if (parser_takes(parser, "("))
        return parse_parameters(parser, type);
    if (!parser_takes(parser, "["))
        return type;
    parser_descend(parser);
    while (token_is(parser->at, "static " QUALIFIERS))
        parser->at++;
    struct node *length = parser_sees(parser, "]") ? NULL : parse_checked(parser);
    parser_expect(parser, "]");
    type = parser_array(parser, parse_suffixes(parser, type), length);
    parser->depth--;
    return type;
}

const struct c_type *parse_declarator(struct parser *parser, const struct c_type *type,
                                      const char **name)
{
    parser_descend(parser);
    for (; token_is(parser->at, "* " QUALIFIERS); parser->at++)
        type = parser_sees(parser, "*") ? c_pointer_to(parser->unit, type) : type;
    *name = NULL;
    if (parser_sees(parser, "(") && parser->at->partner > 0 && token_is(parser->at + 1, "*")) {
        /* In (*name)[3], what follows the brackets applies before what is in them. */
        const struct token *inner = parser->at + 1;
        parser->at += parser->at->partner + 1;
        type = parse_suffixes(parser, type);
        const struct token *after = parser->at;
        parser->at = inner;
        type = parse_declarator(parser, type, name);
        parser->at = after;
    } else {
        *name = parser->at->kind == TOKEN_NAME ? parser_name(parser) : NULL;
        type = parse_suffixes(parser, type);
    }
    skip_attributes(parser);
    parser->depth--;
    return type;
}

const struct c_type *parse_type_name(struct parser *parser)
{
    const char *name;
    return parse_declarator(parser, parse_specifiers(parser).type, &name);
}
