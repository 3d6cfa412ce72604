/* The token-tree model. Siblings are stored side by side, so a step is a slice of two arrays. */
#include "fail.h"
#include <nextok/model.h>
#include <stdlib.h>

typedef struct child {
    int32_t id;
    size_t node;
} child;

static int by_id(const void *a, const void *b)
{
    int32_t left = ((const child *)a)->id, right = ((const child *)b)->id;
    return (left > right) - (left < right);
}

/* Node 0 is the prompt, and node i + 1 is branch i. */
typedef struct recording {
    size_t *first;   /* node k's children fill the places from first[k] up to first[k + 1] */
    child *children; /* siblings in order of id, to be searched */
    int32_t *ids;    /* these two have them in the order given */
    double *logprobs;
} recording;

static void release(void *state)
{
    recording *tree = state;
    free(tree->first);
    free(tree->children);
    free(tree->ids);
    free(tree->logprobs);
    free(tree);
}

static nt_status step(void *state, nt_model *model, const int32_t *history, size_t count,
                      nt_next *next, nt_error *error)
{
    const recording *tree = state;
    size_t node = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = tree->first[node];
        const child *found = bsearch(&(child){.id = history[i]}, tree->children + at,
                                     tree->first[node + 1] - at, sizeof *found, by_id);
        if (!found)
            return NT_FAIL(error, NT_NO_TOKEN, "the recording has no \"%s\" at step %zu",
                           nt_model_text(model, history[i]), i + 1);
        node = found->node;
    }
    size_t first = tree->first[node];
    next->n = tree->first[node + 1] - first;
    next->ids = tree->ids + first;
    next->logprobs = tree->logprobs + first;
    return NT_OK;
}

static size_t parent_node(const nt_branch *branch)
{
    return branch->parent == NT_PROMPT ? 0 : branch->parent + 1;
}

/* Sort the branches by parent, keeping their order. */
static void lay_out(recording *tree, const nt_branch *branches, const int32_t *ids, size_t n)
{
    for (size_t i = 0; i < n; i++)
        tree->first[parent_node(&branches[i])]++;
    for (size_t node = 1; node <= n + 1; node++)
        tree->first[node] += tree->first[node - 1];
    for (size_t i = n; i-- > 0;) {
        size_t at = --tree->first[parent_node(&branches[i])];
        tree->children[at] = (child){ids[i], i + 1};
        tree->ids[at] = ids[i];
        tree->logprobs[at] = branches[i].logprob;
    }
}

/* NT_INVALID if two siblings have the same token. */
static nt_status sort_siblings(recording *tree, size_t n)
{
    for (size_t node = 0; node <= n; node++) {
        child *siblings = tree->children + tree->first[node];
        size_t count = tree->first[node + 1] - tree->first[node];
        qsort(siblings, count, sizeof *siblings, by_id);
        for (size_t i = 1; i < count; i++)
            if (siblings[i].id == siblings[i - 1].id)
                return NT_INVALID;
    }
    return NT_OK;
}

/* Make a model from spec that knows every branch's token, and note their ids. */
static nt_status number(const nt_model_spec *spec, const nt_branch *branches, size_t n,
                        int32_t *ids, nt_model **model)
{
    nt_status status = nt_model_new(spec, model);
    for (size_t i = 0; i < n && status == NT_OK; i++)
        status = nt_model_intern(*model, branches[i].is_end ? NULL : branches[i].text, &ids[i]);
    return status;
}

nt_status nt_tree_model_new(const char *prompt, const char *separator, const nt_branch *branches,
                            size_t n, nt_model **model)
{
    *model = NULL;
    if (n == 0)
        return NT_INVALID;
    for (size_t i = 0; i < n; i++)
        if (parent_node(&branches[i]) > i || !(branches[i].logprob <= 0) ||
            (!branches[i].text && !branches[i].is_end))
            return NT_INVALID;

    recording *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NT_NO_MEMORY;
    tree->first = calloc(n + 2, sizeof *tree->first);
    tree->children = calloc(n, sizeof *tree->children);
    tree->ids = calloc(n, sizeof *tree->ids);
    tree->logprobs = calloc(n, sizeof *tree->logprobs);
    int32_t *ids = calloc(n, sizeof *ids);
    nt_status status = NT_NO_MEMORY;

    /* A first numbering, with room for n different tokens, finds how many there are. */
    nt_model_spec spec = {.vocab_size = n, .prompt = prompt, .separator = separator, .next = step};
    if (tree->first && tree->children && tree->ids && tree->logprobs && ids) {
        nt_model *roomy;
        status = number(&spec, branches, n, ids, &roomy);
        while (status == NT_OK && !nt_model_text(roomy, (int32_t)spec.vocab_size - 1))
            spec.vocab_size--;
        nt_model_free(roomy);
    }
    if (status == NT_OK) {
        lay_out(tree, branches, ids, n);
        status = sort_siblings(tree, n);
    }
    if (status == NT_OK) {
        spec.state = tree;
        spec.release = release;
        status = number(&spec, branches, n, ids, model);
    } else {
        release(tree);
    }
    if (status != NT_OK) {
        nt_model_free(*model);
        *model = NULL;
    }
    free(ids);
    return status;
}
