/* Holding a picture of a token tree. */
#include "dot.h"
#include "grow.h"
#include "text.h"
#include <nextok/tree.h>
#include <stdlib.h>

struct nt_tree {
    char *title;
    nt_node *nodes;
    size_t size, capacity;
};

nt_status nt_tree_new(const char *title, nt_tree **tree)
{
    nt_tree *made = calloc(1, sizeof *made);
    if (made && !(made->title = nt_copy(title ? title : ""))) {
        free(made);
        made = NULL;
    }
    *tree = made;
    return made ? NT_OK : NT_NO_MEMORY;
}

static void free_texts(const nt_node *node)
{
    free((char *)node->text);
    free((char *)node->note);
    free((char *)node->difference);
}

void nt_tree_free(nt_tree *tree)
{
    if (!tree)
        return;
    for (size_t i = 0; i < tree->size; i++)
        free_texts(&tree->nodes[i]);
    free(tree->nodes);
    free(tree->title);
    free(tree);
}

nt_status nt_tree_add(nt_tree *tree, const nt_node *node, size_t *index)
{
    if (node->parent != NT_TREE_ROOT && node->parent >= tree->size)
        return NT_INVALID;
    nt_node copy = *node; /* before growing, since node may be one of the tree's own */
    nt_node *nodes = nt_grow(tree->nodes, tree->size, &tree->capacity, sizeof *nodes);
    if (!nodes)
        return NT_NO_MEMORY;
    tree->nodes = nodes;
    bool has_note = copy.note != NULL, has_difference = copy.difference != NULL;
    copy.text = nt_copy(copy.text ? copy.text : "");
    copy.note = has_note ? nt_copy(copy.note) : NULL;
    copy.difference = has_difference ? nt_copy(copy.difference) : NULL;
    if (!copy.text || (has_note && !copy.note) || (has_difference && !copy.difference)) {
        free_texts(&copy);
        return NT_NO_MEMORY;
    }
    if (index)
        *index = tree->size;
    tree->nodes[tree->size++] = copy;
    return NT_OK;
}

size_t nt_tree_size(const nt_tree *tree)
{
    return tree->size;
}

const nt_node *nt_tree_node(const nt_tree *tree, size_t index)
{
    return index < tree->size ? &tree->nodes[index] : NULL;
}

nt_status nt_tree_dot(const nt_tree *tree, char **dot)
{
    *dot = nt_dot_write(tree->title, tree->nodes, tree->size, (nt_dot_panels){0});
    return *dot ? NT_OK : NT_NO_MEMORY;
}
