/* The entry points that walk a model's tree: one path, a drawn path, and beam search. */
#include "answer.h"
#include "set.h"

#include <math.h>
#include <nextok/beam.h>
#include <nextok/distribution.h>
#include <nextok/rank.h>
#include <stdlib.h>

enum {
    LONGEST_PATH = 256
};

/* The places of a step's candidates, best first, for the caller to free. NULL without memory. */
static size_t *ranked(const nt_next *next)
{
    size_t *order = calloc(next->n, sizeof *order);
    if (order && nt_rank(next->logprobs, next->n, order) == NT_OK)
        return order;
    free(order);
    return NULL;
}

static void answer_candidates(const nt_next *next, const size_t *order)
{
    answer_number("uncovered", 1 - next->covered);
    answer_list("candidates");
    for (size_t rank = 0; rank < next->n; rank++) {
        answer_object(NULL);
        answer_number("id", next->ids[order[rank]]);
        answer_number("p", exp(next->logprobs[order[rank]]));
        answer_object_end();
    }
    answer_list_end();
}

/* Take the next number from "0.2.1". SIZE_MAX if there is none. */
static size_t next_rank(const char **ranks)
{
    char *end;
    unsigned long rank = strtoul(*ranks, &end, 10);
    if (end == *ranks)
        return SIZE_MAX;
    *ranks = end + (*end == '.');
    return rank;
}

const char *explore_path(struct set *set, const char *ranks)
{
    int32_t history[LONGEST_PATH];
    double probs[LONGEST_PATH];
    nt_status status = set->model ? NT_OK : NT_INVALID;
    answer_begin();
    answer_list("steps");
    bool going = status == NT_OK;
    for (size_t length = 0; going && length < LONGEST_PATH; length++) {
        nt_next next;
        if (nt_model_next(set->model, history, length, &next, NULL) != NT_OK)
            break; /* the recording ends here */
        size_t *order = ranked(&next), rank = next_rank(&ranks);
        if (!order)
            return answer_end(NT_NO_MEMORY);
        answer_object(NULL);
        answer_candidates(&next, order);
        going = rank < next.n;
        if (going) {
            history[length] = next.ids[order[rank]];
            probs[length] = exp(next.logprobs[order[rank]]);
            double sum = nt_path_logprob(probs, length + 1);
            answer_count("rank", rank);
            answer_number("logprob", next.logprobs[order[rank]]);
            answer_number("sum", sum);
            answer_number("product", exp(sum));
        }
        answer_object_end();
        free(order);
    }
    answer_list_end();
    return answer_end(status);
}

static bool answer_rank(void *context, const nt_step *step)
{
    size_t *order = ranked(&step->next), rank = 0;
    if (!order) {
        *(nt_status *)context = NT_NO_MEMORY;
        return false;
    }
    while (step->next.ids[order[rank]] != step->token)
        rank++;
    answer_count(NULL, rank);
    free(order);
    return true;
}

const char *explore_sample(struct set *set, uint32_t seed, size_t max_tokens)
{
    nt_params params = nt_default_params();
    nt_sampler *sampler = NULL;
    nt_generation reply = {0};
    nt_status listed = NT_OK;
    nt_generate_options options = {
        .max_tokens = max_tokens, .on_step = answer_rank, .context = &listed};
    nt_status status = set->model ? nt_sampler_new(&params, set->n, seed, &sampler) : NT_INVALID;
    answer_begin();
    answer_list("ranks");
    if (status == NT_OK)
        status = nt_generate(set->model, sampler, &options, &reply, NULL);
    answer_list_end();
    nt_generation_free(&reply);
    nt_sampler_free(sampler);
    return answer_end(status == NT_OK ? listed : status);
}

static void answer_node(const nt_beam_node *nodes, const nt_beam_node *node)
{
    static const char *const fates[] = {
        [NT_BEAM_KEPT] = "kept", [NT_BEAM_ENDED] = "ended", [NT_BEAM_DROPPED] = "dropped"};
    bool first = node->parent == NT_PROMPT;
    answer_object(NULL);
    answer_number("parent", first ? -1 : (double)node->parent);
    answer_count("step", node->length);
    answer_number("id", node->token);
    answer_number("p", exp(node->logprob - (first ? 0 : nodes[node->parent].logprob)));
    answer_number("sum", node->logprob);
    answer_number("product", exp(node->logprob));
    answer_word("fate", fates[node->fate]);
    answer_object_end();
}

const char *explore_beam(struct set *set, size_t width, size_t steps, double alpha)
{
    nt_beam_options options = {.width = width, .max_tokens = steps, .alpha = alpha};
    nt_beam_result result = {0};
    nt_status status =
        set->model ? nt_beam_search(set->model, &options, &result, NULL) : NT_INVALID;
    answer_begin();
    if (status == NT_OK) {
        answer_count("best", result.paths[0].node);
        answer_number("score", result.paths[0].score);
        answer_list("nodes");
        for (size_t i = 0; i < result.node_count; i++)
            answer_node(result.nodes, &result.nodes[i]);
        answer_list_end();
    }
    nt_beam_result_free(&result);
    return answer_end(status);
}
