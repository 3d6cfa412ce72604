#include "verdict/report.h"

#include "base/files.h"
#include "base/text.h"

#include <math.h>
#include <unistd.h>

#define BOLD "1"
#define FAINT "2"
#define RED "1;31"
#define GREEN "1;32"
#define YELLOW "33"
#define CYAN "36"

struct report {
    const struct course *course;
    struct report_style style;
    GString *text;
};

bool report_wants_colour(void)
{
    const char *refused = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refused && *refused) && g_strcmp0(g_getenv("TERM"), "dumb");
}

G_GNUC_PRINTF(3, 4)
static void say(const struct report *report, const char *colour, const char *format, ...)
{
    bool coloured = colour && report->style.colour;
    if (coloured)
        g_string_append_printf(report->text, "\033[%sm", colour);
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(report->text, format, args);
    va_end(args);
    g_string_append(report->text, coloured ? "\033[0m" : "");
}

static void say_block(const struct report *report, const char *colour, const char *text,
                      const char *indent)
{
    g_autofree char *block = text_indent(text, indent);
    say(report, colour, "%s", block);
}

static bool is(const json_t *item, const char *status)
{
    return json_text_is(item, "status", status);
}

static bool is_wrong(const json_t *item)
{
    return is(item, "failed") || is(item, "compile_error");
}

static const json_t *next_among(const json_t *items)
{
    const json_t *open = NULL;
    const json_t *unjudged = NULL;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        if (is_wrong(item))
            return item;
        /* Someone on the short route has begun a later lesson and left earlier ones alone. */
        bool begun = json_flag(item, "attempted") && !json_flag(open, "attempted");
        if (is(item, "unjudged"))
            unjudged = unjudged ? unjudged : item;
        else if (!is(item, "passed") && (!open || begun))
            open = item;
    }
    return open ? open : unjudged;
}

const json_t *report_next_lesson(const json_t *result)
{
    return next_among(json_object_get(result, "lessons"));
}

const json_t *report_next_function(const json_t *lesson)
{
    return next_among(json_object_get(lesson, "functions"));
}

int report_exit_code(const json_t *result, bool strict)
{
    const json_t *next = report_next_lesson(result);
    if (json_find(json_object_get(result, "lessons"), "status", "error"))
        return EXIT_FAULT;
    return next && (strict || is_wrong(next)) ? EXIT_WRONG_WORK : EXIT_FINE;
}

static const struct lesson *lesson_of(const struct report *report, const json_t *result)
{
    return course_lesson(report->course, json_text(result, "id"));
}

static double hundredths(const json_t *item, const char *key)
{
    return round(json_number(item, key) * 100) / 100;
}

static void say_heading(const struct report *report, const char *word, const json_t *lesson,
                        const json_t *item)
{
    say(report, is(item, "unjudged") ? YELLOW : RED, "%s", word);
    say(report, BOLD, " %s", json_text(lesson, *json_text(lesson, "file") ? "file" : "id"));
    if (json_object_get(item, "line"))
        say(report, BOLD, ":%.0f", json_number(item, "line"));
    say(report, NULL, "%s%s\n", *json_text(item, "case") ? ": " : "", json_text(item, "case"));
    say_block(report, NULL, json_text(item, "message"), "  ");
    say(report, NULL, "\n");
}

static void say_function(const struct report *report, const json_t *lesson, const json_t *function)
{
    if (is(function, "failed"))
        say_heading(report, "FAIL", lesson, function);
    if (is(function, "unjudged"))
        say_heading(report, "NOT JUDGED", lesson, function);
    if (*json_text(function, "explanation")) {
        g_autofree char *explanation = text_wrap(json_text(function, "explanation"), 88);
        say_block(report, CYAN, explanation, "  ");
        say(report, NULL, "\n");
    }
    if (*json_text(function, "printed")) {
        say(report, NULL, "  %s printed%s%s:\n", json_text(function, "name"),
            *json_text(function, "case") ? ", on " : "", json_text(function, "case"));
        say_block(report, FAINT, json_text(function, "printed"), "  | ");
        say(report, NULL, "\n");
    }
}

static void say_details(const struct report *report, const json_t *lesson)
{
    if (is(lesson, "compile_error"))
        say_heading(report, "DOES NOT COMPILE", lesson, lesson);
    if (is(lesson, "error")) {
        say_heading(report, "GRADER FAULT", lesson, lesson);
        say(report, NULL, "  This is not your mistake, and the lesson has no score yet.\n\n");
    }
    const json_t *functions = json_object_get(lesson, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++)
        say_function(report, lesson, json_array_get(functions, i));
    if (is(lesson, "failed") && *json_text(lesson, "warnings")) {
        say(report, YELLOW, "  The compiler warned:\n");
        say_block(report, NULL, json_text(lesson, "warnings"), "    ");
        say(report, NULL, "\n");
    }
}

static void say_edited_stub(const struct report *report, const json_t *result)
{
    const struct lesson *lesson = lesson_of(report, result);
    g_autofree char *stub = file_read(lesson->stub, NULL);
    g_autofree char *hash = stub ? text_hash(stub) : NULL;
    if (!hash || !*json_text(result, "stub_sha256") || json_text_is(result, "stub_sha256", hash))
        return;
    say(report, YELLOW, "You have edited %s, but the file that is graded is %s.\n", lesson->stub,
        lesson->exercise);
    if (json_flag(result, "attempted"))
        say(report, NULL, "Both have changes, and both are kept. Copy over what you need.\n\n");
    else
        say(report, NULL, "Nothing is lost. To move your work across:\n  cp %s %s\n\n",
            lesson->stub, lesson->exercise);
}

static void say_note(const struct report *report, const json_t *lesson)
{
    if (*json_text(lesson, "note") && !is(lesson, "missing"))
        say(report, YELLOW, "%s\n%s\n", json_text(lesson, "note"),
            report->style.own_work ? "`make submit` packs only the file that was graded.\n" : "");
}

/* The file for the student to go on with. */
static const char *file_of(const struct report *report, const json_t *result)
{
    return *json_text(result, "file") ? json_text(result, "file")
                                      : lesson_of(report, result)->exercise;
}

static void say_row(const struct report *report, const char *name, int width, const json_t *item)
{
    g_autofree char *score =
        is(item, "error") ? g_strdup("?") : g_strdup_printf("%g", hundredths(item, "score"));
    say(report, NULL, "  %-*s %5s/%-5g ", width, name, score, hundredths(item, "max_score"));
    size_t blanks = json_array_size(json_object_get(item, "blanks"));
    if (is(item, "passed"))
        say(report, GREEN, "passed");
    else if (is(item, "unfinished") && json_object_get(item, "line"))
        say(report, YELLOW, "unfinished: blank on line %.0f", json_number(item, "line"));
    else if (is(item, "unfinished") && blanks)
        say(report, json_flag(item, "attempted") ? YELLOW : FAINT, "unfinished: %zu blank%s left",
            blanks, blanks == 1 ? "" : "s");
    else if (is(item, "unjudged"))
        say(report, YELLOW, "partly not judged here");
    else if (is(item, "missing"))
        say(report, YELLOW, "missing: %s", json_text(item, "message"));
    else
        say(report, is(item, "unfinished") ? YELLOW : RED, "%s",
            is(item, "compile_error") ? "does not compile" : json_text(item, "status"));
    say(report, NULL, "\n");
}

static void say_progress(const struct report *report, const json_t *result)
{
    const json_t *lessons = json_object_get(result, "lessons");
    size_t count = json_array_size(lessons);
    size_t passed = 0;
    bool visible_only = false;
    for (size_t i = 0; i < count; i++) {
        const json_t *lesson = json_array_get(lessons, i);
        say_row(report, json_text(lesson, "id"), 22, lesson);
        passed += is(lesson, "passed");
        visible_only |= json_flag(lesson, "visible_only");
        const json_t *functions = json_object_get(lesson, "functions");
        for (size_t j = 0; count == 1 && j < json_array_size(functions); j++) {
            g_autofree char *name =
                g_strconcat("  ", json_text(json_array_get(functions, j), "name"), NULL);
            say_row(report, name, 22, json_array_get(functions, j));
        }
    }
    say(report, NULL, "\n");
    if (count > 1) {
        g_autofree char *done = g_strnfill(passed, '#');
        g_autofree char *left = g_strnfill(count - passed, '-');
        say(report, BOLD, "[%s%s] %zu of %zu lessons passed", done, left, passed, count);
        if (!json_is_null(json_object_get(result, "score")))
            say(report, BOLD, ", %g of %g points", hundredths(result, "score"),
                hundredths(result, "max_score"));
        say(report, NULL, "\n");
    }
    if (visible_only)
        say(report, NULL,
            "Graded on the visible cases only, which carry %g%% of the points. Your instructor "
            "also "
            "runs hidden ones.\n",
            report->course->visible_percent);
}

static void say_start(const struct report *report, const struct lesson *lesson)
{
    say(report, BOLD, "Next:");
    say(report, NULL,
        " read lessons/%s/README.md,\n      fill in the blanks in %s,\n      then run `make grade "
        "LESSON=%s`, or leave `make watch` running.\n",
        lesson->id, lesson->exercise, lesson->number);
}

static void say_after_pass(const struct report *report, const json_t *lessons)
{
    const struct lesson *last =
        lesson_of(report, json_array_get(lessons, json_array_size(lessons) - 1));
    const GPtrArray *all = report->course->lessons;
    guint at = 0;
    g_ptr_array_find((GPtrArray *)all, last, &at);
    if (json_array_size(lessons) == all->len)
        say(report, GREEN, "Every lesson passes. Well done.\n");
    else if (at + 1 < all->len)
        say_start(report, all->pdata[at + 1]);
    else
        say(report, NULL, "Next: `make grade` shows where you stand in the whole course.\n");
}

static void say_next_step(const struct report *report, const json_t *result)
{
    const json_t *lessons = json_object_get(result, "lessons");
    const json_t *next = report_next_lesson(result);
    const json_t *latest = NULL;
    for (size_t i = 0; i < json_array_size(lessons); i++)
        if (is(json_array_get(lessons, i), "passed"))
            latest = json_array_get(lessons, i);
    const json_t *pictured = *json_text(next, "tree") ? next : latest;
    if (*json_text(pictured, "tree"))
        say(report, NULL, "Tree: build/trees/%s.svg\n", json_text(pictured, "id"));
    if (!report->style.own_work || json_array_size(lessons) == 0)
        return;
    if (latest && !json_flag(next, "attempted") && lesson_of(report, latest)->has_solution)
        say(report, NULL, "Compare yours with the explained solution: %s\n",
            lesson_of(report, latest)->solution);
    if (!next) {
        if (!report->style.moves_on)
            say_after_pass(report, lessons);
        return;
    }

    const struct lesson *lesson = lesson_of(report, next);
    if (is(next, "unfinished") && !json_flag(next, "attempted")) {
        say_start(report, lesson);
        return;
    }
    say(report, BOLD, "Next:");
    if (is(next, "missing"))
        say(report, NULL, " put your file at %s, or start afresh with `make reset LESSON=%s`.\n",
            lesson->exercise, lesson->number);
    else if (is(next, "unjudged"))
        say(report, NULL, " hand it in as it is. Your instructor's grader can judge all of it.\n");
    else if (is(next, "error"))
        say(report, NULL, " try again, and show the message to your instructor if it stays.\n");
    else if (is(next, "compile_error"))
        say(report, NULL, " mend %s, then run `make grade LESSON=%s`.\n", file_of(report, next),
            lesson->number);
    else
        say(report, NULL, " work on %s in %s. Stuck? `make hint LESSON=%s`\n",
            json_text(report_next_function(next), "name"), file_of(report, next), lesson->number);
}

char *report_text(const struct course *course, const json_t *result, struct report_style style)
{
    struct report report = {course, style, g_string_new(NULL)};
    const json_t *lessons = json_object_get(result, "lessons");
    if (json_array_size(lessons) > 1)
        say(&report, BOLD, "%s\n\n", course->title);
    for (size_t i = 0; i < json_array_size(lessons); i++)
        say_details(&report, json_array_get(lessons, i));
    say_progress(&report, result);
    for (size_t i = 0; i < json_array_size(lessons); i++)
        say_note(&report, json_array_get(lessons, i));
    for (size_t i = 0; style.own_work && i < json_array_size(lessons); i++)
        say_edited_stub(&report, json_array_get(lessons, i));
    say_next_step(&report, result);
    return g_string_free(report.text, FALSE);
}
