/* Reading expressions and initializers. */
#include "core/interpret/parser.h"

#include "core/interpret/library.h"

#include <stdlib.h>

static const struct {
    const char *text, *assigning;
    enum op op;
    int precedence;
} operators[] = {
    {"*", "*=", OP_MULTIPLY, 10}, {"/", "/=", OP_DIVIDE, 10},   {"%", "%=", OP_REMAINDER, 10},
    {"+", "+=", OP_ADD, 9},       {"-", "-=", OP_SUBTRACT, 9},  {"<<", "<<=", OP_LEFT, 8},
    {">>", ">>=", OP_RIGHT, 8},   {"<", NULL, OP_LESS, 7},      {"<=", NULL, OP_AT_MOST, 7},
    {">", NULL, OP_GREATER, 7},   {">=", NULL, OP_AT_LEAST, 7}, {"==", NULL, OP_EQUAL, 6},
    {"!=", NULL, OP_UNEQUAL, 6},  {"&", "&=", OP_BIT_AND, 5},   {"^", "^=", OP_XOR, 4},
    {"|", "|=", OP_BIT_OR, 3},    {"&&", NULL, OP_AND, 2},      {"||", NULL, OP_OR, 1},
    {NULL, "=", OP_NONE, 0},
};

/* The kids are read before the node is made, so that it ends at the cursor. */
static struct node *make(const struct parser *parser, enum node_kind kind, enum op op,
                         const struct token *first, const struct token *key, int count,
                         struct node *const *kids)
{
    struct node *node = parser_place(parser, node_new(parser->unit, kind, count, kids), first, key);
    node->op = op;
    return node;
}

static struct node *make_step(const struct parser *parser, const struct token *first,
                              const struct token *sign, struct node *place)
{
    struct node *kids[] = {place, node_constant(parser->unit, &c_int, (union value){.i = 1})};
    struct node *node =
        make(parser, NODE_ASSIGN, *sign->text == '+' ? OP_ADD : OP_SUBTRACT, first, sign, 2, kids);
    node->postfix = sign != first;
    return node;
}

static struct node *parse_number(struct parser *parser)
{
    const char *text = parser->at++->text;
    bool hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    char *suffix;
    if (strpbrk(text, hex ? ".pP" : ".eE")) {
        double number = g_ascii_strtod(text, &suffix);
        bool single = g_ascii_tolower(*suffix) == 'f';
        return node_constant(parser->unit,
                             single    ? &c_float
                             : *suffix ? &c_long_double
                                       : &c_double,
                             (union value){.f = single ? (float)number : number});
    }
    uint64_t number = g_ascii_strtoull(text, &suffix, 0);
    if (suffix[strspn(suffix, "uUlL")])
        parser_give_up(parser);
    bool is_unsigned = strpbrk(suffix, "uU") != NULL;
    bool is_long =
        strpbrk(suffix, "lL") || number > (is_unsigned || *text == '0' ? UINT32_MAX : INT32_MAX);
    is_unsigned |= number > (is_long ? INT64_MAX : INT32_MAX);
    const struct c_type *type = is_long       ? is_unsigned ? &c_size : &c_long
                                : is_unsigned ? &c_unsigned
                                              : &c_int;
    return node_constant(parser->unit, type, (union value){.u = number});
}

/* The byte that an escape stands for. *at is after its backslash, and moves to its last character.
 */
static int read_escape(const char **at)
{
    static const char letters[] = "a\ab\bf\fn\nr\rt\tv\v";
    int byte = 0;
    if (**at == 'x') {
        while (g_ascii_isxdigit((*at)[1]))
            byte = (byte * 16 + g_ascii_xdigit_value(*++*at)) & 0xff;
        return byte;
    }
    size_t digits = MIN(strspn(*at, "01234567"), 3);
    for (size_t i = 0; i < digits; i++)
        byte = byte * 8 + (*at)[i] - '0';
    *at += digits ? digits - 1 : 0;
    const char *letter = g_ascii_islower(**at) ? strchr(letters, **at) : NULL;
    return digits ? byte : letter ? letter[1] : **at;
}

/* Add the bytes between a token's quotes. */
static void unquote(GString *bytes, const char *text)
{
    for (const char *at = text + 1; at[0] && at[1]; at++) {
        bool escaped = *at == '\\';
        at += escaped;
        g_string_append_c(bytes, escaped ? (char)read_escape(&at) : *at);
    }
}

static struct node *parse_quoted(struct parser *parser)
{
    bool is_character = *parser->at->text == '\'';
    GString *bytes = g_string_new(NULL);
    do
        unquote(bytes, parser->at++->text);
    while (!is_character && *parser->at->text == '"');
    union value length = {.u = bytes->len + 1};
    union value character = {.i = (int64_t)bytes->str[0]};
    g_autoptr(GBytes) text = g_string_free_to_bytes(g_string_append_c(bytes, '\0'));
    if (is_character)
        return node_constant(parser->unit, &c_int, character);
    const struct c_type *type =
        parser_array(parser, &c_char, node_constant(parser->unit, &c_size, length));
    struct node *node = node_new(parser->unit, NODE_STRING, 0, NULL);
    node->variable = parser_variable(parser, "a string", type, true);
    node->variable->text = g_steal_pointer(&text);
    return node;
}

static struct node *parse_name(struct parser *parser)
{
    const char *name = parser_name(parser);
    const struct binding *binding = parser_find(parser, name);
    const struct node *constant =
        binding ? binding->constant : library_constant(parser->unit, name);
    if (constant)
        return node_constant(parser->unit, constant->type, constant->value);
    struct node *node = node_new(parser->unit, NODE_VARIABLE, 0, NULL);
    node->variable = binding ? binding->variable : NULL;
    if (node->variable)
        return node;
    node->kind = NODE_ROUTINE;
    node->routine = binding ? binding->routine : library_routine(parser->unit, name);
    if (!node->routine)
        parser_give_up(parser);
    return node;
}

static struct node *parse_primary(struct parser *parser)
{
    const struct token *first = parser->at;
    if (parser_takes(parser, "(")) {
        struct node *inner = parse_expression(parser);
        parser_expect(parser, ")");
        inner->bracketed = true;
        return inner;
    }
    struct node *node = first->kind == TOKEN_NUMBER   ? parse_number(parser)
                        : first->kind == TOKEN_QUOTED ? parse_quoted(parser)
                                                      : parse_name(parser);
    return parser_place(parser, node, first, first);
}

static struct node *parse_call(struct parser *parser, const struct token *first,
                               struct node *callee)
{
    GPtrArray *kids = unit_list(parser->unit);
    g_ptr_array_add(kids, callee);
    while (!parser_takes(parser, ")")) {
        g_ptr_array_add(kids, parse_assignment(parser));
        (void)parser_takes(parser, ",");
    }
    return make(parser, NODE_CALL, OP_NONE, first, first, (int)kids->len,
                (struct node **)kids->pdata);
}

static struct node *parse_postfixes(struct parser *parser, const struct token *first,
                                    struct node *node)
{
    for (;;) {
        const struct token *key = parser->at;
        if (parser_takes(parser, "[")) {
            struct node *kids[] = {node, parse_expression(parser)};
            parser_expect(parser, "]");
            node = make(parser, NODE_INDEX, OP_NONE, first, key, 2, kids);
        } else if (parser_takes(parser, "(")) {
            node = parse_call(parser, first, node);
        } else if (parser_takes(parser, ".") || parser_takes(parser, "->")) {
            const char *name = parser_name(parser);
            node = make(parser, NODE_MEMBER, OP_NONE, first, key, 1, &node);
            node->name = name;
        } else if (parser_takes(parser, "++") || parser_takes(parser, "--")) {
            node = make_step(parser, first, key, node);
        } else {
            return node;
        }
    }
}

/* A type in brackets, if one comes next. */
static const struct c_type *parse_bracketed_type(struct parser *parser)
{
    if (!parser_takes(parser, "("))
        return NULL;
    if (!parser_sees_type(parser)) {
        parser->at--;
        return NULL;
    }
    const struct c_type *type = parse_type_name(parser);
    parser_expect(parser, ")");
    return type;
}

static struct node *parse_literal(struct parser *parser, const struct c_type **type);

static struct node *parse_unary(struct parser *parser)
{
    parser_descend(parser);
    const struct token *first = parser->at;
    const struct c_type *named = parse_bracketed_type(parser);
    struct node *node;
    if (named && parser_sees(parser, "{")) {
        node = parse_postfixes(parser, first, parse_literal(parser, &named));
    } else if (named || parser_takes(parser, "sizeof")) {
        enum node_kind kind = named ? NODE_CAST : NODE_SIZEOF;
        named = named ? named : parse_bracketed_type(parser);
        node = named && kind == NODE_SIZEOF ? parser_empty(parser) : parse_unary(parser);
        node = make(parser, kind, OP_NONE, first, first, 1, &node);
        node->operand = named;
    } else if (first->kind == TOKEN_PUNCTUATOR && token_is(first, "+ - ! ~ * & ++ --")) {
        parser->at++;
        node = parse_unary(parser);
        char sign = *first->text;
        enum op op = sign == '-'   ? OP_NEGATE
                     : sign == '!' ? OP_NOT
                     : sign == '~' ? OP_COMPLEMENT
                                   : OP_NONE;
        if (sign == '&' && node->kind == NODE_VARIABLE)
            node->variable->in_memory = true;
        if (first->text[1])
            node = make_step(parser, first, first, node);
        else if (sign != '+')
            node = make(parser,
                        op            ? NODE_UNARY
                        : sign == '*' ? NODE_DEREFERENCE
                                      : NODE_ADDRESS,
                        op, first, first, 1, &node);
    } else {
        node = parse_postfixes(parser, first, parse_primary(parser));
    }
    parser->depth--;
    return node;
}

/* The row of the operator at the cursor; -1 if there is none. */
static int find_operator(const struct parser *parser, bool assigning)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(operators); i++) {
        const char *text = assigning ? operators[i].assigning : operators[i].text;
        if (text && parser_sees(parser, text))
            return i;
    }
    return -1;
}

static struct node *parse_binary(struct parser *parser, int least)
{
    const struct token *first = parser->at;
    struct node *node = parse_unary(parser);
    for (int row;
         (row = find_operator(parser, false)) >= 0 && operators[row].precedence >= least;) {
        const struct token *key = parser->at++;
        struct node *kids[] = {node, parse_binary(parser, operators[row].precedence + 1)};
        enum op op = operators[row].op;
        node = make(parser, op >= OP_AND ? NODE_LOGIC : NODE_BINARY, op, first, key, 2, kids);
    }
    return node;
}

struct node *parse_assignment(struct parser *parser)
{
    parser_descend(parser);
    const struct token *first = parser->at;
    struct node *kids[3] = {parse_binary(parser, 1)};
    const struct token *key = parser->at;
    int row = find_operator(parser, true);
    struct node *node = kids[0];
    if (row >= 0) {
        parser->at++;
        kids[1] = parse_assignment(parser);
        node = make(parser, NODE_ASSIGN, operators[row].op, first, key, 2, kids);
    } else if (parser_takes(parser, "?")) {
        kids[1] = parse_expression(parser);
        parser_expect(parser, ":");
        kids[2] = parse_assignment(parser);
        node = make(parser, NODE_CHOICE, OP_NONE, first, key, 3, kids);
    }
    parser->depth--;
    return node;
}

struct node *parse_expression(struct parser *parser)
{
    const struct token *first = parser->at;
    struct node *node = parse_assignment(parser);
    while (parser_takes(parser, ",")) {
        struct node *kids[] = {node, parse_assignment(parser)};
        node = make(parser, NODE_COMMA, OP_NONE, first, first, 2, kids);
    }
    return node;
}

/* Where the next value of a list in braces goes: after a designator, or else after the last. */
static int64_t parse_position(struct parser *parser, const struct c_type *type, int64_t next)
{
    if (type->kind == C_STRUCT && parser_takes(parser, ".")) {
        const char *name = parser_name(parser);
        for (next = 0; next < type->fields->len; next++)
            if (((const struct c_field *)type->fields->pdata[next])->name == name)
                break;
        parser_expect(parser, "=");
    } else if (parser_takes(parser, "[")) {
        struct node *index = parse_assignment(parser);
        if (!node_check(parser->unit, index) || !constant_value(index, &next))
            parser_give_up(parser);
        parser_expect(parser, "]");
        parser_expect(parser, "=");
    }
    if (next < 0 || next >= (type->kind == C_STRUCT ? type->fields->len : INT32_MAX))
        parser_give_up(parser);
    return next;
}

/* Add a part for each value. Returns how many elements an array was given. */
static int64_t parse_parts(struct parser *parser, const struct c_type *type, int64_t offset,
                           GPtrArray *parts)
{
    const struct token *first = parser->at;
    if (!parser_takes(parser, "{")) {
        struct node *value = parse_assignment(parser);
        struct node *part = make(parser, NODE_PART, OP_NONE, first, first, 1, &value);
        /* Without braces of its own, as in {0}, an aggregate takes a number in its first place. */
        while (value->kind == NODE_CONSTANT && c_is_aggregate(type) && type->size > 0)
            type = type->base ? type->base : ((const struct c_field *)type->fields->pdata[0])->type;
        part->operand = type;
        part->value.i = offset;
        g_ptr_array_add(parts, part);
        return value->kind == NODE_STRING ? (int64_t)value->variable->type->size : 1;
    }
    parser_descend(parser);
    int64_t count = 0;
    for (int64_t at = 0; !parser_takes(parser, "}"); at++) {
        at = parse_position(parser, type, at);
        const struct c_field *field = type->kind == C_STRUCT ? type->fields->pdata[at] : NULL;
        const struct c_type *part = field ? field->type : type->kind == C_ARRAY ? type->base : type;
        if (part->size > INT32_MAX)
            parser_give_up(parser);
        parse_parts(parser, part, offset + (field ? field->offset : at * (int64_t)part->size),
                    parts);
        count = MAX(count, at + 1);
        (void)parser_takes(parser, ",");
    }
    parser->depth--;
    return count;
}

static struct node *parse_literal(struct parser *parser, const struct c_type **type)
{
    const struct token *first = parser->at;
    GPtrArray *parts = unit_list(parser->unit);
    union value count = {.i = parse_parts(parser, *type, 0, parts)};
    if ((*type)->kind == C_ARRAY && !(*type)->length)
        *type = parser_array(parser, (*type)->base, node_constant(parser->unit, &c_long, count));
    struct node *node = make(parser, NODE_LITERAL, OP_NONE, first, first, (int)parts->len,
                             (struct node **)parts->pdata);
    node->operand = *type;
    return node;
}

struct node *parse_initializer(struct parser *parser, const struct c_type **type)
{
    return parser_sees(parser, "{") || (*type)->kind == C_ARRAY ? parse_literal(parser, type)
                                                                : parse_assignment(parser);
}
