/* Recording a path or a tree.
 *
 * A full tree doubles at every step, so a recording holds a set number of paths. Each is followed
 * greedily to its end, and generation from the file never stops short. The next path starts from
 * whichever token a sampler walking the tree so far would most often have wanted, and not found. */
#include "recording.h"
#include "save.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEPTH = 500,
    MOST_STEPS = 200000
};

/* Every candidate that the model has offered. Node 0 is the prompt. */
typedef struct node {
    size_t parent, depth;
    int32_t token;
    double logprob;
    bool is_taken;
    size_t branch;  /* then its place in the recording */
    double offered; /* the probability of the children taken */
    double reach;   /* the chance that a sampler gets here */
} node;

typedef struct recorder {
    const settings *set;
    recording *made;
    size_t depth, width;
    bool is_path;
    nt_model *model;
    node *nodes;
    size_t count;
    int32_t history[MOST_DEPTH];
    nt_error error;
} recorder;

static void take(recorder *tree, size_t index)
{
    node *child = &tree->nodes[index], *parent = &tree->nodes[child->parent];
    child->is_taken = true;
    child->branch = add_branch(tree->made, parent->branch, recorded_text(tree->model, child->token),
                               child->logprob);
    parent->offered += exp(child->logprob);
}

/* Put the path to a node into the history, and say whether it goes on from there. */
static bool goes_on(recorder *tree, size_t index)
{
    const node *last = &tree->nodes[index];
    for (const node *at = last; at->depth > 0; at = &tree->nodes[at->parent])
        tree->history[at->depth - 1] = at->token;
    nt_text text = {0};
    for (size_t i = 0; i < last->depth; i++)
        nt_text_add(&text, nt_model_text(tree->model, tree->history[i]));
    bool stopped = last->depth == tree->depth;
    size_t end_count;
    const int32_t *ends = nt_model_ends(tree->model, &end_count);
    for (size_t i = 0; i < end_count; i++)
        stopped = stopped || last->token == ends[i];
    for (size_t i = 0; text.bytes && i < tree->set->stop.n; i++)
        stopped = stopped || strstr(text.bytes, tree->set->stop.items[i]);
    free(text.bytes);
    return !stopped;
}

static nt_status follow(recorder *tree, size_t index)
{
    while (goes_on(tree, index)) {
        size_t depth = tree->nodes[index].depth, first = tree->count;
        if (tree->is_path)
            progress("Step", depth, tree->depth);
        nt_next next;
        nt_status status = nt_model_next(tree->model, tree->history, depth, &next, &tree->error);
        if (status != NT_OK) /* a full context only ends the path */
            return status == NT_NO_TOKEN && depth > 0 ? NT_OK : status;
        size_t n = tree->width, *order = likeliest(tree->model, &next, &n);
        tree->nodes = need(realloc(tree->nodes, (first + n) * sizeof *tree->nodes));
        for (size_t i = 0; i < n; i++) {
            tree->nodes[tree->count++] = (node){.parent = index,
                                                .depth = depth + 1,
                                                .token = next.ids[order[i]],
                                                .logprob = next.logprobs[order[i]]};
            if (i == 0 || tree->is_path)
                take(tree, first + i);
        }
        free(order);
        index = first;
    }
    return NT_OK;
}

/* The token not yet taken that would be picked most often if it were, or 0 if there is none. */
static size_t most_missed(recorder *tree)
{
    size_t best = 0;
    for (size_t i = 1; i < tree->count; i++) {
        node *child = &tree->nodes[i];
        const node *parent = &tree->nodes[child->parent];
        double prob = exp(child->logprob);
        child->reach = parent->reach * prob / (parent->offered + (child->is_taken ? 0 : prob));
        if (!child->is_taken && (best == 0 || child->reach > tree->nodes[best].reach))
            best = i;
    }
    return best;
}

/* Minutes of work should outlive a server that stops near the end. */
static void save_partial(const settings *set, const recording *made)
{
    if (!set->out || made->branch_count == 0)
        return;
    char *path = text_of("%s.partial", set->out), *text = recording_text(set, made);
    save_file(path, text, strlen(text));
    fprintf(stderr, "Saved what had been recorded as %s\n", path);
    free(text);
    free(path);
}

void record_tree(const settings *set, bool is_path, recording *made)
{
    recorder tree = {.set = set,
                     .made = made,
                     .is_path = is_path,
                     .count = 1,
                     .depth = set->depth ? set->depth : 10,
                     .width = set->width ? set->width
                              : is_path  ? 3
                                         : 5};
    size_t paths = is_path ? 1 : set->paths ? set->paths : 16;
    if (tree.depth > MOST_DEPTH || paths > MOST_STEPS / tree.depth)
        die(EXIT_USAGE, "--depth may be at most %d, and depth times paths at most %d", MOST_DEPTH,
            MOST_STEPS);
    tree.model = begin_recording(set, made);
    tree.nodes = need(malloc(sizeof *tree.nodes));
    tree.nodes[0] = (node){.token = NT_NO_ID, .branch = NT_PROMPT, .reach = 1};

    nt_status status = follow(&tree, 0);
    for (size_t done = 1, start; status == NT_OK && done < paths && (start = most_missed(&tree));
         done++) {
        progress("Path", done, paths);
        take(&tree, start);
        status = follow(&tree, start);
    }
    progress("", 0, 0);
    if (status != NT_OK)
        save_partial(set, made);
    check(status, &tree.error);
    free(tree.nodes);
    nt_model_free(tree.model);
}
