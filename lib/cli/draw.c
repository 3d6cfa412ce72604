/* nextok tree: the choices along a path, or a beam search, as a picture. */
#include "../support/fan.h"
#include "choose.h"
#include "commands.h"
#include "output.h"
#include "save.h"
#include <math.h>
#include <nextok/tree.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef _GNU_SOURCE
extern char **environ;
#endif

enum {
    MOST_NODES = 2000,
    MOST_DEPTH = 200
};

typedef struct drawing {
    const settings *set;
    source from;
    size_t depth, width;
    nt_sampler *sampler;
    int32_t *history;
    nt_tree *tree;
} drawing;

static size_t add(drawing *d, nt_node node)
{
    size_t index;
    if (nt_tree_size(d->tree) == MOST_NODES)
        die(EXIT_USAGE, "the picture would have over %d nodes; ask for less depth or width",
            MOST_NODES);
    check(nt_tree_add(d->tree, &node, &index), NULL);
    return index;
}

/* A token that has been drawn, and may be followed. */
typedef struct child {
    size_t node;
    int32_t id;
} child;

static bool changes_probs(const nt_sampler *sampler)
{
    return sampler && nt_sampler_stages(sampler, (nt_stage[NT_STAGE_FINAL]){0}) > 1;
}

static bool is_end(const nt_sampler *sampler, int32_t token)
{
    nt_phrase ends = nt_sampler_params(sampler)->end_tokens;
    for (size_t i = 0; i < ends.length; i++)
        if (ends.tokens[i] == token)
            return true;
    return false;
}

/* chance is the token's probability after the sampler. */
static size_t add_token(drawing *d, nt_node node, double chance)
{
    char *percent = shown_percent(chance), *note = text_of("now %s", percent);
    node.note = changes_probs(d->sampler) && chance > 0 ? note : NULL;
    size_t index = add(d, node);
    free(note);
    free(percent);
    return index;
}

/* Draw a step's candidates under parent, and list those that survive. Returns how many do. */
static size_t add_step(drawing *d, size_t parent, const nt_next *next, bool on_path,
                       child *children)
{
    float *logits = logits_of(d->from.model, next);
    double *chances = need(calloc(nt_model_vocab_size(d->from.model), sizeof *chances));
    check(nt_sampler_probs(d->sampler, logits, chances), NULL);
    size_t *order = ranked(next, chances, d->width), count = 0;
    int32_t chosen = on_path ? next->ids[order[0]] : NT_NO_ID;
    if (on_path && d->set->has_seed)
        check(nt_sampler_pick(d->sampler, logits, &chosen), NULL);
    nt_fan fan = {.most = d->width};
    double undrawn = 1; /* with the tokens that the source does not list */
    for (size_t i = 0; i < next->n; i++) {
        int32_t id = next->ids[order[i]];
        unsigned flags = id == chosen ? NT_NODE_CHOSEN : chances[id] > 0 ? 0 : NT_NODE_CUT;
        nt_node node = {
            parent, nt_model_text(d->from.model, id), exp(next->logprobs[order[i]]), NULL, NULL,
            flags};
        if (!nt_fan_shows(&fan, i, &node))
            continue;
        size_t index = add_token(d, node, chances[id]);
        undrawn -= node.prob;
        if (id == chosen || (d->set->all && chances[id] > 0))
            children[count++] = (child){index, id};
    }
    bool is_whole = next->covered > 1 - 1e-6;
    nt_node rest = nt_fan_rest(&fan, parent);
    rest.text = is_whole ? rest.text : "others";
    rest.prob = fmax(undrawn, 1e-300);
    if (fan.left_out > 0 || !is_whole)
        add(d, rest);
    free(order);
    free(chances);
    free(logits);
    return count;
}

static void follow(drawing *d, size_t parent, size_t depth, bool on_path)
{
    size_t length = d->from.count + depth;
    nt_next next;
    nt_error error;
    nt_status status =
        depth == d->depth || (depth > 0 && is_end(d->sampler, d->history[length - 1]))
            ? NT_NO_TOKEN
            : nt_model_next(d->from.model, d->history, length, &next, &error);
    if (status == NT_NO_TOKEN && depth > 0)
        return;
    if (status != NT_OK)
        die(EXIT_FAILURE, "%s", error.message);
    if (d->from.is_real)
        progress("Node", nt_tree_size(d->tree), ALL);
    check(nt_sampler_recall(d->sampler, d->from.model, d->history, length), NULL);
    child *children = need(calloc(next.n, sizeof *children));
    size_t count = add_step(d, parent, &next, on_path, children);
    for (size_t i = 0; i < count; i++) {
        d->history[length] = children[i].id;
        follow(d, children[i].node, depth + 1,
               nt_tree_node(d->tree, children[i].node)->flags & NT_NODE_CHOSEN);
    }
    free(children);
}

static void add_paths(drawing *d)
{
    d->sampler = new_sampler(d->set, &d->from);
    d->history = need(calloc(d->from.count + d->depth, sizeof *d->history));
    memcpy(d->history, d->from.history, d->from.count * sizeof *d->history);
    follow(d, 0, 0, true);
    progress("", 0, 0);
    free(d->history);
    nt_sampler_free(d->sampler);
}

/* The search's node i is the picture's node i + 1. */
static void add_beams(drawing *d)
{
    nt_beam_result result;
    search_beams(d->set, &d->from, NULL, d->depth, &result);
    bool *is_best = need(calloc(result.node_count, sizeof *is_best));
    for (size_t i = result.paths[0].node; i != NT_PROMPT; i = result.nodes[i].parent)
        is_best[i] = true;
    for (size_t i = 0; i < result.node_count; i++) {
        const nt_beam_node *node = &result.nodes[i];
        bool is_first = node->parent == NT_PROMPT;
        double before = is_first ? 0 : result.nodes[node->parent].logprob;
        char *percent = shown_percent(exp(node->logprob)), *note = text_of("path %s", percent);
        add(d, (nt_node){is_first ? 0 : node->parent + 1, nt_model_text(d->from.model, node->token),
                         exp(node->logprob - before), is_first ? NULL : note, NULL,
                         is_best[i]                      ? NT_NODE_CHOSEN
                         : node->fate == NT_BEAM_DROPPED ? NT_NODE_CUT
                                                         : 0});
        free(note);
        free(percent);
    }
    free(is_best);
    nt_beam_result_free(&result);
}

static char *as_json(const drawing *d)
{
    json_t *nodes = need(json_array());
    for (size_t i = 0; i < nt_tree_size(d->tree); i++) {
        const nt_node *node = nt_tree_node(d->tree, i);
        json_array_append_new(
            nodes, json_pack("{so so so ss* sb sb sb}", "parent",
                             i ? json_integer((json_int_t)node->parent) : json_null(), "text",
                             nt_json_from_token(node->text), "prob", json_figure(node->prob),
                             "note", node->note, "chosen", (int)(node->flags & NT_NODE_CHOSEN),
                             "cut", (int)(node->flags & NT_NODE_CUT), "leftover",
                             (int)(node->flags & NT_NODE_LEFTOVER)));
    }
    json_t *whole = need(
        json_pack("{si so so}", "format", 1, "source", json_prose(d->from.title), "nodes", nodes));
    char *line = need(json_dumps(whole, JSON_REAL_PRECISION(10))), *text = text_of("%s\n", line);
    free(line);
    json_decref(whole);
    return text;
}

/* Have Graphviz turn DOT into a picture. */
static char *render(const char *dot, const char *format, size_t *length)
{
    FILE *in = tmpfile(), *out = tmpfile();
    if (!in || !out || fputs(dot, in) < 0 || fflush(in) != 0)
        die(EXIT_FAILURE, "cannot write a temporary file");
    rewind(in);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(in), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    char *argv[] = {"dot", "-T", (char *)format, NULL};
    pid_t process;
    int status;
    if (posix_spawnp(&process, argv[0], &actions, NULL, argv, environ) != 0)
        die(EXIT_FAILURE, "cannot run dot; install the package graphviz, or ask for --format dot");
    if (waitpid(process, &status, 0) < 0 || status != 0)
        die(EXIT_FAILURE, "Graphviz could not draw the tree");
    posix_spawn_file_actions_destroy(&actions);
    *length = (size_t)lseek(fileno(out), 0, SEEK_END);
    char *picture = need(malloc(*length + 1));
    if (pread(fileno(out), picture, *length, 0) != (ssize_t)*length)
        die(EXIT_FAILURE, "cannot read a temporary file");
    fclose(in);
    fclose(out);
    return picture;
}

static const char *known_format(const char *name)
{
    static const char *const formats[] = {"svg", "png", "dot", "gv"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(name, formats[i]) == 0)
            return i < 2 ? formats[i] : "dot";
    return NULL;
}

void draw_tree(const settings *set)
{
    const char *ending = set->out ? strrchr(set->out, '.') : NULL;
    const char *implied = ending ? known_format(ending + 1) : NULL;
    const char *format = set->json     ? "json"
                         : set->format ? known_format(set->format)
                         : set->out    ? implied
                                       : "dot";
    if (!format)
        die(EXIT_USAGE, "a tree is written as dot, svg or png; end --out so, or give --format");
    if (strcmp(format, "png") == 0 && !set->out && isatty(STDOUT_FILENO))
        die(EXIT_USAGE, "a PNG would garble the terminal; give --out");
    if (set->depth > MOST_DEPTH)
        die(EXIT_USAGE, "--depth may be at most %d", MOST_DEPTH);

    drawing d = {.set = set, .depth = set->depth ? set->depth : set->all ? 2 : 4};
    open_source(set, &d.from);
    d.width = set->width ? set->width : d.from.is_one_step ? 8 : 3;
    check(nt_tree_new(d.from.title, &d.tree), NULL);
    add(&d, (nt_node){NT_TREE_ROOT, *d.from.prompt ? d.from.prompt : "start", NAN, NULL, NULL, 0});
    (set->beams ? add_beams : add_paths)(&d);

    char *bytes = set->json ? as_json(&d) : NULL;
    if (!bytes)
        check(nt_tree_dot(d.tree, &bytes), NULL);
    size_t length = strlen(bytes);
    if (!set->json && strcmp(format, "dot") != 0) {
        char *dot = bytes;
        bytes = render(dot, format, &length);
        free(dot);
    }
    if (set->out)
        save_file(set->out, bytes, length);
    else
        fwrite(bytes, 1, length, stdout);
    free(bytes);
    nt_tree_free(d.tree);
    close_source(&d.from);
}
