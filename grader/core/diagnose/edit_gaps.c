/* The edits that put a statement in a gap: a new one, or one that is moved or copied from
 * elsewhere. The number in each offer is its cost. */
#include "core/diagnose/site.h"

static struct node *filled(const struct site *site, const struct gap *gap, struct node *statement)
{
    struct node *anchor = new_copy(site, gap->anchor);
    return new_node(site, NODE_SEQUENCE, OP_NONE, gap->after ? anchor : statement,
                    gap->after ? statement : anchor, NULL);
}

static struct edit *inserting(const struct site *site, struct edit *edit)
{
    if (edit) {
        edit->inserts = true;
        edit->other_line = site->other_line;
    }
    return edit;
}

#define INSERT(site, gap, cost, statement)                                                  \
    inserting(site, OFFER(site, cost, "what should happen when `%s` is false", (gap)->test, \
                          (gap)->anchor, filled(site, gap, statement)))

static bool is_writable(const struct site *site, const struct node *place)
{
    const struct node *root = node_root(place);
    if (root->kind != NODE_VARIABLE || root->variable->is_const)
        return false;
    int arg = root->variable->is_parameter && site->routine == site->subject->routine
                  ? function_arg(site->subject->function, root->variable->name)
                  : -1;
    return arg < 0 || site->subject->function->args[arg].writes;
}

static void insert_assignments(const struct site *site, const struct gap *gap, struct node *place,
                               int cost)
{
    bool is_double = place->type->kind == C_FLOAT;
    INSERT(site, gap, 2 + cost, new_assignment(site, OP_NONE, place, new_integer(site, 0)));
    INSERT(site, gap, 3 + cost, new_assignment(site, OP_NONE, place, new_integer(site, 1)));
    if (place->type->kind == C_BOOL)
        return;
    INSERT(site, gap, 2 + cost + is_double,
           new_assignment(site, OP_ADD, place, new_integer(site, 1)));
    INSERT(site, gap, 2 + cost + is_double,
           new_assignment(site, OP_SUBTRACT, place, new_integer(site, 1)));
    EACH_PIECE (piece, site->values) {
        if (cost > 1 || !c_is_number(piece->node->type) ||
            (piece->node->type->kind == C_FLOAT && !is_double) || piece->node == place)
            continue;
        bool alike = piece->node->type->kind == place->type->kind;
        for (enum op op = OP_NONE; op <= (is_double ? OP_DIVIDE : OP_ADD); op++)
            if (alike || op >= OP_MULTIPLY)
                INSERT(site, gap, 3 + (op > OP_ADD) + cost + piece->cost,
                       new_assignment(site, op, place, piece->node));
    }
}

static void insert_jumps(const struct site *site, const struct gap *gap, struct node *condition,
                         int cost)
{
#define JUMP(more, kind, value)                                             \
    INSERT(site, gap, cost + (more),                                        \
           condition ? new_if(site, condition, new_jump(site, kind, value)) \
                     : new_jump(site, kind, value))
    const struct c_type *type = site->routine->type->base;
    if (gap->loops > 0) {
        JUMP(0, NODE_BREAK, NULL);
        JUMP(0, NODE_CONTINUE, NULL);
    }
    if (type == &c_void)
        JUMP(0, NODE_RETURN, NULL);
    if (!c_is_number(type) || (condition && gap->loops > 0))
        return;
    JUMP(1, NODE_RETURN, new_integer(site, 0));
    JUMP(2, NODE_RETURN, new_integer(site, 1));
    EACH_PIECE (piece, site->values)
        if (piece->node->type->kind == type->kind && piece->cost == 0 && cost <= 3)
            JUMP(1, NODE_RETURN, piece->node);
#undef JUMP
}

/* The first assignment to an element of an array; NULL if there is none. */
static const struct node *first_write(const struct node *tree, const struct node *array)
{
    if (tree->kind == NODE_ASSIGN && tree->kids[0]->count > 0 &&
        nodes_alike(tree->kids[0]->kids[0], array))
        return tree;
    const struct node *found = NULL;
    for (int i = 0; !found && i < tree->count; i++)
        found = first_write(tree->kids[i], array);
    return found;
}

/* A loop over a whole array that is missing: to clear it, to scale it or to copy another into it.
 */
static void insert_loops(const struct site *site, const struct gap *gap, struct node *array)
{
    struct node *clearing = new_statement(site, new_call(site, "clear()", array, NULL));
    const struct node *write = first_write(site->routine->body, array);
    INSERT(site, gap, 2, clearing);
    /* Clearing the array also mends a function that writes only a part of it. */
    if (write && gap->loops == 0 && write->line >= gap->anchor->line) {
        struct site there = *site;
        there.line = write->line;
        const char *phrase = write->op ? "what `%s` holds before it is added to"
                                       : "the elements that `%s` never reaches";
        OFFER(&there, 2, phrase, write->op ? write->kids[0] : write, gap->anchor,
              filled(site, gap, clearing));
    }
    EACH_PIECE (piece, site->values) {
        const struct c_type *type = piece->node->type;
        bool copies = c_is_pointer(type) && type->base == array->type->base && piece->node != array;
        if (gap->loops > 0 || (!copies && (!c_is_number(type) || array->type->base != &c_double)))
            continue;
        struct node *loop =
            new_statement(site, new_call(site, copies ? "copy()" : "divide()", array, piece->node));
        INSERT(site, gap, 5, loop);
        EACH_PIECE (test, site->conditions)
            if (copies && test->cost == 0)
                INSERT(site, gap, 5, new_if(site, test->node, loop));
    }
}

static void insert_statements(const struct site *site, const struct gap *gap)
{
    EACH_PIECE (piece, site->values) {
        struct node *node = piece->node;
        const struct c_type *type = node->type;
        if (node_is_place(node) && c_is_number(type) &&

            is_writable(site, node))
            insert_assignments(site, gap, node, piece->cost);
        if (c_is_pointer(type) && c_is_number(type->base) && is_writable(site, node))
            insert_loops(site, gap, node);
        if (type->kind == C_POINTER && type->base->kind == C_FUNCTION &&
            type->base->fields->len == 0) {
            struct node *call =
                new_statement(site, new_node(site, NODE_CALL, OP_NONE, node, NULL, NULL));
            INSERT(site, gap, 2, call);
            EACH_PIECE (test, site->conditions)
                INSERT(site, gap, 3 + test->cost, new_if(site, test->node, call));
        }
    }
    insert_jumps(site, gap, NULL, 2);
    EACH_PIECE (test, site->conditions)
        if (test->cost <= 1)
            insert_jumps(site, gap, test->node, 3 + test->cost);
}

/* An insertion is told at the statement beside it, and at the student's own if there is a choice.
 */
static void move_to_gap(struct site *site, const struct gap *gap)
{
    const struct node *beside = gap->anchor;
    site_move(site, gap->test ? gap->test->line : beside->line);
    if (site->penalty && gap->before)
        site_move(site, (beside = gap->before)->line);
    /* Most blanks of a stub leave no room for a statement to be missing. */
    site->penalty += site->subject->intact && site->subject->has_given;
    const struct token *edge = gap->after ? gap->anchor->last : gap->anchor->first;
    edge = !edge ? NULL : gap->after ? edge + token_is(edge + 1, ";") : edge - 1;
    int above = edge ? token_line(site->unit, edge) : gap->anchor->line;
    int below = edge ? token_line(site->unit, edge + 1) : above;
    if (!gap->test)
        site->line = gap->after || beside == gap->before ? above : below;
    site->other_line = site->line == above ? below : above;
}

void edit_gap(struct site *site, const struct gap *gap)
{
    move_to_gap(site, gap);
    insert_statements(site, gap);
}

/* A function that can reach its end without giving a value. */
void edit_missing_return(struct site *site, struct node *last)
{
    const struct c_type *type = site->routine->type->base;
    const struct gap gap = {.anchor = last, .after = true};
    if (!c_is_number(type) || last->kind == NODE_RETURN)
        return;
    site->line = node_last_line(site->unit, site->routine->body);
    site->other_line = node_last_line(site->unit, last);
    site->penalty = 0;
    EACH_PIECE (piece, site->values)
        if (piece->node->type->kind == type->kind && piece->cost == 0)
            edit_undoes(INSERT(site, &gap, 1, new_jump(site, NODE_RETURN, piece->node)),
                        TRAP_NO_RETURN);
    for (int number = 0; number < 2; number++)
        edit_undoes(INSERT(site, &gap, 1, new_jump(site, NODE_RETURN, new_integer(site, number))),
                    TRAP_NO_RETURN);
}

static bool fits_in(const struct node *node, const struct node *whole, const GPtrArray *scope)
{
    const struct variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    bool fits = !variable || variable->is_static ||
                g_ptr_array_find((GPtrArray *)scope, variable, NULL) ||
                (variable->declaration && node_holds(whole, variable->declaration));
    for (int i = 0; fits && i < node->count; i++)
        fits = fits_in(node->kids[i], whole, scope);
    return fits;
}

/* Move each statement to each other gap, and copy it there. The nearer, the likelier. */
void edit_moves(struct site *site, const GArray *all)
{
    const struct gap *gaps = (const void *)all->data;
    int count = (int)all->len;
    for (int from = 0; from < count && !site_is_full(site); from++) {
        site->subject->work += 20 * count;
        struct node *node = gaps[from].anchor;
        const struct node *shown = node_head(node);
        int end = from;
        while (end + 1 < count && node_holds(node, gaps[end + 1].anchor))
            end++;
        for (int to = 0; !gaps[from].after && node->kind != NODE_EMPTY && to < count; to++) {
            const struct gap *gap = &gaps[to];
            if ((to >= from && to <= end) || !fits_in(node, node, gap->scope))
                continue;
            int distance = to < from ? from - to : to - end - 1;
            site_move(site, node->line);
            struct edit *edit = OFFER(site, distance <= 1 ? 2 : 3,
                                      node->kind == NODE_DECLARE ? "where `%s` gets its first value"
                                      : shown == node            ? "where `%s` stands"
                                      : node->kind == NODE_IF    ? "where `%s` is tested"
                                                                 : "where the loop on `%s` stands",
                                      shown, node, new_empty(site));
            if (edit)
                edit_also(site, edit, gap->anchor, filled(site, gap, new_copy(site, node)));
            move_to_gap(site, gap);
            if (!node_holds(gap->anchor, node))
                INSERT(site, gap, 4, new_copy(site, node));
        }
    }
}
