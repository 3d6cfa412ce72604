#include "core/diagnose/values.h"

#include "core/base/text.h"

#include <inttypes.h>
#include <math.h>

enum {
    SHOWN_ELEMENTS = 8,
    SHOWN_CHARACTERS = 40,
    BELOW_ZERO = 1000000 /* how far below 0 an unsigned number is taken to have gone, at most */
};

char *number_text(union value value, const struct c_type *type)
{
    FOR_EACH (const struct c_field, constant, type->fields)
        if (constant->offset == value.i)
            return g_strdup(constant->name);
    if (type->kind == C_FLOAT)
        return isnan(value.f) ? g_strdup("NaN")
                              : g_strdup_printf("%.6g", value.f == 0 ? 0 : value.f);
    if (type->kind == C_BOOL)
        return g_strdup(value.u ? "true" : "false");
    if (type == &c_char && g_ascii_isprint(value.i))
        return g_strdup_printf("'%c'", (char)value.i);
    if (type->is_signed)
        return g_strdup_printf("%" PRId64, value.i);
    uint64_t below = (type->size == 8 ? 0 : UINT64_C(1) << 32) - value.u;
    return value.u > 0 && below <= BELOW_ZERO
               ? g_strdup_printf("%" PRIu64 " (-%" PRIu64 ")", value.u, below)
               : g_strdup_printf("%" PRIu64, value.u);
}

static char *string_text(const struct machine *machine, uint64_t address)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    union value byte = {0};
    bool set = true;
    while (bytes->len < SHOWN_CHARACTERS &&
           (set = machine_peek(machine, address + bytes->len, &c_char, &byte)) && byte.i)
        g_string_append_c(bytes, (char)byte.i);
    g_string_replace(bytes, "\n", "\\n", 0);
    g_autofree char *safe = text_safe(bytes->str);
    return g_strdup_printf("\"%s\"%s", safe, set && !byte.i ? "" : "...");
}

char *value_text(const struct machine *machine, union value value, const struct c_type *type)
{
    if (c_is_number(type))
        return number_text(value, type);
    if (type->kind == C_POINTER && value.u == 0)
        return g_strdup("NULL");
    const struct block *block =
        c_is_pointer(type) && c_is_number(type->base) ? machine_block(machine, value.u) : NULL;
    if (!block || !block->live || address_offset(value.u) < 0 ||
        address_offset(value.u) > block->size)
        return NULL;
    if (type->base == &c_char)
        return string_text(machine, value.u);
    size_t count = (block->size - (size_t)address_offset(value.u)) / type->base->size;
    GString *text = g_string_new("{");
    for (size_t i = 0; i < MIN(count, SHOWN_ELEMENTS); i++) {
        union value element;
        bool set = machine_peek(machine, value.u + i * type->base->size, type->base, &element);
        g_autofree char *number = set ? number_text(element, type->base) : g_strdup("?");
        g_string_append_printf(text, "%s%s", i ? ", " : "", number);
    }
    return g_string_free(g_string_append(text, count > SHOWN_ELEMENTS ? ", ...}" : "}"), FALSE);
}

bool variable_value(const struct machine *machine, const struct frame *frame,
                    const struct variable *variable, union value *value)
{
    const struct slot *slot = machine_slot(machine, frame, variable);
    *value = slot->value;
    return slot->set && (!variable->in_memory || c_is_aggregate(variable->type) ||
                         machine_peek(machine, slot->value.u, variable->type, value));
}

void variables_in(const struct node *tree, GPtrArray *variables)
{
    if (tree->kind == NODE_VARIABLE && !g_ptr_array_find(variables, tree->variable, NULL))
        g_ptr_array_add(variables, tree->variable);
    for (int i = 0; i < tree->count; i++)
        if (tree->kids[i]->kind < NODE_EXPRESSION)
            variables_in(tree->kids[i], variables);
}
