#include "core/verdict/report.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/edit/outline.h"
#include "core/verdict/diagnosis.h"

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

static const struct lesson *lesson_of(const struct report *report,
                                      const struct lesson_result *result)
{
    return course_lesson(report->course, result->id);
}

static void say_finding(const struct report *report, const char *colour, const char *word,
                        const struct lesson_result *lesson, const struct finding *finding)
{
    say(report, colour, "%s", word);
    say(report, BOLD, " %s", *lesson->file ? lesson->file : lesson->id);
    if (finding->line)
        say(report, BOLD, ":%d", finding->line);
    say(report, NULL, "%s%s\n", *finding->case_name ? ": " : "", finding->case_name);
    say_block(report, NULL, finding->message, "  ");
    say(report, NULL, "\n");
}

static void say_function(const struct report *report, const struct lesson_result *lesson,
                         const struct function_result *function)
{
    const struct finding *finding = &function->finding;
    if (function->status == STATUS_FAILED)
        say_finding(report, RED, "FAIL", lesson, finding);
    if (function->status == STATUS_UNJUDGED)
        say_finding(report, YELLOW, "NOT JUDGED", lesson, finding);
    if (*function->explanation) {
        g_autofree char *explanation = text_wrap(function->explanation, 88);
        say_block(report, CYAN, explanation, "  ");
        say(report, NULL, "\n");
    }
    if (*function->credit) {
        g_autofree char *credit = text_wrap(function->credit, 88);
        say_block(report, YELLOW, credit, "  ");
        say(report, NULL, "\n");
    }
    if (*finding->printed) {
        say(report, NULL, "  %s printed%s%s:\n", function->name, *finding->case_name ? ", on " : "",
            finding->case_name);
        say_block(report, FAINT, finding->printed, "  | ");
        say(report, NULL, "\n");
    }
}

static void say_details(const struct report *report, const struct lesson_result *lesson)
{
    if (lesson->status == STATUS_COMPILE_ERROR)
        say_finding(report, RED, "DOES NOT COMPILE", lesson, &lesson->finding);
    if (lesson->status == STATUS_ERROR) {
        say_finding(report, RED, "GRADER FAULT", lesson, &lesson->finding);
        say(report, NULL, "  This is not your mistake, and the lesson has no score yet.\n\n");
    }
    bool chain_told = false;
    FOR_EACH (const struct function_result, function, lesson->functions) {
        say_function(report, lesson, function);
        chain_told |= tells_of_chain(function->explanation);
    }
    g_autofree char *warnings = chain_told
                                    ? text_replace(lesson->warnings, "^.*" CHAIN_WORDS ".*\\n?", "")
                                    : g_strdup(lesson->warnings);
    if (lesson->status == STATUS_FAILED && *warnings) {
        say(report, YELLOW, "The compiler warned:\n");
        say_block(report, NULL, warnings, "  ");
        say(report, NULL, "\n");
    }
}

static char *code_in(const char *path)
{
    g_autofree char *text = file_read(path, NULL);
    return outline_code(text ? text : "");
}

char *report_misplaced_work(const struct lesson *lesson, const struct lesson_result *result)
{
    g_autofree char *stub = file_read(lesson->stub, NULL);
    g_autofree char *hash = stub ? text_hash(stub) : NULL;
    if (hash && *result->stub_sha256 && strcmp(result->stub_sha256, hash) != 0)
        return g_strdup(lesson->stub);
    if (result->status == STATUS_PASSED)
        return NULL;
    g_autoptr(GPtrArray) copies = files_matching("%s.*.bak", lesson->stub);
    for (guint i = copies->len; i-- > 0;) {
        g_autofree char *kept = code_in(copies->pdata[i]);
        g_autofree char *given = code_in(lesson->stub);
        g_autofree char *graded = code_in(result->file);
        if (*kept && strcmp(kept, given) != 0 && strcmp(kept, graded) != 0)
            return g_strdup(copies->pdata[i]);
    }
    return NULL;
}

static void say_misplaced_work(const struct report *report, const struct lesson_result *result)
{
    const struct lesson *lesson = lesson_of(report, result);
    g_autofree char *path = report_misplaced_work(lesson, result);
    if (!path)
        return;
    bool is_copy = strcmp(path, lesson->stub) != 0;
    say(report, YELLOW, "%s %s, but the file that is graded is %s.\n",
        is_copy ? "You have work in" : "You have edited", path, lesson->exercise);
    if (result->attempted || result->status == STATUS_COMPILE_ERROR)
        say(report, NULL, "Both have changes, and both are kept. Copy over what you need%s.\n\n",
            is_copy ? ", then delete the .bak file" : "");
    else
        say(report, NULL, "Nothing is lost. To move your work across:\n  %s %s %s\n\n",
            is_copy ? "mv" : "cp", path, lesson->exercise);
}

/* A row for a lesson or, if it is not NULL, for one of its functions. */
static void say_row(const struct report *report, const struct lesson_result *lesson,
                    const struct function_result *function)
{
    enum status status = function ? function->status : lesson->status;
    g_autofree char *score = points_text(function ? function->score : lesson->score);
    g_autofree char *max_score = points_text(function ? function->max_score : lesson->max_score);
    say(report, NULL, function ? "    %-20s %5s/%-5s " : "  %-22s %5s/%-5s ",
        function ? function->name : lesson->id, score, max_score);
    guint blanks = function ? 0 : lesson->blanks->len;
    if (status == STATUS_PASSED)
        say(report, GREEN, "passed");
    else if (status == STATUS_UNFINISHED && function && function->finding.line)
        say(report, YELLOW, "unfinished: blank on line %d", function->finding.line);
    else if (status == STATUS_UNFINISHED && blanks)
        say(report, lesson->attempted ? YELLOW : FAINT, "unfinished: %u blank%s left", blanks,
            blanks == 1 ? "" : "s");
    else if (status == STATUS_UNJUDGED)
        say(report, YELLOW, "partly not judged here");
    else if (status == STATUS_MISSING)
        say(report, YELLOW, "missing: %s", lesson->finding.message);
    else
        say(report, status == STATUS_UNFINISHED ? YELLOW : RED, "%s",
            status == STATUS_COMPILE_ERROR ? "does not compile" : status_names[status]);
    say(report, NULL, "\n");
}

static void say_progress(const struct report *report, const struct result *result)
{
    guint count = result->lessons->len;
    guint passed = 0;
    bool visible_only = false;
    FOR_EACH (const struct lesson_result, lesson, result->lessons) {
        say_row(report, lesson, NULL);
        passed += lesson->status == STATUS_PASSED;
        visible_only |= lesson->visible_only;
        FOR_EACH (const struct function_result, function, count == 1 ? lesson->functions : NULL)
            say_row(report, lesson, function);
    }
    say(report, NULL, "\n");
    if (count > 1) {
        g_autofree char *done = g_strnfill(passed, '#');
        g_autofree char *left = g_strnfill(count - passed, '-');
        g_autofree char *score = points_text(result->score);
        g_autofree char *max_score = points_text(result->max_score);
        say(report, BOLD, "[%s%s] %u of %u lessons passed", done, left, passed, count);
        if (!isnan(result->score))
            say(report, BOLD, ", %s of %s points", score, max_score);
        say(report, NULL, "\n");
    }
    if (visible_only)
        say(report, NULL,
            "Graded on the visible cases only, which carry %g%% of the points. Your instructor "
            "also runs hidden ones.\n",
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

static void say_after_pass(const struct report *report, const GPtrArray *lessons)
{
    const struct lesson *last = lesson_of(report, lessons->pdata[lessons->len - 1]);
    const GPtrArray *all = report->course->lessons;
    guint at = 0;
    g_ptr_array_find((GPtrArray *)all, last, &at);
    if (lessons->len == all->len)
        say(report, GREEN, "Every lesson passes. Well done.\n");
    else if (at + 1 < all->len)
        say_start(report, all->pdata[at + 1]);
    else
        say(report, NULL, "Next: `make grade` shows where you stand in the whole course.\n");
}

static void say_next_step(const struct report *report, const struct result *result)
{
    const GPtrArray *lessons = result->lessons;
    const struct lesson_result *next = result_next_lesson(result);
    const struct lesson_result *latest = NULL;
    FOR_EACH (const struct lesson_result, lesson, lessons)
        latest = lesson->status == STATUS_PASSED ? lesson : latest;
    const struct lesson_result *pictured = next && *next->tree ? next : latest;
    if (pictured && *pictured->tree)
        say(report, NULL, "Tree: build/trees/%s.svg\n", pictured->id);
    if (!report->style.own_work || lessons->len == 0)
        return;
    if (latest && !(next && next->attempted) && lesson_of(report, latest)->has_solution)
        say(report, NULL, "Compare yours with the explained solution: %s\n",
            lesson_of(report, latest)->solution);
    if (!next) {
        if (!report->style.moves_on)
            say_after_pass(report, lessons);
        return;
    }

    const struct lesson *lesson = lesson_of(report, next);
    if (next->status == STATUS_UNFINISHED && !next->attempted) {
        say_start(report, lesson);
        return;
    }
    const char *file = *next->file ? next->file : lesson->exercise;
    say(report, BOLD, "Next:");
    if (next->status == STATUS_MISSING)
        say(report, NULL, " put your file at %s, or start afresh with `make reset LESSON=%s`.\n",
            lesson->exercise, lesson->number);
    else if (next->status == STATUS_UNJUDGED)
        say(report, NULL, " hand it in as it is. Your instructor's grader can judge all of it.\n");
    else if (next->status == STATUS_ERROR)
        say(report, NULL, " try again, and show the message to your instructor if it stays.\n");
    else if (next->status == STATUS_COMPILE_ERROR)
        say(report, NULL, " mend %s, then run `make grade LESSON=%s`.\n", file, lesson->number);
    else
        say(report, NULL, " work on %s in %s. Stuck? `make hint LESSON=%s`%s\n",
            result_next_function(next)->name, file, lesson->number,
            next->status == STATUS_FAILED ? ",\n      or see its variables change with `make trace`"
                                          : "");
}

char *report_verdict(const struct course *course, const struct result *result,
                     struct report_style style)
{
    struct report report = {course, style, g_string_new(NULL)};
    if (result->lessons->len > 1)
        say(&report, BOLD, "%s\n\n", course->title);
    FOR_EACH (const struct lesson_result, lesson, result->lessons)
        say_details(&report, lesson);
    say_progress(&report, result);
    FOR_EACH (const struct lesson_result, lesson, result->lessons)
        if (*lesson->note && lesson->status != STATUS_MISSING)
            say(&report, YELLOW, "%s\n%s\n", lesson->note,
                style.own_work ? "`make submit` packs only the file that was graded.\n" : "");
    FOR_EACH (const struct lesson_result, lesson, style.own_work ? result->lessons : NULL)
        say_misplaced_work(&report, lesson);
    return g_string_free(report.text, FALSE);
}

/* crowded is whether the verdict ended without an empty line. */
static void say_diagnoses(const struct report *report, const struct lesson_result *lesson,
                          bool crowded)
{
    FOR_EACH (const struct function_result, function, lesson->functions) {
        if (!*function->diagnosis)
            continue;
        bool located = function->suspect_lines->len > 0;
        say(report, NULL, "%s", report->text->len || !crowded ? "" : "\n");
        say(report, CYAN, located ? "WHERE TO LOOK" : "A CLUE");
        say(report, BOLD, " %s", *lesson->file ? lesson->file : lesson->id);
        if (located)
            say(report, BOLD, ":%d", g_array_index(function->suspect_lines, int, 0));
        say(report, NULL, ": %s\n", function->name);
        say_block(report, NULL, function->diagnosis, "  ");
        say(report, NULL, "\n");
    }
}

char *report_advice(const struct course *course, const struct result *result,
                    struct report_style style)
{
    struct report report = {course, style, g_string_new(NULL)};
    FOR_EACH (const struct lesson_result, lesson, result->lessons)
        say_diagnoses(&report, lesson, lesson->visible_only || result->lessons->len > 1);
    say_next_step(&report, result);
    return g_string_free(report.text, FALSE);
}

char *report_text(const struct course *course, const struct result *result,
                  struct report_style style)
{
    g_autofree char *verdict = report_verdict(course, result, style);
    g_autofree char *advice = report_advice(course, result, style);
    return g_strconcat(verdict, advice, NULL);
}
