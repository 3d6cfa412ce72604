/* Beam search over a model. Every candidate that is shortlisted becomes a node that points to its
 * parent, so a beam is one index and no path is copied until the end. */
#include "../support/fail.h"
#include "shortlist.h"

#include <math.h>
#include <nextok/distribution.h>
#include <stdlib.h>

typedef struct search {
    nt_model *model;
    nt_beam_options options;
    nt_beam_result *result;
    size_t node_capacity;
    size_t length;           /* of every live beam */
    size_t *beams, *parents; /* the nodes of the live beams, best first; and of the last step's */
    size_t beam_count;
    int32_t *history;
    nt_shortlist candidates;
    nt_shortlist finished; /* parent is a path's last node, and token its nt_stop_reason */
} search;

static double logprob_of(const search *s, size_t node)
{
    return node == NT_PROMPT ? 0 : s->result->nodes[node].logprob;
}

/* Write the last `most` tokens of the path to a node, each at its place in the path. */
static void write_path(const nt_beam_node *nodes, size_t node, size_t most, int32_t *tokens)
{
    for (; node != NT_PROMPT && most > 0; node = nodes[node].parent, most--)
        tokens[nodes[node].length - 1] = nodes[node].token;
}

static void finish(search *s, size_t node, nt_stop_reason reason)
{
    const nt_beam_node *last = s->result->nodes + node;
    double score = nt_length_normalized(last->logprob, last->length, s->options.alpha);
    nt_shortlist_offer(&s->finished, (nt_beam_pick){node, (int32_t)reason, score});
}

/* Ask the model about every live beam, and keep the best of their continuations. */
static nt_status gather(search *s, nt_error *error)
{
    s->candidates.count = 0;
    size_t reach = nt_model_reach(s->model);
    for (size_t beam = 0; beam < s->beam_count; beam++) {
        size_t node = s->beams[beam];
        write_path(s->result->nodes, node, reach ? reach : s->length, s->history);
        nt_next next;
        nt_status status = nt_model_next(s->model, s->history, s->length, &next, error);
        if (status == NT_NO_TOKEN && node != NT_PROMPT) {
            finish(s, node, NT_STOP_EXHAUSTED);
            continue;
        }
        if (status != NT_OK)
            return status;
        for (size_t i = 0; i < next.n; i++) {
            if (!(next.logprobs[i] < INFINITY))
                return nt_plainly(error, NT_BAD_LOGITS);
            double logprob = logprob_of(s, node) + next.logprobs[i];
            nt_shortlist_offer(&s->candidates, (nt_beam_pick){beam, next.ids[i], logprob});
        }
    }
    nt_shortlist_sort(&s->candidates);
    return NT_OK;
}

/* Make room for one more step's nodes. A path is never longer than there are nodes. */
static bool make_room(search *s)
{
    size_t needed = s->result->node_count + s->candidates.count;
    if (needed <= s->node_capacity)
        return true;
    if (needed > SIZE_MAX / 2 / sizeof(nt_beam_node))
        return false;
    s->node_capacity = 2 * needed;
    nt_beam_node *nodes = realloc(s->result->nodes, s->node_capacity * sizeof *nodes);
    if (nodes)
        s->result->nodes = nodes;
    int32_t *history = realloc(s->history, s->node_capacity * sizeof *history);
    if (history)
        s->history = history;
    return nodes && history;
}

/* Turn the candidates into nodes: finished paths, the next beams and the runners-up. */
static void advance(search *s)
{
    size_t *parents = s->beams;
    s->beams = s->parents;
    s->parents = parents;
    s->beam_count = 0;
    s->length++;
    bool is_last = s->length == s->options.max_tokens;
    for (size_t rank = 0; rank < s->candidates.count; rank++) {
        nt_beam_pick pick = s->candidates.picks[rank];
        size_t index = s->result->node_count++;
        nt_beam_node *node = s->result->nodes + index;
        *node = (nt_beam_node){parents[pick.parent], s->length, pick.token, pick.score,
                               NT_BEAM_DROPPED};
        if (pick.token == nt_model_end(s->model)) {
            if (rank < s->options.width) {
                node->fate = NT_BEAM_ENDED;
                finish(s, index, NT_STOP_END);
            }
        } else if (s->beam_count < s->options.width) {
            node->fate = NT_BEAM_KEPT;
            s->beams[s->beam_count++] = index;
            if (is_last)
                finish(s, index, NT_STOP_LENGTH);
        }
    }
}

static bool can_improve(const search *s)
{
    if (s->beam_count == 0 || s->length == s->options.max_tokens)
        return false;
    if (s->finished.count < s->finished.capacity)
        return true;
    /* The most that the best beam can score, which it does if all its further tokens are certain.
     */
    size_t best_length = s->options.alpha > 0 ? s->options.max_tokens : s->length;
    double best_score =
        nt_length_normalized(logprob_of(s, s->beams[0]), best_length, s->options.alpha);
    return best_score > s->finished.picks[0].score;
}

static nt_status list_paths(search *s)
{
    if (s->finished.count == 0)
        return NT_NO_TOKEN;
    nt_beam_result *result = s->result;
    result->paths = calloc(s->finished.count, sizeof *result->paths);
    if (!result->paths)
        return NT_NO_MEMORY;
    result->path_count = s->finished.count;
    nt_shortlist_sort(&s->finished);
    for (size_t i = 0; i < result->path_count; i++) {
        nt_beam_pick pick = s->finished.picks[i];
        const nt_beam_node *last = result->nodes + pick.parent;
        int32_t *tokens = calloc(last->length, sizeof *tokens);
        if (!tokens)
            return NT_NO_MEMORY;
        write_path(result->nodes, pick.parent, last->length, tokens);
        result->paths[i] = (nt_beam_path){.tokens = tokens,
                                          .length = last->length,
                                          .logprob = last->logprob,
                                          .score = pick.score,
                                          .reason = (nt_stop_reason)pick.token,
                                          .node = pick.parent};
    }
    return NT_OK;
}

static nt_status run(search *s, nt_error *error)
{
    s->beams[s->beam_count++] = NT_PROMPT;
    do {
        nt_status status = gather(s, error);
        if (status != NT_OK)
            return status;
        if (!make_room(s))
            return nt_plainly(error, NT_NO_MEMORY);
        advance(s);
    } while (can_improve(s));
    return nt_plainly(error, list_paths(s));
}

nt_status nt_beam_search(nt_model *model, const nt_beam_options *options, nt_beam_result *result,
                         nt_error *error)
{
    *result = (nt_beam_result){0};
    size_t width = options->width;
    if (width == 0 || width > NT_BEAM_MAX_WIDTH)
        return NT_FAIL(error, NT_INVALID, "the beam width must be from 1 to %d, not %zu",
                       NT_BEAM_MAX_WIDTH, width);
    if (options->max_tokens == 0)
        return NT_FAIL(error, NT_INVALID, "beam search needs a limit of at least 1 token");
    if (!isfinite(options->alpha))
        return NT_FAIL(error, NT_INVALID, "alpha must be finite, not %g", options->alpha);

    /* Each beam has one end token, so 2 * width candidates always hold width that go on. */
    nt_beam_pick *picks = calloc(3 * width, sizeof *picks);
    size_t *beams = calloc(2 * width, sizeof *beams);
    search s = {.model = model, .options = *options, .result = result, .beams = beams};
    nt_status status;
    if (picks && beams) {
        s.parents = beams + width;
        s.candidates = (nt_shortlist){picks, 0, 2 * width};
        s.finished = (nt_shortlist){picks + 2 * width, 0, width};
        status = run(&s, error);
    } else {
        status = nt_plainly(error, NT_NO_MEMORY);
    }
    free(picks);
    free(beams);
    free(s.history);
    if (status != NT_OK)
        nt_beam_result_free(result);
    return status;
}

void nt_beam_result_free(nt_beam_result *result)
{
    for (size_t i = 0; i < result->path_count; i++)
        free(result->paths[i].tokens);
    free(result->paths);
    free(result->nodes);
    *result = (nt_beam_result){0};
}
