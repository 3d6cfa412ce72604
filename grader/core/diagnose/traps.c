/* C's traps in plain words. They say what C does, and leave what to write to the student. */
#include "core/diagnose/remarks.h"

#include "core/diagnose/values.h"

/* %s is the code, or a declaration's name. */
static const char *const texts[] = {
    [TRAP_ASSIGNS] = "`%s` does not compare. A single = changes what is on its left, and its "
                     "result is the value that it stored.",
    [TRAP_SEMICOLON] = "a semicolon stands straight after the brackets of the `%s`. That empty "
                       "statement is its whole body, so what "
                       "follows is not under its control.",
    [TRAP_BRACES] = "`%s` is laid out as if it were under the statement above, but is not. Without "
                    "braces, an if or a loop "
                    "controls only one statement.",
    [TRAP_CHAINED] = "`%s` does not test a range. C works out the first comparison as 0 or 1, and "
                     "compares that with the last value.",
    [TRAP_INTEGER_DIVISION] = "`%s` divides an integer by an integer, so C throws the fraction "
                              "away, whatever the result is stored in.",
    [TRAP_INTEGER_STORE] =
        "`%s` is of an integer type, so a double that is stored in it loses its fraction.",
    [TRAP_FLOAT] = "`%s` is a float. That keeps about 7 digits, and holds nothing beyond 1e38 or "
                   "nearer to 0 than 1e-45.",
    [TRAP_NARROW] = "the type of `%s` is too small for the numbers in these cases. An int ends at "
                    "2,147,483,647.",
    [TRAP_UNSIGNED] = "`%s` is unsigned, as a size_t is, so it is never below 0: it wraps round to "
                      "a huge number.",
    [TRAP_SIGNED_CHAR] = "`%s` is a plain char, which is signed here. So a byte above 127, as in "
                         "any accented letter, comes out below 0.",
    [TRAP_ABS] = "`%s` is the absolute value for integers, so its argument first loses its "
                 "fraction. Doubles have a function of their own.",
    [TRAP_XOR] = "`%s` is not a power. In C, ^ combines the bits of two integers.",
    [TRAP_SIZEOF] = "`%s` is the size of a pointer, which is 8 whatever it points to. It is not "
                    "the length of an array or of a string.",
    [TRAP_TOO_FEW_BYTES] = "`%s` counts in bytes, but is given a number of elements. Each of those "
                           "takes several bytes.",
    [TRAP_TOO_MANY_ELEMENTS] = "`%s` is a number of bytes, and not of elements.",
    [TRAP_NO_RETURN] = "the function can come to its end without returning a value.",
    [TRAP_DISCARDED] =
        "`%s` works out a value and throws it away. It changes no variable, and returns nothing.",
    [TRAP_HIDDEN] = "the type before `%s` declares a second variable of that name. It is gone at "
                    "the next closing brace, and the "
                    "first is left as it was.",
    [TRAP_STATIC] = "`%s` is static, so it is set up only once, and each call starts with what the "
                    "last one left in it.",
    [TRAP_GLOBAL] = "`%s` is declared outside any function. So it is set up only once, and each "
                    "call starts with what the last one left in it.",
    [TRAP_WHOLE_ARRAY] = "`%s` is tested as a whole. That is its address, which is never 0, and "
                         "not one of its elements.",
    [TRAP_QUOTED] =
        "`%s` is a string, since it is in quotes. Every string counts as true, whatever it says.",
    [TRAP_POINTER_STEP] = "`%s` changes the pointer itself, and not the number that it points to.",
    [TRAP_POINTER_COPY] =
        "`%s` copies nothing for the caller. It only makes your own pointer point elsewhere.",
    [TRAP_ADDRESSES] = "`%s` compares two addresses, and not what is stored at them.",
};

char *event_text(const struct event *event)
{
    const struct node *node = event->node;
    if (event->kind == EVENT_TRUNCATION)
        return number_text(event->a, &c_double);
    const struct c_type *type = node->kind == NODE_CALL    ? &c_double
                                : node->kind == NODE_UNARY ? node->type
                                                           : node->operand;
    g_autofree char *a = number_text(event->a, type);
    g_autofree char *b = number_text(event->b, type);
    if (node->kind == NODE_CALL)
        return g_strdup_printf("%s(%s%s%s)", node->first->text, a, node->count > 2 ? ", " : "",
                               node->count > 2 ? b : "");
    return node->kind == NODE_UNARY
               ? g_strconcat("-", b, NULL)
               : g_strdup_printf("%s %c %s", a, "?+-*/"[node->op <= OP_DIVIDE ? node->op : 0], b);
}

static bool is_example(const struct edit *edit, const struct event *event)
{
    const struct node *node = event->node;
    const struct node *shown = edit->shown;
    bool truncates = edit->trap == TRAP_INTEGER_STORE || edit->trap == TRAP_ABS;
    if ((event->kind == EVENT_TRUNCATION) != truncates ||
        (edit->trap == TRAP_INTEGER_DIVISION) != (node->op == OP_DIVIDE && !truncates))
        return false;
    if (shown->kind == NODE_DECLARE && node->kind == NODE_ASSIGN)
        return node_uses(node->kids[0], shown->variable);
    return (truncates || edit->trap == TRAP_INTEGER_DIVISION || edit->trap == TRAP_UNSIGNED) &&
           node_holds(shown, node);
}

/* The earliest place in the source where the run showed the effect of the trap. */
static char *example(const struct observation *seen, const struct edit *edit)
{
    const struct event *found = NULL;
    GHashTableIter all;
    g_hash_table_iter_init(&all, seen->oddities);
    for (void *each; g_hash_table_iter_next(&all, NULL, &each);) {
        const struct event *event = each;
        if (is_example(edit, event) && (!found || event->node->last < found->node->last))
            found = event;
    }
    if (!found)
        return g_strdup("");
    g_autofree char *given = event_text(found);
    g_autofree char *result =
        number_text(found->result, found->kind == EVENT_TRUNCATION ? &c_long : found->node->type);
    return g_strdup_printf(" Here %s %s %s.", given,
                           found->kind == EVENT_TRUNCATION ? "becomes" : "gives", result);
}

/* A double that is returned as an integer has no variable to blame. */
static char *lost_fraction(const struct observation *seen, int line)
{
    const struct event *found = NULL;
    GHashTableIter all;
    g_hash_table_iter_init(&all, seen->oddities);
    for (void *each; g_hash_table_iter_next(&all, NULL, &each);) {
        const struct event *event = each;
        if (event->kind == EVENT_TRUNCATION && event->node->kind == NODE_RETURN &&
            event->node->line == line && (!found || event->node->last < found->node->last))
            found = event;
    }
    return found ? g_strdup_printf("On line %d, a double is returned as an integer, so it loses "
                                   "its fraction. Here %.6g becomes %" G_GINT64_FORMAT ".",
                                   line, found->a.f, (gint64)found->result.i)
                 : NULL;
}

char *trap_text(const struct observation *seen, const struct edit *edit)
{
    const struct node *shown = edit->shown;
    if (!edit->trap)
        return lost_fraction(seen, edit->line);
    if (edit->trap == TRAP_UNSIGNED && !seen->below_zero.node)
        return NULL;
    shown =
        shown && edit->trap == TRAP_UNSIGNED && shown->kind == NODE_ASSIGN ? shown->kids[0] : shown;
    g_autofree char *code = !shown                         ? g_strdup("")
                            : shown->kind == NODE_DECLARE  ? g_strdup(shown->variable->name)
                            : edit->trap == TRAP_SEMICOLON ? g_strdup(shown->first->text)
                                                           : node_text(shown);
    g_autoptr(GString) text = g_string_new(texts[edit->trap]);
    g_string_replace(text, "%s", code, 1);
    g_autofree char *instance = shown ? example(seen, edit) : g_strdup("");
    return g_strdup_printf("On line %d, %s%s", edit->line, text->str, instance);
}

/* The parameter that an assignment changes, itself and not what it points to; or NULL. */
static const struct variable *changed_parameter(const struct node *node)
{
    if (node->kind != NODE_ASSIGN)
        return NULL;
    const struct node *place = node->kids[0];
    while (place->kind == NODE_MEMBER && place->kids[0]->type->kind == C_STRUCT)
        place = place->kids[0];
    return place->kind == NODE_VARIABLE && place->variable->is_parameter &&
                   !c_is_pointer(place->type)
               ? place->variable
               : NULL;
}

/* Whether a variable is used by anything but statements that update it. *update is the first such.
 */
static bool is_put_to_use(const struct node *node, const struct variable *variable,
                          const struct node **update)
{
    if (node->kind == NODE_EXPRESSION && changed_parameter(node->kids[0]) == variable) {
        *update = *update ? *update : node->kids[0];
        return false;
    }
    bool used = node->kind == NODE_VARIABLE && node->variable == variable;
    for (int i = 0; !used && i < node->count; i++)
        used = is_put_to_use(node->kids[i], variable, update);
    return used;
}

struct remark remark_on_copy(const struct subject *subject)
{
    FOR_EACH (const struct routine, routine, subject->routines) {
        for (guint i = 0; routine != subject->routine && i < routine->type->fields->len; i++) {
            const struct variable *parameter = routine->variables->pdata[i];
            const struct node *update = NULL;
            if (!is_put_to_use(routine->body, parameter, &update) && update)
                return (struct remark){
                    g_strdup_printf("On line %d, `%s` changes only its own copy of `%s`. C copies "
                                    "each argument, so the caller's variable stays as it was.",
                                    update->line, routine->name, parameter->name),
                    {update->line, routine->line}};
        }
    }
    return (struct remark){0};
}
