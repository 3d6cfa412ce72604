#include "class/marks.h"

#include "core/base/text.h"

#include <math.h>

static enum state result_state(const struct student_result *result)
{
    bool any = false;
    bool failed = isnan(result->total.score);
    FOR_EACH (const struct lesson_result, lesson, result->total.lessons) {
        any |= lesson->status != STATUS_MISSING;
        failed |= lesson->status == STATUS_ERROR;
    }
    bool doubted = result->doubts->len > 0 || (any && *result->student.unsubmitted);
    return failed ? STATE_ERROR : doubted ? STATE_REVIEW : any ? STATE_GRADED : STATE_MISSING;
}

static struct row_lesson *row_lesson_new(const struct lesson_result *lesson)
{
    struct row_lesson *brief = record_new(&row_lesson_schema);
    record_set(&brief->id, lesson->id);
    brief->status = lesson->status;
    brief->score = lesson->score;
    brief->grader_score = lesson->score;
    record_set(&brief->sha256, lesson->sha256);
    record_set(&brief->cases_version, lesson->cases_version);
    record_set(&brief->note, lesson->note);
    FOR_EACH (const char, mistake, lesson->mistakes)
        g_ptr_array_add(brief->mistakes, g_strdup(mistake));
    /* One bug fails many groups, so only the first of each run of a function's groups counts. */
    const struct function_result *counted = NULL;
    FOR_EACH (const struct group_result, group, lesson->groups) {
        const struct function_result *function = records_find(lesson->functions, group->function);
        if (function == counted)
            continue;
        bool counts =
            !group->passed && function && function->status == STATUS_FAILED && !*function->mistake;
        counted = counts ? function : NULL;
        if (counts)
            g_ptr_array_add(brief->failures, g_strdup(group->name));
    }
    return brief;
}

/* Each lesson is set and added to. Excused ones drop out, and the rest are scaled up to stand for
 * them. Then lateness is deducted, and last the whole is set and added to. */
static void apply_standing(struct row *row, const GPtrArray *verdicts)
{
    const struct standing *standing = &row->standing;
    struct ruling whole = standing_ruling(standing, "");
    double sum = 0;
    double out_of = 0;
    bool all_excused = true;
    bool all_ruled = true;
    for (guint i = 0; i < verdicts->len; i++) {
        struct row_lesson *lesson = row->lessons->pdata[i];
        struct ruling own = standing_ruling(standing, lesson->id);
        double base = isnan(own.set) ? lesson->grader_score : own.set;
        lesson->score = own.excused || isnan(base) ? NAN : MAX(points_round(base + own.add), 0);
        all_excused &= own.excused;
        all_ruled &= own.excused || !isnan(own.set);
        if (!own.excused) {
            sum += lesson->score;
            out_of += ((const struct lesson_result *)verdicts->pdata[i])->max_score;
        }
    }
    if (row->state == STATE_ERROR)
        return;
    if (whole.excused || all_excused) {
        row->state = STATE_EXCUSED;
        row->score = NAN;
        return;
    }
    sum *= out_of > 0 ? row->max_score / out_of : 1;
    row->lessons_score = points_round(sum);
    if (isnan(whole.set))
        row->deduction = points_round(MIN(row->max_score * standing->late_percent / 100, sum));
    row->score =
        MAX(points_round((isnan(whole.set) ? sum - row->deduction : whole.set) + whole.add), 0);
    if (all_ruled || !isnan(whole.set))
        row->state = STATE_GRADED;
}

char *row_work_hash(const struct row *row, const struct adjustment *adjustment)
{
    if (!*adjustment->submitted && (!*adjustment->lesson || isnan(adjustment->set)))
        return NULL;
    g_autoptr(GString) files = g_string_new(NULL);
    FOR_EACH (const struct row_lesson, lesson, row->lessons)
        if (!*adjustment->lesson || strcmp(adjustment->lesson, lesson->id) == 0)
            g_string_append_printf(files, "%s\n", lesson->sha256);
    return text_hash(files->str);
}

/* A lesson's score or a time that was given for one file says nothing of the next. */
static void doubt_outdated(struct row *row)
{
    if (row->state != STATE_GRADED || !isnan(standing_ruling(&row->standing, "").set))
        return;
    FOR_EACH (const struct adjustment, adjustment, row->standing.adjustments) {
        g_autofree char *hash = row_work_hash(row, adjustment);
        if (!hash || !*adjustment->made_for || strcmp(hash, adjustment->made_for) == 0)
            continue;
        row->state = STATE_REVIEW;
        g_ptr_array_add(
            row->doubts,
            g_strdup_printf(
                "The work has changed since the adjustments %s%s. Remove or correct that "
                "row, or change its comment to let it stand.",
                *adjustment->lesson ? "set " : "gave its time", adjustment->lesson));
    }
}

struct row *row_new(const struct student_result *result)
{
    struct row *row = record_new(&row_schema);
    student_assign(&row->student, &result->student);
    standing_assign(&row->standing, &result->standing);
    row->state = result_state(result);
    row->score = result->total.score;
    row->grader_score = result->total.score;
    row->max_score = result->total.max_score;
    FOR_EACH (const struct lesson_result, lesson, result->total.lessons) {
        g_ptr_array_add(row->lessons, row_lesson_new(lesson));
        if (lesson->status == STATUS_ERROR)
            record_set(&row->error, lesson->finding.message);
    }
    apply_standing(row, result->total.lessons);
    /* A ruling on every point leaves nothing in doubt. */
    bool settled = row->state == STATE_GRADED || row->state == STATE_EXCUSED;
    FOR_EACH (const char, doubt, settled ? NULL : result->doubts)
        g_ptr_array_add(row->doubts, g_strdup(doubt));
    doubt_outdated(row);
    g_free(row->comment);
    row->comment = standing_comment(&row->standing);
    return row;
}

bool row_is_late(const struct row *row)
{
    return row->standing.timing == TIMING_LATE || row->standing.timing == TIMING_LATE_UNTIMED;
}

double row_adjustment(const struct row *row)
{
    return points_round(row->score + row->deduction - row->grader_score);
}
