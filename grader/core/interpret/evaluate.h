/* What execute.c needs of evaluate.c. A call in an expression goes the other way, through
 * machine->call. */
#ifndef CORE_INTERPRET_EVALUATE_H
#define CORE_INTERPRET_EVALUATE_H

#include "core/interpret/arithmetic.h"

/* Report an event to the machine's watcher, if it has one. */
#define TELL(machine, ...)                                                   \
    do {                                                                     \
        if (G_UNLIKELY((machine)->watch))                                    \
            (machine)->watch(machine, &(struct event){.kind = __VA_ARGS__}); \
    } while (0)

/* The interpreter's own stack, of 8 MB, must not run out. Frames are larger under ASan. */
static inline bool is_too_deep(const struct machine *machine)
{
    return machine->host_stack - (uintptr_t)__builtin_frame_address(0) > 5 << 20;
}

union value evaluate_any(struct machine *machine, const struct node *node);

/* Most operands are plain variables or constants, which are not worth a call. */
static inline union value evaluate(struct machine *machine, const struct node *node)
{
    if (node->kind == NODE_VARIABLE) {
        const struct variable *variable = node->variable;
        const struct slot *slot = machine_slot(machine, machine->frame, variable);
        if (G_LIKELY(slot->set && !variable->in_memory))
            return slot->value;
    } else if (node->kind == NODE_CONSTANT) {
        return node->value;
    }
    return evaluate_any(machine, node);
}

static inline union value evaluate_as(struct machine *machine, const struct node *node,
                                      const struct c_type *type)
{
    union value value = evaluate(machine, node);
    return node->type == type ? value : value_convert(machine, node, value, node->type, type);
}

static inline bool holds(struct machine *machine, const struct node *node)
{
    return value_is_true(evaluate(machine, node), node->type);
}

/* Run a declaration. */
void variable_declare(struct machine *machine, const struct node *node);

/* Start a variable's life with a value. A fault is put down to `node`. */
void variable_set(struct machine *machine, const struct node *node, const struct variable *variable,
                  union value value);

#endif
