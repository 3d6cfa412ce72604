/* Evaluating expressions, and giving variables their first values. */
#include "core/interpret/evaluate.h"

#include "core/base/wire.h"

enum {
    MAX_ARGUMENTS = 32
};

/* An array's length and a static variable's first value are evaluated when they are needed, and may
 * need others in turn. So, like calls, they take fuel and can go too deep. */
static void enter_declaration(struct machine *machine, const struct node *node)
{
    if (is_too_deep(machine))
        MACHINE_FAIL(machine, FAULT_UNSUPPORTED, .node = node);
    machine_spend(machine, node, node->weight);
}

static size_t array_size(struct machine *machine, const struct c_type *type,
                         const struct node *length);

static inline size_t size_of(struct machine *machine, const struct c_type *type)
{
    return type->size || !type->length ? type->size : array_size(machine, type, type->length);
}

static size_t array_size(struct machine *machine, const struct c_type *type,
                         const struct node *length)
{
    enter_declaration(machine, length);
    size_t size;
    size_t count = evaluate_as(machine, length, &c_size).u;
    return __builtin_mul_overflow(count, size_of(machine, type->base), &size) ? SIZE_MAX : size;
}

/* A static variable gets its first value when it is first used. */
static struct slot *slot_of(struct machine *machine, const struct node *node)
{
    const struct variable *variable = node->variable;
    struct slot *slot = machine_slot(machine, machine->frame, variable);
    if (slot->set || !variable->is_static)
        return slot;
    bool was_initializing = machine->initializing;
    machine->initializing = true;
    slot->set = true;
    if (variable->text) {
        size_t size = variable->type->size;
        slot->value.u = memory_allocate(machine, node, BLOCK_STATIC, size, 0);
        memcpy(memory_write(machine, node, slot->value.u, size),
               g_bytes_get_data(variable->text, NULL), size);
    } else {
        enter_declaration(machine, variable->declaration);
        variable_declare(machine, variable->declaration);
    }
    machine->initializing = was_initializing;
    return slot;
}

static void store(struct machine *machine, const struct node *node, uint64_t address,
                  const struct c_type *type, union value value)
{
    if (c_is_aggregate(type))
        memory_copy(machine, node, address, value.u, type->size);
    else
        memory_store(machine, node, address, type, value);
}

static uint64_t make_literal(struct machine *machine, const struct node *node)
{
    uint64_t address = memory_allocate(machine, node, BLOCK_LOCAL, node->type->size, 0);
    for (int i = 0; i < node->count; i++) {
        const struct node *part = node->kids[i];
        const struct node *given = part->kids[0];
        const struct c_type *type =
            given->kind == NODE_STRING && part->type->kind == C_ARRAY &&
                    (!part->type->size || given->type->size < part->type->size)
                ? given->type
                : part->type;
        store(machine, part, address_add(address, part->value.i, 1), type,
              evaluate_as(machine, given, part->type));
    }
    return address;
}

static inline uint64_t address_of_place(struct machine *machine, const struct node *node)
{
    if (node->kind == NODE_INDEX) {
        uint64_t array = evaluate(machine, node->kids[0]).u;
        int64_t index = evaluate(machine, node->kids[1]).i;
        return address_add(array, index, size_of(machine, node->type));
    }
    if (node->kind == NODE_DEREFERENCE || node->kind == NODE_MEMBER)
        return address_add(evaluate(machine, node->kids[0]).u, node->value.i, 1);
    if (node->kind == NODE_LITERAL)
        return make_literal(machine, node);
    /* Two edits of a tree together can leave it assigning to what is no place. */
    if (node->kind != NODE_VARIABLE && node->kind != NODE_STRING)
        MACHINE_FAIL(machine, FAULT_UNSUPPORTED, .node = node);
    const struct slot *slot = slot_of(machine, node);
    if (!slot->set)
        MACHINE_FAIL(machine, FAULT_UNSET, .node = node);
    return slot->value.u;
}

static inline union value operate(struct machine *machine, const struct node *node, union value a,
                                  union value b)
{
    const struct c_type *left = node->kids[0]->type;
    const struct c_type *right = node->kids[1]->type;
    if (G_UNLIKELY(node->operand->kind == C_POINTER)) {
        size_t size = size_of(machine, node->operand->base);
        if (!c_is_pointer(left))
            return (union value){.u = address_add(b.u, a.i, size)};
        if (c_is_pointer(right))
            return (union value){.i = (int64_t)(a.u - b.u) / (int64_t)CLAMP(size, 1, INT32_MAX)};
        return (union value){.u = address_add(a.u, node->op == OP_ADD ? b.i : (int64_t)-b.u, size)};
    }
    a = value_convert(machine, node, a, left, node->operand);
    b = value_convert(machine, node, b, right, node->operand);
    union value result = value_operate(machine, node, a, b);
    TELL(machine, EVENT_OPERATION, node, result, a, b);
    return result;
}

static union value assign(struct machine *machine, const struct node *node)
{
    const struct node *place = node->kids[0];
    bool in_slot = place->kind == NODE_VARIABLE && !place->variable->in_memory;
    uint64_t address = in_slot ? 0 : address_of_place(machine, place);
    union value value = evaluate(machine, node->kids[1]);
    union value old = value;
    const struct c_type *type = node->kids[1]->type;
    if (node->op) {
        old =
            in_slot ? evaluate(machine, place) : memory_load(machine, place, address, place->type);
        value = operate(machine, node, old, value);
        type = node->operand;
    }
    value = value_convert(machine, node, value, type, place->type);
    if (in_slot)
        *slot_of(machine, place) = (struct slot){value, true};
    else
        store(machine, place, address, place->type, value);
    TELL(machine, EVENT_STORE, node, value, .address = address);
    return node->postfix ? old : value;
}

void variable_set(struct machine *machine, const struct node *node, const struct variable *variable,
                  union value value)
{
    union value held = value;
    if (variable->in_memory) {
        held.u = memory_allocate(machine, node, BLOCK_LOCAL, variable->type->size, GARBAGE_BYTE);
        store(machine, node, held.u, variable->type, value);
    }
    *machine_slot(machine, machine->frame, variable) = (struct slot){held, true};
}

static union value call(struct machine *machine, const struct node *node)
{
    union value args[MAX_ARGUMENTS];
    const GPtrArray *parameters = node->operand->fields;
    if (node->count > MAX_ARGUMENTS)
        MACHINE_FAIL(machine, FAULT_UNSUPPORTED, .node = node);
    uint64_t function = evaluate(machine, node->kids[0]).u;
    for (guint i = 0; i < (guint)node->count - 1; i++) {
        const struct node *given = node->kids[i + 1];
        args[i] = evaluate_as(machine, given,
                              i < parameters->len ? ((struct c_field *)parameters->pdata[i])->type
                                                  : given->type);
    }
    union value result = machine->call(machine, node, function, args, (size_t)node->count - 1);
    TELL(machine, EVENT_CALLED, node, result);
    return result;
}

static union value evaluate_unary(struct machine *machine, const struct node *node)
{
    if (node->op == OP_NOT)
        return (union value){.u = !holds(machine, node->kids[0])};
    union value value = evaluate_as(machine, node->kids[0], node->type);
    if (node->type->kind == C_FLOAT)
        return (union value){.f = -value.f};
    union value result = value_wrap(node->op == OP_NEGATE ? -value.u : ~value.u, node->type);
    TELL(machine, EVENT_OPERATION, node, result, .b = value);
    return result;
}

static size_t evaluate_sizeof(struct machine *machine, const struct node *node)
{
    const struct node *operand = node->kids[0];
    const struct block *block = operand->kind == NODE_VARIABLE && operand->type->kind == C_ARRAY
                                    ? machine_block(machine, address_of_place(machine, operand))
                                    : NULL;
    return block ? block->size : size_of(machine, node->operand ? node->operand : operand->type);
}

union value evaluate_any(struct machine *machine, const struct node *node)
{
    struct node *const *kids = node->kids;
    switch (node->kind) {
    case NODE_BINARY: {
        union value left = evaluate(machine, kids[0]);
        return operate(machine, node, left, evaluate(machine, kids[1]));
    }
    case NODE_VARIABLE:
        if (!node->variable->in_memory) /* its slot holds the value itself */
            return (union value){.u = address_of_place(machine, node)};
        G_GNUC_FALLTHROUGH;
    case NODE_STRING:
    case NODE_INDEX:
    case NODE_DEREFERENCE:
    case NODE_MEMBER:
    case NODE_LITERAL: {
        if (node->type->kind == C_FUNCTION)
            return evaluate(machine, kids[0]);
        uint64_t address = address_of_place(machine, node);
        return node->type->kind >= C_ARRAY || node->type->kind == C_VOID
                   ? (union value){.u = address}
                   : memory_load(machine, node, address, node->type);
    }
    case NODE_ROUTINE:
        return (union value){.u = address_of(ROUTINE_BLOCK, node->routine->number)};
    case NODE_ADDRESS:
        return kids[0]->type->kind == C_FUNCTION
                   ? evaluate(machine, kids[0])
                   : (union value){.u = address_of_place(machine, kids[0])};
    case NODE_UNARY:
        return evaluate_unary(machine, node);
    case NODE_LOGIC:
        return (union value){.u = holds(machine, kids[0]) == (node->op == OP_OR)
                                      ? node->op == OP_OR
                                      : holds(machine, kids[1])};
    case NODE_COMMA:
        evaluate(machine, kids[0]);
        return evaluate(machine, kids[1]);
    case NODE_CHOICE:
        return evaluate_as(machine, kids[holds(machine, kids[0]) ? 1 : 2], node->type);
    case NODE_ASSIGN:
        return assign(machine, node);
    case NODE_CAST:
        return value_convert(machine, node, evaluate(machine, kids[0]), kids[0]->type, node->type);
    case NODE_SIZEOF:
        return (union value){.u = evaluate_sizeof(machine, node)};
    case NODE_CALL:
        return call(machine, node);
    default:
        return node->value;
    }
}

void variable_declare(struct machine *machine, const struct node *node)
{
    const struct variable *variable = node->variable;
    const struct node *first = node->kids[0];
    struct slot *slot = machine_slot(machine, machine->frame, variable);
    *slot = (struct slot){.set = variable->is_static};
    union value value = {0};
    if (first->kind == NODE_LITERAL && variable->in_memory) {
        *slot = (struct slot){{.u = make_literal(machine, first)}, true};
    } else if (first->kind != NODE_EMPTY) {
        value = value_convert(machine, node, evaluate(machine, first), first->type, variable->type);
        variable_set(machine, node, variable, value);
    } else if (variable->in_memory) {
        size_t size = node->kids[1]->kind == NODE_EMPTY
                          ? variable->type->size
                          : array_size(machine, variable->type, node->kids[1]);
        unsigned char fill = variable->is_static ? 0 : GARBAGE_BYTE;
        *slot = (struct slot){{.u = memory_allocate(machine, node, BLOCK_LOCAL, size, fill)}, true};
    }
    if (first->kind != NODE_EMPTY)
        TELL(machine, EVENT_STORE, node, value);
}
