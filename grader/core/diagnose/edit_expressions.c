/* The walk over an expression, and the edits that change a part of it. The number in each offer is
 * its cost. */
#include "core/diagnose/target.h"

#include <math.h>

static struct node *with_kid(const struct site *site, const struct node *node, int at,
                             struct node *kid)
{
    struct node *changed = new_copy(site, node);
    changed->kids = memcpy(unit_alloc(site->unit, (size_t)node->count * sizeof(void *)), node->kids,
                           (size_t)node->count * sizeof(void *));
    changed->kids[at] = kid;
    return changed;
}

static struct node *swapped(const struct site *site, const struct node *node, int a, int b)
{
    return with_kid(site, with_kid(site, node, a, node->kids[b]), b, node->kids[a]);
}

static void change_operator(const struct target *target)
{
    const struct node *node = target->node;
    enum op old = node->op;
    /* < and <=, and > and >=, are the likeliest to be mixed up. */
    for (enum op op = OP_LESS; op_compares(old) && op <= OP_UNEQUAL; op++)
        if (op != old)
            REPLACE(target, (op - OP_LESS) / 2 == (old - OP_LESS) / 2 ? 1 : 2, with_op(target, op));
    if (node->kind == NODE_BINARY && old == OP_MULTIPLY && node->type->kind == C_FLOAT) {
        REPLACE(target, 2, new_call(target->site, "pow", node->kids[0], node->kids[1]));
        REPLACE(target, 2, new_call(target->site, "pow", node->kids[1], node->kids[0]));
    }
    if (node->kind == NODE_LOGIC)
        REPLACE(target, 1, with_op(target, old == OP_AND ? OP_OR : OP_AND));
    if (node->kind == NODE_BINARY && (old == OP_BIT_AND || old == OP_BIT_OR))
        REPLACE(target, 1,
                new_operation(target->site, old == OP_BIT_AND ? OP_AND : OP_OR, node->kids[0],
                              node->kids[1]));
    bool assigns = node->kind == NODE_ASSIGN;
    for (enum op op = assigns ? OP_NONE : OP_ADD;
         (assigns || node->kind == NODE_BINARY) && old <= OP_XOR && op <= OP_REMAINDER; op++)
        if (op != old && (op != OP_REMAINDER || (!assigns && c_is_integer(node->type))))
            REPLACE(target, op + old == OP_ADD ? 1 : 2, with_op(target, op));
    if (assigns && node->kids[0]->type->kind == C_BOOL && !old)
        for (enum op op = OP_BIT_AND; op <= OP_BIT_OR; op++)
            REPLACE(target, 2, with_op(target, op));
    if (assigns && old && target->role != ROLE_DISCARDED && site_wants(target->site, 1)) {
        struct node *other = with_op(target, old);
        other->postfix = !other->postfix;
        REPLACE(target, 1, other);
    }
}

static void change_order(const struct target *target)
{
    const struct site *site = target->site;
    const struct node *node = target->node;
    enum op op = node->op;
    if (node->kind == NODE_LOGIC ||
        (node->kind == NODE_BINARY &&
         (op == OP_SUBTRACT || op == OP_DIVIDE || op == OP_REMAINDER)) ||
        (node->kind == NODE_ASSIGN && !op && node_is_place(node->kids[1])))
        REPLACE(target, 2, swapped(site, node, 0, 1));
    for (int a = 1; (node->kind == NODE_CALL || node->kind == NODE_CHOICE) && a < node->count; a++)
        for (int b = a + 1; b < node->count; b++)
            if (c_is_pointer(node->kids[a]->type) == c_is_pointer(node->kids[b]->type))
                REPLACE(target, 1, swapped(site, node, a, b));
    /* The row and the column of a table: a * width + b. */
    for (int at = 0; node->kind == NODE_BINARY && op == OP_ADD && at < 2; at++) {
        const struct node *product = node->kids[at];
        for (int factor = 0;
             product->kind == NODE_BINARY && product->op == OP_MULTIPLY && factor < 2; factor++) {
            struct node *turned = with_kid(site, product, factor, node->kids[1 - at]);
            REPLACE(target, 2, new_operation(site, OP_ADD, turned, product->kids[factor]));
            EACH_PIECE (width, site->values)
                if (width->node->type->kind == C_INTEGER && width->cost == 0 &&
                    c_is_integer(node->type))
                    REPLACE(target, 3,
                            new_operation(site, OP_ADD,
                                          with_kid(site, turned, 1 - factor, width->node),
                                          product->kids[factor]));
        }
    }
}

/* Whether a node's operand at this place is one that a bracket could be moved round. */
static bool is_operand(const struct node *node, int at)
{
    switch (node->kind) {
    case NODE_BINARY:
    case NODE_LOGIC:
    case NODE_UNARY:
    case NODE_CAST:
        return true;
    case NODE_CALL:
    case NODE_INDEX:
        return at == node->count - 1 && at > 0;
    case NODE_CHOICE:
        return at != 1;
    default:
        return false;
    }
}

/* Turn outer(inner(x)) into inner(outer(x)), which is what moving a bracket does. */
static void move_brackets(const struct target *target)
{
    const struct site *site = target->site;
    const struct node *outer = target->node;
    for (int at = 0; at < outer->count; at++) {
        const struct node *inner = outer->kids[at];
        for (int within = 0; is_operand(outer, at) && within < inner->count; within++) {
            bool both_binary = outer->count == 2 && inner->count == 2 && outer->op && inner->op;
            int cost = both_binary && at == within ? 3 : 1;
            if (is_operand(inner, within))
                REPLACE(
                    target, cost,
                    with_kid(site, inner, within, with_kid(site, outer, at, inner->kids[within])));
        }
    }
}

static void drop_part(const struct target *target)
{
    const struct node *node = target->node;
    bool call = node->kind == NODE_CALL;
    for (int at = call || node->kind == NODE_CHOICE || node->kind == NODE_INDEX; at < node->count;
         at++) {
        const struct node *kid = node->kids[at];
        if (node->kind != NODE_ASSIGN && node->kind != NODE_SIZEOF &&
            c_is_number(kid->type) == c_is_number(node->type) &&
            (node->kind != NODE_INDEX || c_is_integer(node->type) || target->role == ROLE_RESULT))
            REPLACE(target, 2, kid);
    }
}

static void change_function(const struct target *target)
{
    static const char *const families[][7] = {
        {"log", "log2", "log10", "exp", "exp2", "sqrt", "fabs"},
        {"fmax", "fmin", "pow"},
        {"floor", "ceil", "round", "trunc"},
        {"isinf", "isnan", "isfinite"},
        {"strchr", "strrchr"},
        {"memcpy", "memmove"}};
    const struct site *site = target->site;
    const struct node *node = target->node;
    const char *name = node_callee(node);
    for (size_t row = 0; *name && row < G_N_ELEMENTS(families); row++) {
        bool member = false;
        for (size_t i = 0; i < 7 && families[row][i]; i++)
            member |= g_str_has_prefix(name, families[row][i]);
        for (size_t i = 0; member && i < 7 && families[row][i]; i++)
            if (strcmp(name, families[row][i]) != 0)
                REPLACE(target, name[0] == families[row][i][0] ? 1 : 2,
                        with_kid(site, node, 0, new_call(site, families[row][i], NULL, NULL)));
    }
    if (node_calls(node, "lround llround"))
        REPLACE(target, 1, new_cast(site, &c_long, node->kids[1]));
    if (node_calls(node, "pow"))
        REPLACE(target, 2, new_operation(site, OP_MULTIPLY, node->kids[1], node->kids[2]));
    if (node_calls(node, "malloc"))
        REPLACE(target, 1, new_call(site, "calloc", node->kids[1], new_integer(site, 1)));
    EACH_PIECE (length, site->values)
        if (node_calls(node, "strcmp") && length->node->type->kind == C_INTEGER &&
            site_wants(site, 3 + length->cost))
            REPLACE(target, 3 + length->cost,
                    node_new(site->unit, NODE_CALL, 4,
                             (struct node *[]){new_call(site, "strncmp", NULL, NULL), node->kids[1],
                                               node->kids[2], length->node}));
}

static void change_constant(const struct target *target)
{
    const struct site *site = target->site;
    const struct node *node = target->node;
    bool is_constant = node->kind == NODE_CONSTANT ||
                       (node->op == OP_NEGATE && node->kids[0]->kind == NODE_CONSTANT);
    /* A 0 is seldom the slip: it is what most counters and totals should start from. */
    bool is_zero = node->kind == NODE_CONSTANT && node->value.u == 0 && node->type->kind != C_BOOL;
    int cost = is_constant ? 1 : target->role == ROLE_RESULT ? 2 : node->count == 0 ? 3 : 4;
    FOR_EACH (const struct c_field, constant,
              node->type->kind == C_INTEGER ? node->type->fields : NULL)
        REPLACE(target, cost,
                node_constant(site->unit, node->type, (union value){.i = constant->offset}));
    for (int number = -1; number <= 2; number++) {
        bool same = node->kind == NODE_CONSTANT &&
                    (node->type->kind == C_FLOAT ? node->value.f : (double)node->value.i) == number;
        if (!same && (node->type->kind != C_BOOL || number == 0 || number == 1))
            REPLACE(target,
                    cost + (number < 0 || number > 1) + (is_zero && target->role != ROLE_RESULT) +
                        (is_zero && node->type->kind == C_INTEGER),
                    node->type->kind == C_FLOAT ? new_double(site, number)
                                                : new_integer(site, number));
    }
    if (target->role == ROLE_INDEX || node->type->kind == C_BOOL ||
        (!is_constant && target->role != ROLE_RESULT))
        return;
    REPLACE(target, cost, new_double(site, -INFINITY));
    REPLACE(target, cost + 1, new_double(site, INFINITY));
    REPLACE(target, cost + 1, node_constant(site->unit, &c_size, (union value){.u = SIZE_MAX}));
    REPLACE(target, cost + 2, new_double(site, G_LN2));
}

static bool stands_in_for(const struct c_type *a, const struct c_type *b)
{
    if (c_is_pointer(a) || c_is_pointer(b))
        return c_is_pointer(a) && c_is_pointer(b) && a->base == b->base;
    return a == b || (c_is_number(a) && c_is_number(b));
}

static void change_value(const struct target *target)
{
    const struct site *site = target->site;
    const struct node *node = target->node;
    bool is_place = target->role == ROLE_PLACE;
    int cost = node->count == 0 ? 2 : node_is_place(node) || target->role == ROLE_RESULT ? 3 : 4;
    EACH_PIECE (piece, site->values) {
        const struct c_type *type = piece->node->type;
        bool other_kind = c_is_number(type) && type->kind != node->type->kind;
        bool fits = stands_in_for(type, node->type) &&
                    !(other_kind && target->role == ROLE_INDEX) &&
                    (!is_place || node_is_place(piece->node));
        /* An integer constant often stands where a double is meant. */
        if (fits && !nodes_alike(piece->node, node))
            REPLACE(target,
                    cost + piece->cost + (other_kind && node->kind != NODE_CONSTANT ? 2 : 0),
                    piece->node);
    }
    const struct c_type *whole = node->kind == NODE_MEMBER ? node->kids[0]->type : &c_void;
    FOR_EACH (const struct c_field, field,
              c_is_pointer(whole) ? whole->base->fields : whole->fields) {
        if (field->name != node->name && site_wants(site, 2)) {
            struct node *other = new_copy(site, node);
            other->name = field->name;
            REPLACE(target, 2, other);
        }
    }
}

static void describe(struct target *target, const struct node *parent)
{
    const struct node *node = target->node;
    target->shown = node;
    if (target->role == ROLE_INDEX && parent->kind == NODE_INDEX)
        target->phrase = "the index in `%s`", target->shown = parent;
    else if (parent->kind == NODE_DECLARE)
        target->phrase = node == parent->kids[0] ? "the first value of `%s`" : "the length of `%s`",
        target->shown = parent;
    else if (op_compares(node->op))
        target->phrase = "the comparison `%s`";
    else if (target->role == ROLE_CONDITION)
        target->phrase = "the condition `%s`";
    else if (node->kind == NODE_ASSIGN)
        target->phrase = "what `%s` does";
    else if (node->kind == NODE_CALL)
        target->phrase = "the call `%s`";
    else if (node->kind == NODE_BINARY)
        target->phrase = "the arithmetic in `%s`";
    else
        target->phrase = node->count == 0 ? "the `%s`" : "`%s`";
    target->within =
        node->count == 0 && target->shown == node && parent->kind < NODE_EXPRESSION ? parent : NULL;
}

static enum role role_of_kid(const struct node *node, enum role role, int at)
{
    if (node->kind == NODE_ASSIGN)
        return at == 0 ? ROLE_PLACE : ROLE_RESULT;
    if (node->kind == NODE_LOGIC || node->op == OP_NOT || (node->kind == NODE_CHOICE && at == 0))
        return ROLE_CONDITION;
    if (node->kind == NODE_ADDRESS)
        return ROLE_PLACE;
    if (node->kind == NODE_COMMA)
        return at == 0 ? ROLE_DISCARDED : role;
    return (node->kind == NODE_INDEX && at == 1) ||
                   (role == ROLE_INDEX && node->kind == NODE_BINARY)
               ? ROLE_INDEX
               : ROLE_VALUE;
}

void edit_expression(struct site *site, struct node *node, const struct node *parent,
                     enum role role)
{
    /* The 1 of an i++ is not in the source, and prints change nothing. */
    if (node->kind == NODE_EMPTY || node->kind == NODE_ROUTINE ||
        (!node->first && node->kind == NODE_CONSTANT) ||
        node_calls(node, "printf fprintf puts putchar fflush free assert exit") ||
        site_is_full(site))
        return;
    for (int at = 0; at < node->count && node->kind != NODE_SIZEOF; at++)
        edit_expression(site, node->kids[at], node, role_of_kid(node, role, at));
    if (node->kind == NODE_LITERAL || node->kind == NODE_PART)
        return;
    site_move(site, node->line ? node->line : parent->line);
    struct target target = {.site = site, .node = node, .copy = new_copy(site, node), .role = role};
    describe(&target, parent);
    edit_expression_traps(site, node, role);
    if (role != ROLE_DISCARDED)
        change_value(&target);
    if (role == ROLE_PLACE)
        return;
    change_operator(&target);
    change_order(&target);
    change_function(&target);
    if (role == ROLE_DISCARDED)
        return;
    move_brackets(&target);
    drop_part(&target);
    if (c_is_number(node->type))
        change_constant(&target);
    edit_wraps(&target, parent);
}
