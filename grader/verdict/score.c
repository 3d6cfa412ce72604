#include "verdict/score.h"

#include "base/text.h"
#include "verdict/explain.h"

#include <math.h>

struct scorer {
    const struct course *course;
    const struct program *program;
    json_t *tests;
    uint64_t address; /* the last one looked up, since a crash tends to repeat */
    int line;
};

/* What the groups of one function came to. */
struct tally {
    double score, max_score;
    bool wrong, blank;
    json_t *unjudged; /* the first entry of "tests" that could not be judged */
    int failure;      /* the smallest visible case to blame, or -1 */
    json_t *shown;    /* the entry of "tests" that explains it */
    GString *topics;  /* of the hidden groups that failed */
};

json_t *points_json(double points)
{
    double rounded = round(points * 1e6) / 1e6;
    return rounded == floor(rounded) ? json_integer((json_int_t)rounded) : json_real(rounded);
}

static void set_prints(json_t *entry, const struct outcome *outcome)
{
    g_autofree char *head = outcome->printed ? text_head(outcome->printed, 20, 200) : NULL;
    json_set_text(entry, "printed", head);
}

static void describe_visible(struct scorer *scorer, const struct trial *trial,
                             const struct group *group, json_t *entry)
{
    int position = group->passed ? (int)g_array_index(group->cases, guint, 0) : group->failure;
    const struct test *test = trial->suite->tests->pdata[position];
    struct outcome outcome = trial->outcomes[position];
    json_set_text(entry, "case", json_text(test->about, "name"));
    set_prints(entry, &outcome);
    if (group->passed)
        return;
    if (outcome.address && outcome.address != scorer->address) {
        scorer->address = outcome.address;
        scorer->line = program_line(scorer->program, outcome.address);
    }
    outcome.line = outcome.address ? scorer->line : outcome.line;
    if (test_unjudged(&outcome))
        outcome = (struct outcome){.guessed = outcome.guessed};
    g_autofree char *message =
        explain_failure(scorer->program->lesson, &scorer->course->caps, test, &outcome);
    json_set_text(entry, "message", message);
    json_set_text(entry, "ending", ending_name(outcome.ending));
    if (outcome.line)
        json_object_set_new(entry, "line", json_integer(outcome.line));
}

static void score_group(struct scorer *scorer, const struct trial *trial, const struct group *group,
                        double worth, struct tally *tally)
{
    const char *name = group->function->name;
    bool unjudged = group->failure >= 0 && test_unjudged(&trial->outcomes[group->failure]);
    worth = unjudged ? 0 : worth;
    json_t *entry = json_pack(
        "{so ss ss sb sb so so ss}", "name", json_sprintf("%s: %s", name, group->topic), "function",
        name, "topic", group->topic, "hidden", trial->hidden, "passed", group->passed, "score",
        points_json(group->passed ? worth : 0), "max_score", points_json(worth), "message", "");
    json_array_append_new(scorer->tests, entry);
    tally->max_score += worth;
    tally->score += group->passed ? worth : 0;
    if (!group->passed && group->failure < 0) {
        json_set_text(entry, "message",
                      "Not run, after the function had been stopped three times.");
        return;
    }
    if (!trial->hidden)
        describe_visible(scorer, trial, group, entry);
    if (group->passed) {
        tally->shown = !tally->shown && *json_text(entry, "printed") ? entry : tally->shown;
        return;
    }

    if (unjudged) {
        tally->unjudged = tally->unjudged ? tally->unjudged : entry;
        return;
    }

    const struct outcome *outcome = &trial->outcomes[group->failure];
    bool blank = outcome->ending == ENDING_BLANK;
    if (trial->hidden) {
        const char *kind = explain_hidden(trial->suite->tests->pdata[group->failure], outcome);
        json_object_set_new(entry, "message", json_sprintf("%s %s on a hidden case.", name, kind));
        g_string_append_printf(tally->topics, "\n  %s: it %s", group->topic, kind);
    } else if (tally->failure < 0 || (!blank && !tally->wrong) ||
               (blank != tally->wrong && group->failure < tally->failure)) {
        tally->failure = group->failure;
        tally->shown = entry;
    }
    tally->blank |= blank;
    tally->wrong |= !blank;
}

static void score_groups(struct scorer *scorer, const struct trial *trial,
                         const struct function *function, double worth, struct tally *tally)
{
    const struct group *groups = (const struct group *)(const void *)trial->groups->data;
    int count = 0;
    for (guint i = 0; i < trial->groups->len; i++)
        count += groups[i].function == function;
    for (guint i = 0; i < trial->groups->len; i++)
        if (groups[i].function == function)
            score_group(scorer, trial, &groups[i], worth / count, tally);
}

static const char *status_of(const struct tally *tally)
{
    return tally->wrong      ? "failed"
           : tally->blank    ? "unfinished"
           : tally->unjudged ? "unjudged"
                             : "passed";
}

static json_t *describe_function(const struct trial *visible, const struct function *function,
                                 const struct tally *tally)
{
    json_t *entry =
        json_pack("{ss ss so so}", "name", function->name, "status", status_of(tally), "score",
                  points_json(tally->score), "max_score", points_json(tally->max_score));
    const json_t *shown = tally->failure < 0 && tally->unjudged ? tally->unjudged : tally->shown;
    const char *const borrowed[] = {"case", "message", "ending", "line", "printed"};
    for (size_t i = 0; i < G_N_ELEMENTS(borrowed); i++)
        json_object_set(entry, borrowed[i], json_object_get(shown, borrowed[i]));

    if (tally->failure < 0 && tally->topics->len > 0) {
        json_object_set_new(entry, "message",
                            json_sprintf("%s passes every visible case. The hidden cases that it "
                                         "fails are about:%s",
                                         function->name, tally->topics->str));
        json_object_del(entry, "case");
    }
    const json_t *mistake = tally->failure >= 0 ? trial_mistake(visible, function) : NULL;
    json_object_set(entry, "mistake", json_object_get(mistake, "id"));
    json_object_set(entry, "explanation", json_object_get(mistake, "explanation"));
    return entry;
}

void score_lesson(json_t *result, const struct course *course, const struct program *program,
                  const struct trial *visible, const struct trial *hidden)
{
    const struct lesson *lesson = program->lesson;
    struct scorer scorer = {course, program, json_object_get(result, "tests"), 0, 0};
    double worth = lesson->points / lesson->functions->len;
    double visible_share = course->visible_percent / 100;
    struct tally whole = {0};
    for (guint i = 0; i < lesson->functions->len; i++) {
        const struct function *function = lesson->functions->pdata[i];
        g_autoptr(GString) topics = g_string_new(NULL);
        struct tally tally = {.failure = -1, .topics = topics};
        score_groups(&scorer, visible, function, worth * visible_share, &tally);
        if (hidden)
            score_groups(&scorer, hidden, function, worth * (1 - visible_share), &tally);

        json_t *entry = describe_function(visible, function, &tally);
        json_array_append(json_object_get(result, "mistakes"), json_object_get(entry, "mistake"));
        json_array_append_new(json_object_get(result, "functions"), entry);
        whole.score += tally.score;
        whole.wrong |= tally.wrong;
        whole.blank |= tally.blank;
        whole.max_score += tally.max_score;
        whole.unjudged = whole.unjudged ? whole.unjudged : tally.unjudged;
    }
    json_set_text(result, "status", status_of(&whole));
    json_object_set_new(result, "score", points_json(whole.score));
    json_object_set_new(result, "max_score", points_json(whole.max_score));
}
