/* The walk over a routine, and the edits that drop, guard and reshape its statements. The number in
 * each offer is its cost. */
#include "core/diagnose/site.h"

enum {
    MAX_GAPS = 150,
    MAX_TOKENS = 3000 /* in a routine that is searched */
};

struct walk {
    struct site site;
    GArray *gaps;
    int loops;
    const struct node *test; /* of the if whose else is being visited */
};

static void add_gap(struct walk *walk, struct node *anchor, bool after, const struct node *before)
{
    struct site *site = &walk->site;
    if (walk->gaps->len == MAX_GAPS)
        return;
    struct gap gap = {anchor, before,      anchor->first ? NULL : walk->test,
                      after,  walk->loops, unit_list(site->unit)};
    g_ptr_array_extend(gap.scope, site->scope, NULL, NULL);
    g_array_append_val(walk->gaps, gap);
    edit_gap(site, &gap);
}

static size_t indentation(const struct site *site, int line)
{
    size_t width = 0;
    for (const char *at = exercise_line(site->subject->exercise, line); *at == ' ' || *at == '\t';
         at++)
        width += *at == '\t' ? 4 : 1;
    return width;
}

/* The statement after an if or a loop, which was meant to be a part of it. */
static void take_in_next(const struct site *site, struct node *node, struct node *next)
{
    struct node *body =
        node->kind == NODE_LOOP
            ? node->kids[LOOP_BODY]
            : node->kids[node->kids[2]->kind == NODE_EMPTY && !node->kids[2]->first ? 1 : 2];
    bool stray = body->kind == NODE_EMPTY;
    bool indented =
        indentation(site, next->line) > indentation(site, node->line) || next->line == body->line;
    if (stray || (body->kind != NODE_BLOCK && indented)) {
        struct edit *edit =
            OFFER_TRAP(site, stray ? TRAP_SEMICOLON : TRAP_BRACES, stray ? node : next, body,
                       new_node(site, NODE_SEQUENCE, OP_NONE, new_copy(site, body),
                                new_copy(site, next), NULL));
        edit_also(site, edit, next, new_empty(site));
        if (edit && !stray)
            edit->line = next->line;
    }
    if (node->kind == NODE_IF && node->kids[2]->kind == NODE_EMPTY && site_wants(site, 2) &&
        next->kind != NODE_DECLARE) {
        struct edit *edit =
            site_offer(site, 2, "when `%s` should run", next, node->kids[2], new_copy(site, next));
        edit_also(site, edit, next, new_empty(site))->line = next->line;
    }
}

static void change_if(const struct site *site, struct node *node)
{
    struct node *const *kids = node->kids;
    const char *phrase = "the condition `%s`";
    if (kids[2]->kind != NODE_EMPTY) {
        struct node *both =
            new_node(site, NODE_SEQUENCE, OP_NONE, new_if(site, kids[0], kids[1]), kids[2], NULL);
        struct edit *edit = OFFER(site, 2, "the `else` before `%s`", kids[2], node, both);
        if (edit)
            edit->line = kids[2]->line;
    }
    if (kids[2]->kind == NODE_IF) {
        struct node *const *second = kids[2]->kids;
        OFFER(site, 2, "the order of the tests from `%s`", kids[0], node,
              new_node(site, NODE_IF, OP_NONE, second[0], second[1],
                       new_node(site, NODE_IF, OP_NONE, kids[0], kids[1], second[2])));
    }
    OFFER(site, 2, phrase, kids[0], node, kids[1]);
    OFFER(site, 2, "how often `%s` is tested", kids[0], node,
          node_new(site->unit, NODE_LOOP, 4,
                   (struct node *[]){new_empty(site), kids[0], new_empty(site), kids[1]}));
}

static void change_loop(const struct site *site, struct node *node)
{
    struct node *other = new_copy(site, node);
    other->postfix = !node->postfix;
    OFFER(site, 2, "when `%s` is first tested", node->kids[LOOP_CONDITION], node, other);
    /* Counting the other way: for (i = a; i < b; i++) as for (i = b; i-- > a;). */
    const struct node *start = node->kids[LOOP_START];
    const struct node *test = node->kids[LOOP_CONDITION];
    if (start->kind != NODE_SEQUENCE || start->count != 1 || test->op != OP_LESS ||
        !site_wants(site, 3))
        return;
    struct node *declaration = start->kids[0];
    struct node *step =
        new_node(site, NODE_ASSIGN, OP_SUBTRACT, new_variable(site, declaration->variable),
                 new_integer(site, 1), NULL);
    step->postfix = true;
    struct edit *edit = site_offer(site, 3, "the direction of the loop on `%s`", test,
                                   declaration->kids[0], new_copy(site, test->kids[1]));
    edit_also(site, edit, node->kids[LOOP_CONDITION],
              new_operation(site, OP_GREATER, step, new_copy(site, declaration->kids[0])));
    edit_also(site, edit, node->kids[LOOP_STEP], new_empty(site));
}

static void change_statement(const struct site *site, struct node *node)
{
    bool jumps =
        node->kind == NODE_BREAK || node->kind == NODE_CONTINUE || node->kind == NODE_RETURN;
    const struct node *shown = node_head(node);
    OFFER(site, jumps ? 2 : 3,
          shown == node ? "what `%s` does to the result" : "the code that `%s` controls", shown,
          node, new_empty(site));
    for (enum node_kind kind = NODE_BREAK; jumps && kind <= NODE_CONTINUE; kind++)
        if (kind != node->kind)
            OFFER(site, node->kind == NODE_RETURN ? 2 : 1, "where `%s` goes on", node, node,
                  new_jump(site, kind, NULL));
    if (node->kind == NODE_EXPRESSION && c_is_number(site->routine->type->base) &&
        node_is_pure(node->kids[0]))
        OFFER_TRAP(site, TRAP_DISCARDED, node->kids[0], node,
                   new_jump(site, NODE_RETURN, node->kids[0]));
    EACH_PIECE (test, site->conditions)
        if (node->kind != NODE_IF || node->kids[2]->kind != NODE_EMPTY)
            OFFER(site, 3 + test->cost + (shown != node),
                  shown == node ? "when `%s` should run" : "which cases should come to `%s`", shown,
                  node, new_if(site, test->node, new_copy(site, node)));
}

/* Find the uses of a variable, as a whole index or in any way. */
static void find_uses(struct node *node, const struct variable *variable, bool as_index,
                      GPtrArray *uses)
{
    for (int i = 0; i < node->count; i++) {
        struct node *kid = node->kids[i];
        if (kid->kind == NODE_VARIABLE && kid->variable == variable &&
            (!as_index || (node->kind == NODE_INDEX && i == 1)))
            g_ptr_array_add(uses, kid);
        find_uses(kid, variable, as_index, uses);
    }
}

/* One slip that was made each time that a variable was used. */
static void change_all_uses(const struct site *site, struct node *node, struct variable *variable,
                            bool as_index)
{
    if (site_is_full(site))
        return;
    site->subject->work += node->first ? node->last - node->first : 1;
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    find_uses(node, variable, as_index, uses);
    if (uses->len < 2 || uses->len > MAX_CHANGES)
        return;
    struct site here = *site;
    site_move(&here, ((struct node *)uses->pdata[0])->line);
    EACH_PIECE (piece, site->values) {
        const struct c_type *type = piece->node->type;
        bool fits = type->kind == variable->type->kind ||
                    (c_is_pointer(type) && c_is_pointer(variable->type));
        struct edit *edit = fits && type->base == variable->type->base
                                ? OFFER(&here, 3 + piece->cost, "each `%s` from here on",
                                        uses->pdata[0], NULL, NULL)
                                : NULL;
        FOR_EACH (struct node, use, edit ? uses : NULL)
            edit_also(site, edit, use, piece->node);
    }
}

static void visit(struct walk *walk, struct node *node);

/* The statements of a block, or the one that stands for a block. */
static void visit_body(struct walk *walk, struct node *body)
{
    struct site *site = &walk->site;
    guint scope = site->scope->len;
    bool is_block = body->kind == NODE_BLOCK && body->count > 0;
    struct node *const *items = is_block ? body->kids : &body;
    int count = is_block ? body->count : 1;
    site_gather(site);
    FOR_EACH (struct variable, variable,
              count > 1 || items[0]->kind == NODE_IF ? site->scope : NULL)
        for (int as_index = 0; as_index < 2; as_index++)
            change_all_uses(site, body, variable, as_index);
    for (int i = 0; i < count && !site_is_full(site); i++) {
        struct node *item = items[i];
        if (item->kind != NODE_LABEL)
            add_gap(walk, item, false, i > 0 ? items[i - 1] : NULL);
        else if (i > 0 && items[i - 1]->kind < NODE_LABEL)
            add_gap(walk, items[i - 1], true, NULL);
        site_move(site, item->line);
        if (i + 1 < count && (item->kind == NODE_IF || item->kind == NODE_LOOP))
            take_in_next(site, item, items[i + 1]);
        visit(walk, item);
    }
    struct node *last = items[count - 1];
    if (last->kind != NODE_EMPTY && last->kind < NODE_LABEL)
        add_gap(walk, last, true, NULL);
    if (body == site->routine->body)
        edit_missing_return(site, last);
    g_ptr_array_set_size(site->scope, (int)scope);
    site_gather(site);
}

static void visit(struct walk *walk, struct node *node)
{
    struct site *site = &walk->site;
    struct node *const *kids = node->kids;
    guint scope = site->scope->len;
    site_move(site, node->line);
    if (node->kind == NODE_EXPRESSION && node_calls(kids[0], "printf fprintf puts putchar fflush"))
        return;
    if (node->kind != NODE_EMPTY && node->kind != NODE_LABEL &&
        (node->kind < NODE_DECLARE || node->kind > NODE_SEQUENCE))
        change_statement(site, node);
    switch (node->kind) {
    case NODE_EXPRESSION:
        FOR_EACH (struct variable, variable, site->scope)
            change_all_uses(site, node, variable, false);
        edit_expression(site, kids[0], node, ROLE_DISCARDED);
        break;
    case NODE_RETURN:
    case NODE_SWITCH:
        edit_expression(site, kids[0], node, ROLE_RESULT);
        walk->loops++; /* as far as a break goes */
        if (node->kind == NODE_SWITCH)
            visit_body(walk, kids[1]);
        walk->loops--;
        break;
    case NODE_DECLARE:
        edit_declaration(site, node);
        edit_expression(site, kids[0], node, ROLE_RESULT);
        edit_expression(site, kids[1], node, ROLE_INDEX);
        g_ptr_array_add(site->scope, node->variable);
        site_gather(site);
        break;
    case NODE_BLOCK:
        visit_body(walk, node);
        break;
    case NODE_SEQUENCE:
        for (int i = 0; i < node->count; i++)
            visit(walk, kids[i]);
        break;
    case NODE_IF:
        change_if(site, node);
        edit_expression(site, kids[0], node, ROLE_CONDITION);
        visit_body(walk, kids[1]);
        walk->test = kids[0];
        visit_body(walk, kids[2]);
        walk->test = NULL;
        break;
    case NODE_LOOP:
        change_loop(site, node);
        visit(walk, kids[LOOP_START]);
        edit_expression(site, kids[LOOP_CONDITION], node, ROLE_CONDITION);
        visit(walk, kids[LOOP_STEP]);
        walk->loops++;
        visit_body(walk, kids[LOOP_BODY]);
        walk->loops--;
        g_ptr_array_set_size(site->scope, (int)scope);
        site_gather(site);
        break;
    default:
        break;
    }
}

static void add_globals(const struct node *node, const struct routine *routine, GPtrArray *scope)
{
    struct variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (variable && variable->is_static && variable->declaration->last < routine->body->first &&
        !g_ptr_array_find(scope, variable, NULL))
        g_ptr_array_add(scope, variable);
    for (int i = 0; i < node->count; i++)
        add_globals(node->kids[i], routine, scope);
}

static int compare_costs(const void *a, const void *b)
{
    return (*(struct edit *const *)a)->cost - (*(struct edit *const *)b)->cost;
}

GPtrArray *edits_list(struct subject *subject, int least, int most, int64_t limit)
{
    GPtrArray *edits = g_ptr_array_new();
    FOR_EACH (struct routine, routine, subject->routines) {
        g_autoptr(GPtrArray) scope = g_ptr_array_new();
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(struct piece));
        g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(struct piece));
        g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(struct gap));
        if (routine->body->last - routine->body->first > MAX_TOKENS)
            continue;
        g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
        struct walk walk = {.site = {subject, subject->exercise->unit, routine, edits, least, most,
                                     limit, .scope = scope, indexes, known, values, conditions},
                            .gaps = gaps};
        for (guint i = 0; i < routine->type->fields->len; i++)
            g_ptr_array_add(scope, routine->variables->pdata[i]);
        add_globals(routine->body, routine, scope);
        site_learn(&walk.site, routine->body);
        site_move(&walk.site, routine->line);
        if (!lesson_function(subject->exercise->lesson, routine->name))
            edit_signature(&walk.site);
        edit_globals(&walk.site);
        guint first = edits->len;
        visit_body(&walk, routine->body);
        edit_repeated_traps(&walk.site, first);
        edit_moves(&walk.site, gaps);
    }
    g_ptr_array_sort(edits, compare_costs); /* stable, so the order of the source breaks ties */
    return edits;
}
