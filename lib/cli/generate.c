/* nextok generate. The text goes to standard output, and remarks about it to standard error. */
#include "choose.h"
#include "commands.h"
#include "constrain.h"
#include "output.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OTHERS_SHOWN = 3,
    TOP_IN_JSON = 20
};

typedef struct run {
    const settings *set;
    source from;
    output_rules rules;
    nt_sampler *sampler;
    double *probs;
    nt_text steps; /* of a trace in JSON: kept as text, which takes a tenth of the memory */
    double least_covered;
    bool has_text;         /* something is on the line already */
    nt_stop_reason reason; /* why the text that was printed stopped */
} run;

/* A real model has a token for the zero byte, which would cut a string short. */
static char *without_zeroes(const char *bytes, size_t length)
{
    nt_text text = {0};
    for (size_t i = 0; i < length; i++)
        if (bytes[i])
            nt_text_add_bytes(&text, bytes + i, 1);
    return need(nt_text_take(&text));
}

/* A terminal gets the text with its control characters made harmless, and a file as it is. */
static void write_text(void *context, const char *piece, size_t length)
{
    run *r = context;
    const char *separator = nt_model_separator(r->from.model);
    size_t skip = r->has_text || length < strlen(separator) ? 0 : strlen(separator);
    while (r->rules.language && !r->has_text && skip < length && piece[skip] == ' ')
        skip++;
    char *text = without_zeroes(piece + skip, length - skip);
    r->has_text = r->has_text || length > 0;
    if (isatty(STDOUT_FILENO))
        print_prose(text);
    else
        fputs(text, stdout);
    if (r->from.is_real)
        fflush(stdout);
    free(text);
}

static void write_prompt(run *r)
{
    /* A reply stands alone, and so does text that is meant for a program. */
    r->has_text = *r->from.prompt && !r->set->chat && !r->rules.language;
    if (r->has_text)
        write_text(r, r->from.prompt, strlen(r->from.prompt));
}

static json_t *json_token(const run *r, int32_t id)
{
    return nt_json_from_token(nt_model_text(r->from.model, id));
}

/* Releases step. */
static void add_step(run *r, json_t *step)
{
    char *text = need(json_dumps(need(step), JSON_REAL_PRECISION(10)));
    nt_text_add(&r->steps, r->steps.length ? ", " : "");
    nt_text_add(&r->steps, text);
    free(text);
    json_decref(step);
}

static void trace_as_text(const run *r, const nt_step *step, const size_t *order, size_t kept)
{
    printf("%4zu  ", step->index + 1);
    print_padded(shown_token(nt_model_text(r->from.model, step->token)), -14);
    print_padded(shown_percent(exp(step->logprob)), 8);
    print_padded(shown_percent(r->probs[step->token]), 8);
    printf("%6zu", kept);
    print_padded(shown_percent(step->next.covered), 9);
    for (size_t i = 0, shown = 0; i < kept && shown < OTHERS_SHOWN; i++) {
        int32_t id = step->next.ids[order[i]];
        if (id == step->token)
            continue;
        printf(shown++ ? ", " : "  ");
        print_padded(shown_token(nt_model_text(r->from.model, id)), 0);
        putchar(' ');
        print_padded(shown_percent(r->probs[id]), 0);
    }
    putchar('\n');
    fflush(stdout);
}

static void trace_as_json(run *r, const nt_step *step, const size_t *order, size_t kept)
{
    json_t *top = need(json_array());
    for (size_t i = 0; i < kept && i < TOP_IN_JSON; i++) {
        int32_t id = step->next.ids[order[i]];
        json_array_append_new(
            top, json_pack("{so sf}", "token", json_token(r, id), "prob", r->probs[id]));
    }
    add_step(r, json_pack("{so sf sf sI sf so}", "token", json_token(r, step->token), "logprob",
                          step->logprob, "prob", r->probs[step->token], "kept", (json_int_t)kept,
                          "covered", step->next.covered, "top", top));
}

static bool on_step(void *context, const nt_step *step)
{
    run *r = context;
    r->least_covered = fmin(r->least_covered, step->next.covered);
    if (r->set->json && r->from.is_real)
        progress("Token", step->index, r->set->max_tokens);
    if (r->set->trace) {
        check(nt_sampler_probs(r->sampler, step->logits, r->probs), NULL);
        size_t *order = ranked(&step->next, r->probs, TOP_IN_JSON), kept = 0;
        for (size_t i = 0; i < step->next.n; i++)
            kept += r->probs[step->next.ids[i]] > 0;
        if (r->set->json)
            trace_as_json(r, step, order, kept);
        else
            trace_as_text(r, step, order, kept);
        free(order);
    }
    return !ferror(stdout);
}

static const char *why(const run *r, nt_stop_reason reason)
{
    if (r->rules.language)
        return reason == NT_STOP_END ? "the text is whole"
               : reason == NT_STOP_LENGTH
                   ? "the limit on tokens cut the text off; -n raises it"
                   : "the model can go no further, so the text is unfinished";
    if (reason == NT_STOP_EXHAUSTED && r->from.real.local)
        return "the model's context is full";
    return reason == NT_STOP_END         ? "the model wrote its end token"
           : reason == NT_STOP_STRING    ? "a stop string matched"
           : reason == NT_STOP_EXHAUSTED ? "the recording ends here"
                                         : "the limit on tokens was reached";
}

static json_t *json_path(const run *r, const int32_t *ids, size_t count, const char *text,
                         double logprob, nt_stop_reason reason)
{
    if (r->rules.language) /* the text is then just the choice, as it is when printed */
        text += strspn(text, " ");
    json_t *tokens = need(json_array());
    for (size_t i = 0; i < count; i++)
        json_array_append_new(tokens, json_token(r, ids[i]));
    return need(json_pack("{so so so ss}", "text", json_prose(text), "tokens", tokens, "logprob",
                          json_figure(logprob), "reason", nt_stop_reason_name(reason)));
}

/* Print the source and the prompt, the fields of path and of more, and any trace. Releases more. */
static void print_result(run *r, json_t *path, json_t *more)
{
    json_t *result = need(json_pack("{si so so}", "format", 1, "source", json_prose(r->from.title),
                                    "prompt", json_prose(r->from.prompt)));
    json_object_update(result, path);
    json_object_update(result, more);
    json_decref(more);
    if (!r->set->trace) {
        print_json(result);
        return;
    }
    char *steps = need(nt_text_take(&r->steps));
    putchar('{');
    json_dumpf(result, stdout, JSON_EMBED | JSON_REAL_PRECISION(10));
    printf(", \"steps\": [%s]}\n", steps);
    free(steps);
    json_decref(result);
}

static void remark(const run *r, const nt_generation *made)
{
    fflush(stdout);
    fprintf(stderr, "[%zu token%s; %s", made->count, made->count == 1 ? "" : "s",
            why(r, made->reason));
    /* At temperature 0 a draw still decides if XTC is on, or if the temperature is left out. */
    const nt_params *params = &r->set->params;
    if (params->temperature > 0 || params->dynatemp_range > 0 || params->xtc_probability > 0 ||
        params->order[0] != NT_STAGE_MODEL)
        fprintf(stderr, "; seed %" PRIu64, r->set->seed);
    if (is_server(&r->from)) {
        char *covered = shown_percent(r->least_covered);
        fprintf(stderr, "; each step's candidates covered %s or more", covered);
        free(covered);
    }
    fputs("]\n", stderr);
}

static void sample(run *r)
{
    const settings *set = r->set;
    bool streams = !set->json && !set->trace;
    r->sampler = new_sampler(set, &r->from);
    /* Unlike the sampler's, nt_generate's minimum gives way where only an end token can follow. */
    nt_params params = *nt_sampler_params(r->sampler);
    params.min_tokens = 0;
    check(nt_sampler_set_params(r->sampler, &params), NULL);
    nt_phrase ends = nt_sampler_params(r->sampler)->end_tokens;
    r->probs = need(calloc(nt_model_vocab_size(r->from.model), sizeof *r->probs));
    if (streams)
        write_prompt(r);
    else if (!set->json)
        puts("step  token            model  chance  kept  covered  other chances");

    nt_generate_options options = {.max_tokens = set->max_tokens,
                                   .stop_strings = set->stop.items,
                                   .stop_count = set->stop.n,
                                   .on_step = on_step,
                                   .on_text = streams ? write_text : NULL,
                                   .context = r,
                                   .end_tokens = ends.tokens,
                                   .end_count = ends.length,
                                   .min_tokens = set->params.min_tokens,
                                   .language = r->rules.language};
    nt_generation made;
    nt_error error;
    nt_status status = nt_generate(r->from.model, r->sampler, &options, &made, &error);
    progress("", 0, 0);
    if (!set->json && !streams && made.text) {
        putchar('\n');
        write_prompt(r);
        write_text(r, made.text, made.length);
    }
    if (!set->json)
        putchar('\n');
    check(status, &error);
    if (set->json) {
        char *text = without_zeroes(made.text, made.length);
        json_t *path = json_path(r, made.tokens, made.count, text, made.logprob, made.reason);
        free(text);
        char *seed =
            text_of("%" PRIu64, set->seed); /* as text, since JSON readers round large numbers */
        print_result(r, path,
                     json_pack("{ss sf}", "seed", seed, "least_covered", r->least_covered));
        json_decref(path);
        free(seed);
    } else {
        remark(r, &made);
        r->reason = made.reason;
    }
    nt_generation_free(&made);
    free(r->probs);
    nt_sampler_free(r->sampler);
}

static char *path_text(const nt_model *model, const nt_beam_result *result,
                       const nt_beam_path *path)
{
    nt_text text = {0};
    size_t length = path->length - (result->nodes[path->node].fate == NT_BEAM_ENDED);
    for (size_t i = 0; i < length; i++)
        nt_text_format(&text, "%s%s", nt_model_separator(model),
                       nt_model_text(model, path->tokens[i]));
    return need(nt_text_take(&text));
}

static void trace_beams(run *r, const nt_beam_result *result)
{
    static const char *const fates[] = {
        [NT_BEAM_KEPT] = "kept", [NT_BEAM_ENDED] = "ended", [NT_BEAM_DROPPED] = "dropped"};
    if (!r->set->json)
        puts("step   logprob  fate     path");
    for (const nt_beam_node *node = result->nodes; node < result->nodes + result->node_count;
         node++) {
        if (r->set->json) {
            add_step(r,
                     json_pack("{sI so so so ss}", "step", (json_int_t)node->length, "parent",
                               node->parent == NT_PROMPT ? json_null()
                                                         : json_integer((json_int_t)node->parent),
                               "token", json_token(r, node->token), "logprob",
                               json_figure(node->logprob), "fate", fates[node->fate]));
            continue;
        }
        const nt_beam_node *tail[6] = {node};
        size_t count = 1;
        for (; count < 6 && tail[count - 1]->parent != NT_PROMPT; count++)
            tail[count] = &result->nodes[tail[count - 1]->parent];
        printf("%4zu  %8.3f  %-7s %s", node->length, node->logprob, fates[node->fate],
               count < node->length ? " ..." : "");
        while (count-- > 0) {
            putchar(' ');
            print_padded(shown_token(nt_model_text(r->from.model, tail[count]->token)), 0);
        }
        putchar('\n');
    }
    if (!r->set->json)
        putchar('\n');
}

static void search(run *r)
{
    nt_beam_result result;
    search_beams(r->set, &r->from, r->rules.language, r->set->max_tokens, &result);
    if (r->set->trace)
        trace_beams(r, &result);
    json_t *paths = r->set->json ? need(json_array()) : NULL;
    for (size_t i = 0; i < (paths ? result.path_count : 1); i++) {
        const nt_beam_path *path = &result.paths[i];
        char *text = path_text(r->from.model, &result, path);
        if (paths) {
            json_array_append_new(
                paths, json_path(r, path->tokens, path->length, text, path->logprob, path->reason));
            json_object_set_new(json_array_get(paths, i), "score", json_figure(path->score));
        } else {
            write_prompt(r);
            write_text(r, text, strlen(text));
            putchar('\n');
            fflush(stdout);
            fprintf(stderr, "[the best of %zu; %s; logprob %.3f]\n", result.path_count,
                    why(r, path->reason), path->logprob);
            r->reason = path->reason;
        }
        free(text);
    }
    if (paths)
        print_result(r, json_array_get(paths, 0), json_pack("{so}", "beams", paths));
    nt_beam_result_free(&result);
}

void generate(const settings *set)
{
    run r = {.set = set, .least_covered = 1};
    open_source(set, &r.from);
    open_rules(set, &r.from, &r.rules);
    (set->beams ? search : sample)(&r);
    /* A program that reads the bare text could not tell a part of it from the whole. */
    bool is_unfinished = r.rules.language && !set->json && r.reason != NT_STOP_END;
    close_rules(&r.rules);
    close_source(&r.from);
    if (is_unfinished)
        die(EXIT_FAILURE, "the text is not %s",
            set->json_only ? "whole JSON" : "one of the choices");
}
