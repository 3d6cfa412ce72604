/* The edits that keep an expression and put something round it: a + 1, a call, a further condition.
 * The number in each offer is its cost. */
#include "core/diagnose/target.h"

static void wrap_integer(const struct target *target)
{
    const struct site *site = target->site;
    struct node *node = target->copy;
    REPLACE(target, 2, new_operation(site, OP_ADD, node, new_integer(site, 1)));
    REPLACE(target, 2, new_operation(site, OP_SUBTRACT, node, new_integer(site, 1)));
    /* A rank where an id is meant. */
    EACH_PIECE (array, site->values) {
        const struct c_type *base =
            c_is_pointer(array->node->type) ? array->node->type->base : &c_void;
        if (c_is_integer(node->type) && node->kind != NODE_CONSTANT && base != &c_char &&
            c_is_number(base) && (target->role != ROLE_INDEX || base->kind == C_INTEGER))
            REPLACE(target, 2, new_node(site, NODE_INDEX, OP_NONE, array->node, node, NULL));
    }
}

static void wrap_number(const struct target *target)
{
    static const char *const functions[] = {"exp", "log", "fabs", "sqrt", "log2", "log10"};
    const struct site *site = target->site;
    struct node *node = target->copy;
    bool is_double = node->type->kind == C_FLOAT;
    int rarer = target->role == ROLE_RESULT ? 0 : 1;
    for (size_t i = 0; target->role != ROLE_INDEX && i < G_N_ELEMENTS(functions); i++)
        REPLACE(target, 2 + !is_double + (i > 3), new_call(site, functions[i], node, NULL));
    REPLACE(target, 2 + rarer, new_operation(site, OP_MULTIPLY, node, new_integer(site, 2)));
    REPLACE(target, 3 + rarer, new_operation(site, OP_DIVIDE, node, new_integer(site, 2)));
    if (!c_is_integer(node->type) || target->role == ROLE_RESULT) {
        REPLACE(target, 2 + rarer, new_operation(site, OP_NEGATE, node, NULL));
        REPLACE(target, 2 + rarer, new_operation(site, OP_SUBTRACT, new_integer(site, 1), node));
    }
    if (is_double) {
        REPLACE(target, 3, new_operation(site, OP_ADD, node, new_integer(site, 1)));
        REPLACE(target, 3, new_operation(site, OP_SUBTRACT, node, new_integer(site, 1)));
        REPLACE(target, 3, new_operation(site, OP_DIVIDE, new_integer(site, 1), node));
        REPLACE(target, 3, new_operation(site, OP_DIVIDE, node, new_double(site, G_LN2)));
        REPLACE(target, 3, new_operation(site, OP_DIVIDE, node, new_double(site, G_LN10)));
        REPLACE(target, 2 + rarer, new_call(site, "fmax", node, new_integer(site, 0)));
        REPLACE(target, 3 + rarer, new_call(site, "fmin", node, new_integer(site, 1)));
    } else if (target->role != ROLE_INDEX) {
        REPLACE(target, 3, new_operation(site, OP_GREATER, node, new_integer(site, 0)));
    }
}

static void combine_with(const struct target *target, const struct piece *piece)
{
    const struct site *site = target->site;
    struct node *node = target->copy;
    struct node *other = piece->node;
    bool integers = c_is_integer(other->type) && node->type->kind != C_FLOAT;
    if (!c_is_number(other->type) ||
        (!integers && (target->role == ROLE_INDEX || !c_is_number(node->type))))
        return;
    int cost = 3 + piece->cost + (node->kind == NODE_CONSTANT) +
               (!integers && c_is_integer(node->type) && target->role != ROLE_RESULT);
    for (enum op op = OP_ADD; op <= (c_is_pointer(node->type) ? OP_SUBTRACT
                                     : integers               ? OP_REMAINDER
                                                              : OP_DIVIDE);
         op++)
        REPLACE(target, cost, new_operation(site, op, node, other));
    if (!c_is_number(node->type))
        return;
    REPLACE(target, cost + 1, new_operation(site, OP_SUBTRACT, other, node));
    if (integers) {
        REPLACE(target, cost + 1,
                new_node(site, NODE_CHOICE, OP_NONE, new_operation(site, OP_LESS, node, other),
                         node, other));
        REPLACE(target, cost + 1,
                new_node(site, NODE_CHOICE, OP_NONE, new_operation(site, OP_LESS, node, other),
                         node, new_operation(site, OP_SUBTRACT, other, new_integer(site, 1))));
        REPLACE(target, cost + 1,
                new_node(site, NODE_CHOICE, OP_NONE, new_operation(site, OP_GREATER, node, other),
                         node, other));
        EACH_PIECE (width, site->values)
            if (target->role == ROLE_INDEX && width < piece && width->cost + piece->cost == 0 &&
                width->node->type->kind == C_INTEGER)
                REPLACE(target, 4,
                        new_operation(site, OP_ADD, node,
                                      new_operation(site, OP_MULTIPLY, other, width->node)));
        return;
    }
    REPLACE(target, cost + 1, new_operation(site, OP_DIVIDE, other, node));
    REPLACE(target, cost + 1, new_call(site, "pow", node, other));
    REPLACE(target, cost + 1, new_call(site, "fmin", node, other));
    REPLACE(target, cost + 1, new_call(site, "fmax", node, other));
    if (c_is_integer(other->type))
        REPLACE(target, cost + 1,
                new_operation(site, OP_DIVIDE, node, new_call(site, "sqrt", other, NULL)));
    else
        REPLACE(target, cost + 1,
                new_operation(site, OP_MULTIPLY, node,
                              new_operation(site, OP_SUBTRACT, new_integer(site, 1), other)));
}

static void change_condition(const struct target *target)
{
    const struct site *site = target->site;
    struct node *node = target->copy;
    REPLACE(target, 2, new_operation(site, OP_NOT, node, NULL));
    EACH_PIECE (test, site->conditions) {
        REPLACE(target, 3 + test->cost, new_operation(site, OP_AND, test->node, node));
        REPLACE(target, 3 + test->cost, new_operation(site, OP_OR, test->node, node));
        REPLACE(target, 4 + test->cost, test->node);
    }
    /* A tie that needs breaking: a > b || (a == b && ...). */
    EACH_PIECE (test, site->conditions)
        if (node->op >= OP_LESS && node->op <= OP_AT_LEAST && op_compares(test->node->op) &&
            test->node->kids[1]->kind != NODE_CONSTANT)
            REPLACE(
                target, 4 + test->cost,
                new_node(site, NODE_CHOICE, OP_NONE, with_op(target, OP_EQUAL), test->node, node));
}

/* A case that needs another value altogether. */
static void add_exception(const struct target *target)
{
    const struct site *site = target->site;
    EACH_PIECE (test, site->conditions) {
        REPLACE(
            target, 3 + test->cost,
            new_node(site, NODE_CHOICE, OP_NONE, test->node, target->copy, new_integer(site, 0)));
        REPLACE(
            target, 4 + test->cost,
            new_node(site, NODE_CHOICE, OP_NONE, test->node, target->copy, new_integer(site, 1)));
        for (enum op op = OP_MULTIPLY; target->node->kind == NODE_BINARY && op <= OP_DIVIDE; op++)
            if (target->node->op == OP_MULTIPLY + OP_DIVIDE - op)
                REPLACE(target, 3 + test->cost,
                        new_node(site, NODE_CHOICE, OP_NONE, test->node, target->copy,
                                 with_op(target, op)));
        EACH_PIECE (piece, site->values)
            if (test->cost == 0 && piece->node->type->kind == target->node->type->kind)
                REPLACE(
                    target, 5 + piece->cost,
                    new_node(site, NODE_CHOICE, OP_NONE, test->node, target->copy, piece->node));
    }
}

void edit_wraps(const struct target *target, const struct node *parent)
{
    const struct node *node = target->node;
    enum role role = target->role;
    if (role == ROLE_CONDITION || op_compares(node->op) || node->kind == NODE_LOGIC ||
        (node->type->kind == C_BOOL && role == ROLE_RESULT)) {
        change_condition(target);
        return;
    }
    if (node->type->kind == C_INTEGER ||
        (c_is_pointer(node->type) && parent->kind != NODE_INDEX && parent->kind != NODE_MEMBER))
        wrap_integer(target);
    if (c_is_number(node->type) && node->kind != NODE_CONSTANT)
        wrap_number(target);
    EACH_PIECE (piece, target->site->values)
        if (c_is_number(node->type) ||
            (c_is_pointer(node->type) && (parent->kind == NODE_CALL || role == ROLE_RESULT)))
            combine_with(target, piece);
    if (role == ROLE_RESULT && c_is_number(node->type))
        add_exception(target);
}
