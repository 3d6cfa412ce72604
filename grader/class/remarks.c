#include "class/remarks.h"

#include "class/groups.h"
#include "class/marks.h"
#include "class/table.h"
#include "core/base/text.h"

static void note_students(const struct run *run)
{
    const char *outcome = run->sheet ? " No score is entered in the sheet." : "";
    for (guint i = 0; i < run->rows->len; i++) {
        const struct row *row = run->rows->pdata[i];
        const struct group_work *work = run->groups->works->pdata[i];
        if (row->state == STATE_ERROR)
            note_add(run->notes, row->student.key, "The grader failed, so run it again: %s%s",
                     row->error, outcome);
        if (row->state == STATE_MISSING && work->counts == (int)i)
            note_add(run->notes, row->student.key, "Handed in no exercise of this assignment.%s",
                     outcome);
        FOR_EACH (const struct row_lesson, lesson, row->lessons)
            if (*lesson->note)
                note_add(run->notes, row->student.key, "%s", lesson->note);
        const char *status = row->student.unsubmitted;
        if (*status && row->state == STATE_REVIEW)
            note_add(run->notes, row->student.key,
                     "Moodle's status is \"%s\", so this may not be the work that was meant to "
                     "count.%s",
                     status, outcome);
        FOR_EACH (const char, doubt, row->doubts)
            note_add(run->notes, row->student.key, "%s%s", doubt, outcome);
    }
}

static void note_timing(const struct run *run, const struct row *row, GString *untimed)
{
    const struct standing *standing = &row->standing;
    const struct late_rule *rule = &run->deadline.rule;
    const char *key = row->student.key;
    bool timed = *submission_time(&row->student, standing) != '\0';
    if (standing->timing == TIMING_ALLOWED)
        note_add(run->notes, key,
                 "Handed in after the deadline, but Moodle does not call it late, as "
                 "after an override. Nothing is deducted.");
    else if (standing->timing == TIMING_EXTENDED && !timed && row->student.late)
        note_add(run->notes, key,
                 "Marked late, with no time, so it is taken to be within the extension. "
                 "If it was not, give the time under \"submitted\" in the adjustments.");
    else if (standing->timing == TIMING_LATE_UNTIMED &&
             (rule->percent_per_day > 0 ||
              standing->late_percent < MIN(rule->percent, rule->percent_most)))
        note_add(run->notes, key,
                 "Marked late, with no time, so %s deducted. Give the time under "
                 "\"submitted\" in the adjustments.",
                 standing->late_percent > 0 ? "no days are" : "nothing is");
    /* Canvas marks what is late, so work without that mark needs no time. */
    else if (run->deadline.due && !timed && standing->timing == TIMING_FINE &&
             row->state != STATE_MISSING && row->student.source != FROM_CANVAS)
        g_string_append_printf(untimed, "%s%s", untimed->len ? ", " : "", key);
}

/* A score that was set before the cases were mended would otherwise stand unnoticed. */
static void note_set_lower(const struct run *run, const struct row *row, const char *about)
{
    FOR_EACH (const struct adjustment, adjustment, row->standing.adjustments) {
        const struct row_lesson *lesson = records_find(row->lessons, adjustment->lesson);
        double earned = lesson ? lesson->grader_score : row->grader_score;
        if (adjustment->set < earned - 0.005)
            note_add(run->notes, about, "The adjustments set %s to %s, and the work now earns %s.",
                     lesson ? lesson->id : "the total", figure(adjustment->set).text,
                     figure(earned).text);
    }
}

static void note_standings(const struct run *run)
{
    g_autoptr(GString) untimed = g_string_new(NULL);
    const GPtrArray *const lists[] = {run->rows, run->groups->apart};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const struct row, row, lists[i]) {
            const char *about = lists[i] == run->rows ? row->student.key : row->student.name;
            if (lists[i] == run->rows)
                note_timing(run, row, untimed);
            note_set_lower(run, row, about);
            if (row->score > row->max_score && row->state == STATE_GRADED)
                note_add(run->notes, about,
                         "The adjustments give %s, which is more than the %s points "
                         "of the assignment.",
                         figure(row->score).text, figure(row->max_score).text);
            if (row->state == STATE_MISSING && row->score > 0)
                note_add(run->notes, about,
                         "The adjustments give points, but there is no work. To enter a "
                         "score all the same, \"set\" it for the whole assignment.");
        }
    g_autofree char *keys = text_head(untimed->str, 1, 200);
    if (untimed->len > 0)
        note_add(run->notes, "The deadline",
                 "It does not apply to work that came without a time: %s", g_strchomp(keys));
}

static void note_lessons(const struct run *run)
{
    g_autoptr(GString) absent = g_string_new(NULL);
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        g_autoptr(GHashTable) versions = g_hash_table_new(g_str_hash, g_str_equal);
        bool handed_in = false;
        FOR_EACH (const struct row, row, run->rows) {
            const struct row_lesson *cell = row->lessons->pdata[i];
            handed_in |= cell->status != STATUS_MISSING;
            if (*cell->cases_version)
                g_hash_table_add(versions, cell->cases_version);
        }
        if (!handed_in)
            g_string_append_printf(absent, " %s", lesson->number);
        if (g_hash_table_size(versions) > 1)
            note_add(run->notes, lesson->id,
                     "Graded with different cases. Give every machine the same course and seed.");
    }
    if (absent->len > 0)
        note_add(run->notes, "Everyone",
                 "Nobody handed in lesson%s, which counts towards every total. ASSIGNMENT= "
                 "chooses the lessons.",
                 absent->str);
}

void run_remark(const struct run *run)
{
    note_lessons(run);
    note_standings(run);
    note_students(run);
}
