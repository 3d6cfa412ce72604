/* A student's page. */
#include "class/page.h"

#include "class/marks.h"
#include "core/base/text.h"

#include <math.h>

static void add_files(GString *page, const GPtrArray *files)
{
    if (files->len == 0)
        return;
    html_add(page,
             "<section><h2>What was handed in</h2>\n<details><summary>%u file%s</summary>"
             "<div class=\"wide\"><table>\n<tr><th>File<th>What became of it\n",
             files->len, files->len == 1 ? "" : "s");
    FOR_EACH (const struct listed_file, file, files) {
        const char *lesson = file->graded_as;
        html_add(page, "<tr><td><code>%s</code><td>%s%s\n", file->path,
                 *lesson ? "graded as " : "not graded: ", *lesson ? lesson : file->reason);
    }
    html_add(page, "</table></div></details></section>\n");
}

static void add_step(GString *page, const char *what, const char *comment, const char *points)
{
    html_add(page, "<tr><td>%s<p class=\"comment\" dir=\"auto\">%s</p><td class=\"n\">%s\n", what,
             comment, points);
}

/* The adjustments to the lessons, or those to the whole. */
static void add_adjustments(GString *page, const struct row *row, const GPtrArray *lessons,
                            bool whole)
{
    FOR_EACH (const struct adjustment, adjustment, row->standing.adjustments) {
        const struct lesson_result *lesson = records_find(lessons, adjustment->lesson);
        const char *verb = adjustment->excused       ? "Excused"
                           : !isnan(adjustment->set) ? "Score set by the instructor"
                           : adjustment->add != 0    ? "Adjusted by the instructor"
                           : *adjustment->comment    ? "From the instructor"
                                                     : NULL;
        if (!verb || whole != !lesson)
            continue;
        g_autofree char *what = g_strdup_printf(
            "%s%s%s%s", verb, lesson ? ": " : "", lesson ? lesson->title : "",
            lesson && adjustment->excused ? ". The other lessons count for it." : "");
        g_autofree char *set = g_strdup_printf("to %s", figure(adjustment->set).text);
        add_step(page, what, adjustment->comment,
                 isnan(adjustment->set) ? signed_figure(adjustment->add).text : set);
    }
}

/* The way from the grader's score to the final one, in the order in which it is worked out. */
static void add_reckoning(GString *page, const struct row *row, const GPtrArray *lessons)
{
    g_autoptr(GString) steps = g_string_new(NULL);
    g_autofree char *late =
        g_strdup_printf("Late: %s%% of %s points", figure(row->standing.late_percent).text,
                        figure(row->max_score).text);
    add_adjustments(steps, row, lessons, false);
    size_t of_lessons = steps->len;
    if (row->deduction > 0)
        add_step(steps, late, "", signed_figure(-row->deduction).text);
    add_adjustments(steps, row, lessons, true);
    if (steps->len == 0)
        return;
    /* A lesson that is set or excused changes the total by an amount that its own line cannot show.
     */
    if (of_lessons > 0 && !isnan(row->score) && row->lessons_score != row->score) {
        g_autoptr(GString) so_far = g_string_new(NULL);
        add_step(so_far, "The lessons together", "", figure(row->lessons_score).text);
        g_string_insert(steps, (gssize)of_lessons, so_far->str);
    }
    html_add(page, "<table class=\"reckoning\">\n");
    add_step(page, "The grader's score", "", score_figure(row->grader_score).text);
    g_string_append(page, steps->str);
    if (!isnan(row->score))
        html_add(page, "<tr><td><b>Final score</b><td class=\"n\"><b>%s</b>\n",
                 score_figure(row->score).text);
    html_add(page, "</table>\n<h2>What the grader found</h2>\n");
}

char *feedback_page(const struct run *run, const struct student_result *result,
                    const GPtrArray *files, bool *whole)
{
    *whole = true;
    const struct student *who = &result->student;
    const GPtrArray *lessons = result->total.lessons;
    GString *page = page_begin(run->style, NULL, run_title(run), who->name);
    g_autorecord struct row *row = row_new(result);
    g_autofree char *timing = timing_words(who, &row->standing);
    if (row->state == STATE_EXCUSED)
        html_add(page, "<p class=\"total\"><b>Excused</b></p>\n");
    else
        html_add(page, "<p class=\"total\"><b>%s</b> of %s points</p>\n",
                 score_figure(row->score).text, score_figure(row->max_score).text);
    if (*row->standing.group)
        html_add(page,
                 "<p class=\"quiet\">This is the score of the group <bdi>%s</bdi>. The gradebook "
                 "has each member's own.</p>\n",
                 row->standing.group);
    if (timing)
        html_add(page, "<p class=\"quiet\">%s%s</p>\n", timing,
                 row_is_late(row) && row->standing.late_percent == 0 &&
                         isnan(standing_ruling(&row->standing, "").set)
                     ? " This score is before any deduction."
                     : "");
    if (*who->unsubmitted && row->state == STATE_REVIEW)
        html_add(page, "<p class=\"advice\">This score is not final. Moodle's status is: %s</p>\n",
                 who->unsubmitted);
    FOR_EACH (const char, doubt, row->doubts)
        html_add(page, "<p class=\"advice\">This score is not final. %s</p>\n", doubt);
    add_reckoning(page, row, lessons);
    page_add_contents(page, lessons, lessons);
    for (size_t i = 0; i < lessons->len; i++)
        *whole &= page_add_lesson(page, lessons->pdata[i], files->pdata[i], false);
    add_files(page, result->files);
    return page_end(page);
}
