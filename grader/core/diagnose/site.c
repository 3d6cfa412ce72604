#include "core/diagnose/site.h"

#include "core/interpret/library.h"

enum {
    MAX_KNOWN = 60,
    MAX_VALUES = 100,
    MAX_CONDITIONS = 600,
    SMALL_WEIGHT = 9,
    EDIT_WORK = 100 /* the fuel that making one is counted as */
};

void site_move(struct site *site, int line)
{
    const struct subject *subject = site->subject;
    bool given = line >= 1 && line <= subject->exercise->line_count && subject->given[line];
    site->line = site->other_line = line;
    site->penalty = !given ? 0 : subject->intact ? 3 : 1;
}

struct edit *site_offer(const struct site *site, int cost, const char *phrase,
                        const struct node *shown, struct node *target,
                        const struct node *replacement)
{
    struct edit *edit = unit_alloc(site->unit, sizeof *edit);
    *edit = (struct edit){
        .cost = cost + site->penalty, .phrase = phrase, .shown = shown, .line = site->line};
    g_ptr_array_add(site->edits, edit);
    site->subject->work += EDIT_WORK;
    return target ? edit_also(site, edit, target, replacement) : edit;
}

struct edit *edit_undoes(struct edit *edit, enum trap trap)
{
    if (edit)
        edit->trap = trap;
    return edit;
}

/* A longer copy of an array of the unit's. Few edits have more than one change. */
static void *lengthened(const struct site *site, const void *items, int count, size_t size)
{
    void *longer = unit_alloc(site->unit, (size_t)(count + 1) * size);
    return count ? memcpy(longer, items, (size_t)count * size) : longer;
}

struct edit *edit_also(const struct site *site, struct edit *edit, struct node *target,
                       const struct node *replacement)
{
    if (edit && edit->count < MAX_CHANGES) {
        edit->changes = lengthened(site, edit->changes, edit->count, sizeof *edit->changes);
        edit->changes[edit->count++] = (struct change){target, replacement};
    }
    return edit;
}

struct edit *edit_retypes(const struct site *site, struct edit *edit, const struct c_type **target,
                          const struct c_type *type)
{
    if (edit && edit->retypes < MAX_CHANGES) {
        edit->types = lengthened(site, edit->types, edit->retypes, sizeof *edit->types);
        edit->types[edit->retypes++] = (struct retype){target, type};
    }
    return edit;
}

struct node *new_copy(const struct site *site, const struct node *node)
{
    return memcpy(unit_alloc(site->unit, sizeof *node), node, sizeof *node);
}

struct node *new_node(const struct site *site, enum node_kind kind, enum op op, struct node *a,
                      struct node *b, struct node *c)
{
    struct node *node = node_new(site->unit, kind,
                                 c   ? 3
                                 : b ? 2
                                     : a != NULL,
                                 (struct node *[]){a, b, c});
    node->op = op;
    node->line = site->line;
    return node;
}

struct node *new_operation(const struct site *site, enum op op, struct node *a, struct node *b)
{
    return new_node(site,
                    !b             ? NODE_UNARY
                    : op >= OP_AND ? NODE_LOGIC
                                   : NODE_BINARY,
                    op, a, b, NULL);
}

struct node *new_call(const struct site *site, const char *name, struct node *a, struct node *b)
{
    struct node *callee = new_node(site, NODE_ROUTINE, OP_NONE, NULL, NULL, NULL);
    callee->routine = library_routine(site->unit, name);
    return a ? new_node(site, NODE_CALL, OP_NONE, callee, a, b) : callee;
}

struct node *new_cast(const struct site *site, const struct c_type *type, struct node *operand)
{
    struct node *node = new_node(site, NODE_CAST, OP_NONE, operand, NULL, NULL);
    node->operand = type;
    return node;
}

struct node *new_integer(const struct site *site, int64_t number)
{
    return node_constant(site->unit, &c_int, (union value){.i = number});
}

struct node *new_double(const struct site *site, double number)
{
    return node_constant(site->unit, &c_double, (union value){.f = number});
}

struct node *new_variable(const struct site *site, struct variable *variable)
{
    struct node *node = new_node(site, NODE_VARIABLE, OP_NONE, NULL, NULL, NULL);
    node->variable = variable;
    node->type = variable->type;
    return node;
}

struct node *new_statement(const struct site *site, struct node *expression)
{
    return new_node(site, NODE_EXPRESSION, OP_NONE, expression, NULL, NULL);
}

struct node *new_empty(const struct site *site)
{
    return new_node(site, NODE_EMPTY, OP_NONE, NULL, NULL, NULL);
}

struct node *new_assignment(const struct site *site, enum op op, struct node *place,
                            struct node *value)
{
    return new_statement(site, new_node(site, NODE_ASSIGN, op, place, value, NULL));
}

struct node *new_jump(const struct site *site, enum node_kind kind, struct node *value)
{
    return new_node(site, kind, OP_NONE, value ? value : new_empty(site), NULL, NULL);
}

struct node *new_if(const struct site *site, struct node *condition, struct node *statement)
{
    return new_node(site, NODE_IF, OP_NONE, condition, statement, new_empty(site));
}

const struct node *node_root(const struct node *node)
{
    while (node->count > 0)
        node = node->kids[0];
    return node;
}

const struct node *node_head(const struct node *statement)
{
    if (statement->kind == NODE_IF)
        return statement->kids[0];
    return statement->kind == NODE_LOOP ? statement->kids[LOOP_CONDITION] : statement;
}

const char *node_callee(const struct node *node)
{
    return node->kind == NODE_CALL && node->kids[0]->kind == NODE_ROUTINE &&
                   node->kids[0]->routine->is_library
               ? node->kids[0]->routine->name
               : "";
}

bool node_calls(const struct node *node, const char *names)
{
    return *node_callee(node) && text_is_among(node_callee(node), names);
}

bool node_is_pure(const struct node *node)
{
    bool pure =
        node->kind == NODE_CALL
            ? *node_callee(node) && (!node->kids[0]->routine->run ||
                                     node_calls(node, "strlen strcmp strncmp memcmp abs labs"))
            : node->kind != NODE_ASSIGN && node->kind < NODE_EXPRESSION;
    for (int i = 0; pure && i < node->count; i++)
        pure = node_is_pure(node->kids[i]);
    return pure;
}

/* A piece must share no node with the tree, or an edit could make a node its own descendant. */
static struct node *deep_copy(const struct site *site, const struct node *node)
{
    struct node *copy = new_copy(site, node);
    copy->kids = unit_alloc(site->unit, (size_t)node->count * sizeof(void *));
    for (int i = 0; i < node->count; i++)
        copy->kids[i] = deep_copy(site, node->kids[i]);
    return copy;
}

void site_learn(struct site *site, const struct node *tree)
{
    const struct node *index = tree->kind == NODE_INDEX                ? tree->kids[1]
                               : tree->kind == NODE_ASSIGN && tree->op ? tree->kids[0]
                                                                       : tree;
    if (index != tree && index->kind == NODE_VARIABLE)
        g_hash_table_add(site->indexes, index->variable);
    if (tree->kind == NODE_INDEX && tree->kids[0]->kind == NODE_VARIABLE)
        g_hash_table_add(site->indexes, tree->kids[0]->variable);
    site->subject->work += site->known->len;
    for (int i = 0; i < tree->count && tree->kind != NODE_SIZEOF; i++)
        site_learn(site, tree->kids[i]);
    bool fresh = tree->kind > NODE_VARIABLE && tree->kind != NODE_CAST &&
                 tree->kind != NODE_SIZEOF && tree->kind != NODE_PART &&
                 site->known->len < MAX_KNOWN && tree->weight <= SMALL_WEIGHT &&
                 c_is_number(tree->type) && node_is_pure(tree);
    FOR_EACH (const struct node, known, site->known)
        fresh = fresh && !nodes_alike(known, tree);
    if (fresh)
        g_ptr_array_add(site->known, deep_copy(site, tree));
}

static bool can_be_named(const struct site *site, const struct node *node)
{
    bool visible = node->kind != NODE_VARIABLE || node->variable->is_static ||
                   g_ptr_array_find(site->scope, node->variable, NULL);
    for (int i = 0; visible && i < node->count; i++)
        visible = can_be_named(site, node->kids[i]);
    return visible;
}

static void add_value(const struct site *site, struct node *node, int cost)
{
    bool fresh = site->values->len < MAX_VALUES && node_check(site->unit, node);
    EACH_PIECE (piece, site->values)
        fresh = fresh && !nodes_alike(piece->node, node);
    if (fresh)
        g_array_append_val(site->values, ((struct piece){node, cost}));
}

static void add_condition(const struct site *site, struct node *node, int cost)
{
    if (site->conditions->len < MAX_CONDITIONS)
        g_array_append_val(site->conditions, ((struct piece){node, cost}));
}

static bool is_truth(const struct node *node)
{
    return node->kind == NODE_LOGIC || op_compares(node->op) || node->op == OP_NOT ||
           node_calls(node, "isfinite isnan isinf");
}

/* What can be read through an expression: its members or its elements, and then theirs. */
static void add_parts(const struct site *site, struct node *whole, int cost)
{
    if (cost > 2 || site->values->len == MAX_VALUES || !node_check(site->unit, whole))
        return;
    const struct c_type *type = c_is_pointer(whole->type) ? whole->type->base : whole->type;
    FOR_EACH (const struct c_field, field, type->kind == C_STRUCT ? type->fields : NULL) {
        struct node *member = new_node(site, NODE_MEMBER, OP_NONE, whole, NULL, NULL);
        member->name = field->name;
        add_value(site, member, cost);
        add_parts(site, member, cost + 1);
    }
    if (!c_is_pointer(whole->type) || (!c_is_number(type) && type->kind != C_STRUCT))
        return;
    FOR_EACH (struct variable, index, site->scope) {
        if (index->type->kind != C_INTEGER || !g_hash_table_contains(site->indexes, index))
            continue;
        struct node *element =
            new_node(site, NODE_INDEX, OP_NONE, whole, new_variable(site, index), NULL);
        if (c_is_number(type))
            add_value(site, element, cost);
        else if (whole->kind == NODE_VARIABLE &&
                 g_hash_table_contains(site->indexes, whole->variable))
            add_parts(site, element, cost);
    }
    if (cost > 1 || !c_is_number(type))
        return;
    add_value(site, new_node(site, NODE_INDEX, OP_NONE, whole, new_integer(site, 0), NULL), 2);
    if (type == &c_char)
        add_value(site, new_call(site, "strlen", whole, NULL), 1);
    for (int i = 0; type == &c_double && i < 2; i++)
        add_value(site, new_call(site, i ? "sum()" : "largest()", whole, NULL), 2);
}

static void add_tests_of(const struct site *site, const struct piece *piece)
{
    static const struct {
        enum op op;
        int number, integer_cost, double_cost;
    } tests[] = {{OP_GREATER, 0, 0, 0}, {OP_EQUAL, 0, 0, 0},    {OP_LESS, 0, 3, 1},
                 {OP_AT_MOST, 0, 9, 1}, {OP_AT_LEAST, 0, 3, 1}, {OP_UNEQUAL, 0, 3, 1},
                 {OP_LESS, 1, 9, 2},    {OP_AT_LEAST, 1, 9, 1}, {OP_GREATER, 1, 2, 3}};
    struct node *node = piece->node;
    int cost = MAX(piece->cost - (node->kind == NODE_INDEX || node->kind == NODE_MEMBER), 0);
    if (node->type->kind == C_BOOL ||
        (node->type->kind == C_POINTER && node->kind == NODE_VARIABLE &&
         !node->variable->is_parameter)) {
        add_condition(site, node, cost);
        add_condition(site, new_operation(site, OP_NOT, node, NULL), cost);
    }
    bool is_double = node->type->kind == C_FLOAT;
    for (size_t i = 0; (is_double || node->type->kind == C_INTEGER) && i < G_N_ELEMENTS(tests);
         i++) {
        int more = is_double ? tests[i].double_cost : tests[i].integer_cost;
        if (cost + more <= 3)
            add_condition(
                site, new_operation(site, tests[i].op, node, new_integer(site, tests[i].number)),
                cost + more);
    }
    if (is_double && cost <= 1) {
        add_condition(site, new_call(site, "isfinite", node, NULL), cost + 1);
        add_condition(site, new_call(site, "isinf", node, NULL), cost + 1);
    }
}

static void add_comparisons(const struct site *site, const struct piece *a, const struct piece *b)
{
    bool alike = a->node->type->kind == b->node->type->kind &&
                 (a->node->type->kind == C_INTEGER || a->node->type->kind == C_FLOAT);
    int cost = 1 + a->cost + b->cost;
    for (enum op op = OP_LESS; alike && cost <= 3 && op <= OP_UNEQUAL; op++)
        add_condition(site, new_operation(site, op, a->node, b->node), cost + (op == OP_UNEQUAL));
}

void site_gather(struct site *site)
{
    g_array_set_size(site->values, 0);
    g_array_set_size(site->conditions, 0);
    if (site_is_full(site))
        return;
    FOR_EACH (struct variable, variable, site->scope)
        add_value(site, new_variable(site, variable), 0);
    FOR_EACH (struct node, known, site->known) {
        if (!can_be_named(site, known))
            continue;
        if (is_truth(known)) {
            add_condition(site, known, 0);
            add_condition(site, new_operation(site, OP_NOT, known, NULL), 1);
        } else {
            add_value(site, known, node_is_place(known) ? 0 : 1);
        }
    }
    FOR_EACH (struct variable, variable, site->scope)
        add_parts(site, new_variable(site, variable), 1);
    EACH_PIECE (piece, site->values)
        if (site->conditions->len < MAX_CONDITIONS)
            add_tests_of(site, piece);
    EACH_PIECE (a, site->values)
        for (const struct piece *b = (const void *)site->values->data;
             b < a && site->most >= 4 && site->conditions->len < MAX_CONDITIONS; b++)
            add_comparisons(site, a, b);
    site->subject->work += 100 + site->scope->len * (site->known->len + site->values->len) +
                           site->values->len * site->values->len + 30 * site->conditions->len;
}
