#include "student/generate/generation.h"

#include "core/base/text.h"

#include <nextok/random.h>
#include <stdio.h>
#include <stdlib.h>

/* Print what is pending, but for the start of a character that the next token may complete. */
static void print_pending(GString *pending, bool at_end)
{
    size_t ready = pending->len;
    const char *last = g_utf8_find_prev_char(pending->str, pending->str + ready);
    if (!at_end && last &&
        g_utf8_get_char_validated(last, pending->str + ready - last) == (gunichar)-2)
        ready = (size_t)(last - pending->str);
    g_autofree char *safe = text_safe_bytes(pending->str, ready);
    fputs(safe, stdout);
    fflush(stdout);
    g_string_erase(pending, 0, (gssize)ready);
}

static int by_id(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* A draw goes through the tokens in id order, so a seed gives what it gives in the library. */
static struct step step_from(const nt_next *next)
{
    struct step step = {next->n, 0, g_new0(struct candidate, next->n), next->covered};
    for (size_t i = 0; i < next->n; i++)
        step.candidates[i] = (struct candidate){next->ids[i], next->logprobs[i], 0};
    qsort(step.candidates, step.n, sizeof *step.candidates, by_id);
    return step;
}

static bool make_call(struct call *call, const struct step *step, const guint *written,
                      const struct options *options, double u, GError **error)
{
    g_autofree double *logits = g_new(double, step->n);
    g_autofree double *times = g_new0(double, step->n);
    for (size_t i = 0; i < step->n; i++) {
        logits[i] = step->candidates[i].logprob;
        times[i] = written[step->candidates[i].id];
    }
    call_set_numbers(call, "logits", logits, step->n);
    call_set_numbers(call, "times", times, step->n);
    call_set_numbers(call, "n", &(double){(double)step->n}, 1);
    call_set_numbers(call, "u", &u, 1);
    for (size_t i = 0; i < NT_SETTING_ROWS; i++)
        if (is_offered(&sampler_settings[i]))
            call_set_numbers(call, sampler_settings[i].name, &options->values[i], 1);
    return call_measure(call, error);
}

/* Have the student's sampler fill in the step's probabilities and its choice. */
static bool choose(struct step *step, struct programs *programs, const guint *written,
                   const struct options *options, double u, GError **error)
{
    const struct function *sampler = programs->plan->sampler;
    g_auto(Call) call = {.function = sampler};
    g_auto(Outcome) outcome = {0};
    if (!make_call(&call, step, written, options, u, error) ||
        !programs_call(programs, &call, &outcome, error))
        return false;
    if (programs->failure)
        return true;

    int probs = function_arg(sampler, "probs"), result = function_arg(sampler, "return");
    for (size_t i = 0; i < step->n; i++)
        step->candidates[i].prob = value_number(outcome.out[probs], sampler->args[probs].type, i);
    step->chosen = (size_t)value_integer(outcome.out[result], sampler->args[result].type, 0);
    if (step->chosen >= step->n)
        programs->failure = g_strdup_printf("%s chose token %zu, but the ids run from 0 to %zu.\n\n"
                                            "Next: make grade",
                                            sampler->name, step->chosen, step->n - 1);
    return true;
}

static bool write_tokens(struct generation *generation, struct programs *programs,
                         const struct options *options, GString *pending, GError **error)
{
    nt_rng rng;
    nt_rng_seed(&rng, options->seed);
    g_autoptr(GArray) history = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autofree guint *written =
        g_new0(guint, nt_model_vocab_size(generation->model)); /* times, by id */
    while (history->len < options->tokens) {
        print_pending(pending, false);
        nt_next next;
        nt_error why;
        nt_status status =
            nt_model_next(generation->model, (const int32_t *)(const void *)history->data,
                          history->len, &next, &why);
        if (status == NT_NO_TOKEN && !options->typed->server) {
            generation->reason = "the recording ends there";
            return true;
        }
        if (status != NT_OK)
            return fail_with(error, "%s", why.message);

        struct step step = step_from(&next);
        bool fine = choose(&step, programs, written, options, nt_rng_uniform(&rng), error);
        if (!fine || programs->failure) {
            g_free(step.candidates);
            return fine;
        }
        g_array_append_val(generation->steps, step);
        int32_t token = step.candidates[step.chosen].id;
        if (token == nt_model_end(generation->model)) {
            generation->reason = "the model wrote its end token";
            return true;
        }
        g_array_append_val(history, token);
        written[token]++;
        g_string_append(pending, nt_model_separator(generation->model));
        g_string_append(pending, nt_model_text(generation->model, token));
    }
    generation->reason = "that is the limit, which TOKENS sets";
    return true;
}

bool generation_run(struct generation *generation, nt_model *model, struct programs *programs,
                    const struct options *options, GError **error)
{
    *generation = (struct generation){model, g_array_new(FALSE, FALSE, sizeof(struct step)), NULL};
    g_autoptr(GString) pending = g_string_new(nt_model_prompt(model));
    bool fine = write_tokens(generation, programs, options, pending, error);
    g_string_append(pending, "\n\n");
    print_pending(pending, true);
    return fine;
}

void generation_clear(struct generation *generation)
{
    for (guint i = 0; generation->steps && i < generation->steps->len; i++)
        g_free(g_array_index(generation->steps, struct step, i).candidates);
    g_clear_pointer(&generation->steps, g_array_unref);
}
