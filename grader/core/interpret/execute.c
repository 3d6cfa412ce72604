/* Running statements, and calling routines. */
#include "core/base/wire.h"
#include "core/interpret/evaluate.h"

enum flow {
    FLOW_ON,
    FLOW_BREAK,
    FLOW_CONTINUE,
    FLOW_RETURN,
    FLOW_GOTO
};

static enum flow execute(struct machine *machine, const struct node *node);

static bool test(struct machine *machine, const struct node *node)
{
    bool result = node->kind == NODE_EMPTY || holds(machine, node);
    TELL(machine, EVENT_TEST, .node = node, .result.u = result);
    return result;
}

/* The position of a label among a block's statements; -1 if it is not one of them. */
static int find_label(struct machine *machine, const struct node *block, const char *name,
                      const union value *value)
{
    machine_spend(machine, block, block->count);
    for (int i = 0; i < block->count; i++) {
        const struct node *item = block->kids[i];
        if (item->kind == NODE_LABEL && strcmp(item->name, name) == 0 &&
            (!value || evaluate(machine, item->kids[0]).u == value->u))
            return i;
    }
    return -1;
}

static enum flow run_block(struct machine *machine, const struct node *node, int start)
{
    uint32_t scope = machine->local_count;
    enum flow flow = FLOW_ON;
    for (int i = start; flow == FLOW_ON && i < node->count; i++) {
        flow = execute(machine, node->kids[i]);
        if (flow == FLOW_GOTO && (i = find_label(machine, node, machine->label, NULL)) >= 0)
            flow = FLOW_ON;
    }
    if (node->kind == NODE_BLOCK && machine->local_count > scope)
        memory_close_scope(machine, scope);
    return flow;
}

static enum flow run_switch(struct machine *machine, const struct node *node)
{
    union value value = evaluate(machine, node->kids[0]);
    int start = find_label(machine, node->kids[1], "case", &value);
    start = start >= 0 ? start : find_label(machine, node->kids[1], "default", NULL);
    enum flow flow = start >= 0 ? run_block(machine, node->kids[1], start) : FLOW_ON;
    return flow == FLOW_BREAK ? FLOW_ON : flow;
}

static enum flow run_loop(struct machine *machine, const struct node *node)
{
    enum flow flow = execute(machine, node->kids[LOOP_START]);
    for (bool untested = node->postfix; flow == FLOW_ON; untested = false) {
        machine->frame->statement = node;
        machine_spend(machine, node, node->weight);
        if (!untested && !test(machine, node->kids[LOOP_CONDITION]))
            break;
        TELL(machine, EVENT_PASS, .node = node);
        flow = execute(machine, node->kids[LOOP_BODY]);
        if (flow == FLOW_ON || flow == FLOW_CONTINUE)
            flow = execute(machine, node->kids[LOOP_STEP]);
    }
    TELL(machine, EVENT_LOOP_END, .node = node);
    return flow == FLOW_BREAK ? FLOW_ON : flow;
}

static enum flow run_return(struct machine *machine, const struct node *node)
{
    const struct frame *frame = machine->frame;
    const struct c_type *type = frame->routine->type->base;
    const struct node *given = node->kids[0];
    if (type->kind != C_VOID && (given->type->kind == C_VOID ||
                                 (type->kind == C_STRUCT) != (given->type->kind == C_STRUCT)))
        MACHINE_FAIL(machine, FAULT_NO_RETURN, .node = node);
    union value value = value_convert(machine, node, evaluate(machine, given), given->type, type);
    if (frame->returned)
        memory_copy(machine, node, frame->returned, value.u, type->size);
    machine->result.u = frame->returned ? frame->returned : value.u;
    return FLOW_RETURN;
}

static enum flow execute(struct machine *machine, const struct node *node)
{
    machine->frame->statement = node;
    TELL(machine, EVENT_STATEMENT, .node = node);
    machine_spend(machine, node, node->weight);
    switch (node->kind) {
    case NODE_EXPRESSION:
        evaluate(machine, node->kids[0]);
        return FLOW_ON;
    case NODE_DECLARE:
        if (!node->variable->is_static)
            variable_declare(machine, node);
        return FLOW_ON;
    case NODE_BLOCK:
    case NODE_SEQUENCE:
        return run_block(machine, node, 0);
    case NODE_IF:
        return execute(machine, node->kids[test(machine, node->kids[0]) ? 1 : 2]);
    case NODE_LOOP:
        return run_loop(machine, node);
    case NODE_SWITCH:
        return run_switch(machine, node);
    case NODE_GOTO:
        machine->label = node->name;
        return FLOW_GOTO;
    case NODE_BREAK:
        return FLOW_BREAK;
    case NODE_CONTINUE:
        return FLOW_CONTINUE;
    case NODE_RETURN:
        return run_return(machine, node);
    default:
        return FLOW_ON;
    }
}

static union value call_library(struct machine *machine, const struct node *site,
                                const struct routine *routine, const union value *args)
{
    if (routine->run)
        return routine->run(machine, site, args);
    machine_spend(machine, site, 4);
    union value b = routine->binary ? args[1] : args[0];
    union value result = {.f = routine->binary ? routine->binary(args[0].f, b.f)
                                               : routine->unary(args[0].f)};
    TELL(machine, EVENT_OPERATION, site, result, args[0], b);
    return value_convert(machine, site, result, &c_double, routine->type->base);
}

static union value call_routine(struct machine *machine, const struct node *site,
                                const struct routine *routine, const union value *args)
{
    if (routine->is_library)
        return call_library(machine, site, routine, args);
    if (!routine->body)
        MACHINE_FAIL(machine, FAULT_UNSUPPORTED, .node = site);
    const struct frame *caller = machine->frame;
    struct slot *slots = machine->free_slots;
    size_t count = routine->variables->len;
    if (caller == machine->frames + MAX_FRAMES - 1 ||
        count > (size_t)(machine->slots + MAX_SLOTS - slots) || is_too_deep(machine))
        MACHINE_FAIL(machine, FAULT_TOO_DEEP, .node = site);
    machine_spend(machine, site, 4 + (int64_t)count / 4);

    const struct c_type *type = routine->type->base;
    uint64_t returned = type->kind == C_STRUCT
                            ? memory_allocate(machine, site, BLOCK_LOCAL, type->size, GARBAGE_BYTE)
                            : 0;
    uint32_t scope = machine->local_count;
    machine->free_slots += count;
    *++machine->frame = (struct frame){routine, site, routine->body,
                                       memset(slots, 0, count * sizeof *slots), returned};
    for (guint i = 0; i < routine->type->fields->len; i++)
        variable_set(machine, site, routine->variables->pdata[i], args[i]);
    enum flow flow = execute(machine, routine->body);
    const struct node *statement = caller->statement;
    bool unused = statement && statement->kind == NODE_EXPRESSION && statement->kids[0] == site;
    if (flow == FLOW_GOTO || (flow != FLOW_RETURN && type->kind != C_VOID && !unused))
        MACHINE_FAIL(machine, flow == FLOW_GOTO ? FAULT_UNSUPPORTED : FAULT_NO_RETURN,
                     .node = routine->body);
    TELL(machine, EVENT_RETURN, machine->frame->statement, machine->result);
    memory_close_scope(machine, scope);
    machine->free_slots = slots;
    machine->frame--;
    return machine->result;
}

/* A cast can give a function any type, so a call may bring fewer arguments than it takes. */
static union value call_address(struct machine *machine, const struct node *site, uint64_t function,
                                const union value *args, size_t count)
{
    uint64_t number = (uint64_t)address_offset(function);
    if (function >> 32 != ROUTINE_BLOCK || number >= machine->unit->routines->len)
        MACHINE_FAIL(machine, FAULT_NULL, .node = site, .address = function);
    const struct routine *routine = machine->unit->routines->pdata[number];
    bool direct = site->kids[0]->kind == NODE_ROUTINE && site->kids[0]->routine == routine;
    if (count < routine->type->fields->len || (!direct && routine->is_library && routine->run))
        MACHINE_FAIL(machine, FAULT_UNSUPPORTED, .node = site);
    return call_routine(machine, site, routine, args);
}

enum fault_kind machine_call(struct machine *machine, const struct routine *routine,
                             const union value *args, union value *result)
{
    static const struct node outside = {.kind = NODE_EMPTY, .type = &c_void};
    memory_close_scope(machine, 0); /* of a call that ended in a fault */
    machine->frame = machine->frames;
    machine->free_slots = machine->slots;
    machine->fault = (struct fault){0};
    machine->initializing = false;
    machine->call = call_address;
    machine->host_stack = (uintptr_t)__builtin_frame_address(0);
    if (_setjmp(machine->stop) == 0)
        *result = call_routine(machine, &outside, routine, args);
    return machine->fault.kind;
}
