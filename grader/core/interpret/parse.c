/* Reading statements, declarations and the whole file. */
#include "core/interpret/parse.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/interpret/library.h"
#include "core/interpret/parser.h"

static struct node *parse_statement(struct parser *parser);

static struct node *make_statement(const struct parser *parser, enum node_kind kind,
                                   const struct token *first, int count, struct node *const *kids)
{
    return parser_place(parser, node_new(parser->unit, kind, count, kids), first, first);
}

/* A prototype may be for one of the course's functions, which the library has. */
static struct routine *declare_routine(struct parser *parser, const char *name,
                                       const struct c_type *type)
{
    const struct binding *known = parser_find(parser, name);
    struct routine *routine = known ? known->routine : NULL;
    /* The exercise and the harness may each have a static function of one name. */
    if (!routine || (routine->body && routine->body->own != parser_empty(parser)->own)) {
        routine = parser_sees(parser, "{") ? NULL : library_routine(parser->unit, name);
        if (!routine) {
            routine = unit_alloc(parser->unit, sizeof *routine);
            *routine = (struct routine){
                .name = name, .type = type, .number = (int)parser->unit->routines->len};
            g_ptr_array_add(parser->unit->routines, routine);
        }
        parser_bind(parser, name)->routine = routine;
    }
    return routine;
}

static struct node *declare_variable(struct parser *parser, const struct token *first,
                                     struct specifiers specifiers, const char *name,
                                     const struct c_type *type)
{
    const struct token *key = parser->at - 1;
    struct variable *variable = parser_variable(parser, name, type, specifiers.is_static);
    struct binding *binding = parser_bind(parser, name);
    binding->variable = variable;
    variable->hidden = binding->outer ? binding->outer->variable : NULL;
    variable->is_const = specifiers.is_const && type->kind != C_POINTER;
    bool set = parser_takes(parser, "=");
    struct node *kids[] = {set ? parse_initializer(parser, &variable->type) : parser_empty(parser),
                           !set && type->length ? type->length : parser_empty(parser)};
    struct node *node =
        parser_place(parser, node_new(parser->unit, NODE_DECLARE, 2, kids), first, key);
    node->variable = variable;
    if (variable->is_static && !node_check(parser->unit, node))
        parser_give_up(parser);
    /* A static's is run on first use, so an edit that replaces the statement must leave it whole.
     */
    variable->declaration = variable->is_static
                                ? memcpy(unit_alloc(parser->unit, sizeof *node), node, sizeof *node)
                                : node;
    return node;
}

static struct node *parse_block(struct parser *parser)
{
    const struct token *first = parser->at;
    guint scope = parser->bound->len;
    GPtrArray *items = unit_list(parser->unit);
    parser_expect(parser, "{");
    while (!parser_takes(parser, "}")) {
        struct node *item = parse_statement(parser);
        if (item->kind != NODE_SEQUENCE)
            g_ptr_array_add(items, item);
        for (int i = 0; item->kind == NODE_SEQUENCE && i < item->count; i++)
            g_ptr_array_add(items, item->kids[i]);
    }
    parser_close_scope(parser, scope);
    return make_statement(parser, NODE_BLOCK, first, (int)items->len, (struct node **)items->pdata);
}

static void parse_body(struct parser *parser, struct routine *routine, const struct c_type *type)
{
    guint scope = parser->bound->len;
    parser->routine = routine;
    routine->type = type;
    routine->is_library = false;
    routine->variables = unit_list(parser->unit);
    FOR_EACH (const struct c_field, field, type->fields) {
        const char *name = field->name ? field->name : "";
        struct variable *variable = parser_variable(parser, name, field->type, false);
        variable->is_parameter = true;
        parser_bind(parser, name)->variable = variable;
    }
    struct node *body = parse_block(parser);
    routine->body = node_check(parser->unit, body) ? body : NULL;
    parser->routine = NULL;
    parser_close_scope(parser, scope);
}

/* Gives a sequence of the variables that were declared. */
static struct node *parse_declaration(struct parser *parser)
{
    const struct token *start = parser->at;
    struct specifiers specifiers = parse_specifiers(parser);
    GPtrArray *items = unit_list(parser->unit);
    for (const struct token *first = start; !parser_takes(parser, ";"); first = parser->at) {
        const char *name;
        const struct c_type *type = parse_declarator(parser, specifiers.type, &name);
        if (!name || (specifiers.is_extern && type->kind != C_FUNCTION))
            parser_give_up(parser);
        if (specifiers.is_typedef) {
            parser_bind(parser, name)->type = type;
        } else if (type->kind != C_FUNCTION) {
            g_ptr_array_add(items, declare_variable(parser, first, specifiers, name, type));
        } else if (parser_sees(parser, "{") && !parser->routine) {
            struct routine *routine = declare_routine(parser, name, type);
            routine->line = make_statement(parser, NODE_EMPTY, start, 0, NULL)->line;
            parse_body(parser, routine, type);
            break;
        } else {
            declare_routine(parser, name, type);
        }
        (void)parser_takes(parser, ",");
    }
    return make_statement(parser, NODE_SEQUENCE, start, (int)items->len,
                          (struct node **)items->pdata);
}

/* An expression, or nothing, and then a token. */
static struct node *parse_until(struct parser *parser, const char *end, bool as_statement)
{
    const struct token *first = parser->at;
    struct node *node = parser_sees(parser, end) ? parser_empty(parser) : parse_expression(parser);
    if (as_statement && node->kind != NODE_EMPTY)
        node = make_statement(parser, NODE_EXPRESSION, first, 1, &node);
    parser_expect(parser, end);
    return node;
}

static struct node *parse_condition(struct parser *parser)
{
    parser_expect(parser, "(");
    return parse_until(parser, ")", false);
}

/* After its first word. */
static struct node *parse_loop(struct parser *parser, const struct token *first)
{
    guint scope = parser->bound->len;
    struct node *kids[] = {parser_empty(parser), NULL, parser_empty(parser), NULL};
    if (token_is(first, "for")) {
        parser_expect(parser, "(");
        kids[LOOP_START] =
            parser_sees_type(parser) ? parse_declaration(parser) : parse_until(parser, ";", true);
        kids[LOOP_CONDITION] = parse_until(parser, ";", false);
        kids[LOOP_STEP] = parse_until(parser, ")", true);
    } else if (token_is(first, "while")) {
        kids[LOOP_CONDITION] = parse_condition(parser);
    }
    kids[LOOP_BODY] = parse_statement(parser);
    if (token_is(first, "do")) {
        parser_expect(parser, "while");
        kids[LOOP_CONDITION] = parse_condition(parser);
        parser_expect(parser, ";");
    }
    parser_close_scope(parser, scope);
    struct node *node = make_statement(parser, NODE_LOOP, first, 4, kids);
    node->postfix = token_is(first, "do");
    return node;
}

/* A statement that starts with a keyword, after that word. */
static struct node *parse_keyword(struct parser *parser, const struct token *first)
{
    struct node *kids[3] = {NULL};
    if (token_is(first, "for while do"))
        return parse_loop(parser, first);
    if (token_is(first, "if switch")) {
        kids[0] = parse_condition(parser);
        kids[1] = parse_statement(parser);
        if (token_is(first, "switch"))
            return make_statement(parser, NODE_SWITCH, first, 2, kids);
        kids[2] = parser_takes(parser, "else") ? parse_statement(parser) : parser_empty(parser);
        return make_statement(parser, NODE_IF, first, 3, kids);
    }
    const char *name =
        token_is(first, "goto") ? parser_name(parser) : unit_name(parser->unit, first->text);
    enum node_kind kind = token_is(first, "case default") ? NODE_LABEL
                          : token_is(first, "goto")       ? NODE_GOTO
                          : token_is(first, "break")      ? NODE_BREAK
                          : token_is(first, "continue")   ? NODE_CONTINUE
                                                          : NODE_RETURN;
    kids[0] = parse_until(parser, kind == NODE_LABEL ? ":" : ";", false);
    struct node *node = make_statement(parser, kind, first, 1, kids);
    node->name = name;
    return node;
}

static struct node *parse_statement(struct parser *parser)
{
    parser_descend(parser);
    const struct token *first = parser->at;
    struct node *node;
    if (parser_sees(parser, "{")) {
        node = parse_block(parser);
    } else if (parser_takes(parser, ";")) {
        node = make_statement(parser, NODE_EMPTY, first, 0, NULL);
    } else if (first->kind == TOKEN_KEYWORD &&
               token_is(first, "if for while do return break continue switch case default goto")) {
        parser->at++;
        node = parse_keyword(parser, first);
    } else if (first->kind == TOKEN_NAME && token_is(first + 1, ":")) {
        parser->at += 2;
        node = parser_empty(parser);
        node = make_statement(parser, NODE_LABEL, first, 1, &node);
        node->name = unit_name(parser->unit, first->text);
    } else {
        node =
            parser_sees_type(parser) ? parse_declaration(parser) : parse_until(parser, ";", true);
    }
    parser->depth--;
    return node;
}

/* The token after the declaration or the function that starts here. */
static const struct token *skip_item(const struct token *at)
{
    for (; at->kind != TOKEN_END; at++) {
        bool body = token_is(at, "{") && token_is(at - 1, ")");
        at += MAX(at->partner, 0);
        if (body || token_is(at, ";"))
            return at + 1;
    }
    return at;
}

static void parse_item(struct parser *parser)
{
    const struct token *start = parser->at;
    guint scope = parser->bound->len;
    jmp_buf give_up;
    parser->give_up = &give_up;
    if (setjmp(give_up) == 0) {
        parse_declaration(parser);
    } else {
        /* A function stays declared, so that only a call of it is beyond the interpreter. */
        parser_close_scope(parser, scope);
        if (parser->routine)
            parser_bind(parser, parser->routine->name)->routine = parser->routine;
        parser->at = skip_item(start);
        parser->routine = NULL;
        parser->depth = 0;
    }
    parser->give_up = NULL;
}

struct unit *unit_parse(const char *text)
{
    struct unit *unit = unit_new(text);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    struct parser parser = {.unit = unit,
                            .at = tokens_first(unit->tokens),
                            .names = names,
                            .bound = unit_list(unit),
                            .expression = parse_assignment};
    while (parser.at->kind != TOKEN_END)
        parse_item(&parser);
    return unit;
}

/* The system's headers are left out, since library.h knows their names. */
static void add_file(GString *whole, const char *name, const char *text)
{
    g_autofree char *bare =
        text_replace(text, "^[ \t]*#[ \t]*include[ \t]*(<[^>\n]*>|\"[^\"\n]*\")", "");
    g_string_append_printf(whole, "\n\n#line 1 \"%s\"\n%s", name, bare);
}

char *unit_source(const struct lesson *lesson, const char *exercise, GError **error)
{
    g_autofree char *header = lesson_path(lesson, "lessons", lesson->header);
    g_autofree char *harness = lesson_path(lesson, "lessons", "harness.c");
    const char *const paths[] = {"lessons/course.h", header, "grader/include/harness.h", harness};
    g_autoptr(GString) whole = g_string_new(library_macros);
    /* The harness comes before the exercise, whose macros must not reach it. */
    for (size_t i = 0; i < (g_file_test(harness, G_FILE_TEST_EXISTS) ? 4 : 2); i++) {
        g_autofree char *text = file_read(paths[i], error);
        if (!text)
            return NULL;
        add_file(whole, "course", text);
    }
    add_file(whole, OWN_FILE, exercise);
    return g_strconcat(whole->str, "\n", NULL);
}
