/* The sampler's rules, on examples small enough for paper. */
#include "sampling.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const float five[] = {2, 1.5F, 1, 0, -1};

/* The distribution that params make of n <= 8 probabilities. */
static const char *cut(nt_params params, const double *given, size_t n)
{
    float logits[8];
    double probs[8];
    for (size_t i = 0; i < n; i++)
        logits[i] = (float)log(given[i]);
    probs_under(params, logits, n, probs);
    return figures(probs, n, 1, 3);
}

static nt_params with_top_p(double p)
{
    nt_params params = nt_default_params();
    params.top_p = p;
    return params;
}

/* Token 0's logit after bias and penalties, read off against an untouched token 2 at logit 0. */
static double adjusted(nt_sampler *sampler, float logit)
{
    double probs[3];
    ck_assert_int_eq(nt_sampler_probs(sampler, (float[]){logit, 0, 0}, probs), NT_OK);
    return log(probs[0] / probs[2]);
}

TEST(top_p_keeps_the_token_that_crosses)
{
    ck_assert_str_eq(cut(with_top_p(0.6), (double[]){0.5, 0.3, 0.15, 0.05}, 4),
                     "0.625 0.375 0.000 0.000");
}

TEST(top_p_stops_on_reaching_p_exactly)
{
    ck_assert_str_eq(cut(with_top_p(0.5), (double[]){0.25, 0.25, 0.25, 0.25}, 4),
                     "0.500 0.500 0.000 0.000");
    ck_assert_str_eq(cut(with_top_p(0.75), (double[]){0.125, 0.5, 0.25, 0.125}, 4),
                     "0.000 0.667 0.333 0.000");
    ck_assert_str_eq(cut(with_top_p(0.8), (double[]){0.5, 0.3, 0.15, 0.05}, 4),
                     "0.625 0.375 0.000 0.000");
}

TEST(top_p_of_zero_keeps_the_best)
{
    double probs[3];
    probs_under(with_top_p(0), (float[]){0, 1, 2}, 3, probs);
    ck_assert_str_eq(figures(probs, 3, 1, 3), "0.000 0.000 1.000");
}

TEST(top_k_keeps_exactly_k_with_ties_to_the_lower_id)
{
    nt_params params = nt_default_params();
    params.top_k = 3;
    ck_assert_str_eq(cut(params, (double[]){0.15, 0.15, 0.15, 0.15, 0.4}, 5),
                     "0.214 0.214 0.000 0.000 0.571");
    ck_assert_str_eq(cut(params, (double[]){0, 0.5, 0, 0, 0.5}, 5),
                     "0.000 0.500 0.000 0.000 0.500");
}

TEST(min_p_keeps_a_token_on_the_boundary)
{
    nt_params params = nt_default_params();
    params.min_p = 0.5;
    ck_assert_str_eq(cut(params, (double[]){0.5, 0.25, 0.125, 0.125}, 4),
                     "0.667 0.333 0.000 0.000");
    params.min_p = 1;
    ck_assert_str_eq(cut(params, (double[]){0.4, 0.2, 0.4}, 3), "0.500 0.000 0.500");
}

static void check_on_the_boundary(const int percents[4])
{
    float logits[4];
    double probs[4];
    for (size_t i = 0; i < 4; i++)
        logits[i] = (float)log(percents[i] / 100.0);
    for (int kept = 1, mass = percents[0]; kept < 4; mass += percents[kept++]) {
        probs_under(with_top_p(mass / 100.0), logits, 4, probs);
        EXPECT(count_positive(probs, 4) == (size_t)kept, "top-p passed %d%%", mass);
        nt_params params = nt_default_params();
        params.min_p = (double)percents[kept] / percents[0];
        probs_under(params, logits, 4, probs);
        EXPECT(probs[kept] > 0, "min-p cut %d%% beside %d%%", percents[kept], percents[0]);
    }
}

TEST(whole_percentages_cut_as_they_do_on_paper)
{
    for (int a = 25; a < 100; a++)
        for (int b = 1; b <= a; b++)
            for (int c = 1; c <= b; c++)
                if (a + b + c < 100 && a + b + 2 * c >= 100)
                    check_on_the_boundary((int[]){a, b, c, 100 - a - b - c});
}

TEST(top_p_sees_the_renormalised_survivors_of_top_k)
{
    nt_params params = with_top_p(0.55);
    params.top_k = 2;
    ck_assert_str_eq(cut(params, (double[]){0.4, 0.3, 0.3}, 3), "1.000 0.000 0.000");
}

TEST(temperature_comes_first_unless_asked)
{
    nt_params params = with_top_p(0.6);
    params.temperature = 2;
    const double given[] = {0.64, 0.16, 0.16, 0.04};
    ck_assert_str_eq(cut(params, given, 4), "0.667 0.333 0.000 0.000");
    params.temperature_last = true;
    ck_assert_str_eq(cut(params, given, 4), "1.000 0.000 0.000 0.000");
}

TEST(extreme_numbers_still_give_a_distribution)
{
    const float logits[] = {-FLT_MAX, 1000, -INFINITY, 1000, 999};
    nt_params params = nt_default_params();
    double probs[5];
    params.temperature = 1e-300;
    probs_under(params, logits, 5, probs);
    ck_assert_str_eq(figures(probs, 5, 1, 2), "0.00 0.50 0.00 0.50 0.00");
    params.temperature = 1e300;
    probs_under(params, logits, 5, probs);
    ck_assert_str_eq(figures(probs, 5, 1, 2), "0.25 0.25 0.00 0.25 0.25");

    float huge[256];
    for (size_t i = 0; i < 256; i++)
        huge[i] = i < 128 ? FLT_MAX : -INFINITY;
    nt_sampler *sampler = new_sampler(nt_default_params(), 256, 0);
    ck_assert_int_eq(pick(sampler, huge), 81); /* 0.637 of 128 */
    nt_sampler_free(sampler);
}

TEST(repetition_pushes_down_either_sign_once)
{
    nt_params params = nt_default_params();
    params.repetition = 1.5;
    nt_sampler *sampler = new_sampler(params, 3, 0);
    nt_sampler_accept(sampler, 0);
    nt_sampler_accept(sampler, 0);
    ck_assert_double_eq_tol(adjusted(sampler, -2), -3, 1e-6);
    ck_assert_double_eq_tol(adjusted(sampler, 3), 2, 1e-6);
    nt_sampler_free(sampler);
}

TEST(the_window_forgets_and_reset_keeps_the_bias)
{
    nt_params params = nt_default_params();
    params.frequency = 1;
    params.presence = 0.5;
    params.penalty_window = 3;
    params.bias = (nt_bias[]){{0, 1.5}, {0, 0.5}};
    params.bias_count = 2;
    nt_sampler *sampler = new_sampler(params, 3, 0);
    const int32_t tokens[] = {0, 0, 1, 1, 1, 0};
    const double expected[] = {0.5, -0.5, -0.5, 0.5, 2, 0.5};
    for (size_t i = 0; i < COUNT(tokens); i++) {
        nt_sampler_accept(sampler, tokens[i]);
        ck_assert_double_eq_tol(adjusted(sampler, 0), expected[i], 1e-6);
    }
    nt_sampler_reset(sampler);
    ck_assert_double_eq_tol(adjusted(sampler, 0), 2, 1e-6);
    nt_sampler_free(sampler);
}

TEST(a_ban_masks_and_a_huge_bias_does_not_overflow)
{
    nt_params params = nt_default_params();
    params.bias = (nt_bias[]){{0, -INFINITY}, {1, 1e300}, {2, 1e300}};
    params.bias_count = 3;
    nt_sampler *sampler = new_sampler(params, 3, 0);
    ck_assert_int_eq(pick(sampler, (float[]){9, -INFINITY, 0}), 2);
    int32_t token;
    ck_assert_int_eq(nt_sampler_pick(sampler, (float[]){9, -INFINITY, -INFINITY}, &token),
                     NT_NO_TOKEN);
    nt_sampler_free(sampler);
}

TEST(each_pick_uses_one_of_numpys_numbers_and_a_failed_one_none)
{
    static float even[1000], bad[1000] = {NAN};
    nt_sampler *sampler = new_sampler(nt_default_params(), 1000, 0);
    int32_t token = -1;
    ck_assert_int_eq(pick(sampler, even), 636);
    ck_assert_int_eq(nt_sampler_pick(sampler, bad, &token), NT_BAD_LOGITS);
    ck_assert_int_eq(token, -1);
    ck_assert_int_eq(pick(sampler, even), 269);
    nt_sampler_reseed(sampler, 42);
    ck_assert_int_eq(pick(sampler, even), 773);
    nt_sampler_reseed(sampler, 1099511627783);
    ck_assert_int_eq(pick(sampler, even), 829);
    nt_sampler_free(sampler);
}

TEST(stages_are_listed_and_shown_in_the_order_that_they_run)
{
    const char *const expected[2] = {"model 5 bias 4 penalties 4 temperature 4 top-k 3 top-p 2 ",
                                     "model 5 bias 4 penalties 4 top-k 3 top-p 3 temperature 3 "};
    for (int last = 0; last < 2; last++) {
        nt_params params = {.temperature = 0.5, .top_k = 3, .top_p = 0.9, .repetition = 1.1};
        params.bias = &(nt_bias){4, -INFINITY};
        params.bias_count = 1;
        params.temperature_last = last;
        nt_sampler *sampler = new_sampler(params, 5, 0);
        nt_stage stages[NT_STAGE_FINAL];
        double probs[5] = {0}, final[5] = {1};
        char story[200] = "";
        for (size_t i = 0, count = nt_sampler_stages(sampler, stages); i < count; i++) {
            ck_assert_int_eq(nt_sampler_stage_probs(sampler, five, stages[i], probs), NT_OK);
            size_t length = strlen(story);
            snprintf(story + length, sizeof story - length, "%s %zu ", nt_stage_name(stages[i]),
                     count_positive(probs, 5));
        }
        ck_assert_str_eq(story, expected[last]);
        nt_sampler_probs(sampler, five, final);
        ck_assert_mem_eq(probs, final, sizeof probs);
        nt_sampler_free(sampler);
    }
}

TEST(bad_settings_are_refused_by_name)
{
    const struct {
        nt_params params;
        const char *message;
    } cases[] = {
        {{.temperature = -1, .repetition = 1}, "temperature must be 0 or more, not -1"},
        {{.temperature = INFINITY, .repetition = 1}, "temperature must be finite, not inf"},
        {{.top_p = NAN, .repetition = 1}, "top-p must be finite, not nan"},
        {{.min_p = 1.5, .repetition = 1}, "min-p must be from 0 to 1, not 1.5"},
        {{.repetition = 0}, "the repetition penalty must be above 0, not 0"},
        {{.repetition = 1, .bias_count = 1}, "bias_count is 1, but bias is NULL"},
        {{.repetition = 1, .bias = &(nt_bias){5, 1}, .bias_count = 1},
         "a bias names token 5, but ids run from 0 to 4"},
        {{.repetition = 1, .bias = &(nt_bias){0, INFINITY}, .bias_count = 1},
         "a bias must be finite or -inf, not inf"},
    };
    nt_sampler *sampler;
    for (size_t i = 0; i < COUNT(cases); i++) {
        nt_error error;
        ck_assert_int_eq(nt_params_check(&cases[i].params, 5, &error), NT_INVALID);
        ck_assert_str_eq(error.message, cases[i].message);
        ck_assert_int_eq(nt_sampler_new(&cases[i].params, 5, 0, &sampler), NT_INVALID);
        ck_assert_ptr_null(sampler);
    }
    nt_params params = nt_default_params();
    ck_assert_int_eq(nt_sampler_new(&params, 0, 0, &sampler), NT_INVALID);
    ck_assert_int_eq(nt_sampler_new(&params, SIZE_MAX, 0, &sampler), NT_INVALID);
    ck_assert_int_eq(nt_sampler_new(NULL, 5, 0, &sampler), NT_INVALID);
    sampler = new_sampler(params, 5, 0);
    ck_assert_int_eq(nt_sampler_accept(sampler, 5), NT_INVALID);
    ck_assert_int_eq(nt_sampler_accept(sampler, -1), NT_INVALID);
    ck_assert_int_eq(nt_sampler_pick(sampler, five, NULL), NT_INVALID);
    ck_assert_int_eq(nt_sampler_probs(sampler, five, NULL), NT_INVALID);
    nt_sampler_free(sampler);
}
