#include "student/watch_page.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/verdict/page.h"
#include "core/verdict/report.h"

#define PAGE_FOLDER "build/watch/"
#define PAGE_SCRIPT "follow.js"

enum {
    FEW_LESSONS = 2 /* of more, only those that need work have a section */
};

char *watch_page_address(void)
{
    g_autofree char *path = g_canonicalize_filename(PAGE_FOLDER "index.html", NULL);
    return g_filename_to_uri(path, NULL, NULL);
}

/* Write a script that calls a function of follow.js, and take its argument over. */
static bool write_call(const char *path, const char *function, json_t *argument, GError **error)
{
    json_auto_t *owned = argument;
    char *json = json_dumps(owned, JSON_ENSURE_ASCII | JSON_COMPACT);
    g_autofree char *script = g_strdup_printf("%s(%s);\n", function, json ? json : "{}");
    free(json);
    return file_write(path, script, error);
}

static bool write_state(const char *version, const char *status, GError **error)
{
    return write_call(PAGE_FOLDER "state.js", "showState",
                      json_pack("{ss ss}", "version", version, "status", status), error);
}

void watch_page_say(const char *status)
{
    (void)write_state("", status, NULL);
}

static GString *begin_watch_page(const char *over, const char *heading)
{
    g_autofree char *style = file_read(PAGE_STYLE_FILE, NULL);
    return page_begin(style ? style : "", PAGE_SCRIPT, over, heading);
}

/* The state comes last, since it is what sends an open page for the rest. */
static void publish(GString *page, const char *status)
{
    g_autofree char *html = page_end(page);
    g_autofree char *version = text_hash(html);
    GError *error = NULL;
    if (!file_copy("grader/student/page/" PAGE_SCRIPT, PAGE_FOLDER PAGE_SCRIPT, &error) ||
        !file_write(PAGE_FOLDER "index.html", html, &error) ||
        !write_call(PAGE_FOLDER "content.js", "showPage",
                    json_pack("{ss ss}", "version", version, "html", html), &error) ||
        !write_state(version, status, &error)) {
        g_prefix_error(&error, "The page is not current: ");
        fault(error);
    }
}

void watch_page_show_fault(const char *message, const char *status)
{
    GString *page = begin_watch_page("make watch", "Nothing was graded");
    g_autofree char *safe = text_safe(message);
    html_add(page, "<pre>%s</pre>\n", safe);
    publish(page, status);
}

static void add_own_lesson(GString *page, const struct grader *grader,
                           const struct lesson_result *result)
{
    const struct lesson *lesson = course_lesson(grader->course, result->id);
    g_autofree char *misplaced = report_misplaced_work(lesson, result);
    if (misplaced)
        html_add(page,
                 "<p class=\"advice\">You have work in <code>%s</code>, but the file that is "
                 "graded is <code>%s</code>.</p>\n",
                 misplaced, lesson->exercise);
    else if (result->status == STATUS_UNFINISHED && !result->attempted)
        html_add(page,
                 "<p class=\"advice\">Next: read <code>lessons/%s/README.md</code>, fill in the "
                 "blanks in <code>%s</code>, and save it.</p>\n",
                 lesson->id, lesson->exercise);
    if (result->status == STATUS_ERROR)
        html_add(page, "<pre>%s</pre>\n", result->finding.message);
    /* A file that has been saved again would have its marks on the wrong lines. */
    g_autoptr(GBytes) file = grader_read_graded(grader, result);
    page_add_lesson(page, result, file, true);
}

void watch_page_show(const struct grader *grader, const GPtrArray *lessons, const char *status)
{
    const struct lesson_result *next =
        result_next_lesson(&(struct result){.lessons = (GPtrArray *)lessons});
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    bool visible_only = false;
    FOR_EACH (struct lesson_result, lesson, lessons) {
        bool needs_work = lesson->status != STATUS_PASSED && lesson->attempted;
        if (lessons->len <= FEW_LESSONS || lesson == next || needs_work ||
            status_is_wrong(lesson->status))
            g_ptr_array_add(shown, lesson);
        visible_only |= lesson->visible_only;
    }
    const struct lesson_result *first = shown->len ? shown->pdata[0] : NULL;
    g_autofree char *heading =
        first ? g_strconcat("Lesson ", course_lesson(grader->course, first->id)->number, NULL)
              : g_strdup("Every lesson passes");
    GString *page = begin_watch_page(grader->course->title, heading);
    FOR_EACH (const struct lesson_result, lesson, shown)
        add_own_lesson(page, grader, lesson);
    if (lessons->len > FEW_LESSONS) {
        html_add(page, "<section id=\"contents\">\n");
        page_add_contents(page, lessons, shown);
        html_add(page, "</section>\n");
    }
    if (visible_only)
        html_add(page,
                 "<p class=\"quiet small\">Graded on the visible cases only, which carry %g%% of "
                 "the points.</p>\n",
                 grader->course->visible_percent);
    publish(page, status);
}
