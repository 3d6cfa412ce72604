/* The edges of the small functions. test_solutions.c and test_figures.c cover their usual cases. */
#include "rows.h"
#include "sampling.h"

#include <math.h>

TEST(a_draw_skips_tokens_of_no_weight)
{
    const double weights[] = {0, 1, 0, 3, 0}, u[] = {0, 0.24, 0.25, 1 - 0x1p-53};
    const int32_t expected[] = {1, 1, 3, 3};
    int32_t token;
    for (size_t i = 0; i < COUNT(u); i++) {
        ck_assert_int_eq(nt_draw(weights, 5, u[i], &token), NT_OK);
        ck_assert_int_eq(token, expected[i]);
    }
    ck_assert_int_eq(nt_draw(weights, 5, 1, &token), NT_INVALID);
    ck_assert_int_eq(nt_draw(weights, 1, 0, &token), NT_INVALID);
    ck_assert_int_eq(nt_draw((double[]){1, NAN}, 2, 0, &token), NT_INVALID);
    ck_assert_int_eq(nt_draw((double[]){1, INFINITY}, 2, 0, &token), NT_INVALID);
    ck_assert_int_eq(token, 3);
}

TEST(log_sum_exp_agrees_with_the_plain_sum)
{
    static float logits[10000];
    nt_rng rng;
    nt_rng_seed(&rng, 3);
    double total;
    for (row_shape shape = 0; shape < ROW_SPREAD; shape++) {
        row_fill(shape, &rng, logits, COUNT(logits));
        double sum = 0;
        for (size_t i = 0; i < COUNT(logits); i++) {
            if (shape == ROW_MASKED && i < 5000)
                logits[i] = -INFINITY;
            sum += exp((double)logits[i]);
        }
        ck_assert_int_eq(nt_log_sum_exp(logits, COUNT(logits), &total), NT_OK);
        ck_assert_double_eq_tol(total, log(sum), 1e-6);
    }
    ck_assert_int_eq(nt_log_sum_exp((float[]){0, NAN}, 2, &total), NT_BAD_LOGITS);
    ck_assert_int_eq(nt_log_sum_exp((float[]){-INFINITY}, 1, &total), NT_NO_TOKEN);
}

TEST(empty_and_impossible_paths_give_no_nan)
{
    ck_assert_double_eq(nt_path_logprob(NULL, 0), 0);
    ck_assert(nt_path_logprob((double[]){0.5, 0}, 2) == -INFINITY);
    ck_assert_double_eq(nt_log10_continuations(0, 0), 0);
    ck_assert_double_eq(nt_length_normalized(0, 5, -1e6), 0);
    size_t distinct;
    nt_count_distinct(NULL, 0, 6, &distinct);
    ck_assert_uint_eq(distinct, 0);
}

TEST(cache_figures_overflow_only_when_they_must)
{
    uint64_t result;
    ck_assert_int_eq(nt_kv_computations(1, 6000000000, false, &result), NT_OK);
    ck_assert_uint_eq(result, 18000000003000000000U);
    ck_assert_int_eq(nt_kv_computations(1, 7000000000, false, &result), NT_INVALID);
    ck_assert_int_eq(nt_kv_computations(UINT64_MAX, 2, true, &result), NT_INVALID);
    ck_assert_int_eq(nt_kv_cache_bytes(&(nt_kv_shape){1, 1, 1, 1}, 1ULL << 63, &result),
                     NT_INVALID);
    ck_assert_int_eq(nt_kv_cache_bytes(&(nt_kv_shape){9, 9, 9, 0}, UINT64_MAX, &result), NT_OK);
    ck_assert_uint_eq(result, 0);
}

TEST(a_confidence_on_an_edge_goes_to_the_bin_above)
{
    double edges[101], under[100];
    bool correct[101] = {false};
    nt_bin bins[100];
    for (size_t i = 0; i <= 100; i++)
        edges[i] = (double)i / 100;
    ck_assert_int_eq(nt_reliability_bins(edges, correct, 101, bins, 100), NT_OK);
    for (size_t i = 0; i < 100; i++) {
        ck_assert_uint_eq(bins[i].count, i == 99 ? 2 : 1);
        under[i] = nextafter(edges[i + 1], 0);
    }
    ck_assert_int_eq(nt_reliability_bins(under, correct, 100, bins, 100), NT_OK);
    for (size_t i = 0; i < 100; i++)
        ck_assert_uint_eq(bins[i].count, 1);
}

TEST(three_sure_answers_of_which_two_are_wrong)
{
    const double sure[] = {1, 1, 1};
    const bool correct[] = {true, false, false};
    nt_bin bins[10], kept, passed_on;
    ck_assert_int_eq(nt_reliability_bins(sure, correct, 3, bins, 10), NT_OK);
    ck_assert_double_eq_tol(nt_calibration_error(bins, 10), 2.0 / 3, 1e-12);
    ck_assert_int_eq(nt_route(sure, correct, 3, 1, &kept, &passed_on), NT_OK);
    ck_assert(kept.count == 3 && passed_on.count == 0 && passed_on.accuracy == 0);
    ck_assert_int_eq(nt_reliability_bins(sure, correct, 3, bins, 0), NT_INVALID);
    ck_assert_int_eq(nt_route((double[]){95}, correct, 1, 0.5, &kept, &passed_on), NT_INVALID);
}
