/* The class page: what to teach next, how each lesson went, and everyone's scores. */
#include "class/page.h"

#include "class/groups.h"
#include "class/marks.h"
#include "class/tally.h"
#include "class/upload.h"
#include "core/base/text.h"

#include <math.h>

enum {
    LEADING = 6, /* mistakes that are shown unfolded */
    BINS = 10
};

/* In the order of the table. The last has a part of the bar, and no column. */
static const enum status statuses[] = {STATUS_PASSED,     STATUS_FAILED,  STATUS_COMPILE_ERROR,
                                       STATUS_UNFINISHED, STATUS_MISSING, STATUS_ERROR};

static void add_link(GString *page, const char *key, const char *lesson, const char *text)
{
    g_autofree char *address = g_uri_escape_string(key, NULL, TRUE);
    html_add(page, "<a href=\"feedback/%s.html%s%s\"><bdi>%s</bdi></a>", address,
             *lesson ? "#" : "", lesson, text);
}

static void add_totals(GString *page, const struct run *run)
{
    struct totals totals = class_totals(run);
    html_add(page,
             "<div class=\"totals\"><p><b>%zu</b> of %u graded<p><b>%s</b> median, of %s"
             "<p><b>%s</b> mean<p><b>%zu</b> with full marks<p><b>%zu</b> late</div>\n",
             totals.graded, run->rows->len, figure(totals.median).text, figure(totals.maximum).text,
             figure(totals.mean).text, totals.perfect, totals.late);
    size_t notes = 0;
    FOR_EACH (const struct note, note, run->notes)
        notes += !note->conflict;
    if (run->sheet)
        html_add(page, "<p class=\"quiet\">Upload gradebook.csv. %s</p>\n",
                 upload_advice(run->sheet));
    if (notes > 0)
        html_add(page,
                 "<p class=\"advice\"><a href=\"#notes\">%zu thing%s to look at</a> before "
                 "you publish the grades.</p>\n",
                 notes, notes == 1 ? "" : "s");
    html_add(page,
             "<p><a href=\"similar.html\">Similar work</a>: %u pair%s to look at. Copies of a few "
             "lines often go unseen.</p>\n",
             run->similar_pairs, run->similar_pairs == 1 ? "" : "s");
}

static void add_mistake(GString *page, const struct run *run, const struct common_fault *common)
{
    const GPtrArray *students = common->students;
    const struct mistake *mistake = common->mistake;
    const char *lesson = common->lesson;
    bool named = mistake && *mistake->explanation;
    g_autofree char *title = g_strdelimit(g_strdup(common->id), named ? "-" : "", ' ');
    if (named)
        *title = g_ascii_toupper(*title);
    html_add(page,
             "<div class=\"mistake\"><p class=\"count\"><b>%u</b> %.0f%%</p><div><h3>%s</h3>\n"
             "<p class=\"quiet small\">%s <code>%s</code></p>\n",
             students->len, 100.0 * students->len / run->rows->len, title, lesson,
             mistake ? mistake->function : "");
    if (named)
        html_add(page, "<p>%s</p>\n", mistake->explanation);
    html_add(page, "<details><summary>Who</summary><p>");
    for (size_t i = 0; i < students->len; i++) {
        const struct student *who = students->pdata[i];
        g_string_append(page, i ? ", " : "");
        add_link(page, who->key, lesson, who->name);
    }
    html_add(page, "</details></div></div>\n");
}

static void add_mistakes(GString *page, const struct run *run)
{
    g_autoptr(GPtrArray) mistakes = common_faults(run, true);
    g_autoptr(GPtrArray) failures = common_faults(run, false);
    size_t count = mistakes->len;
    html_add(page, "<section><h2>Commonest misconceptions</h2>\n<p class=\"quiet\">%s</p>\n",
             count
                 ? "How many students' code behaves as each known mistake, and what they were told."
                 : "Nobody's code behaves as a known mistake.");
    for (size_t i = 0; i < count; i++) {
        if (i == LEADING)
            html_add(page, "<details><summary>%zu more</summary>\n", count - LEADING);
        add_mistake(page, run, mistakes->pdata[i]);
    }
    g_string_append(page, count > LEADING ? "</details>\n" : "");
    if (failures->len > 0) {
        html_add(page,
                 "<details><summary>Other failures, by the first topic that fails</summary>\n");
        FOR_EACH (const struct common_fault, failure, failures)
            add_mistake(page, run, failure);
        html_add(page, "</details>\n");
    }
    html_add(page, "</section>\n");
}

static void add_lesson_row(GString *page, const struct run *run, guint position)
{
    const struct lesson *lesson = run->lessons->pdata[position];
    size_t counts[G_N_ELEMENTS(statuses)] = {0};
    size_t scored = 0;
    double sum = 0;
    FOR_EACH (const struct row, row, run->rows) {
        const struct row_lesson *cell = row->lessons->pdata[position];
        for (size_t s = 0; s < G_N_ELEMENTS(statuses); s++)
            counts[s] += cell->status == statuses[s];
        bool has_score = cell->status != STATUS_MISSING && !isnan(cell->score);
        scored += has_score;
        sum += has_score ? cell->score : 0;
    }
    html_add(page,
             "<tr><td><span class=\"quiet\">%s</span> %s<td class=\"n\">%s / %s"
             "<td class=\"share\"><div class=\"bar\">",
             lesson->number, lesson->title, scored ? figure(sum / (double)scored).text : "–",
             figure(lesson->points).text);
    for (size_t s = 0; s < G_N_ELEMENTS(statuses); s++)
        if (counts[s] > 0)
            html_add(page, "<span class=\"%s\" style=\"flex:%zu\"></span>",
                     status_names[statuses[s]], counts[s]);
    html_add(page, "</div>");
    for (size_t s = 0; s < G_N_ELEMENTS(statuses) - 1; s++)
        html_add(page, "<td class=\"n%s\">%zu", counts[s] ? "" : " quiet", counts[s]);
    html_add(page, "\n");
}

static void add_lessons(GString *page, const struct run *run)
{
    html_add(page,
             "<section><h2>Scores by lesson</h2>\n<p class=\"quiet\">The mean is over those who "
             "handed the lesson in.</p>\n<div class=\"wide\"><table class=\"lessons\">\n"
             "<tr><th>Lesson<th class=\"n\">Mean<th>Share of the class");
    for (size_t s = 0; s < G_N_ELEMENTS(statuses) - 1; s++)
        html_add(page, "<th class=\"n\"><span class=\"key %s\"></span>%s",
                 status_names[statuses[s]], status_words(statuses[s]));
    for (guint i = 0; i < run->lessons->len; i++)
        add_lesson_row(page, run, i);
    html_add(page, "</table></div></section>\n");
}

static void add_spread(GString *page, const struct run *run)
{
    size_t counts[BINS] = {0};
    size_t tallest = 1;
    FOR_EACH (const struct row, row, run->rows) {
        if (row->state != STATE_GRADED)
            continue;
        double share = row->score / MAX(row->max_score, 1e-9);
        size_t bin = (size_t)CLAMP(share * BINS + 1e-9, 0, BINS - 1);
        counts[bin]++;
        tallest = MAX(tallest, counts[bin]);
    }
    html_add(page, "<section><h2>Spread of the totals</h2>\n<div class=\"spread\">");
    for (size_t bin = 0; bin < BINS; bin++)
        html_add(page, "<div>%zu<span style=\"height:%zupx\"></span><small>%zu%%+</small></div>",
                 counts[bin], 1 + 90 * counts[bin] / tallest, bin * 100 / BINS);
    html_add(page, "</div></section>\n");
}

static void add_notes(GString *page, const GPtrArray *notes, bool conflicts)
{
    size_t count = 0;
    FOR_EACH (const struct note, note, notes) {
        if (note->conflict != conflicts)
            continue;
        if (count++ == 0)
            html_add(page, "<section id=\"%s\"><h2>%s</h2>\n<table>\n",
                     conflicts ? "conflicts" : "notes",
                     conflicts ? "Conflicts with the sheet" : "To look at");
        html_add(page, "<tr><td><bdi>%s</bdi><td>%s\n", note->about, note->text);
    }
    g_string_append(page, count ? "</table></section>\n" : "");
}

static void add_moves(GString *page, const GPtrArray *moves)
{
    if (moves->len == 0)
        return;
    html_add(page, "<section><h2>Scores that moved in this run</h2>\n<div "
                   "class=\"wide\"><table>\n<tr><th>Student"
                   "<th>Lesson<th class=\"n\">Before<th class=\"n\">After<th>Why\n");
    FOR_EACH (const struct move, move, moves) {
        html_add(page, "<tr><td><bdi>%s</bdi><td>%s<td class=\"n\">%s<td class=\"n\">%s<td>%s\n",
                 move->student, move->lesson, score_figure(move->before).text,
                 score_figure(move->after).text, move->cause);
    }
    html_add(page, "</table></div></section>\n");
}

/* Those whose score is not simply the grader's, or who have a comment. */
static void add_adjusted(GString *page, const struct run *run)
{
    size_t count = 0;
    const GPtrArray *const lists[] = {run->rows, run->groups->apart};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const struct row, row, lists[i]) {
            if (row->standing.adjustments->len == 0 && row->deduction == 0)
                continue;
            if (count++ == 0)
                html_add(
                    page,
                    "<section><h2>Adjustments and late work</h2>\n<div class=\"wide\">"
                    "<table class=\"small\">\n<tr><th>Student<th class=\"n\">Grader"
                    "<th class=\"n\">Adjusted<th class=\"n\">Late<th class=\"n\">Final<th>Why\n");
            g_autofree char *timing = timing_words(&row->student, &row->standing);
            html_add(page,
                     "<tr><td><bdi>%s</bdi><td class=\"n\">%s<td class=\"n\">%s<td class=\"n\">%s"
                     "<td class=\"n\"><b>%s</b><td><div class=\"comment\">%s</div>"
                     "<span class=\"quiet\">%s</span>\n",
                     row->student.name, score_figure(row->grader_score).text,
                     signed_figure(row_adjustment(row)).text, signed_figure(-row->deduction).text,
                     row->state == STATE_GRADED ? score_figure(row->score).text
                                                : state_names[row->state],
                     row->comment, timing ? timing : "");
        }
    g_string_append(page, count ? "</table></div></section>\n" : "");
}

static void add_student(GString *page, const struct row *row)
{
    const struct student *who = &row->student;
    html_add(page, "<tr><td>");
    add_link(page, who->key, "", who->name);
    html_add(page, " <span class=\"quiet small\">%s</span>", who->id);
    FOR_EACH (const char, member, who->members)
        html_add(page, " <bdi class=\"quiet small\">%s</bdi>", member);
    if (row_is_late(row))
        html_add(page, " <span class=\"tag unfinished\">late</span>");
    if (row->state != STATE_GRADED)
        html_add(page, " <span class=\"tag %s\">%s</span>", state_names[row->state],
                 row->state == STATE_ERROR ? status_words(STATUS_ERROR) : state_names[row->state]);
    html_add(page, "<td class=\"n\"><b>%s</b>", score_figure(row->score).text);
    FOR_EACH (const struct row_lesson, cell, row->lessons) {
        html_add(page, "<td class=\"n mark %s\" title=\"%s\">%s", status_names[cell->status],
                 status_words(cell->status),
                 cell->status != STATUS_MISSING || cell->score > 0 ? score_figure(cell->score).text
                                                                   : "·");
    }
    html_add(page, "\n");
}

char *overview_page(const struct run *run, const GPtrArray *moves)
{
    GString *page = page_begin(run->style, NULL, "Class results", run_title(run));
    add_notes(page, run->notes, true);
    add_totals(page, run);
    add_mistakes(page, run);
    add_lessons(page, run);
    add_spread(page, run);
    add_notes(page, run->notes, false);
    add_moves(page, moves);
    add_adjusted(page, run);
    html_add(page, "<section><h2>Students</h2>\n<div class=\"wide\"><table class=\"small\">\n"
                   "<tr><th>Student<th class=\"n\">Total");
    FOR_EACH (const struct lesson, lesson, run->lessons) {
        html_add(page, "<th class=\"n\" title=\"%s\">%s", lesson->title, lesson->number);
    }
    FOR_EACH (const struct row, row, run->rows)
        add_student(page, row);
    html_add(page, "</table></div></section>\n");
    return page_end(page);
}
