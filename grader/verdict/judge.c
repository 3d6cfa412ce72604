#include "verdict/judge.h"

#include <check.h>
#include <stdlib.h>

enum {
    MAX_TIMEOUTS = 3 /* for one function */
};

/* Check passes a test nothing but its number. */
static struct session {
    struct runner *runner;
    struct trial *trial;
    const struct trial *earlier;
    GError *fault;
} session;

bool test_passed(const struct test *test, const struct outcome *outcome)
{
    return outcomes_agree(&test->call, &test->expected, outcome) && !outcome->leaked;
}

bool test_unjudged(const struct outcome *outcome)
{
    return outcome->guessed && outcome->ending != ENDING_BLANK;
}

/* Which failure of a group to show: a sure one, then a blank, then one that could not be judged. */
static int gravity(const struct outcome *outcome)
{
    return test_unjudged(outcome) ? 0 : outcome->ending == ENDING_BLANK ? 1 : 2;
}

static bool is_slow(const struct outcome *outcome)
{
    return outcome->ending == ENDING_TIMEOUT || outcome->ending == ENDING_STALLED ||
           outcome->ending == ENDING_MEMORY;
}

static int count_timeouts(const struct trial *trial, const struct function *function)
{
    int count = 0;
    for (guint i = 0; trial && i < trial->suite->tests->len; i++) {
        const struct test *test = trial->suite->tests->pdata[i];
        if (test->call.function == function && is_slow(&trial->outcomes[i]) &&
            !trial->outcomes[i].guessed)
            count += trial->outcomes[i].ending == ENDING_STALLED ? MAX_TIMEOUTS : 1;
    }
    return count;
}

/* Returns whether every case of the group ran and passed. */
static bool run_group(struct group *group)
{
    const struct trial *trial = session.trial;
    int timeouts =
        count_timeouts(trial, group->function) + count_timeouts(session.earlier, group->function);
    if (timeouts >= MAX_TIMEOUTS)
        return false;
    for (guint i = 0; i < group->cases->len; i++) {
        guint position = g_array_index(group->cases, guint, i);
        const struct test *test = trial->suite->tests->pdata[position];
        struct outcome *outcome = &trial->outcomes[position];
        bool small = test_size(test) <= LARGE_CASE;
        session.runner->hurried = small && timeouts > 0;
        if (session.fault || !runner_observe(session.runner, &test->call, small && !trial->hidden,
                                             outcome, &session.fault))
            return false;
        if (test_passed(test, outcome))
            continue;
        if (group->failure < 0 || gravity(outcome) > gravity(&trial->outcomes[group->failure]))
            group->failure = (int)position;
        if (trial->hidden || is_slow(outcome))
            break;
    }
    return group->failure < 0;
}

START_TEST(group_passes)
{
    if (!run_group(&g_array_index(session.trial->groups, struct group, _i)))
        ck_abort();
}
END_TEST

static void clear_group(void *group)
{
    g_array_unref(((struct group *)group)->cases);
}

static GArray *find_groups(const struct suite *suite)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(struct group));
    g_array_set_clear_func(groups, clear_group);
    for (guint i = 0; i < suite->tests->len; i++) {
        const struct test *test = suite->tests->pdata[i];
        guint at = 0;
        while (at < groups->len &&
               (g_array_index(groups, struct group, at).function != test->call.function ||
                !json_text_is(test->about, "topic", g_array_index(groups, struct group, at).topic)))
            at++;
        if (at == groups->len) {
            struct group group = {test->call.function, json_text(test->about, "topic"),
                                  g_array_new(FALSE, FALSE, sizeof(guint)), false, -1};
            g_array_append_val(groups, group);
        }
        g_array_append_val(g_array_index(groups, struct group, at).cases, i);
    }
    return groups;
}

/* Returns how many tests Check ran. */
static guint run_check(GArray *groups)
{
    /* These would have Check skip tests, or write reports of its own. */
    g_auto(GStrv) variables = g_listenv();
    for (char **name = variables; *name; name++)
        if (g_str_has_prefix(*name, "CK_"))
            g_unsetenv(*name);

    TCase *loop = tcase_create("groups");
    tcase_add_loop_test(loop, group_passes, 0, (int)groups->len);
    Suite *suite = suite_create("lesson");
    suite_add_tcase(suite, loop);
    SRunner *check = srunner_create(suite);
    srunner_set_fork_status(check, CK_NOFORK);
    srunner_run_all(check, CK_SILENT);

    guint count = (guint)srunner_ntests_run(check);
    TestResult **results = srunner_results(check);
    for (guint i = 0; i < MIN(count, groups->len); i++)
        g_array_index(groups, struct group, i).passed = tr_rtype(results[i]) == CK_PASS;
    free(results);
    srunner_free(check);
    return count;
}

struct trial *trial_new(const struct suite *suite, bool hidden)
{
    struct trial *trial = g_new0(struct trial, 1);
    *trial = (struct trial){suite, hidden, g_new0(struct outcome, suite->tests->len),
                            find_groups(suite)};
    return trial;
}

struct trial *trial_run(struct runner *runner, const struct suite *suite, bool hidden,
                        const struct trial *earlier, GError **error)
{
    g_autoptr(Trial) trial = trial_new(suite, hidden);
    session = (struct session){runner, trial, earlier, NULL};
    guint count = run_check(trial->groups);
    if (session.fault)
        g_propagate_error(error, session.fault);
    else if (count != trial->groups->len)
        (void)fail_with(error, "Check ran %u tests of %u", count, trial->groups->len);
    else
        return g_steal_pointer(&trial);
    return NULL;
}

void trial_free(struct trial *trial)
{
    for (guint i = 0; i < trial->suite->tests->len; i++)
        outcome_clear(&trial->outcomes[i]);
    g_free(trial->outcomes);
    g_array_unref(trial->groups);
    g_free(trial);
}

static bool behaves_as(const struct trial *visible, const struct function *function, const char *id)
{
    for (guint i = 0; i < visible->suite->tests->len; i++) {
        const struct test *test = visible->suite->tests->pdata[i];
        const json_t *recorded = json_object_get(test->about, "mistakes");
        if (test->call.function != function || !recorded)
            continue;
        g_auto(Outcome) mistaken = {0};
        if (json_object_get(recorded, id))
            outcome_from_json(&test->call, json_object_get(recorded, id), &mistaken);
        else
            outcome_copy(&mistaken, &test->expected);
        if (!outcomes_agree(&test->call, &mistaken, &visible->outcomes[i]))
            return false;
    }
    return true;
}

const json_t *trial_mistake(const struct trial *visible, const struct function *function)
{
    const json_t *mistakes = json_object_get(visible->suite->about, "mistakes");
    for (size_t i = 0; i < json_array_size(mistakes); i++) {
        const json_t *mistake = json_array_get(mistakes, i);
        if (json_text_is(mistake, "function", function->name) &&
            behaves_as(visible, function, json_text(mistake, "id")))
            return mistake;
    }
    return NULL;
}
