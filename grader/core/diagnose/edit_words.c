#include "core/diagnose/edit_words.h"

#include "core/diagnose/site.h"
#include "core/diagnose/values.h"

bool edit_fills_gap(const struct edit *edit)
{
    return edit->inserts && !edit->shown;
}

/* What an edit puts before or after a statement that it keeps; NULL if it does something else. */
static const struct node *added_by(const struct edit *edit)
{
    const struct node *both = edit->count == 1 ? edit->changes[0].replacement : NULL;
    if (!both || both->kind != NODE_SEQUENCE || both->count != 2)
        return NULL;
    const struct node *added = both->kids[nodes_alike(both->kids[0], edit->changes[0].target)];
    return added->kind == NODE_EXPRESSION ? added->kids[0] : added;
}

bool edit_clears(const struct edit *edit)
{
    const struct node *added = added_by(edit);
    return added && strcmp(node_callee(added), "clear()") == 0;
}

static char *naming(const char *words, const struct node *place)
{
    const struct node *root = node_root(place);
    return root->kind == NODE_VARIABLE ? g_strdup_printf("%s `%s`", words, root->variable->name)
                                       : g_strdup("a step");
}

char *edit_lack(const struct edit *edit)
{
    const struct node *added = added_by(edit);
    if (edit_clears(edit))
        return naming("a step that gives a first value to every element of", added->kids[1]);
    if (added && g_str_has_suffix(node_callee(added), "()"))
        return naming("a loop over all of", added->kids[1]);
    switch (added ? added->kind : NODE_EMPTY) {
    case NODE_ASSIGN:
        return naming(added->op ? "a step that updates" : "a step that sets", added->kids[0]);
    case NODE_CALL:
        return g_strdup("a call");
    case NODE_IF:
        return g_strdup("a test for a case that needs handling of its own");
    case NODE_BREAK:
    case NODE_CONTINUE:
        return g_strdup("a way to cut the loop, or one pass of it, short");
    case NODE_RETURN:
        return g_strdup("a way out of the function");
    default:
        return g_strdup("a step");
    }
}

char *edit_words(const struct edit *edit)
{
    if (edit_fills_gap(edit) && edit->other_line != edit->line)
        return g_strdup_printf("the gap between lines %d and %d", MIN(edit->line, edit->other_line),
                               MAX(edit->line, edit->other_line));
    if (edit_fills_gap(edit))
        return g_strdup_printf("line %d", edit->line);
    const struct node *shown = edit->shown;
    g_autofree char *code =
        shown->kind == NODE_DECLARE ? g_strdup(shown->variable->name) : node_text(shown);
    g_autoptr(GString) phrase = g_string_new(*code ? edit->phrase : "the code");
    g_string_replace(phrase, "%s", code, 1);
    g_autofree char *within = edit->within ? node_text(edit->within) : NULL;
    if (within && *within)
        g_string_append_printf(phrase, " in `%s`", within);
    return g_strdup_printf("%s, on line %d", phrase->str, edit->line);
}
