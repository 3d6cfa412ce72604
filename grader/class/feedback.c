/* A student's page. It is made from their result alone, which names only the topic of a hidden
 * case and the kind of its failure. */
#include "class/page.h"

#include "core/base/text.h"
#include "core/verdict/picture.h"

static void add_block(GString *page, const char *caption, const char *text)
{
    if (*text && caption)
        html_add(page, "<p class=\"quiet\">%s</p>\n", caption);
    if (*text)
        html_add(page, "<pre>%s</pre>\n", text);
}

static void add_groups(GString *page, const struct lesson_result *lesson)
{
    if (lesson->groups->len == 0)
        return;
    html_add(
        page,
        "<details><summary>Points for each group of cases</summary><div class=\"wide\"><table>\n"
        "<tr><th>Function<th>Topic<th>Cases<th>Result<th class=\"n\">Points\n");
    FOR_EACH (const struct group_result, test, lesson->groups) {
        const char *status = test->passed ? "passed" : "failed";
        html_add(page,
                 "<tr><td><code>%s</code><td>%s<td>%s<td><span class=\"tag %s\">%s</span>"
                 "<td class=\"n\">%s / %s\n",
                 test->function, test->topic, test->hidden ? "hidden" : "visible", status, status,
                 score_figure(test->score).text, score_figure(test->max_score).text);
    }
    html_add(page, "</table></div></details>\n");
}

static void add_function(GString *page, const struct function_result *function)
{
    if (function->status == STATUS_PASSED)
        return;
    html_add(page, "<h3><code>%s</code> <span class=\"quiet\">%s / %s</span></h3>\n",
             function->name, score_figure(function->score).text,
             score_figure(function->max_score).text);
    if (*function->explanation)
        html_add(page, "<p class=\"advice\">%s</p>\n", function->explanation);
    add_block(page, NULL, function->finding.message);
    add_block(page, "It printed:", function->finding.printed);
}

/* As an image, a picture can run no script, and its ids do not clash with another's. Returns
 * false if it could not be drawn. */
static bool add_tree(GString *page, const struct lesson_result *lesson)
{
    if (!*lesson->tree)
        return true;
    g_autoptr(GError) error = NULL;
    g_autofree char *svg = picture_svg(lesson->tree, &error);
    if (!svg) {
        html_add(page, "<p class=\"quiet\">The tree could not be drawn: %s</p>\n", error->message);
        return false;
    }
    g_autofree char *encoded = g_base64_encode((const guchar *)svg, strlen(svg));
    g_string_append_printf(page,
                           "<details%s><summary>The tree that your code made</summary><figure>"
                           "<img alt=\"A token tree drawn from your outputs\" "
                           "src=\"data:image/svg+xml;base64,%s\"></figure></details>\n",
                           lesson->status == STATUS_FAILED ? " open" : "", encoded);
    return true;
}

static void add_source(GString *page, const struct lesson_result *lesson, GBytes *file)
{
    if (!*lesson->sha256)
        return;
    html_add(page,
             "<details><summary>The file that was graded</summary>\n<p class=\"quiet small\">%s<br>"
             "SHA-256 %s<br>Cases %s, compiled by %s</p>\n",
             lesson->file, lesson->sha256, lesson->cases_version, lesson->compiler);
    g_autoptr(GString) source =
        file ? text_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file)) : NULL;
    if (source && strlen(source->str) == source->len) {
        g_autofree char *safe = text_safe(source->str);
        g_auto(GStrv) lines = g_strsplit(g_strchomp(safe), "\n", -1);
        g_autoptr(GString) numbered = g_string_new(NULL);
        for (size_t i = 0; lines[i]; i++)
            g_string_append_printf(numbered, "%3zu  %s\n", i + 1, lines[i]);
        add_block(page, NULL, numbered->str);
    }
    html_add(page, "</details>\n");
}

static void add_lesson(GString *page, const struct lesson_result *lesson, GBytes *file, bool *whole)
{
    html_add(page,
             "<section id=\"%s\">\n<h2>%s <span class=\"tag %s\">%s</span>"
             "<span class=\"points\">%s / %s</span></h2>\n",
             lesson->id, lesson->title, status_names[lesson->status], status_words(lesson->status),
             score_figure(lesson->score).text, score_figure(lesson->max_score).text);
    if (*lesson->note)
        html_add(page, "<p class=\"advice\">%s</p>\n", lesson->note);
    if (lesson->status == STATUS_ERROR)
        html_add(page, "<p>The grader failed here. That is not your mistake, and the lesson has no "
                       "score yet.</p>\n");
    else if (lesson->status == STATUS_MISSING)
        html_add(page, "<p>%s</p>\n", lesson->finding.message);
    else
        add_block(page, NULL, lesson->finding.message);
    FOR_EACH (const struct function_result, function, lesson->functions)
        add_function(page, function);
    if (lesson->status == STATUS_FAILED)
        add_block(page, "The compiler warned:", lesson->warnings);
    *whole &= add_tree(page, lesson);
    add_groups(page, lesson);
    add_source(page, lesson, file);
    html_add(page, "</section>\n");
}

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

char *feedback_page(const struct run *run, const struct student_result *result,
                    const GPtrArray *files, bool *whole)
{
    *whole = true;
    const struct student *who = &result->student;
    const GPtrArray *lessons = result->total.lessons;
    GString *page = page_begin(run, run_title(run), who->name);
    html_add(page, "<p class=\"total\"><b>%s</b> of %s points</p>\n",
             score_figure(result->total.score).text, score_figure(result->total.max_score).text);
    if (who->late)
        html_add(page,
                 "<p class=\"quiet\">Handed in late. This score is before any deduction.</p>\n");
    if (*who->unsubmitted)
        html_add(page, "<p class=\"advice\">This score is not final. Moodle's status is: %s</p>\n",
                 who->unsubmitted);
    FOR_EACH (const char, doubt, result->doubts)
        html_add(page, "<p class=\"advice\">This score is not final. %s</p>\n", doubt);

    html_add(page, "<table>\n<tr><th>Lesson<th>Result<th class=\"n\">Points\n");
    for (size_t i = 0; i < lessons->len; i++) {
        const struct lesson_result *lesson = lessons->pdata[i];
        html_add(page,
                 "<tr><td><span class=\"quiet\">%s</span> <a href=\"#%s\">%s</a>"
                 "<td><span class=\"tag %s\">%s</span><td class=\"n\">%s / %s\n",
                 ((const struct lesson *)run->lessons->pdata[i])->number, lesson->id, lesson->title,
                 status_names[lesson->status], status_words(lesson->status),
                 score_figure(lesson->score).text, score_figure(lesson->max_score).text);
    }
    html_add(page, "</table>\n");
    for (size_t i = 0; i < lessons->len; i++)
        add_lesson(page, lessons->pdata[i], files->pdata[i], whole);
    add_files(page, result->files);
    return page_end(page);
}
