/* The class page: what to teach next, how each lesson went, and everyone's scores. */
#include "class/page.h"

#include "class/sheet.h"
#include "core/base/text.h"

enum {
    LEADING = 6, /* mistakes that are shown unfolded */
    BINS = 10
};

static const char *const statuses[] = {"passed",     "failed",  "compile_error",
                                       "unfinished", "missing", "error"};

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
             "<div class=\"totals\"><p><b>%zu</b> of %zu graded<p><b>%s</b> median, of %s"
             "<p><b>%s</b> mean<p><b>%zu</b> with full marks<p><b>%zu</b> late</div>\n",
             totals.graded, json_array_size(run->rows), figure(totals.median).text,
             figure(totals.maximum).text, figure(totals.mean).text, totals.perfect, totals.late);
    size_t notes = 0;
    for (size_t i = 0; i < json_array_size(run->notes); i++)
        notes += !json_flag(json_array_get(run->notes, i), "conflict");
    if (run->sheet)
        html_add(page, "<p class=\"quiet\">Upload gradebook.csv. %s</p>\n",
                 upload_advice(run->sheet));
    if (notes > 0)
        html_add(page,
                 "<p class=\"advice\"><a href=\"#notes\">%zu thing%s to look at</a> before "
                 "you publish the grades.</p>\n",
                 notes, notes == 1 ? "" : "s");
}

static void add_mistake(GString *page, const struct run *run, const json_t *mistake)
{
    const json_t *students = json_object_get(mistake, "students");
    const json_t *names = json_object_get(mistake, "names");
    const char *lesson = json_text(mistake, "lesson");
    bool named = *json_text(mistake, "explanation");
    g_autofree char *title =
        g_strdelimit(g_strdup(json_text(mistake, "id")), named ? "-" : "", ' ');
    if (named)
        *title = g_ascii_toupper(*title);
    html_add(page,
             "<div class=\"mistake\"><p class=\"count\"><b>%zu</b> %.0f%%</p><div><h3>%s</h3>\n"
             "<p class=\"quiet small\">%s <code>%s</code></p>\n",
             json_array_size(students),
             100.0 * (double)json_array_size(students) / (double)json_array_size(run->rows), title,
             lesson, json_text(mistake, "function"));
    if (named)
        html_add(page, "<p>%s</p>\n", json_text(mistake, "explanation"));
    html_add(page, "<details><summary>Who</summary><p>");
    for (size_t i = 0; i < json_array_size(students); i++) {
        const char *key = json_string_value(json_array_get(students, i));
        g_string_append(page, i ? ", " : "");
        add_link(page, key, lesson, json_string_value(json_array_get(names, i)));
    }
    html_add(page, "</details></div></div>\n");
}

static void add_mistakes(GString *page, const struct run *run)
{
    json_auto_t *mistakes = common_mistakes(run);
    json_auto_t *failures = common_failures(run);
    size_t count = json_array_size(mistakes);
    html_add(page, "<section><h2>Commonest misconceptions</h2>\n<p class=\"quiet\">%s</p>\n",
             count
                 ? "How many students' code behaves as each known mistake, and what they were told."
                 : "Nobody's code behaves as a known mistake.");
    for (size_t i = 0; i < count; i++) {
        if (i == LEADING)
            html_add(page, "<details><summary>%zu more</summary>\n", count - LEADING);
        add_mistake(page, run, json_array_get(mistakes, i));
    }
    g_string_append(page, count > LEADING ? "</details>\n" : "");
    if (json_array_size(failures) > 0) {
        html_add(page,
                 "<details><summary>Other failures, by the first topic that fails</summary>\n");
        for (size_t i = 0; i < json_array_size(failures); i++)
            add_mistake(page, run, json_array_get(failures, i));
        html_add(page, "</details>\n");
    }
    html_add(page, "</section>\n");
}

static void add_lesson(GString *page, const struct run *run, guint position)
{
    const struct lesson *lesson = run->lessons->pdata[position];
    size_t counts[G_N_ELEMENTS(statuses)] = {0};
    size_t scored = 0;
    double sum = 0;
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        const json_t *cell =
            json_array_get(json_object_get(json_array_get(run->rows, i), "lessons"), position);
        for (size_t s = 0; s < G_N_ELEMENTS(statuses); s++)
            counts[s] += json_text_is(cell, "status", statuses[s]);
        scored +=
            !json_text_is(cell, "status", "missing") && !json_text_is(cell, "status", "error");
        sum += json_number(cell, "score");
    }
    html_add(page,
             "<tr><td><span class=\"quiet\">%s</span> %s<td class=\"n\">%s / %s"
             "<td class=\"share\"><div class=\"bar\">",
             lesson->number, lesson->title, scored ? figure(sum / (double)scored).text : "–",
             figure(lesson->points).text);
    for (size_t s = 0; s < G_N_ELEMENTS(statuses); s++)
        if (counts[s] > 0)
            html_add(page, "<span class=\"%s\" style=\"flex:%zu\"></span>", statuses[s], counts[s]);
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
        html_add(page, "<th class=\"n\"><span class=\"key %s\"></span>%s", statuses[s],
                 status_words(statuses[s]));
    for (guint i = 0; i < run->lessons->len; i++)
        add_lesson(page, run, i);
    html_add(page, "</table></div></section>\n");
}

static void add_spread(GString *page, const struct run *run)
{
    size_t counts[BINS] = {0};
    size_t tallest = 1;
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        const json_t *row = json_array_get(run->rows, i);
        double share = json_number(row, "score") / MAX(json_number(row, "max_score"), 1e-9);
        size_t bin = (size_t)CLAMP(share * BINS + 1e-9, 0, BINS - 1);
        counts[bin] += json_text_is(row, "state", "graded");
        tallest = MAX(tallest, counts[bin]);
    }
    html_add(page, "<section><h2>Spread of the totals</h2>\n<div class=\"spread\">");
    for (size_t bin = 0; bin < BINS; bin++)
        html_add(page, "<div>%zu<span style=\"height:%zupx\"></span><small>%zu%%+</small></div>",
                 counts[bin], 1 + 90 * counts[bin] / tallest, bin * 100 / BINS);
    html_add(page, "</div></section>\n");
}

static void add_notes(GString *page, const json_t *notes, bool conflicts)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        if (json_flag(note, "conflict") != conflicts)
            continue;
        if (count++ == 0)
            html_add(page, "<section id=\"%s\"><h2>%s</h2>\n<table>\n",
                     conflicts ? "conflicts" : "notes",
                     conflicts ? "Conflicts with the sheet" : "To look at");
        html_add(page, "<tr><td><bdi>%s</bdi><td>%s\n", json_text(note, "about"),
                 json_text(note, "text"));
    }
    g_string_append(page, count ? "</table></section>\n" : "");
}

static void add_moves(GString *page, const json_t *moved)
{
    if (json_array_size(moved) == 0)
        return;
    html_add(page, "<section><h2>Scores that moved in this run</h2>\n<div "
                   "class=\"wide\"><table>\n<tr><th>Student"
                   "<th>Lesson<th class=\"n\">Before<th class=\"n\">After<th>Why\n");
    for (size_t i = 0; i < json_array_size(moved); i++) {
        const json_t *move = json_array_get(moved, i);
        html_add(page, "<tr><td><bdi>%s</bdi><td>%s<td class=\"n\">%s<td class=\"n\">%s<td>%s\n",
                 json_text(move, "student"), json_text(move, "lesson"),
                 score_figure(move, "before").text, score_figure(move, "after").text,
                 json_text(move, "cause"));
    }
    html_add(page, "</table></div></section>\n");
}

static void add_student(GString *page, const json_t *row)
{
    const json_t *who = json_object_get(row, "student");
    const char *state = json_text(row, "state");
    html_add(page, "<tr><td>");
    add_link(page, json_text(who, "key"), "", json_text(who, "name"));
    html_add(page, " <span class=\"quiet small\">%s</span>", json_text(who, "id"));
    const json_t *members = json_object_get(who, "members");
    for (size_t i = 0; i < json_array_size(members); i++)
        html_add(page, " <bdi class=\"quiet small\">%s</bdi>",
                 json_string_value(json_array_get(members, i)));
    if (json_flag(who, "late"))
        html_add(page, " <span class=\"tag unfinished\">late</span>");
    if (strcmp(state, "graded") != 0)
        html_add(page, " <span class=\"tag %s\">%s</span>", state, status_words(state));
    html_add(page, "<td class=\"n\"><b>%s</b>", score_figure(row, "score").text);
    const json_t *lessons = json_object_get(row, "lessons");
    for (size_t i = 0; i < json_array_size(lessons); i++) {
        const json_t *cell = json_array_get(lessons, i);
        const char *status = json_text(cell, "status");
        html_add(page, "<td class=\"n mark %s\" title=\"%s\">%s", status, status_words(status),
                 strcmp(status, "missing") ? score_figure(cell, "score").text : "·");
    }
    html_add(page, "\n");
}

char *overview_page(const struct run *run, const json_t *moved)
{
    GString *page = page_begin(run, "Class results", run_title(run));
    add_notes(page, run->notes, true);
    add_totals(page, run);
    add_mistakes(page, run);
    add_lessons(page, run);
    add_spread(page, run);
    add_notes(page, run->notes, false);
    add_moves(page, moved);
    html_add(page, "<section><h2>Students</h2>\n<div class=\"wide\"><table class=\"small\">\n"
                   "<tr><th>Student<th class=\"n\">Total");
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        html_add(page, "<th class=\"n\" title=\"%s\">%s", lesson->title, lesson->number);
    }
    for (size_t i = 0; i < json_array_size(run->rows); i++)
        add_student(page, json_array_get(run->rows, i));
    html_add(page, "</table></div></section>\n");
    return page_end(page);
}
