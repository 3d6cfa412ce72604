/* Moving through the tokens, and the names in scope. */
#include "core/interpret/parser.h"

enum {
    MAX_NESTING = 200
};

void parser_give_up(const struct parser *parser)
{
    longjmp(*parser->give_up, 1);
}

bool parser_sees(const struct parser *parser, const char *text)
{
    return parser->at->text[0] == text[0] && strcmp(parser->at->text, text) == 0;
}

bool parser_takes(struct parser *parser, const char *text)
{
    bool seen = parser_sees(parser, text);
    parser->at += seen;
    return seen;
}

void parser_expect(struct parser *parser, const char *text)
{
    if (!parser_takes(parser, text))
        parser_give_up(parser);
}

const char *parser_name(struct parser *parser)
{
    if (parser->at->kind != TOKEN_NAME)
        parser_give_up(parser);
    return unit_name(parser->unit, parser->at++->text);
}

void parser_descend(struct parser *parser)
{
    if (++parser->depth > MAX_NESTING)
        parser_give_up(parser);
}

struct node *parser_place(const struct parser *parser, struct node *node, const struct token *first,
                          const struct token *key)
{
    size_t place = (size_t)(key - &g_array_index(parser->unit->tokens, struct token, 0));
    struct origin origin = g_array_index(parser->unit->origins, struct origin, place);
    node->first = first < parser->at ? first : NULL;
    node->last = first < parser->at ? parser->at - 1 : NULL;
    node->line = origin.line;
    node->own = origin.own;
    return node;
}

struct node *parser_empty(const struct parser *parser)
{
    return parser_place(parser, node_new(parser->unit, NODE_EMPTY, 0, NULL), parser->at,
                        parser->at - 1);
}

struct binding *parser_bind(struct parser *parser, const char *name)
{
    struct binding *binding = unit_alloc(parser->unit, sizeof *binding);
    *binding = (struct binding){.name = name, .outer = parser_find(parser, name)};
    g_hash_table_insert(parser->names, (char *)name, binding);
    g_ptr_array_add(parser->bound, binding);
    return binding;
}

struct binding *parser_find(const struct parser *parser, const char *name)
{
    return g_hash_table_lookup(parser->names, name);
}

void parser_close_scope(struct parser *parser, guint count)
{
    while (parser->bound->len > count) {
        struct binding *binding = g_ptr_array_steal_index(parser->bound, parser->bound->len - 1);
        g_hash_table_insert(parser->names, (char *)binding->name, binding->outer);
    }
}

struct variable *parser_variable(const struct parser *parser, const char *name,
                                 const struct c_type *type, bool is_static)
{
    is_static |= !parser->routine;
    GPtrArray *list = is_static ? parser->unit->statics : parser->routine->variables;
    struct variable *variable = unit_alloc(parser->unit, sizeof *variable);
    *variable = (struct variable){.name = name,
                                  .type = type,
                                  .slot = (int)list->len,
                                  .is_static = is_static,
                                  .in_memory = c_is_aggregate(type)};
    g_ptr_array_add(list, variable);
    return variable;
}
