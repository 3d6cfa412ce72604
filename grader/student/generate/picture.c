#include "student/generate/picture.h"

#include "core/base/files.h"
#include "core/verdict/picture.h"
#include "support/fan.h"
#include "support/text.h"

#include <math.h>
#include <nextok/rank.h>
#include <nextok/tree.h>
#include <stdio.h>
#include <stdlib.h>

#define PICTURE "build/trees/generate"

enum {
    DRAWN_STEPS = 40,
    ROW_STEPS = 5,
    DRAWN_CANDIDATES = 3 /* the model's likeliest; the chosen one is drawn whatever its rank */
};

static size_t add(nt_tree *tree, nt_node node)
{
    size_t index = 0;
    if (nt_tree_add(tree, &node, &index) != NT_OK)
        g_error("out of memory");
    return index;
}

static const char *text_of(const nt_model *model, int32_t id)
{
    return id == nt_model_end(model) ? NT_END_TEXT : nt_model_text(model, id);
}

static size_t add_candidate(nt_tree *tree, nt_node node, double model_logprob)
{
    nt_text note = {0};
    nt_text_add(&note, "model ");
    nt_text_add_percent(&note, exp(model_logprob));
    node.note = note.bytes;
    size_t index = add(tree, node);
    free(note.bytes);
    return index;
}

/* Returns the node of the chosen token. */
static size_t add_step(nt_tree *tree, size_t parent, const nt_model *model, const struct step *step)
{
    g_autofree double *logprobs = g_new(double, step->n);
    g_autofree size_t *order = g_new(size_t, step->n);
    for (size_t i = 0; i < step->n; i++)
        logprobs[i] = step->candidates[i].logprob;
    if (nt_rank(logprobs, step->n, order) != NT_OK)
        g_error("out of memory");

    size_t chosen = parent;
    nt_fan fan = {.most = DRAWN_CANDIDATES};
    for (size_t rank = 0; rank < step->n; rank++) {
        const struct candidate *candidate = &step->candidates[order[rank]];
        bool is_chosen = order[rank] == step->chosen;
        unsigned flags = is_chosen ? NT_NODE_CHOSEN : candidate->prob == 0 ? NT_NODE_CUT : 0;
        nt_node node = {parent, text_of(model, candidate->id), candidate->prob, NULL, NULL, flags};
        if (!nt_fan_shows(&fan, rank, &node))
            continue;
        size_t index = add_candidate(tree, node, candidate->logprob);
        chosen = is_chosen ? index : chosen;
    }
    if (fan.left_out > 0)
        add(tree, nt_fan_rest(&fan, parent));
    return chosen;
}

static char *path_dot(const struct generation *generation, const char *title)
{
    nt_tree *tree = NULL;
    if (nt_tree_new(title, &tree) != NT_OK)
        g_error("out of memory");
    g_autoptr(GString) so_far = g_string_new(nt_model_prompt(generation->model));
    size_t node = 0;
    for (guint i = 0; i < MIN(generation->steps->len, DRAWN_STEPS); i++) {
        if (i % ROW_STEPS == 0) {
            node = add(tree, (nt_node){.parent = NT_TREE_ROOT,
                                       .text = so_far->str,
                                       .prob = NAN,
                                       .flags = NT_NODE_PLAIN});
            g_string_assign(so_far, "…");
        }
        const struct step *step = &g_array_index(generation->steps, struct step, i);
        node = add_step(tree, node, generation->model, step);
        g_string_append(so_far, nt_model_separator(generation->model));
        g_string_append(so_far, text_of(generation->model, step->candidates[step->chosen].id));
    }
    char *dot = NULL;
    if (nt_tree_dot(tree, &dot) != NT_OK)
        g_error("out of memory");
    nt_tree_free(tree);
    return dot;
}

void picture_remove(void)
{
    remove(PICTURE ".dot");
    remove(PICTURE ".svg");
}

bool picture_write(const struct generation *generation, const char *settings, GError **error)
{
    g_autofree char *title = g_strdup_printf("The path that your sampler took with %s", settings);
    char *dot = path_dot(generation, title);
    g_autofree char *svg = file_write(PICTURE ".dot", dot, error) ? picture_svg(dot, error) : NULL;
    free(dot);
    if (!svg || !file_write(PICTURE ".svg", svg, error))
        return false;
    if (generation->steps->len > DRAWN_STEPS)
        printf("The first %d tokens are drawn in " PICTURE ".svg\n", DRAWN_STEPS);
    else
        puts("The path is drawn in " PICTURE ".svg");
    return true;
}
