#include "core/verdict/page.h"

#include "core/base/text.h"
#include "core/verdict/picture.h"

#include <math.h>

GString *page_begin(const char *style, const char *script, const char *over, const char *heading)
{
    GString *page = g_string_new(NULL);
    g_string_printf(page,
                    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" "
                    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:%s\">\n",
                    script ? "; script-src 'self' file:" : "");
    html_add(page, "<title>%s: %s</title>\n", heading, over);
    g_string_append_printf(page, "<style>\n%s</style>\n", style);
    if (script)
        html_add(page, "<script defer src=\"%s\"></script>\n", script);
    html_add(page, "<main>\n<p class=\"over\">%s</p>\n<h1><bdi>%s</bdi></h1>\n", over, heading);
    return page;
}

char *page_end(GString *page)
{
    return g_string_free(g_string_append(page, "</main>\n</html>\n"), FALSE);
}

const char *status_words(enum status status)
{
    return status == STATUS_COMPILE_ERROR ? "does not compile"
           : status == STATUS_ERROR       ? "grader fault"
           : status == STATUS_UNJUDGED    ? "not judged"
                                          : status_names[status];
}

struct score_figure score_figure(double score)
{
    struct score_figure figure;
    g_autofree char *text = points_text(score);
    g_strlcpy(figure.text, isnan(score) ? "–" : text, sizeof figure.text);
    return figure;
}

static void add_tag(GString *page, enum status status)
{
    html_add(page, "<span class=\"tag %s\">%s</span>", status_names[status], status_words(status));
}

static void add_points(GString *page, double score, double max_score)
{
    html_add(page, "%s / %s", score_figure(score).text, score_figure(max_score).text);
}

/* The end of a heading. */
static void add_standing(GString *page, enum status status, double score, double max_score)
{
    add_tag(page, status);
    html_add(page, "<span class=\"points\">");
    add_points(page, score, max_score);
    html_add(page, "</span>");
}

/* The last two cells of a row. */
static void end_row(GString *page, enum status status, double score, double max_score)
{
    html_add(page, "<td>");
    add_tag(page, status);
    html_add(page, "<td class=\"n\">");
    add_points(page, score, max_score);
    html_add(page, "\n");
}

void page_add_contents(GString *page, const GPtrArray *lessons, const GPtrArray *linked)
{
    html_add(page, "<table>\n<tr><th>Lesson<th>Result<th class=\"n\">Points\n");
    FOR_EACH (const struct lesson_result, lesson, lessons) {
        g_autofree char *number = g_strndup(lesson->id, strcspn(lesson->id, "-"));
        html_add(page, "<tr><td><span class=\"quiet\">%s</span> ", number);
        if (g_ptr_array_find((GPtrArray *)linked, lesson, NULL))
            html_add(page, "<a href=\"#%s\">%s</a>", lesson->id, lesson->title);
        else
            html_add(page, "%s", lesson->title);
        end_row(page, lesson->status, lesson->score, lesson->max_score);
    }
    html_add(page, "</table>\n");
}

static void add_block(GString *page, const char *caption, const char *text)
{
    if (*text && caption)
        html_add(page, "<p class=\"quiet\">%s</p>\n", caption);
    if (*text)
        html_add(page, "<pre>%s</pre>\n", text);
}

static void add_advice(GString *page, const char *text)
{
    if (*text)
        html_add(page, "<p class=\"advice\">%s</p>\n", text);
}

/* What stands between backquotes is code. */
static void add_paragraph(GString *page, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_autofree char *marked = text_replace(escaped, "`([^`]+)`", "<code>\\1</code>");
    g_string_append_printf(page, "<p>%s</p>\n", marked);
}

/* A message that was wrapped for a terminal. Its prose flows again to fit the page, and its
 * indented lines, which are tables and code, stay as they are. */
static void add_message(GString *page, const char *message)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line;) {
        bool fixed = **line == ' ';
        g_autoptr(GString) block = g_string_new(NULL);
        for (; *line && (fixed ? **line == ' ' || !**line : **line && **line != ' '); line++)
            g_string_append_printf(block, "%s\n", *line + (g_str_has_prefix(*line, "  ") ? 2 : 0));
        if (block->len == 0)
            line++;
        else if (fixed)
            add_block(page, NULL, g_strchomp(block->str));
        else
            add_paragraph(page, g_strchomp(block->str));
    }
}

/* Open a part that folds. Its id lets a page that updates keep it as the reader left it. */
static void begin_fold(GString *page, const char *owner, const char *part, bool open,
                       const char *summary)
{
    html_add(page, "<details id=\"%s-%s\"%s><summary>%s</summary>", owner, part,
             open ? " open" : "", summary);
}

static void add_function(GString *page, const struct lesson_result *lesson,
                         const struct function_result *function)
{
    const struct finding *finding = &function->finding;
    html_add(page, "<div id=\"%s-verdict\"><h3 class=\"standing\"><code>%s</code> ", function->name,
             function->name);
    add_standing(page, function->status, function->score, function->max_score);
    html_add(page, "</h3>\n");
    if (function->status == STATUS_FAILED && *finding->case_name)
        html_add(page, "<p class=\"quiet small\">The case: %s</p>\n", finding->case_name);
    add_message(page, finding->message);
    add_advice(page, function->explanation);
    if (*function->diagnosis) {
        html_add(page, "<div class=\"advice found\" id=\"%s-diagnosis\"><p><b>%s</b>",
                 function->name, function->suspect_lines->len ? "Where to look" : "A clue");
        for (guint i = 0; i < function->suspect_lines->len; i++) {
            int line = g_array_index(function->suspect_lines, int, i);
            html_add(page, " <a href=\"#%s-line-%d\">line %d</a>", lesson->id, line, line);
        }
        html_add(page, "</p>\n");
        add_message(page, function->diagnosis);
        html_add(page, "</div>\n");
    }
    if (*function->credit)
        html_add(page, "<p class=\"quiet\">%s</p>\n", function->credit);
    add_block(page, "It printed:", finding->printed);
    html_add(page, "</div>\n");
}

/* What may be said of a line of code, the most pressing last. */
enum line_mark {
    MARK_NONE,
    MARK_BLANK,
    MARK_STOPPED,
    MARK_POSSIBLE,
    MARK_SUSPECT
};

static void mark_line(GArray *marks, int line, enum line_mark mark)
{
    if (line >= 1 && (guint)line <= marks->len) {
        enum line_mark *now = &g_array_index(marks, enum line_mark, line - 1);
        *now = MAX(*now, mark);
    }
}

static GArray *line_marks(const struct lesson_result *lesson, guint lines)
{
    GArray *marks = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(enum line_mark)), lines);
    mark_line(marks, lesson->finding.line, MARK_STOPPED);
    for (guint i = 0; i < lesson->blanks->len; i++)
        mark_line(marks, g_array_index(lesson->blanks, int, i), MARK_BLANK);
    FOR_EACH (const struct function_result, function, lesson->functions) {
        if (function->status == STATUS_FAILED)
            mark_line(marks, function->finding.line, MARK_STOPPED);
        for (guint i = 0; i < function->suspect_lines->len; i++)
            mark_line(marks, g_array_index(function->suspect_lines, int, i),
                      i == 0 ? MARK_SUSPECT : MARK_POSSIBLE);
    }
    return marks;
}

static void add_listing(GString *page, const struct lesson_result *lesson, const char *source)
{
    static const char *const classes[] = {[MARK_BLANK] = "blank",
                                          [MARK_STOPPED] = "stopped",
                                          [MARK_POSSIBLE] = "possible",
                                          [MARK_SUSPECT] = "suspect"};
    g_autofree char *safe = text_safe(source);
    g_autofree char *escaped = g_markup_escape_text(g_strchomp(safe), -1);
    g_auto(GStrv) lines = g_strsplit(escaped, "\n", -1);
    g_autoptr(GArray) marks = line_marks(lesson, g_strv_length(lines));
    g_string_append(page, "<pre class=\"listing\"><code>");
    for (guint i = 0; i < marks->len; i++) {
        enum line_mark mark = g_array_index(marks, enum line_mark, i);
        if (mark == MARK_NONE)
            g_string_append(page, "<span>");
        else
            html_add(page, "<span class=\"%s\" id=\"%s-line-%u\">", classes[mark], lesson->id,
                     i + 1);
        g_string_append(g_string_append(page, lines[i]), "\n</span>");
    }
    g_string_append(page, "</code></pre>\n");
}

static void add_source(GString *page, const struct lesson_result *lesson, GBytes *file, bool own)
{
    if (!*lesson->sha256)
        return;
    bool open = own ? lesson->status != STATUS_PASSED : status_is_wrong(lesson->status);
    begin_fold(page, lesson->id, "code", open, "The file that was graded");
    g_autoptr(GString) source = file ? text_decode_file(file) : NULL;
    if (source && strlen(source->str) == source->len)
        add_listing(page, lesson, source->str);
    html_add(page, "<p class=\"quiet small\">%s", lesson->file);
    if (!own)
        html_add(page, "<br>SHA-256 %s<br>Cases %s, compiled by %s", lesson->sha256,
                 lesson->cases_version, lesson->compiler);
    html_add(page, "</p></details>\n");
}

static void add_traces(GString *page, const struct lesson_result *lesson)
{
    FOR_EACH (const struct function_result, function, lesson->functions) {
        if (!*function->trace)
            continue;
        g_autofree char *summary = g_strdup_printf("%s, step by step", function->name);
        begin_fold(page, function->name, "trace", true, summary);
        add_block(page, NULL, function->trace);
        html_add(page, "</details>\n");
    }
}

/* As an image, a picture can run no script, and its ids do not clash with another's. */
static bool add_tree(GString *page, const struct lesson_result *lesson, bool open)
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
    begin_fold(page, lesson->id, "tree", open, "The tree that your code made");
    g_string_append_printf(page,
                           "<figure><img alt=\"A token tree drawn from your outputs\" "
                           "src=\"data:image/svg+xml;base64,%s\"></figure></details>\n",
                           encoded);
    return true;
}

static void add_groups(GString *page, const struct lesson_result *lesson)
{
    if (lesson->groups->len == 0)
        return;
    begin_fold(page, lesson->id, "groups", false, "Points for each group of cases");
    html_add(page, "<div class=\"wide\"><table>\n"
                   "<tr><th>Function<th>Topic<th>Cases<th>Result<th class=\"n\">Points\n");
    FOR_EACH (const struct group_result, test, lesson->groups) {
        bool unjudged = test->max_score == 0 && lesson->visible_only;
        enum status status = test->passed ? STATUS_PASSED
                             : unjudged   ? STATUS_UNJUDGED
                                          : STATUS_FAILED;
        html_add(page, "<tr><td><code>%s</code><td>%s<td>%s", test->function, test->topic,
                 test->hidden ? "hidden" : "visible");
        end_row(page, status, test->score, test->max_score);
    }
    html_add(page, "</table></div></details>\n");
}

bool page_add_lesson(GString *page, const struct lesson_result *lesson, GBytes *file, bool own)
{
    html_add(page, "<section id=\"%s\">\n<h2>%s ", lesson->id, lesson->title);
    add_standing(page, lesson->status, lesson->score, lesson->max_score);
    html_add(page, "</h2>\n");
    add_advice(page, lesson->note);
    if (lesson->status == STATUS_ERROR)
        html_add(page, "<p>The grader failed here. That is not your mistake, and the lesson has no "
                       "score yet.</p>\n");
    else
        add_message(page, lesson->finding.message);
    FOR_EACH (const struct function_result, function, lesson->functions)
        if (function->status != STATUS_PASSED || *function->credit || own)
            add_function(page, lesson, function);
    if (lesson->status == STATUS_FAILED)
        add_block(page, "The compiler warned:", lesson->warnings);
    add_source(page, lesson, file, own);
    add_traces(page, lesson);
    bool drawn = add_tree(page, lesson, own || status_is_wrong(lesson->status));
    add_groups(page, lesson);
    html_add(page, "</section>\n");
    return drawn;
}
