/* The edits that undo C's traps: code that compiles, and means something other than it seems to. */
#include "core/diagnose/site.h"

#include <math.h>

static struct node *new_size(const struct site *site, size_t size)
{
    return node_constant(site->unit, &c_size, (union value){.u = size});
}

static bool holds_sizeof(const struct node *node)
{
    bool holds = node->kind == NODE_SIZEOF;
    for (int i = 0; !holds && i < node->count; i++)
        holds = holds_sizeof(node->kids[i]);
    return holds;
}

static void undo_comparison(const struct site *site, struct node *node, enum role role)
{
    struct node *left = node->kids[0];
    struct node *right = node->kids[1];
    if (op_compares(left->op) && !left->bracketed)
        OFFER_TRAP(
            site, TRAP_CHAINED, node, node,
            new_operation(site, OP_AND, left, new_operation(site, node->op, left->kids[1], right)));
    if (role == ROLE_DISCARDED && node->op == OP_EQUAL && node_is_place(left))
        OFFER_TRAP(site, TRAP_DISCARDED, node, node,
                   new_node(site, NODE_ASSIGN, OP_NONE, left, right, NULL));
    EACH_PIECE (element, site->values)
        if (c_is_pointer(left->type) && c_is_number(right->type) &&
            element->node->kind == NODE_INDEX && nodes_alike(element->node->kids[0], left))
            OFFER_TRAP(site, TRAP_WHOLE_ARRAY, left, left, element->node);
    if (node->op < OP_EQUAL || !c_is_pointer(left->type) || !c_is_pointer(right->type) ||
        right->kind == NODE_CONSTANT)
        return;
    if (left->type->base == &c_char)
        OFFER_TRAP(site, TRAP_ADDRESSES, node, node,
                   new_operation(site, node->op, new_call(site, "strcmp", left, right),
                                 new_integer(site, 0)));
    EACH_PIECE (length, site->values) {
        if (length->node->type->kind != C_INTEGER || length->cost > 0 || !site_wants(site, 0))
            continue;
        struct node *kids[] = {
            new_call(site, "memcmp", NULL, NULL), left, right,
            new_operation(site, OP_MULTIPLY, length->node, new_size(site, left->type->base->size))};
        OFFER_TRAP(site, TRAP_ADDRESSES, node, node,
                   new_operation(site, node->op, node_new(site->unit, NODE_CALL, 4, kids),
                                 new_integer(site, 0)));
    }
}

static void undo_arithmetic(const struct site *site, struct node *node)
{
    struct node *left = node->kids[0];
    struct node *right = node->kids[1];
    bool integers = node->kind == NODE_BINARY && node->type->kind == C_INTEGER;
    if (integers && node->op == OP_DIVIDE && !holds_sizeof(right))
        OFFER_TRAP(site, TRAP_INTEGER_DIVISION, node, node,
                   new_operation(site, OP_DIVIDE, new_cast(site, &c_double, left), right));
    if (integers && node->op == OP_XOR)
        OFFER_TRAP(site, TRAP_XOR, node, node, new_call(site, "pow", left, right));
    if (integers && node->op == OP_MULTIPLY && node->type->size < 8)
        edit_undoes(OFFER(site, 1, "`%s`", node, node,
                          new_operation(site, OP_MULTIPLY, new_cast(site, &c_long, left), right)),
                    TRAP_NARROW);
    if (integers && !node->type->is_signed &&
        (node->op == OP_SUBTRACT || node->op == OP_MULTIPLY)) {
        struct node *whole = new_operation(site, node->op, new_cast(site, &c_double, left),
                                           new_cast(site, &c_double, right));
        edit_undoes(OFFER(site, 2, "the arithmetic in `%s`", node, node, whole),
                    node->op == OP_SUBTRACT ? TRAP_UNSIGNED : TRAP_NONE);
    }
}

static void undo_sizeof(const struct site *site, struct node *node)
{
    struct node *operand = node->kids[0];
    if (c_is_pointer(operand->type) && operand->type->base == &c_char)
        OFFER_TRAP(site, TRAP_SIZEOF, node, node, new_call(site, "strlen", operand, NULL));
    EACH_PIECE (count, site->values) {
        if (count->node->type->kind != C_INTEGER || count->cost > 1 || !c_is_pointer(operand->type))
            continue;
        enum trap trap = operand->type->kind == C_POINTER ? TRAP_SIZEOF : TRAP_TOO_MANY_ELEMENTS;
        OFFER_TRAP(site, trap, node, node, count->node);
        OFFER_TRAP(site, operand->type->kind == C_POINTER ? trap : TRAP_NONE, node, node,
                   new_operation(site, OP_MULTIPLY, count->node,
                                 new_size(site, operand->type->base->size)));
    }
    for (size_t size = 1; size <= 32; size += size < 8 ? 7 : 8)
        OFFER(site, 1, "the size `%s`", node, node, new_size(site, size));
}

/* A function that counts bytes, given a count of elements. */
static void undo_byte_count(const struct site *site, const struct node *call)
{
    struct node *size = call->kids[call->count - 1];
    const struct c_type *type = call->kids[1]->type;
    if (holds_sizeof(size) ||
        (c_is_pointer(type) && type->base->size == 1 && type->base != &c_void))
        return;
    static const size_t sizes[] = {8, 4, 16, 24, 32};
    for (const size_t *each = sizes; each < sizes + G_N_ELEMENTS(sizes); each++)
        if (!c_is_pointer(type) || type->base == &c_void || type->base->size == *each)
            OFFER_TRAP(
                site, TRAP_TOO_FEW_BYTES, call, size,
                new_operation(site, OP_MULTIPLY, new_copy(site, size), new_size(site, *each)));
}

/* The slip may as well be said to lie where the variable is declared. */
static void undo_signed_char(const struct site *site, struct node *node)
{
    struct edit *edit = OFFER_TRAP(site, TRAP_SIGNED_CHAR, node, node,
                                   new_cast(site, &c_unsigned_char, new_copy(site, node)));
    const struct node *root = node_root(node);
    if (edit && root->kind == NODE_VARIABLE && root->variable->declaration)
        edit->other_line = root->variable->declaration->line;
}

/* An expression that stands alone, and changes nothing. */
static void undo_discarding(const struct site *site, struct node *node)
{
    EACH_PIECE (place, site->values)
        if (node_is_place(place->node) && c_is_number(place->node->type) && place->cost == 0)
            OFFER_TRAP(
                site, TRAP_DISCARDED, node, node,
                new_node(site, NODE_ASSIGN, OP_NONE, place->node, new_copy(site, node), NULL));
}

void edit_expression_traps(const struct site *site, struct node *node, enum role role)
{
    struct node *const *kids = node->kids;
    if (node->kind == NODE_ASSIGN && !node->op && role != ROLE_DISCARDED && role != ROLE_VALUE)
        OFFER_TRAP(site, TRAP_ASSIGNS, node, node, new_operation(site, OP_EQUAL, kids[0], kids[1]));
    /* In a = 0 || b, all after the = is what is stored. */
    if (node->kind == NODE_ASSIGN && !node->op && role != ROLE_DISCARDED &&
        kids[1]->kind == NODE_LOGIC)
        OFFER_TRAP(site, TRAP_ASSIGNS, node, node,
                   new_operation(site, kids[1]->op,
                                 new_operation(site, OP_EQUAL, kids[0], kids[1]->kids[0]),
                                 kids[1]->kids[1]));
    /* *count++ moves the pointer. */
    if (node->kind == NODE_DEREFERENCE && role == ROLE_DISCARDED && kids[0]->kind == NODE_ASSIGN)
        OFFER_TRAP(site, TRAP_POINTER_STEP, node, node,
                   new_node(site, NODE_ASSIGN, kids[0]->op,
                            new_node(site, NODE_DEREFERENCE, OP_NONE, kids[0]->kids[0], NULL, NULL),
                            kids[0]->kids[1], NULL));
    if (node->kind == NODE_ASSIGN && kids[0]->type->kind == C_POINTER && c_is_number(kids[1]->type))
        OFFER_TRAP(site, TRAP_POINTER_STEP, node, kids[0],
                   new_node(site, NODE_DEREFERENCE, OP_NONE, new_copy(site, kids[0]), NULL, NULL));
    if (node->kind == NODE_ASSIGN && !node->op && kids[0]->type->kind == C_POINTER &&
        c_is_pointer(kids[1]->type))
        OFFER_TRAP(site, TRAP_POINTER_COPY, node, node, new_call(site, "copy()", kids[0], kids[1]));
    if (node->kind == NODE_BINARY && op_compares(node->op))
        undo_comparison(site, node, role);
    else if (node->kind == NODE_BINARY)
        undo_arithmetic(site, node);
    if (node->op == OP_NEGATE && node->type->kind == C_INTEGER && !node->type->is_signed)
        OFFER_TRAP(site, TRAP_UNSIGNED, node, node,
                   new_operation(site, OP_NEGATE, new_cast(site, &c_double, kids[0]), NULL));
    if (node->kind == NODE_CAST && node->type == &c_float)
        OFFER_TRAP(site, TRAP_FLOAT, node, node, new_cast(site, &c_double, kids[0]));
    EACH_PIECE (element, site->values)
        if (role == ROLE_CONDITION && element->node->kind == NODE_INDEX &&
            nodes_alike(element->node->kids[0], node))
            OFFER_TRAP(site, TRAP_WHOLE_ARRAY, node, node, element->node);
    if (node->kind == NODE_CHOICE && kids[1]->kind == NODE_STRING && kids[2]->kind == NODE_STRING)
        OFFER_TRAP(site, TRAP_QUOTED, kids[2], node, kids[0]);
    if (node->kind == NODE_STRING && role == ROLE_RESULT)
        OFFER_TRAP(site, TRAP_QUOTED, node, node, new_integer(site, 0));
    if (node->kind == NODE_SIZEOF)
        undo_sizeof(site, node);
    if (node->type == &c_char && c_char.is_signed && role != ROLE_PLACE)
        undo_signed_char(site, node);
    if (node_calls(node, "abs labs llabs") && kids[1]->type->kind == C_FLOAT)
        OFFER_TRAP(site, TRAP_ABS, node, node, new_call(site, "fabs", kids[1], NULL));
    if (node_calls(node, "malloc realloc memcpy memmove memset memcmp"))
        undo_byte_count(site, node);
    if (role == ROLE_DISCARDED && c_is_number(node->type) && node->kind != NODE_ASSIGN &&
        (node->kind == NODE_CALL || node_is_pure(node)))
        undo_discarding(site, node);
}

/* The type, with `number` in place of the number that it is, holds or points to. */
static const struct c_type *with_number(const struct site *site, const struct c_type *type,
                                        const struct c_type *number)
{
    if (type->kind == C_POINTER)
        return c_pointer_to(site->unit, number);
    if (type->kind != C_ARRAY)
        return number;
    struct c_type *array = memcpy(unit_alloc(site->unit, sizeof *array), type, sizeof *array);
    array->base = number;
    array->size = type->size / type->base->size * number->size;
    return array;
}

/* An allocation's sizeof must follow the type. */
static void resize(const struct site *site, struct edit *edit, struct node *node,
                   const struct c_type *number)
{
    if (node->kind == NODE_SIZEOF && node->operand)
        edit_also(site, edit, node, new_size(site, number->size));
    for (int i = 0; i < node->count; i++)
        resize(site, edit, node->kids[i], number);
}

static const struct c_type *number_in(const struct c_type *type)
{
    return c_is_pointer(type) ? type->base : type;
}

static enum trap trap_of_type(const struct c_type *old, const struct c_type *better)
{
    if (better == &c_double)
        return old == &c_float          ? TRAP_FLOAT
               : old->kind == C_INTEGER ? TRAP_INTEGER_STORE
                                        : TRAP_NONE;
    return old->kind == C_BOOL ? TRAP_NONE : old->size < 8 ? TRAP_NARROW : TRAP_UNSIGNED;
}

static bool is_worth_trying(const struct c_type *old, const struct c_type *better)
{
    return c_is_number(old) && old != better && old != &c_char && old != &c_long_double &&
           (old->kind != C_FLOAT || better->kind == C_FLOAT) &&
           !(old->is_signed && better == &c_size);
}

static void retype_variable(const struct site *site, struct node *node, const struct c_type *better)
{
    struct variable *variable = node->variable;
    const struct c_type *old = number_in(variable->type);
    if (!is_worth_trying(old, better) || node->kids[0]->kind == NODE_LITERAL ||
        !site_wants(site, 1))
        return;
    struct edit *edit = site_offer(site, 1, "the type of `%s`", node, NULL, NULL);
    edit_undoes(
        edit_retypes(site, edit, &variable->type, with_number(site, variable->type, better)),
        old == &c_double ? TRAP_NONE : trap_of_type(old, better));
    if (variable->type->kind == C_POINTER)
        resize(site, edit, node, better);
    /* Whoever gives one variable too small a type often gives it to others too. */
    edit = old->size < 8 || better == &c_double
               ? OFFER(site, 2, "the type of `%s`", node, NULL, NULL)
               : NULL;
    edit_undoes(
        edit_retypes(site, edit, &variable->type, with_number(site, variable->type, better)),
        trap_of_type(old, better));
    FOR_EACH (struct variable, other, site->routine->variables)
        if (other->slot > variable->slot && other->type == old && old->size < 8)
            edit_retypes(site, edit, &other->type, better);
}

/* A statement that gives a static variable its first value again. */
static struct node *new_reset(const struct site *site, struct variable *variable)
{
    struct node *first = variable->declaration->kids[0];
    if (c_is_aggregate(variable->type))
        return new_statement(site, new_call(site, "clear()", new_variable(site, variable), NULL));
    return new_assignment(site, OP_NONE, new_variable(site, variable),
                          first->kind == NODE_EMPTY ? new_integer(site, 0) : first);
}

void edit_globals(struct site *site)
{
    const struct node *body = site->subject->routine->body;
    FOR_EACH (struct variable, variable, body->count > 0 ? site->scope : NULL) {
        if (!variable->is_static || variable->is_const || !variable->declaration->own)
            continue;
        site_move(site, variable->declaration->line);
        struct edit *edit =
            OFFER_TRAP(site, TRAP_GLOBAL, variable->declaration, body->kids[0],
                       new_node(site, NODE_SEQUENCE, OP_NONE, new_reset(site, variable),
                                new_copy(site, body->kids[0]), NULL));
        if (edit)
            edit->other_line = body->kids[0]->line;
    }
}

void edit_declaration(const struct site *site, struct node *node)
{
    struct variable *variable = node->variable;
    struct node *first = node->kids[0];
    retype_variable(site, node, &c_double);
    retype_variable(site, node, &c_long);
    retype_variable(site, node, &c_size);
    bool unset = first->kind == NODE_EMPTY;
    if (variable->hidden && !c_is_aggregate(variable->type) && !unset) {
        struct node *assignment =
            new_node(site, NODE_ASSIGN, OP_NONE, new_variable(site, variable->hidden),
                     new_variable(site, variable), NULL);
        OFFER_TRAP(site, TRAP_HIDDEN, node, node,
                   new_node(site, NODE_SEQUENCE, OP_NONE, new_copy(site, node),
                            new_node(site, NODE_EXPRESSION, OP_NONE, assignment, NULL, NULL),
                            NULL));
    }
    if (variable->is_static && !variable->is_const) {
        OFFER_TRAP(site, TRAP_STATIC, node, node, new_reset(site, variable));
    } else if (unset && c_is_number(variable->type)) {
        const char *phrase = "the first value of `%s`";
        OFFER(site, 0, phrase, node, first, new_integer(site, 0));
        OFFER(site, 1, phrase, node, first, new_integer(site, 1));
        OFFER(site, 1, phrase, node, first, new_double(site, -INFINITY));
        EACH_PIECE (piece, site->values)
            if (piece->node->type->kind == variable->type->kind)
                OFFER(site, 2 + piece->cost, phrase, node, first, piece->node);
    }
}

/* The types that a helper of the student's own takes and gives. */
void edit_signature(const struct site *site)
{
    struct c_type *type = (struct c_type *)site->routine->type;
    const struct node *body = site->routine->body;
    const struct c_type *const betters[] = {&c_double, &c_size};
    for (size_t i = 0; i < G_N_ELEMENTS(betters); i++) {
        struct edit *all =
            OFFER(site, 2, "the types that this function takes and gives", body, NULL, NULL);
        if (is_worth_trying(type->base, betters[i])) {
            edit_retypes(site,
                         OFFER(site, 1, "the type that this function gives", body, NULL, NULL),
                         &type->base, betters[i]);
            edit_retypes(site, all, &type->base, betters[i]);
        }
        for (guint at = 0; at < type->fields->len; at++) {
            struct c_field *field = type->fields->pdata[at];
            struct variable *variable = site->routine->variables->pdata[at];
            if (!is_worth_trying(field->type, betters[i]))
                continue;
            struct edit *one =
                OFFER(site, 1, "the types that this function takes", body, NULL, NULL);
            edit_retypes(site, edit_retypes(site, one, &field->type, betters[i]), &variable->type,
                         betters[i]);
            if (field->type->size < 8)
                edit_retypes(site, edit_retypes(site, all, &field->type, betters[i]),
                             &variable->type, betters[i]);
        }
    }
}

void edit_repeated_traps(const struct site *site, guint first)
{
    guint count = site->edits->len;
    for (enum trap trap = TRAP_ASSIGNS; trap <= TRAP_ADDRESSES; trap++) {
        struct edit all = {0};
        for (guint i = first; i < count; i++) {
            const struct edit *edit = site->edits->pdata[i];
            if (edit->trap != trap || edit->count != 1 || edit->retypes || edit->inserts ||
                (all.count > 0 && all.changes[all.count - 1].target == edit->changes[0].target))
                continue;
            if (all.count == 0)
                all = *edit;
            else
                edit_also(site, &all, edit->changes[0].target, edit->changes[0].replacement)
                    ->other_line = edit->line;
        }
        if (all.count > 1)
            *site_offer(site, 0, all.phrase, all.shown, NULL, NULL) = all;
    }
}
