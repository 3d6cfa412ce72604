/* Random numbers, ranking, and the token-tree and counting models. */
#include "registry.h"
#include <math.h>
#include <nextok/columns.h>
#include <nextok/counting.h>
#include <nextok/random.h>
#include <nextok/rank.h>
#include <string.h>

TEST(seeds_give_numpys_numbers)
{
    static const struct {
        uint64_t words[5];
        size_t count;
        double first;
    } cases[] = {{{0}, 1, 0.6369616873214543},
                 {{1}, 1, 0.5118216247002567},
                 {{42}, 1, 0.7739560485559633},
                 {{1099511627783}, 1, 0.829812891829413},
                 {{1, 2}, 2, 0.44841514333227195},
                 {{0, 1099511627783, 3, UINT64_MAX, 5}, 5, 0.35721424101582167}};
    nt_rng rng;
    for (size_t i = 0; i < COUNT(cases); i++) {
        nt_rng_seed_words(&rng, cases[i].words, cases[i].count);
        ck_assert_double_eq(nt_rng_uniform(&rng), cases[i].first);
    }
    nt_rng_seed(&rng, 0);
    nt_rng_next(&rng);
    ck_assert_double_eq(nt_rng_uniform(&rng), 0.2697867137638703);
}

TEST(ranking_is_best_first_with_ties_by_index_and_nans_last)
{
    static const double pool[] = {NAN, -INFINITY, -1, -0.0, 0.0, 2, INFINITY};
    nt_rng rng;
    nt_rng_seed(&rng, 7);
    for (size_t n = 0; n < 60; n++) {
        double values[60];
        size_t order[60];
        for (size_t i = 0; i < n; i++)
            values[i] = pool[nt_rng_next(&rng) % 7];
        ck_assert_int_eq(nt_rank(values, n, order), NT_OK);
        for (size_t i = 1; i < n; i++) {
            double a = values[order[i - 1]], b = values[order[i]];
            bool tied = a == b || (isnan(a) && isnan(b));
            ck_assert(order[i] < n && (tied ? order[i - 1] < order[i] : a > b || isnan(b)));
        }
    }
}

TEST(every_status_has_its_own_text)
{
    for (int a = NT_OK; a <= NT_IO + 1; a++)
        for (int b = NT_OK; b < a; b++)
            ck_assert_str_ne(nt_status_text((nt_status)a), nt_status_text((nt_status)b));
}

TEST(a_tree_model_follows_its_branches)
{
    const nt_branch branches[] = {{NT_PROMPT, "a", log(0.5), false},
                                  {0, "b", log(0.25), false},
                                  {NT_PROMPT, "b", log(0.25), false},
                                  {0, NULL, log(0.125), true}};
    nt_model *model;
    ck_assert_int_eq(nt_tree_model_new("x", NULL, branches, 4, &model), NT_OK);
    ck_assert_uint_eq(nt_model_vocab_size(model), 3);
    ck_assert_int_eq(nt_model_end(model), 2);
    ck_assert_int_eq(nt_model_find(model, "b"), 1);
    ck_assert_int_eq(nt_model_find(model, NT_END_TEXT), NT_NO_ID);
    int32_t id;
    ck_assert_int_eq(nt_model_intern(model, "one too many", &id), NT_INVALID);

    float logits[3];
    double covered;
    ck_assert_int_eq(nt_model_logits(model, (int32_t[]){0}, 1, logits, &covered, NULL), NT_OK);
    ck_assert(logits[0] == -INFINITY && logits[1] == (float)log(0.25) &&
              logits[2] == (float)log(0.125));
    ck_assert_double_eq_tol(covered, 0.375, 1e-12);

    nt_next next;
    nt_error error;
    ck_assert_int_eq(nt_model_logits(model, (int32_t[]){1}, 1, logits, NULL, NULL), NT_NO_TOKEN);
    ck_assert_int_eq(nt_model_next(model, (int32_t[]){0, 2}, 2, &next, NULL), NT_NO_TOKEN);
    ck_assert_int_eq(nt_model_next(model, (int32_t[]){3}, 1, &next, NULL), NT_INVALID);
    ck_assert_int_eq(nt_model_next(model, (int32_t[]){0, 0}, 2, &next, &error), NT_NO_TOKEN);
    ck_assert_str_eq(error.message, "the recording has no \"a\" at step 2");
    nt_model_free(model);
}

TEST(siblings_keep_their_order_and_are_found_whatever_their_ids)
{
    const nt_branch branches[] = {{NT_PROMPT, "a", 0, false},
                                  {0, "b", -1, false},
                                  {0, "c", -2, false},
                                  {0, "a", -3, false},
                                  {3, "c", 0, false}};
    nt_model *model;
    nt_next next;
    ck_assert_int_eq(nt_tree_model_new("", "", branches, COUNT(branches), &model), NT_OK);
    ck_assert_int_eq(nt_model_next(model, (int32_t[]){0}, 1, &next, NULL), NT_OK);
    ck_assert(next.n == 3 && next.ids[0] == 1 && next.ids[2] == 0);
    ck_assert_int_eq(nt_model_next(model, (int32_t[]){0, 0}, 2, &next, NULL), NT_OK);
    ck_assert(next.n == 1 && next.ids[0] == 2);
    nt_model_free(model);
}

TEST(a_list_of_ends_holds_the_models_own_and_no_unknown_token)
{
    const nt_branch branches[] = {{NT_PROMPT, "a", -1, false}, {NT_PROMPT, NULL, -1, true}};
    const int32_t ids[] = {0, 1, 2};
    nt_model *model;
    size_t count;
    ck_assert_int_eq(nt_tree_model_new("", "", branches, COUNT(branches), &model), NT_OK);
    ck_assert_int_eq(nt_model_set_ends(model, ids, 1), NT_INVALID);
    ck_assert_int_eq(nt_model_set_ends(model, ids, 3), NT_INVALID);
    ck_assert(nt_model_ends(model, &count)[0] == 1 && count == 1);
    ck_assert_int_eq(nt_model_set_ends(model, ids, 2), NT_OK);
    ck_assert(nt_model_ends(model, &count) == ids && count == 2);
    nt_model_free(model);
}

TEST(a_malformed_tree_makes_no_model)
{
    const nt_branch bad[][2] = {{{NT_PROMPT, "a", -1, false}, {NT_PROMPT, "a", -1, false}},
                                {{NT_PROMPT, "a", -1, false}, {1, "b", -1, false}},
                                {{NT_PROMPT, "a", NAN, false}, {0, "b", -1, false}},
                                {{NT_PROMPT, NULL, -1, false}, {0, "b", -1, false}}};
    nt_model *model;
    for (size_t i = 0; i < COUNT(bad); i++) {
        ck_assert_int_eq(nt_tree_model_new("", "", bad[i], 2, &model), NT_INVALID);
        ck_assert_ptr_null(model);
    }
    ck_assert_int_eq(nt_tree_model_new("", "", NULL, 0, &model), NT_INVALID);
    ck_assert_int_eq(nt_model_new(&(nt_model_spec){0}, &model), NT_INVALID);
}

static nt_status offer_token_1(void *state, nt_model *model, const int32_t *history, size_t count,
                               nt_next *next, nt_error *error)
{
    static const int32_t id = 1;
    static const double logprob = 0;
    (void)state, (void)model, (void)history, (void)count, (void)error;
    *next = (nt_next){.n = 1, .ids = &id, .logprobs = &logprob};
    return NT_OK;
}

TEST(a_model_may_offer_only_tokens_that_it_has_added)
{
    nt_model *model;
    float logit;
    ck_assert_int_eq(nt_model_new(&(nt_model_spec){.vocab_size = 1, .next = offer_token_1}, &model),
                     NT_OK);
    ck_assert_int_eq(nt_model_logits(model, NULL, 0, &logit, NULL, NULL), NT_INVALID);
    nt_model_free(model);
}

TEST(the_counting_model_gives_the_published_figures)
{
    nt_data *data;
    nt_model *model;
    ck_assert_int_eq(nt_data_load("data", "grammar", &data, NULL), NT_OK);
    const char *words[14], *expected[] = {"the", "cat", "sat",   "on", "the", "park", ".",
                                          "the", "dog", "slept", "in", "the", "park", "."};
    nt_grammar_write(&data->grammar, words, 14);
    for (size_t i = 0; i < 14; i++)
        ck_assert_str_eq(words[i], expected[i]);
    ck_assert(nt_grammar_allows(&data->grammar, 1, expected + 1, 13));
    ck_assert(!nt_grammar_allows(&data->grammar, 0, expected + 1, 2));
    ck_assert_int_eq(
        nt_counting_counts(&data->grammar, (const char *[]){"yak"}, 1, (size_t[14]){0}),
        NT_INVALID);
    nt_grammar wrong = data->grammar;
    wrong.start[0] = "yak";
    ck_assert_int_eq(nt_counting_model_new(&wrong, &model), NT_INVALID);

    ck_assert_int_eq(nt_data_model(data, &model, NULL), NT_OK);
    nt_data_free(data);
    ck_assert_str_eq(nt_model_prompt(model), ". the");
    int32_t cat = nt_model_find(model, "cat"),
            on_the[] = {nt_model_find(model, "on"), nt_model_find(model, "the")};
    nt_next next;
    ck_assert_int_eq(nt_model_next(model, NULL, 0, &next, NULL), NT_OK);
    ck_assert_double_eq_tol(next.logprobs[cat], -0.7752, 5e-5);
    ck_assert_int_eq(nt_model_next(model, on_the, 2, &next, NULL), NT_OK);
    ck_assert_double_eq_tol(exp(next.logprobs[nt_model_find(model, "mat")]), 0.3445, 5e-5);
    ck_assert_int_eq(nt_model_next(model, (int32_t[]){cat, cat}, 2, &next, NULL), NT_OK);
    ck_assert_double_eq_tol(exp(next.logprobs[0]), 1.0 / 14, 1e-12);
    nt_model_free(model);
}
