#include "core/verdict/score.h"

#include "core/base/text.h"
#include "core/verdict/explain.h"

/* One function as it is scored. */
struct scorer {
    const struct course *course;
    const struct lesson *lesson;
    struct program *program;
    struct lesson_result *result;
    struct function_result *function;
    /* The visible case to show: the gravest failure, and of those the smallest. Where none fails,
     * it is the first that printed. */
    const struct finding *shown;
    enum status shown_status;
    int shown_position;
    GString *topics; /* of the hidden groups that failed */
};

static void describe_visible(struct scorer *scorer, const struct trial *trial, int position,
                             enum status status, struct finding *finding)
{
    const struct test *test = trial->suite->tests->pdata[position];
    struct outcome outcome = trial->outcomes[position];
    g_autofree char *printed = outcome.printed ? text_head(outcome.printed, 20, 200) : NULL;
    record_set(&finding->case_name, test->name);
    record_set(&finding->printed, printed);
    if (status == STATUS_UNJUDGED)
        outcome = (struct outcome){.guessed = outcome.guessed};
    if (status != STATUS_PASSED) {
        finding->ending = outcome.ending;
        finding->line = outcome.line = program_line(scorer->program, &outcome);
        g_autofree char *message =
            explain_failure(scorer->lesson, &scorer->course->caps, test, &outcome);
        record_set(&finding->message, message);
    }

    bool first =
        status == STATUS_PASSED ? printed && !scorer->shown : position < scorer->shown_position;
    if (status < scorer->shown_status || (status == scorer->shown_status && first)) {
        scorer->shown = finding;
        scorer->shown_status = status;
        scorer->shown_position = position;
    }
}

static void score_group(struct scorer *scorer, const struct trial *trial, const struct group *group,
                        double worth)
{
    const char *name = group->function->name;
    int position =
        group->failure >= 0 ? group->failure : (int)g_array_index(group->cases, guint, 0);
    const struct test *test = trial->suite->tests->pdata[position];
    enum status status = test_status(test, &trial->outcomes[position]);
    worth = status == STATUS_UNJUDGED ? 0 : worth;

    struct group_result *entry = record_new(&group_result_schema);
    g_ptr_array_add(scorer->result->groups, entry);
    record_printf(&entry->name, "%s: %s", name, group->topic);
    record_set(&entry->function, name);
    record_set(&entry->topic, group->topic);
    entry->hidden = trial->hidden;
    entry->passed = group->passed;
    entry->max_score = points_round(worth);
    entry->score = group->passed ? entry->max_score : 0;
    scorer->function->max_score += worth;
    scorer->function->score += group->passed ? worth : 0;
    scorer->function->status = MIN(scorer->function->status, status);

    if (!group->passed && group->failure < 0) {
        record_set(&entry->finding.message,
                   "Not run, after the function had been stopped three times.");
    } else if (!trial->hidden) {
        describe_visible(scorer, trial, position, status, &entry->finding);
    } else if (!group->passed) {
        const char *kind = explain_hidden(test, &trial->outcomes[position]);
        record_printf(&entry->finding.message, "%s %s on a hidden case.", name, kind);
        g_string_append_printf(scorer->topics, "\n  %s: it %s", group->topic, kind);
    }
}

static void score_groups(struct scorer *scorer, const struct trial *trial,
                         const struct function *function, double worth)
{
    int count = 0;
    FOR_EACH (const struct group, group, trial->groups)
        count += group->function == function;
    FOR_EACH (const struct group, group, trial->groups)
        if (group->function == function)
            score_group(scorer, trial, group, worth / count);
}

static void describe_function(const struct scorer *scorer, const struct mistake *mistake)
{
    struct function_result *function = scorer->function;
    const struct finding *shown = scorer->shown;
    bool only_hidden = scorer->shown_status == STATUS_PASSED && scorer->topics->len > 0;
    if (shown) {
        record_set(&function->finding.case_name, only_hidden ? NULL : shown->case_name);
        record_set(&function->finding.message, shown->message);
        record_set(&function->finding.printed, shown->printed);
        function->finding.ending = shown->ending;
        function->finding.line = shown->line;
    }
    if (only_hidden)
        record_printf(&function->finding.message,
                      "%s passes every visible case. The hidden cases that it fails are about:%s",
                      function->name, scorer->topics->str);
    if (mistake) {
        record_set(&function->mistake, mistake->id);
        record_set(&function->explanation, mistake->explanation);
        g_ptr_array_add(scorer->result->mistakes, g_strdup(mistake->id));
    }
}

void score_lesson(struct lesson_result *result, const struct course *course,
                  const struct lesson *lesson, struct program *program, const struct trial *visible,
                  const struct trial *hidden)
{
    double worth = lesson->points / lesson->functions->len;
    double visible_share = course->visible_percent / 100;
    double score = 0;
    double max_score = 0;
    result->status = STATUS_PASSED;
    FOR_EACH (const struct function, function, lesson->functions) {
        struct function_result *entry = record_new(&function_result_schema);
        g_ptr_array_add(result->functions, entry);
        record_set(&entry->name, function->name);
        entry->status = STATUS_PASSED;
        g_autoptr(GString) topics = g_string_new(NULL);
        struct scorer scorer = {course, lesson,        program, result, entry,
                                NULL,   STATUS_PASSED, 0,       topics};
        score_groups(&scorer, visible, function, worth * visible_share);
        if (hidden)
            score_groups(&scorer, hidden, function, worth * (1 - visible_share));
        describe_function(&scorer, scorer.shown_status < STATUS_UNJUDGED
                                       ? trial_mistake(visible, function)
                                       : NULL);

        result->status = MIN(result->status, entry->status);
        score += entry->score;
        max_score += entry->max_score;
        entry->score = points_round(entry->score);
        entry->max_score = points_round(entry->max_score);
    }
    result->score = points_round(score);
    result->max_score = points_round(max_score);
}
