/* The entry points that look at one row of logits: temperature, drawing and cuts. */
#include "../decoding/params.h"
#include "answer.h"
#include "set.h"

#include <float.h>
#include <math.h>
#include <nextok/distribution.h>
#include <nextok/random.h>
#include <stdlib.h>
#include <string.h>

enum {
    LATEST = 12 /* how many picks the drawing lists */
};

static size_t fewer(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void answer_point(double x, double y)
{
    answer_list(NULL);
    answer_number(NULL, x);
    answer_number(NULL, y);
    answer_list_end();
}

/* The probability of the tokens ranked from `first` up to `stop`. */
static double mass(const struct set *set, const double *probs, size_t first, size_t stop)
{
    double total = 0;
    for (size_t rank = first; rank < stop; rank++)
        total += probs[set->order[rank]];
    return total;
}

/* How many tokens have at least a given probability. Temperature keeps their order. */
static size_t reaching(const struct set *set, const double *probs, double least)
{
    size_t count = 0;
    while (count < set->n && probs[set->order[count]] >= least)
        count++;
    return count;
}

static nt_status probs_at(const struct set *set, double temperature, double *probs)
{
    nt_params params = nt_default_params();
    params.temperature = temperature;
    nt_sampler *sampler;
    nt_status status = set_sampler(set, PACKET_ROW, &params, 0, &sampler);
    if (status == NT_OK)
        status = nt_sampler_probs(sampler, set->logits, probs);
    nt_sampler_free(sampler);
    return status;
}

/* List the best tokens before and after, with the running total of `totalled` if it is given, and
 * then all the others as one. */
static void answer_rows(const struct set *set, size_t rows, const double *totalled)
{
    rows = fewer(rows, set->n);
    answer_list("rows");
    for (size_t rank = 0; rank < rows; rank++) {
        size_t id = set->order[rank];
        answer_object(NULL);
        answer_count("id", id);
        answer_number("before", set->before[id]);
        answer_number("after", set->after[id]);
        if (totalled && (totalled == set->before || totalled[id] > 0))
            answer_number("total", mass(set, totalled, 0, rank + 1));
        answer_object_end();
    }
    answer_list_end();
    answer_object("rest");
    answer_count("tokens", set->n - rows);
    answer_number("before", mass(set, set->before, rows, set->n));
    answer_number("after", mass(set, set->after, rows, set->n));
    answer_object_end();
}

const char *explore_temperature(struct set *set, double temperature, size_t rows)
{
    answer_begin();
    nt_status status = probs_at(set, 1, set->before);
    if (status == NT_OK)
        status = probs_at(set, temperature, set->after);
    if (status == NT_OK) {
        answer_rows(set, rows, NULL);
        answer_count("reach", reaching(set, set->after, 0.01));
        answer_number("bits", nt_entropy_bits(set->after, set->n));
    }
    return answer_end(status);
}

const char *explore_entropy(struct set *set, double hottest, size_t steps)
{
    nt_status status = steps > 0 ? NT_OK : NT_INVALID;
    answer_begin();
    answer_number("most", log2((double)set->n));
    answer_list("curve");
    for (size_t i = 0; i <= steps && status == NT_OK; i++) {
        double temperature = hottest * (double)i / (double)steps;
        status = probs_at(set, temperature, set->after);
        if (status == NT_OK)
            answer_point(temperature, nt_entropy_bits(set->after, set->n));
    }
    answer_list_end();
    return answer_end(status);
}

/* Turn counts into shares, in `after`, and return the worst gap to a probability in `before`. */
static double take_shares(struct set *set, const size_t *counts, size_t draws)
{
    double gap = 0;
    for (size_t id = 0; id < set->n; id++) {
        set->after[id] = draws ? (double)counts[id] / (double)draws : 0;
        gap = fmax(gap, fabs(set->after[id] - set->before[id]));
    }
    return gap;
}

static nt_status draw(struct set *set, nt_sampler *sampler, uint32_t seed, size_t draws,
                      size_t *counts)
{
    nt_rng replay; /* gives the numbers that the sampler uses */
    nt_rng_seed(&replay, seed);
    int32_t latest[LATEST];
    double u = NAN;
    answer_list("gaps");
    for (size_t done = 1, noted = 0; done <= draws; done++) {
        int32_t *token = &latest[done % LATEST];
        nt_status status = nt_sampler_pick(sampler, set->logits, token);
        if (status != NT_OK)
            return status;
        u = nt_rng_uniform(&replay);
        counts[*token]++;
        if (done > noted + noted / 8 || done == draws) {
            noted = done;
            answer_point((double)done, take_shares(set, counts, done));
        }
    }
    answer_list_end();
    answer_number("u", u);
    answer_list("latest");
    for (size_t done = draws - fewer(draws, LATEST) + 1; done <= draws; done++)
        answer_number(NULL, latest[done % LATEST]);
    answer_list_end();
    return NT_OK;
}

const char *explore_drawing(struct set *set, double temperature, uint32_t seed, size_t draws,
                            size_t rows)
{
    nt_params params = nt_default_params();
    params.temperature = temperature;
    nt_sampler *sampler = NULL;
    size_t *counts = calloc(set->n, sizeof *counts);
    answer_begin();
    nt_status status =
        counts ? set_sampler(set, PACKET_ROW, &params, seed, &sampler) : NT_NO_MEMORY;
    if (status == NT_OK)
        status = nt_sampler_probs(sampler, set->logits, set->before);
    if (status == NT_OK)
        status = draw(set, sampler, seed, draws, counts);
    if (status == NT_OK) {
        answer_number("gap", take_shares(set, counts, draws));
        answer_rows(set, rows, NULL);
        answer_list("counts"); /* by row, and last the rest's */
        for (size_t rank = 0; rank < fewer(rows, set->n); rank++) {
            answer_count(NULL, counts[set->order[rank]]);
            draws -= counts[set->order[rank]];
        }
        answer_count(NULL, draws);
        answer_list_end();
        answer_list("stretches"); /* by id, which is the order of the draw */
        for (size_t id = 0; id < set->n; id++)
            answer_number(NULL, set->before[id]);
        answer_list_end();
    }
    nt_sampler_free(sampler);
    free(counts);
    return answer_end(status);
}

/* List each cut that is on with the number of tokens that it leaves, and mark in is_cut those that
 * it cuts. `after` ends as the last stage's distribution. */
static nt_status answer_stages(struct set *set, nt_sampler *sampler, bool *is_cut,
                               const double **totalled)
{
    nt_stage stages[NT_STAGE_FINAL];
    size_t count = nt_sampler_stages(sampler, stages);
    nt_status status = NT_OK;
    answer_list("cuts");
    for (size_t i = 0; i < count && status == NT_OK; i++) {
        bool cuts = stages[i] > NT_STAGE_TEMPERATURE;
        if (cuts || i == count - 1)
            status = nt_sampler_stage_probs(sampler, set->logits, stages[i], set->after);
        if (cuts && i + 1 < count && stages[i + 1] == NT_STAGE_TOP_P)
            *totalled = memcpy(set->seen_by_top_p, set->after, set->n * sizeof *set->after);
        if (!cuts)
            continue;
        size_t kept = 0;
        for (size_t id = 0; id < set->n; id++) {
            is_cut[id] = set->after[id] < DBL_MIN;
            kept += !is_cut[id];
        }
        answer_object(NULL);
        answer_word("name", nt_stage_name(stages[i]));
        answer_count("kept", kept);
        answer_object_end();
    }
    answer_list_end();
    return status;
}

/* The running total of `before` against the number of tokens, at ever wider intervals. */
static void answer_curve(const struct set *set)
{
    double total = 0;
    answer_list("curve");
    for (size_t done = 0; done < set->n;) {
        size_t stop = fewer(done + done / 3 + 1, set->n);
        total += mass(set, set->before, done, stop);
        answer_point((double)stop, total);
        done = stop;
    }
    answer_list_end();
}

/* How many tokens survive, what they held, and whether each row does, with the rest as the last.
 * Typical and XTC may cut the best tokens too: those are the skipped ones. */
static void answer_survivors(const struct set *set, const bool *is_cut, size_t rows)
{
    size_t kept = 0, kept_in_rest = 0;
    double held = 0;
    answer_list("survives");
    for (size_t rank = 0; rank < set->n; rank++) {
        size_t id = set->order[rank];
        if (rank < rows)
            answer_count(NULL, !is_cut[id]);
        if (is_cut[id])
            continue;
        kept++;
        kept_in_rest += rank >= rows;
        held += set->before[id];
    }
    answer_count(NULL, kept_in_rest > 0);
    answer_list_end();
    answer_count("kept", kept);
    answer_number("mass", held);
    size_t skipped = 0;
    while (skipped < set->n && is_cut[set->order[skipped]])
        skipped++;
    answer_count("skipped", skipped);
    answer_number("skippedMass", mass(set, set->before, 0, skipped));
}

static bool read_settings(const char *text, nt_params *params)
{
    for (char *end; *text; text = end + strspn(end, " ")) {
        size_t length = strcspn(text, "=");
        const nt_setting *setting = NULL;
        for (const nt_setting *s = nt_settings; s < nt_settings + NT_SETTING_ROWS; s++)
            if (strlen(s->name) == length && strncmp(s->name, text, length) == 0)
                setting = s;
        if (!setting || !text[length])
            return false;
        double value = strtod(text + length + 1, &end);
        bool fits = setting->type == NT_SETTING_REAL || (value >= 0 && value <= INT32_MAX);
        if (end == text + length + 1 || !fits)
            return false;
        nt_setting_set(params, setting, value);
    }
    return true;
}

const char *explore_cuts(struct set *set, const char *settings, size_t rows)
{
    nt_params params = nt_default_params();
    nt_sampler *sampler = NULL;
    bool *is_cut = calloc(set->n, sizeof *is_cut);
    answer_begin();
    nt_status status = !is_cut ? NT_NO_MEMORY
                       : read_settings(settings, &params)
                           ? set_sampler(set, PACKET_ROW, &params, 0, &sampler)
                           : NT_INVALID;
    nt_stage uncut = params.temperature_last ? NT_STAGE_MODEL : NT_STAGE_TEMPERATURE;
    if (status == NT_OK)
        status = nt_sampler_stage_probs(sampler, set->logits, uncut, set->before);
    const double *totalled = set->before;
    if (status == NT_OK)
        status = answer_stages(set, sampler, is_cut, &totalled);
    if (status == NT_OK) {
        answer_survivors(set, is_cut, rows);
        answer_rows(set, rows, totalled);
        answer_curve(set);
    }
    nt_sampler_free(sampler);
    free(is_cut);
    return answer_end(status);
}
