/* A crash, or a loop that does not end, with the values that led there. */
#include "core/diagnose/remarks.h"

#include "core/base/text.h"
#include "core/diagnose/values.h"

#include <inttypes.h>

/* The student's own part in a fault, which may have come about in the harness. */
struct scene {
    const struct observation *seen;
    const struct machine *machine;
    const struct fault *fault;
    const struct frame *frame;
    const struct node *node;
    const char *code; /* that node's source */
    GString *text;
    int lines[3];
};

#define SAY(scene, ...) g_string_append_printf((scene)->text, __VA_ARGS__)

static void suspect(struct scene *scene, int line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scene->lines); i++)
        if (scene->lines[i] == line || !scene->lines[i]) {
            scene->lines[i] = line;
            return;
        }
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static char *variable_words(const struct scene *scene, const struct frame *frame,
                            const struct variable *variable)
{
    union value value;
    const struct c_type *type = variable->type;
    if (!variable_value(scene->machine, frame, variable, &value))
        return g_strdup_printf("`%s` has no value", variable->name);
    const struct block *block =
        c_is_pointer(type) && type->base != &c_char ? machine_block(scene->machine, value.u) : NULL;
    g_autofree char *text = block ? NULL : value_text(scene->machine, value, type);
    return text ? g_strdup_printf("`%s` is %s", variable->name, text) : NULL;
}

static void say_values(struct scene *scene, const struct frame *frame, const GPtrArray *variables,
                       const char *start)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const struct variable, variable, variables) {
        char *said = words->len < 6 ? variable_words(scene, frame, variable) : NULL;
        if (said)
            g_ptr_array_add(words, said);
    }
    g_autofree char *list = words_join(words);
    if (*list)
        SAY(scene, " %s %s.", start, list);
}

/* The variables of the statement, and the loop that it is in. */
static void say_context(struct scene *scene)
{
    const GArray *loops = scene->seen->loops;
    const struct running_loop *running =
        loops->len ? &g_array_index(loops, struct running_loop, loops->len - 1) : NULL;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    variables_in(scene->frame->statement, variables);
    if (running && running->frame == scene->frame)
        variables_in(running->loop, variables);
    if (scene->fault->kind == FAULT_UNSET && scene->node->kind == NODE_VARIABLE)
        g_ptr_array_remove(variables, scene->node->variable);
    say_values(scene, scene->frame, variables, "At that moment");
    if (running && running->passes > 0)
        SAY(scene, " That is in pass %" PRId64 " of the loop on line %d.", running->passes,
            running->loop->line);
    else if (scene->frame->routine != scene->seen->subject->routine && scene->frame->call->own)
        SAY(scene, " Line %d had called `%s`.", scene->frame->call->line,
            scene->frame->routine->name);
}

/* The variable that an access starts from; NULL if there is none. */
static const struct variable *root_of(const struct node *node)
{
    while (node->count > 0 && node->kind != NODE_CALL)
        node = node->kids[0];
    return node->kind == NODE_VARIABLE ? node->variable : NULL;
}

static char *block_name(const struct scene *scene, const struct block *block)
{
    const struct node *made = block->made_at;
    const struct arg *arg = probe_argument(scene->seen->probe, block);
    if (made && made->kind == NODE_DECLARE && made->own)
        return g_strdup_printf("`%s`", made->variable->name);
    /* The first variable that points to its start names it as the student does. */
    FOR_EACH (const struct variable, variable, scene->frame->routine->variables) {
        union value value;
        if (c_is_pointer(variable->type) &&
            variable_value(scene->machine, scene->frame, variable, &value) &&
            machine_block(scene->machine, value.u) == block && address_offset(value.u) == 0)
            return g_strdup_printf("`%s`", variable->name);
    }
    return arg ? g_strdup_printf("`%s`", arg->label) : g_strdup("an array");
}

static void say_outside(struct scene *scene)
{
    const struct block *block = machine_block(scene->machine, scene->fault->address);
    const struct node *element = scene->node;
    while (element->kind == NODE_MEMBER)
        element = element->kids[0];
    g_autofree char *name = block_name(scene, block);
    int64_t offset = address_offset(scene->fault->address);
    /* An array within a struct or a table is no block of its own, so its elements cannot be
     * counted. */
    bool indexed = (element->kind == NODE_INDEX || element->kind == NODE_DEREFERENCE) &&
                   (element->kids[0]->type->kind != C_ARRAY || element->kids[0]->count == 0);
    size_t size = indexed ? MAX(element->type->size, 1) : 1;
    size_t count = block->size / size;
    SAY(scene, "On line %d, `%s` ", scene->node->line, scene->code);
    if (element->kind == NODE_CALL && scene->fault->size > 1 && offset >= 0)
        SAY(scene, "needs %zu bytes of %s from byte %" PRId64 " on, but it has only %zu.",
            scene->fault->size, name, offset, count);
    else if (!indexed)
        SAY(scene, "goes %s of %s, which has %zu byte%s.",
            offset < 0 ? "before the start" : "past the end", name, count, plural(count));
    else if (offset <= -INT32_MAX || offset >= INT32_MAX)
        SAY(scene, "is far outside %s, which has %zu element%s.", name, count, plural(count));
    else
        SAY(scene, "is element %" PRId64 ", but %s has %zu element%s.",
            offset < 0 ? -((-offset - 1) / (int64_t)size + 1) : offset / (int64_t)size, name, count,
            plural(count));
    if (indexed && count > 0 && offset >= 0 && (size_t)offset / size == count)
        SAY(scene, " The last is number %zu.", count - 1);
    const struct node *made = block->made_at;
    if (made && made->own && block->kind == BLOCK_HEAP)
        SAY(scene, " Line %d asked for %u byte%s%s", made->line, block->size, plural(block->size),
            size > 1 ? "" : ".");
    if (made && made->own && block->kind == BLOCK_HEAP && size > 1)
        SAY(scene, ", and each element takes %zu.", size);
    if (made && made->own)
        suspect(scene, made->line);
}

static void say_unset(struct scene *scene)
{
    const struct block *block = machine_block(scene->machine, scene->fault->address);
    const struct variable *variable = root_of(scene->node);
    const struct node *made = block ? block->made_at : variable ? variable->declaration : NULL;
    g_autofree char *name = block ? block_name(scene, block) : NULL;
    if (scene->node->kind == NODE_CALL)
        SAY(scene, "On line %d, `%s` reads a part of %s that has not been given a value.",
            scene->node->line, scene->code, name ? name : "an array");
    else
        SAY(scene, "Line %d reads `%s` before it has been given a value.", scene->node->line,
            scene->code);
    if (made && made->own) {
        SAY(scene, " %s on line %d holds garbage until then, and not 0.",
            made->kind == NODE_DECLARE ? "What is declared" : "The memory allocated", made->line);
        scene->lines[0] = made->line;
        suspect(scene, scene->node->line);
    } else if (block) {
        SAY(scene, " An output holds garbage until you write it, and not 0.");
    }
}

static bool changes_still(const struct scene *scene, const struct running_loop *running,
                          const struct variable *variable)
{
    const struct last_change *change = g_hash_table_lookup(scene->seen->changes, variable);
    return change && change->clock > (running->started + scene->seen->clock) / 2;
}

static void say_endless(struct scene *scene)
{
    const GArray *loops = scene->seen->loops;
    const struct running_loop *running = NULL;
    bool large = test_size(scene->seen->probe->test) > LARGE_CASE;
    for (guint i = 0; i < loops->len; i++) {
        const struct running_loop *other = &g_array_index(loops, struct running_loop, i);
        /* Blame the innermost loop that has been running for over half of the run. */
        running = !running || large || 2 * other->started < scene->seen->clock ? other : running;
    }
    if (!running)
        return;
    const struct node *condition = running->loop->kids[LOOP_CONDITION];
    g_autofree char *test = node_text(condition);
    scene->lines[0] = running->loop->line;
    if (large) {
        /* On a large case the interpreter runs out of fuel long before the compiled code would time
         * out. So it cannot say that a loop is endless, only that loops are nested.
         */
        const struct running_loop *outer = running - 1;
        if (loops->len < 2)
            return;
        SAY(scene,
            "The loop on line %d runs within each pass of the loop on line %d. On a case this "
            "large, their lengths multiply to too much work.",
            running->loop->line, outer->loop->line);
        suspect(scene, outer->loop->line);
        return;
    }
    SAY(scene, "The loop on line %d does not end", running->loop->line);
    SAY(scene,
        *test ? ": `%s` is still true after %" PRId64 " passes." : "%s, in %" PRId64 " passes.",
        test, running->passes);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GPtrArray) stuck = g_ptr_array_new();
    g_autoptr(GPtrArray) moving = g_ptr_array_new();
    variables_in(condition, variables);
    FOR_EACH (struct variable, variable, variables)
        g_ptr_array_add(changes_still(scene, running, variable) ? moving : stuck, variable);
    say_values(scene, running->frame, stuck,
               moving->len ? "What does not change is that" : "Nothing in that test changes:");
    say_values(scene, running->frame, moving, "By then");
}

static void say_bad_free(struct scene *scene)
{
    const struct block *block = machine_block(scene->machine, scene->fault->address);
    SAY(scene, "On line %d, `%s` frees %s.", scene->node->line, scene->code,
        !block || block->kind != BLOCK_HEAP ? "memory that did not come from malloc"
        : block->live                       ? "a pointer that has moved since malloc gave it"
                                            : "memory that has already been freed");
}

static void say_fault(struct scene *scene)
{
    const struct fault *fault = scene->fault;
    const struct node *node = scene->node;
    const struct block *block = machine_block(scene->machine, fault->address);
    g_autofree char *number = number_text(
        (union value){.u = fault->kind == FAULT_CONVERSION ? fault->address : fault->size},
        fault->kind == FAULT_CONVERSION ? &c_double : &c_size);
    if (fault->kind == FAULT_OUTSIDE)
        say_outside(scene);
    else if (fault->kind == FAULT_UNSET)
        say_unset(scene);
    else if (fault->kind == FAULT_BAD_FREE)
        say_bad_free(scene);
    else if (fault->kind == FAULT_NULL)
        SAY(scene, "On line %d, `%s` goes through a pointer that is NULL, or points to nothing.",
            node->line, scene->code);
    else if (fault->kind == FAULT_STALE)
        SAY(scene, "On line %d, `%s` uses memory from line %d %s.", node->line, scene->code,
            block->made_at->line,
            block->kind == BLOCK_HEAP ? "that has been freed"
                                      : "that was gone when its block ended");
    else if (fault->kind == FAULT_OVERLAP)
        SAY(scene, "On line %d, `%s` copies between places that overlap.", node->line, scene->code);
    else if (fault->kind == FAULT_DIVISION)
        SAY(scene, "On line %d, `%s` divides an integer by 0.", node->line, scene->code);
    else if (fault->kind == FAULT_OVERFLOW)
        SAY(scene, "On line %d, `%s` is too large for the type that it is worked out in, %s.",
            node->line, scene->code, node->operand->name);
    else if (fault->kind == FAULT_CONVERSION)
        SAY(scene, "Line %d turns %s into an integer, whose type cannot hold it.", node->line,
            number);
    else if (fault->kind == FAULT_TOO_LARGE)
        SAY(scene, "Line %d asks for %s bytes, which is more than there is room for.", node->line,
            number);
    else if (fault->kind == FAULT_TOO_DEEP)
        SAY(scene,
            "On line %d, `%s` is inside hundreds of calls that have not returned. What should end "
            "them?",
            node->line, scene->code);
    else if (fault->kind == FAULT_STOPPED || fault->kind == FAULT_REFUSED)
        SAY(scene, "It stops at line %d.", node->line);
}

char *remark_on_write(const struct observation *seen, const struct event *store)
{
    const struct machine *machine = seen->subject->exercise->machine;
    g_autofree char *code = node_text(store->node);
    g_autofree char *value = number_text(store->result, store->node->type);
    struct scene scene = {seen,        machine, &machine->fault,    machine->frame,
                          store->node, code,    g_string_new(NULL), {0}};
    SAY(&scene,
        "The first wrong value, %s, is written on line %d, by `%s`. Its cause may lie earlier.",
        value, store->node->line, code);
    say_context(&scene);
    return g_string_free(scene.text, FALSE);
}

static struct remark remark_on_change(const struct observation *seen, const struct machine *machine)
{
    const struct node *node = machine->fault.node;
    const struct arg *arg =
        probe_argument(seen->probe, machine_block(machine, machine->fault.address));
    g_autofree char *code = node_text(node);
    return node->own ? (struct remark){g_strdup_printf("On line %d, `%s` writes to `%s`, which is "
                                                       "the caller's own array and not a copy.",
                                                       node->line, code, arg->label),
                                       {node->line}}
                     : (struct remark){0};
}

struct remark remark_on_fault(const struct observation *seen, const struct machine *machine)
{
    const struct fault *fault = &machine->fault;
    if (fault->kind == FAULT_CHANGED_INPUT)
        return remark_on_change(seen, machine);
    const struct frame *frame = machine->frame;
    const struct node *node = fault->node;
    for (; frame > machine->frames && !frame->routine->body->own; frame--)
        node = frame->call;
    if (frame == machine->frames)
        return (struct remark){0};
    if (fault->kind == FAULT_NO_RETURN) {
        int end = node_last_line(machine->unit, node);
        return (struct remark){g_strdup_printf("Here `%s` comes to its end, on line %d, "
                                               "without returning a value. C lets that "
                                               "pass, and the caller gets garbage.",
                                               frame->routine->name, end),
                               {end}};
    }
    g_autofree char *code = node_text(node);
    struct scene scene = {seen,        machine, fault, frame, node, code, g_string_new(NULL),
                          {node->line}};
    if (fault->kind == FAULT_OUT_OF_FUEL)
        say_endless(&scene);
    else
        say_fault(&scene);
    if (scene.text->len == 0) {
        g_string_free(scene.text, TRUE);
        return (struct remark){0};
    }
    if (fault->kind != FAULT_OUT_OF_FUEL)
        say_context(&scene);
    if (fault->kind == FAULT_OUTSIDE && seen->loops->len > 0)
        suspect(&scene,
                g_array_index(seen->loops, struct running_loop, seen->loops->len - 1).loop->line);

    /* Mention an unsigned number that went below 0 only if its huge value is still in use. */
    const struct event *wrap = &seen->below_zero;
    if (wrap->node && (strstr(scene.text->str, " (-") || strstr(scene.text->str, "element -") ||
                       strstr(scene.text->str, "before the start") ||
                       (fault->kind == FAULT_OUT_OF_FUEL && wrap->node->line == scene.lines[0]))) {
        g_autofree char *words = trap_text(
            seen,
            &(struct edit){.trap = TRAP_UNSIGNED, .shown = wrap->node, .line = wrap->node->line});
        SAY(&scene, " %s", words);
        suspect(&scene, wrap->node->line);
    }
    return (struct remark){g_string_free(scene.text, FALSE),
                           {scene.lines[0], scene.lines[1], scene.lines[2]}};
}
