#include "core/diagnose/observe.h"

#include "core/diagnose/remarks.h"

#include <math.h>

enum {
    WATCHED_FUEL = 400000
};

static void keep(GHashTable *events, const void *key, struct event event)
{
    g_hash_table_replace(events, (void *)key, g_memdup2(&event, sizeof event));
}

static void see_operation(struct observation *seen, const struct event *event)
{
    const struct node *node = event->node;
    const struct c_type *type =
        node->kind == NODE_CALL || node->kind == NODE_UNARY ? node->type : node->operand;
    if (type->kind == C_FLOAT && !op_compares(node->op)) {
        double a = event->a.f;
        double b = event->b.f;
        if (isinf(event->result.f) && isfinite(a) && isfinite(b) && !seen->not_a_number.node &&
            !seen->infinite.node)
            seen->infinite = *event;
        if (isnan(event->result.f) && !isnan(a) && !isnan(b) && !seen->not_a_number.node)
            seen->not_a_number = *event;
        return;
    }
    bool below_zero = type->kind == C_INTEGER && !type->is_signed &&
                      (node->op == OP_SUBTRACT || node->op == OP_NEGATE) && event->a.u < event->b.u;
    /* In the test i-- > 0, that is how the loop is meant to end. */
    const struct node *statement = seen->subject->exercise->machine->frame->statement;
    below_zero = below_zero && !(node->postfix && statement->kind == NODE_LOOP);
    bool rounded = type->kind == C_INTEGER && node->op == OP_DIVIDE &&
                   event->a.u != event->result.u * event->b.u;
    if (below_zero && !seen->below_zero.node)
        seen->below_zero = *event;
    if ((below_zero || rounded) && !g_hash_table_contains(seen->oddities, node))
        keep(seen->oddities, node, *event);
}

static void see_store(struct observation *seen, const struct event *event)
{
    const struct node *root = event->node;
    while (root->kind != NODE_DECLARE && root->count > 0)
        root = root->kids[0];
    if (seen->wrong && event->address == seen->wrong) {
        g_free(seen->wrong_write);
        seen->wrong_write = remark_on_write(seen, event);
    }
    const struct last_change *before = g_hash_table_lookup(seen->changes, root->variable);
    struct last_change now = {event->result.u, event->address, seen->clock};
    if (!before || before->value != now.value || before->address != now.address)
        g_hash_table_replace(seen->changes, root->variable, g_memdup2(&now, sizeof now));
}

static void see(struct machine *machine, const struct event *event)
{
    struct observation *seen = machine->watcher;
    const struct node *node = event->node;
    seen->clock++;
    if (event->kind == EVENT_FAULT)
        seen->fault = remark_on_fault(seen, machine);
    if (!node->own)
        return;
    if (event->kind == EVENT_STATEMENT && node->kind == NODE_LOOP)
        g_array_append_val(seen->loops,
                           ((struct running_loop){node, machine->frame, 0, seen->clock}));
    else if (event->kind == EVENT_PASS)
        g_array_index(seen->loops, struct running_loop, seen->loops->len - 1).passes++;
    else if (event->kind == EVENT_LOOP_END)
        g_array_set_size(seen->loops, seen->loops->len - 1);
    else if (event->kind == EVENT_OPERATION)
        see_operation(seen, event);
    else if (event->kind == EVENT_STORE)
        see_store(seen, event);
    else if (event->kind == EVENT_TRUNCATION && !g_hash_table_contains(seen->oddities, node))
        keep(seen->oddities, node, *event);
    else if (event->kind == EVENT_RETURN && machine->frame->routine == seen->subject->routine)
        seen->last_return = node;
}

void observe(struct subject *subject, struct probe *probe, struct observation *seen)
{
    *seen = (struct observation){subject, probe,
                                 .loops = g_array_new(FALSE, FALSE, sizeof(struct running_loop)),
                                 .changes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                 .oddities = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    struct machine *machine = subject->exercise->machine;
    size_t arg;
    size_t index;
    if (!probe->passed && probe->cost < WATCHED_FUEL &&
        !subject_run(subject, probe, probe->allowance))
        seen->wrong = probe_first_wrong(subject, probe, &arg, &index);
    machine->watch = see;
    machine->watcher = seen;
    (void)subject_run(subject, probe, MAX(WATCHED_FUEL, 2 * probe->cost));
    machine->watch = NULL;
    seen->ending = probe->fault;
    if (probe->fault == FAULT_CHANGED_INPUT)
        seen->fault = remark_on_fault(seen, machine);
}

void observation_clear(struct observation *seen)
{
    g_clear_pointer(&seen->loops, g_array_unref);
    g_clear_pointer(&seen->changes, g_hash_table_unref);
    g_clear_pointer(&seen->oddities, g_hash_table_unref);
    remark_clear(&seen->fault);
    g_free(seen->wrong_write);
}
