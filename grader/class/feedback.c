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

static void add_groups(GString *page, const json_t *lesson)
{
    const json_t *tests = json_object_get(lesson, "tests");
    if (json_array_size(tests) == 0)
        return;
    html_add(
        page,
        "<details><summary>Points for each group of cases</summary><div class=\"wide\"><table>\n"
        "<tr><th>Function<th>Topic<th>Cases<th>Result<th class=\"n\">Points\n");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        const char *status = json_flag(test, "passed") ? "passed" : "failed";
        html_add(page,
                 "<tr><td><code>%s</code><td>%s<td>%s<td><span class=\"tag %s\">%s</span>"
                 "<td class=\"n\">%s / %s\n",
                 json_text(test, "function"), json_text(test, "topic"),
                 json_flag(test, "hidden") ? "hidden" : "visible", status, status,
                 score_figure(test, "score").text, score_figure(test, "max_score").text);
    }
    html_add(page, "</table></div></details>\n");
}

static void add_function(GString *page, const json_t *function)
{
    if (json_text_is(function, "status", "passed"))
        return;
    html_add(page, "<h3><code>%s</code> <span class=\"quiet\">%s / %s</span></h3>\n",
             json_text(function, "name"), score_figure(function, "score").text,
             score_figure(function, "max_score").text);
    if (*json_text(function, "explanation"))
        html_add(page, "<p class=\"advice\">%s</p>\n", json_text(function, "explanation"));
    add_block(page, NULL, json_text(function, "message"));
    add_block(page, "It printed:", json_text(function, "printed"));
}

/* As an image, a picture can run no script, and its ids do not meet another's. */
static void add_tree(GString *page, const json_t *lesson)
{
    if (!*json_text(lesson, "tree"))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *svg = picture_svg(json_text(lesson, "tree"), &error);
    if (!svg) {
        html_add(page, "<p class=\"quiet\">The tree could not be drawn: %s</p>\n", error->message);
        return;
    }
    g_autofree char *encoded = g_base64_encode((const guchar *)svg, strlen(svg));
    g_string_append_printf(page,
                           "<details%s><summary>The tree that your code made</summary><figure>"
                           "<img alt=\"A token tree drawn from your outputs\" "
                           "src=\"data:image/svg+xml;base64,%s\"></figure></details>\n",
                           json_text_is(lesson, "status", "failed") ? " open" : "", encoded);
}

static void add_source(GString *page, const json_t *lesson, GBytes *file)
{
    if (!*json_text(lesson, "sha256"))
        return;
    html_add(page,
             "<details><summary>The file that was graded</summary>\n<p class=\"quiet small\">%s<br>"
             "SHA-256 %s<br>Cases %s, compiled by %s</p>\n",
             json_text(lesson, "file"), json_text(lesson, "sha256"),
             json_text(lesson, "cases_version"), json_text(lesson, "compiler"));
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

static void add_lesson(GString *page, const json_t *lesson, GBytes *file)
{
    const char *status = json_text(lesson, "status");
    html_add(page,
             "<section id=\"%s\">\n<h2>%s <span class=\"tag %s\">%s</span>"
             "<span class=\"points\">%s / %s</span></h2>\n",
             json_text(lesson, "id"), json_text(lesson, "title"), status, status_words(status),
             score_figure(lesson, "score").text, score_figure(lesson, "max_score").text);
    if (*json_text(lesson, "note"))
        html_add(page, "<p class=\"advice\">%s</p>\n", json_text(lesson, "note"));
    if (strcmp(status, "error") == 0)
        html_add(page, "<p>The grader failed here. That is not your mistake, and the lesson has no "
                       "score yet.</p>\n");
    else if (strcmp(status, "missing") == 0)
        html_add(page, "<p>%s</p>\n", json_text(lesson, "message"));
    else
        add_block(page, NULL, json_text(lesson, "message"));
    const json_t *functions = json_object_get(lesson, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++)
        add_function(page, json_array_get(functions, i));
    if (strcmp(status, "failed") == 0)
        add_block(page, "The compiler warned:", json_text(lesson, "warnings"));
    add_tree(page, lesson);
    add_groups(page, lesson);
    add_source(page, lesson, file);
    html_add(page, "</section>\n");
}

static void add_files(GString *page, const json_t *files)
{
    if (json_array_size(files) == 0)
        return;
    html_add(page,
             "<section><h2>What was handed in</h2>\n<details><summary>%zu file%s</summary>"
             "<div class=\"wide\"><table>\n<tr><th>File<th>What became of it\n",
             json_array_size(files), json_array_size(files) == 1 ? "" : "s");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        const char *lesson = json_text(file, "graded_as");
        html_add(
            page, "<tr><td><code>%s</code><td>%s%s\n", json_text(file, "path"),
            *lesson ? "graded as " : "not graded: ", *lesson ? lesson : json_text(file, "reason"));
    }
    html_add(page, "</table></div></details></section>\n");
}

char *feedback_page(const struct run *run, const json_t *result, GBytes *const *files)
{
    const json_t *who = json_object_get(result, "student");
    const json_t *lessons = json_object_get(result, "lessons");
    const json_t *doubts = json_object_get(result, "doubts");
    GString *page = page_begin(run, run_title(run), json_text(who, "name"));
    html_add(page, "<p class=\"total\"><b>%s</b> of %s points</p>\n",
             score_figure(result, "score").text, score_figure(result, "max_score").text);
    if (json_flag(who, "late"))
        html_add(page,
                 "<p class=\"quiet\">Handed in late. This score is before any deduction.</p>\n");
    if (*json_text(who, "unsubmitted"))
        html_add(page, "<p class=\"advice\">This score is not final. Moodle's status is: %s</p>\n",
                 json_text(who, "unsubmitted"));
    for (size_t i = 0; i < json_array_size(doubts); i++)
        html_add(page, "<p class=\"advice\">This score is not final. %s</p>\n",
                 json_string_value(json_array_get(doubts, i)));

    html_add(page, "<table>\n<tr><th>Lesson<th>Result<th class=\"n\">Points\n");
    for (size_t i = 0; i < json_array_size(lessons); i++) {
        const json_t *lesson = json_array_get(lessons, i);
        const char *status = json_text(lesson, "status");
        html_add(page,
                 "<tr><td><span class=\"quiet\">%s</span> <a href=\"#%s\">%s</a>"
                 "<td><span class=\"tag %s\">%s</span><td class=\"n\">%s / %s\n",
                 ((const struct lesson *)run->lessons->pdata[i])->number, json_text(lesson, "id"),
                 json_text(lesson, "title"), status, status_words(status),
                 score_figure(lesson, "score").text, score_figure(lesson, "max_score").text);
    }
    html_add(page, "</table>\n");
    for (size_t i = 0; i < json_array_size(lessons); i++)
        add_lesson(page, json_array_get(lessons, i), files[i]);
    add_files(page, json_object_get(result, "files"));
    return page_end(page);
}
