/* Beam search over a model. Every candidate that is shortlisted becomes a node that points to its
 * parent, so a beam is one index and no path is copied until the end. */
#include "../support/fail.h"
#include "filter.h"
#include "shortlist.h"

#include <math.h>
#include <nextok/distribution.h>
#include <stdlib.h>

typedef struct beam {
    size_t node;
    nt_constraint *constraint; /* NULL without a language, and until the beam is first used */
} beam;

typedef struct search {
    nt_model *model;
    nt_beam_options options;
    nt_beam_result *result;
    size_t node_capacity;
    nt_filter filter;
    bool has_whole;        /* the finished paths are whole texts of the language, if there is one */
    bool was_stuck;        /* a beam has been dropped because no candidate fitted it */
    size_t length;         /* of every live beam */
    beam *beams, *parents; /* the live beams, best first; and the last step's */
    size_t beam_count;
    int32_t *history;
    nt_shortlist candidates;
    /* With a language, end tokens are listed apart, so that unfinished texts cannot crowd out a
     * whole one. The candidates' array has room to take them in afterwards. */
    nt_shortlist endings;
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

static bool is_complete(const beam *b)
{
    return b->constraint && nt_constraint_is_complete(b->constraint);
}

/* With a language, a text that was cut off is kept only until there is a whole one. */
static void finish(search *s, size_t node, nt_stop_reason reason, bool is_whole)
{
    if (s->options.language && is_whole != s->has_whole) {
        if (!is_whole)
            return;
        s->has_whole = true;
        s->finished.count = 0;
    }
    const nt_beam_node *last = s->result->nodes + node;
    double score = nt_length_normalized(last->logprob, last->length, s->options.alpha);
    nt_shortlist_offer(&s->finished, (nt_beam_pick){node, (int32_t)reason, score});
}

/* Let a model that works in batches compute every live beam in one pass. */
static nt_status prepare_beams(const search *s, nt_error *error)
{
    if (s->beam_count < 2 || !nt_model_batches(s->model))
        return NT_OK;
    int32_t *histories = calloc(s->beam_count, s->length * sizeof *histories);
    if (!histories)
        return nt_plainly(error, NT_NO_MEMORY);
    for (size_t i = 0; i < s->beam_count; i++)
        write_path(s->result->nodes, s->beams[i].node, s->length, histories + i * s->length);
    nt_status status = nt_model_prepare(s->model, histories, s->beam_count, s->length, error);
    free(histories);
    /* A history with no continuation is no error here: the step of that beam reports it. */
    return status == NT_NO_TOKEN ? NT_OK : status;
}

/* Finish a beam that can go no further, or else offer its continuations. */
static nt_status weigh_beam(search *s, size_t parent, const nt_next *next)
{
    size_t node = s->beams[parent].node;
    nt_outlook outlook = nt_filter_step(&s->filter, s->beams[parent].constraint, s->length, next);
    s->was_stuck |= outlook == NT_OUTLOOK_STUCK;
    /* An end that the language forces is not the model's choice, so it costs nothing. */
    if ((outlook == NT_OUTLOOK_ENDING || outlook == NT_OUTLOOK_COMPLETE) && node != NT_PROMPT) {
        finish(s, node, NT_STOP_END, true);
        return NT_OK;
    }
    for (size_t i = 0; i < next->n; i++) {
        int32_t token = next->ids[i];
        if (!(next->logprobs[i] < INFINITY))
            return NT_BAD_LOGITS;
        if (!nt_filter_allows(&s->filter, token))
            continue;
        bool is_apart = s->options.language && nt_filter_is_end(&s->filter, token);
        nt_shortlist_offer(is_apart ? &s->endings : &s->candidates,
                           (nt_beam_pick){parent, token, logprob_of(s, node) + next->logprobs[i]});
    }
    return NT_OK;
}

/* Ask the model about every live beam, and keep the best of their continuations. */
static nt_status gather(search *s, nt_error *error)
{
    s->candidates.count = s->endings.count = 0;
    size_t reach = nt_model_reach(s->model);
    for (size_t parent = 0; parent < s->beam_count; parent++) {
        size_t node = s->beams[parent].node;
        write_path(s->result->nodes, node, reach ? reach : s->length, s->history);
        nt_next next;
        nt_status status = nt_model_next(s->model, s->history, s->length, &next, error);
        if (status == NT_NO_TOKEN && node != NT_PROMPT) {
            bool is_whole = is_complete(s->beams + parent);
            finish(s, node, is_whole ? NT_STOP_END : NT_STOP_EXHAUSTED, is_whole);
            continue;
        }
        if (status == NT_OK)
            status = nt_plainly(error, weigh_beam(s, parent, &next));
        if (status != NT_OK)
            return status;
    }
    nt_shortlist all = s->candidates;
    all.capacity += s->endings.count;
    for (size_t i = 0; i < s->endings.count; i++)
        nt_shortlist_offer(&all, s->endings.picks[i]);
    nt_shortlist_sort(&all);
    s->candidates.count = all.count;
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

static nt_status extend_constraint(beam *child, const beam *parent, int32_t token)
{
    if (!parent->constraint)
        return NT_OK;
    nt_status status = child->constraint
                           ? nt_constraint_copy(child->constraint, parent->constraint)
                           : nt_constraint_clone(parent->constraint, &child->constraint);
    return status == NT_OK ? nt_constraint_accept(child->constraint, token) : status;
}

/* Turn the candidates into nodes: finished paths, the next beams and the runners-up. */
static nt_status advance(search *s)
{
    beam *parents = s->beams;
    s->beams = s->parents;
    s->parents = parents;
    s->beam_count = 0;
    s->length++;
    bool is_last = s->length == s->options.max_tokens;
    for (size_t rank = 0; rank < s->candidates.count; rank++) {
        nt_beam_pick pick = s->candidates.picks[rank];
        size_t index = s->result->node_count++;
        nt_beam_node *node = s->result->nodes + index;
        *node = (nt_beam_node){parents[pick.parent].node, s->length, pick.token, pick.score,
                               NT_BEAM_DROPPED};
        if (nt_filter_is_end(&s->filter, pick.token)) {
            if (rank < s->options.width || s->options.language) {
                node->fate = NT_BEAM_ENDED;
                finish(s, index, NT_STOP_END, true);
            }
        } else if (s->beam_count < s->options.width) {
            node->fate = NT_BEAM_KEPT;
            beam *child = s->beams + s->beam_count++;
            child->node = index;
            nt_status status = extend_constraint(child, parents + pick.parent, pick.token);
            if (status != NT_OK)
                return status;
            if (is_last)
                finish(s, index, NT_STOP_LENGTH, is_complete(child));
        }
    }
    return NT_OK;
}

static bool can_improve(const search *s)
{
    if (s->beam_count == 0 || s->length == s->options.max_tokens)
        return false;
    if (s->finished.count < s->finished.capacity || (s->options.language && !s->has_whole))
        return true;
    /* The most that the best beam can score, which it does if all its further tokens are certain.
     */
    size_t best_length = s->options.alpha > 0 ? s->options.max_tokens : s->length;
    double best_score =
        nt_length_normalized(logprob_of(s, s->beams[0].node), best_length, s->options.alpha);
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
    s->beams[s->beam_count++].node = NT_PROMPT;
    if (s->options.language &&
        nt_constraint_new(s->options.language, 0, &s->beams[0].constraint) != NT_OK)
        return nt_plainly(error, NT_NO_MEMORY);
    do {
        nt_status status = prepare_beams(s, error);
        if (status == NT_OK)
            status = gather(s, error);
        if (status != NT_OK)
            return status;
        status = make_room(s) ? advance(s) : NT_NO_MEMORY;
        if (status != NT_OK)
            return nt_plainly(error, status);
    } while (can_improve(s));
    if (s->finished.count == 0 && s->was_stuck)
        return nt_filter_stuck(error);
    return nt_plainly(error, list_paths(s));
}

/* Run the search in working memory that lasts for this call. */
static nt_status run_in_memory(search *s, nt_error *error)
{
    /* Even if every beam's end tokens come first, width candidates remain that go on. */
    size_t width = s->options.width;
    size_t each = 1 + (s->filter.distinct_ends > 1 ? s->filter.distinct_ends : 1);
    nt_beam_pick *picks = calloc(each + 3, width * sizeof *picks);
    beam *beams = calloc(2 * width, sizeof *beams);
    nt_status status;
    if (picks && beams) {
        s->beams = beams;
        s->parents = beams + width;
        s->candidates = (nt_shortlist){picks, 0, each * width};
        s->endings = (nt_shortlist){picks + (each + 1) * width, 0, width};
        s->finished = (nt_shortlist){picks + (each + 2) * width, 0, width};
        status = run(s, error);
    } else {
        status = nt_plainly(error, NT_NO_MEMORY);
    }
    for (size_t i = 0; beams && i < 2 * width; i++)
        nt_constraint_free(beams[i].constraint);
    free(picks);
    free(beams);
    free(s->history);
    return status;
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

    search s = {.model = model, .options = *options, .result = result};
    s.filter = (nt_filter){.end_tokens = options->end_tokens,
                           .end_count = options->end_count,
                           .min_tokens = options->min_tokens,
                           .language = options->language};
    nt_status status = nt_filter_open(&s.filter, model, error);
    if (status == NT_OK)
        status = run_in_memory(&s, error);
    nt_filter_close(&s.filter);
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
