#include "class/similar/evidence.h"

#include "class/page.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <math.h>

/* What the page shows. The table has every pair. */
enum {
    PAIRS_SHOWN = 200,
    LESSONS_SHOWN = 3,
    LINES_SHOWN = 150,
    COLUMNS_SHOWN = 160,
    LINES_AROUND = 3
};

static const char *const kind_words[TRAIT_KEY] = {
    [TRAIT_CODE] = "code", [TRAIT_COMMENT] = "comments", [TRAIT_BEHAVIOUR] = "wrong output"};

static const struct student *student_at(const struct run *run, guint student)
{
    return &((const struct row *)run->rows->pdata[student])->student;
}

char *graded_source(const struct run *run, guint student, guint lesson)
{
    const struct lesson *which = run->lessons->pdata[lesson];
    g_autofree char *path =
        run_path(run, "files/%s/%s/%s", student_at(run, student)->key, which->id, which->file);
    g_autoptr(GBytes) file = file_read_bytes(path, grader_source_limit(run->grader), NULL);
    if (!file)
        return NULL;
    return g_string_free(text_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file)), FALSE);
}

static const struct lesson_match *match_at(const struct pair *pair, guint position)
{
    return &g_array_index(pair->matches, struct lesson_match, position);
}

/* The numbers of a pair's lessons, in the course's order. */
static char *lessons_text(const struct run *run, const struct pair *pair, bool whole_ids)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        for (guint m = 0; m < pair->matches->len; m++)
            if (match_at(pair, m)->lesson == i)
                g_string_append_printf(text, "%s%s", text->len ? " " : "",
                                       whole_ids ? lesson->id : lesson->number);
    }
    return g_string_free(text, FALSE);
}

static char *kinds_text(const struct pair *pair)
{
    GString *text = g_string_new(pair->twins ? "all their code" : NULL);
    for (guint kind = 0; kind < TRAIT_KEY; kind++) {
        guint parts = 0;
        for (guint m = 0; m < pair->matches->len; m++)
            parts |= match_at(pair, m)->likeness.parts[kind];
        if (parts && !(pair->twins && kind == TRAIT_CODE))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", kind_words[kind]);
    }
    return g_string_free(text->len ? text : g_string_append(text, "ordinary choices"), FALSE);
}

char *evidence_table(const struct comparison *comparison)
{
    const struct run *run = comparison->run;
    GString *table = g_string_append(
        table_new(), "student,other,name,other_name,strength,ring,lessons,shared\n");
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const struct pair *pair = &g_array_index(comparison->pairs, struct pair, i);
        g_autofree char *lessons = lessons_text(run, pair, true);
        g_autofree char *kinds = kinds_text(pair);
        table_add_text(table, student_at(run, pair->one)->key);
        table_add_text(table, student_at(run, pair->other)->key);
        table_add_text(table, student_at(run, pair->one)->name);
        table_add_text(table, student_at(run, pair->other)->name);
        table_add_number(table, pair->strength);
        table_add_number(table, pair->ring);
        table_add_text(table, lessons);
        table_add_text(table, kinds);
        table_end_row(table);
    }
    return g_string_free(table, FALSE);
}

static guint compared(const struct comparison *comparison)
{
    guint count = 0;
    for (guint i = 0; i < comparison->run->rows->len; i++)
        count += index_has_work(comparison->index, i);
    return count;
}

static guint holders_of(GHashTable *shared, guint line)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(shared, GUINT_TO_POINTER(line)));
}

/* Whether a line is near one that at most so many have. */
static bool is_near_shared(GHashTable *shared, guint line, guint most)
{
    for (guint other = line - MIN(line, LINES_AROUND); other <= line + LINES_AROUND; other++)
        if (holders_of(shared, other) && holders_of(shared, other) <= most)
            return true;
    return false;
}

/* A passage runs on into the lines around it, so take out those that the stub has. Returns the
 * fewest holders of any line that is left, or 0. */
static guint drop_stub_lines(GHashTable *shared, char *const *lines, const char *stub)
{
    g_autofree char *given = text_replace(stub, "\\h+", "");
    guint fewest = 0;
    for (guint line = 1; lines[line - 1]; line++) {
        guint holders = holders_of(shared, line);
        g_autofree char *bare = holders ? text_replace(lines[line - 1], "\\h+", "") : NULL;
        g_autofree char *whole = bare ? g_strconcat("\n", bare, "\n", NULL) : NULL;
        if (whole && strstr(given, whole))
            g_hash_table_remove(shared, GUINT_TO_POINTER(line));
        else if (whole && (!fewest || holders < fewest))
            fewest = holders;
    }
    return fewest;
}

/* The lines of a student's file that the other shares, with those around them. If any are rare, the
 * common ones are shown only near those. */
static void add_excerpt(GString *page, const struct comparison *comparison, guint student,
                        guint other, guint lesson)
{
    g_autoptr(GHashTable) shared = index_shared_lines(comparison->index, other, student, lesson);
    g_autofree char *source = graded_source(comparison->run, student, lesson);
    g_autofree char *safe = text_safe(source ? source : "");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(safe), "\n", -1);
    const struct student *who = student_at(comparison->run, student);
    const struct lesson *which = comparison->run->lessons->pdata[lesson];
    html_add(page,
             "<div><p class=\"small\"><bdi>%s</bdi> <code class=\"quiet\">files/%s/%s/%s</code>"
             "<pre class=\"excerpt\">",
             who->name, who->key, which->id, which->file);
    guint fewest =
        drop_stub_lines(shared, lines, grader_visible(comparison->run->grader, which, NULL)->stub);
    guint most = fewest <= RING_MOST ? RING_MOST : G_MAXUINT;
    guint shown = 0, last = 0, line = 1;
    for (; lines[line - 1] && shown < LINES_SHOWN; line++) {
        if (fewest > 0 && !is_near_shared(shared, line, most))
            continue;
        if (last && last + 1 < line)
            html_add(page, "<span class=\"gap\">⋯</span>");
        guint holders = holders_of(shared, line);
        const char *text = lines[line - 1];
        g_autofree char *cut =
            g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), COLUMNS_SHOWN));
        html_add(page, "<span data-line=\"%u\"", line);
        if (holders)
            html_add(page, " class=\"%s\" data-holders=\"%u\"",
                     holders <= RING_MOST ? "rare" : "common", holders);
        html_add(page, ">%s%s\n</span>", cut, strlen(cut) < strlen(text) ? "…" : "");
        last = line;
        shown++;
    }
    html_add(page, "%s</pre></div>\n", lines[line - 1] ? "The rest is left out." : "");
}

static void add_wrong_outputs(GString *page, const struct run *run, const struct pair *pair,
                              const struct lesson_match *match)
{
    guint parts = match->likeness.parts[TRAIT_BEHAVIOUR];
    const struct lesson *lesson = run->lessons->pdata[match->lesson];
    g_autofree char *path = run_path(run, "results/%s.json", student_at(run, pair->one)->key);
    g_autorecord struct student_result *result =
        parts ? student_result_read(path, NULL, NULL) : NULL;
    const struct lesson_result *verdict =
        result ? records_find(result->total.lessons, lesson->id) : NULL;
    for (guint i = 0; verdict && i < MIN(lesson->functions->len, PART_OTHER); i++) {
        const char *name = ((const struct function *)lesson->functions->pdata[i])->name;
        const struct function_result *function = records_find(verdict->functions, name);
        if (function && parts >> i & 1)
            html_add(page,
                     "<details><summary>In both, <code>%s</code> gives the same wrong output and "
                     "fails the same groups of cases. This is the "
                     "verdict</summary><pre>%s</pre></details>\n",
                     name, function->finding.message);
    }
}

static void add_pair(GString *page, const struct comparison *comparison, guint position)
{
    const struct run *run = comparison->run;
    const struct pair *pair = &g_array_index(comparison->pairs, struct pair, position);
    html_add(page,
             "<section id=\"pair-%u\"><h2><bdi>%s</bdi> and <bdi>%s</bdi>"
             "<span class=\"points\">strength %.1f</span></h2>\n",
             position + 1, student_at(run, pair->one)->name, student_at(run, pair->other)->name,
             pair->strength);
    for (guint i = 0; i < MIN(pair->matches->len, LESSONS_SHOWN); i++) {
        const struct lesson_match *match = match_at(pair, i);
        const struct lesson *lesson = run->lessons->pdata[match->lesson];
        html_add(page, "<details%s><summary>%s %s: ", i == 0 ? " open" : "", lesson->number,
                 lesson->title);
        if (match->likeness.holders <= RING_MOST)
            html_add(page,
                     "%.0f%% of the shorter file's own work is in the other. The rarest part is in "
                     "%u submissions</summary>\n",
                     100 * match->likeness.share, match->likeness.holders);
        else
            html_add(
                page,
                "the same ordinary choices, of which the rarest is in %u submissions</summary>\n",
                match->likeness.holders);
        add_wrong_outputs(page, run, pair, match);
        html_add(page, "<div class=\"sides\">\n");
        add_excerpt(page, comparison, pair->one, pair->other, match->lesson);
        add_excerpt(page, comparison, pair->other, pair->one, match->lesson);
        html_add(page, "</div></details>\n");
    }
    if (pair->matches->len > LESSONS_SHOWN)
        html_add(page, "<p class=\"quiet\">These are the strongest %d of %u lessons.</p>\n",
                 LESSONS_SHOWN, pair->matches->len);
    html_add(page, "</section>\n");
}

static void add_list(GString *page, const struct comparison *comparison)
{
    const struct run *run = comparison->run;
    html_add(page, "<div class=\"wide\"><table>\n<tr><th>Pair<th class=\"n\">Strength"
                   "<th class=\"n\">Ring<th>Lessons<th>They share\n");
    for (guint i = 0; i < MIN(comparison->pairs->len, PAIRS_SHOWN); i++) {
        const struct pair *pair = &g_array_index(comparison->pairs, struct pair, i);
        g_autofree char *lessons = lessons_text(run, pair, false);
        g_autofree char *kinds = kinds_text(pair);
        html_add(page,
                 "<tr><td><a href=\"#pair-%u\"><bdi>%s</bdi> and <bdi>%s</bdi></a>"
                 "<td class=\"n\">%.1f<td class=\"n\">%u<td>%s<td>%s\n",
                 i + 1, student_at(run, pair->one)->name, student_at(run, pair->other)->name,
                 pair->strength, pair->ring, lessons, kinds);
    }
    html_add(page, "</table></div>\n");
    if (comparison->pairs->len > PAIRS_SHOWN)
        html_add(page, "<p>%u more pairs are in similar.csv.</p>\n",
                 comparison->pairs->len - PAIRS_SHOWN);
    html_add(page,
             "<p class=\"quiet small\">Strength is the evidence as a multiple of what it takes to "
             "be listed; it is no probability. Pairs that are linked through a student have one "
             "ring number. To share <i>all their code</i> is to differ only in layout, names and "
             "comments. <i>Ordinary choices</i> are each common in this class, but few students "
             "make the same ones throughout. Below, a shaded line ends a run of code or words that "
             "both files have and the course does not. The number beside it says how many "
             "submissions have that run, and the shade is dark if at most %d do.</p>\n",
             RING_MOST);
}

static void add_cautions(GString *page, guint students)
{
    html_add(
        page,
        "<p class=\"advice\">For the instructor only. No score depends on this page, and no "
        "student's page mentions it.</p>\n"
        "<p><b>What it shows.</b> Pairs who share far more unusual code, comments or wrong "
        "outputs than others in this class do, whatever the layout and the variables' names. "
        "The course's own text and answers do not count, nor does work within a group.</p>\n"
        "<p><b>What it cannot show.</b> That anyone cheated, or who copied from whom. The same "
        "tutor, chatbot or web page, work together that you allowed, and one person under two "
        "names all look like this. Read the files and talk to both students first.%s</p>\n"
        "<p><b>What it misses.</b> Many copies of a few lines, in a class of any size: where "
        "blanks are short, independent answers are just as alike. It also misses copies from "
        "outside the class, copies that were rewritten, and what more than about %d students, or a "
        "large part of the class, have in common. An empty list does not show that nobody "
        "copied.</p>\n",
        students < 30 ? " In a class this small, little is known of what is usual." : "",
        RING_MOST);
}

char *evidence_page(const struct comparison *comparison)
{
    const struct run *run = comparison->run;
    guint count = comparison->pairs->len, students = compared(comparison);
    GString *page = page_begin(run->style, NULL, run_title(run), "Similar work");
    html_add(page, "<p class=\"total\"><b>%u</b> pair%s to look at, among %u submission%s</p>\n",
             count, count == 1 ? "" : "s", students, students == 1 ? "" : "s");
    add_cautions(page, students);
    if (count > 0)
        add_list(page, comparison);
    for (guint i = 0; i < MIN(count, PAIRS_SHOWN); i++)
        add_pair(page, comparison, i);
    return page_end(page);
}
