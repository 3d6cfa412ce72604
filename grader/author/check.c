/* make check-lesson: the proof that a lesson's tests accept what is right and name what is wrong.
 */
#include "author/commands.h"

#include "author/advice.h"
#include "author/generated.h"
#include "author/marks.h"
#include "author/mistakes.h"
#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/edit/solution.h"

#include <stdio.h>

/* What came of checking one lesson. */
struct review {
    GPtrArray *problems, *notes; /* of texts */
    int right, mistakes;         /* how many were tried */
};

static DEFINE_SCHEMA(review_schema, struct review, {"problems", TEXTS_AT(struct review, problems)},
                     {"notes", TEXTS_AT(struct review, notes)},
                     {"right", INT_AT(struct review, right)},
                     {"mistakes", INT_AT(struct review, mistakes)});

struct checker {
    struct grader *grader;
    const GPtrArray *lessons;
    const struct lesson *lesson; /* the one being checked */
    struct review *review;
};

static struct lesson_result *grade_text(const struct checker *checker, const char *source)
{
    g_autoptr(GBytes) file = g_bytes_new(source, strlen(source));
    return grade_file(checker->grader, checker->lesson, file);
}

static void complain(const struct checker *checker, const char *what, const char *should,
                     const struct lesson_result *result)
{
    const struct function_result *function = result_next_function(result);
    const char *mistake = function ? function->mistake : "";
    g_autofree char *message =
        text_indent(function ? function->finding.message : result->finding.message, "    ");
    g_ptr_array_add(checker->review->problems,
                    g_strdup_printf("%s %s, but is %s with %g points%s%s%s\n%s", what, should,
                                    status_names[result->status], result->score,
                                    checker->grader->as_handout ? " in a handout" : "",
                                    *mistake ? ", as " : "", mistake, message));
}

static void check_file(const struct checker *checker, const char *path, enum status status)
{
    g_autofree char *source = file_read(path, NULL);
    g_autorecord struct lesson_result *result = grade_text(checker, source ? source : "");
    bool passing = status == STATUS_PASSED;
    if (result->status != status || result->score != (passing ? result->max_score : 0))
        complain(checker, path, passing ? "should pass" : "should be unfinished and earn nothing",
                 result);
}

static void check_mistakes(const struct checker *checker)
{
    g_autoptr(GPtrArray) mistakes = mistakes_read(checker->lesson, NULL);
    g_autofree char *solution = file_read(checker->lesson->solution, NULL);
    FOR_EACH (const struct mistake, mistake, mistakes) {
        g_autofree char *source = source_with_mistake(solution, mistake, NULL);
        g_autorecord struct lesson_result *result = grade_text(checker, source);
        if (result->status != STATUS_FAILED || result->mistakes->len != 1 ||
            strcmp(result->mistakes->pdata[0], mistake->id) != 0)
            complain(checker, mistake->id, "should fail and be named", result);
    }
    checker->review->mistakes = (int)mistakes->len;
}

static void *check_lesson(size_t index, void *data)
{
    const struct checker *all = data;
    struct grader *grader = all->grader;
    const struct lesson *lesson = all->lessons->pdata[index];
    struct checker checker = {grader, all->lessons, lesson, record_new(&review_schema)};
    g_autoptr(GPtrArray) right = files_matching("solutions/%s/right/*.c", lesson->id);
    check_file(&checker, lesson->stub, STATUS_UNFINISHED);
    check_file(&checker, lesson->solution, STATUS_PASSED);
    /* The other answers and the mistakes were compiled when the tables were checked. */
    grader->keeps_objects = true;
    FOR_EACH (const char, path, right)
        check_file(&checker, path, STATUS_PASSED);

    /* From here on, as a student has it: with the table alone. */
    grader->as_handout = true;
    const struct suite *visible = grader_visible(grader, lesson, NULL);
    for (guint i = 0; visible && visible->helpers->len > 0 && i < right->len; i++)
        check_file(&checker, right->pdata[i], STATUS_PASSED);
    check_mistakes(&checker);
    if (visible) {
        mistakes_note_data(visible, checker.review->notes);
        advice_note(lesson, visible, checker.review->notes);
    }
    checker.review->right = (int)right->len;
    return checker.review;
}

/* Returns whether the lesson is fine. review is NULL if its job died. */
static bool print_review(const struct lesson *lesson, const struct review *review)
{
    if (!review) {
        printf("FAIL  %s: its tree.c crashed\n", lesson->id);
        return false;
    }
    FOR_EACH (const char, note, review->notes)
        printf("note  %s: %s\n", lesson->id, note);
    if (review->problems->len == 0)
        printf("ok    %s: tables current, stub unfinished, solution and %d other answers pass, "
               "%d mistakes named\n",
               lesson->id, review->right, review->mistakes);
    else
        printf("FAIL  %s\n", lesson->id);
    FOR_EACH (const char, problem, review->problems)
        printf("  %s", problem);
    return review->problems->len == 0;
}

int command_check(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    g_autoptr(Marks) marks = lessons ? marks_missing(grader, lessons) : NULL;
    g_autoptr(GPtrArray) files = lessons ? generated_files(grader, lessons, &error) : NULL;
    if (!files)
        return fault(error);
    bool fine = true;
    FOR_EACH (const struct named_text, file, files)
        if (!file_holds(file->name, file->text)) {
            printf("%s is out of date: run `make tables`.\n", file->name);
            fine = false;
        }
    if (!fine)
        return EXIT_WRONG_WORK;
    marks_write(marks);

    grader->uncached = true;
    struct checker all = {.grader = grader, .lessons = lessons};
    g_autoptr(GPtrArray) reviews = pool_collect(lessons->len, check_lesson, &review_schema, &all);
    for (guint i = 0; i < lessons->len; i++)
        fine &= print_review(lessons->pdata[i], reviews->pdata[i]);
    return fine ? EXIT_FINE : EXIT_WRONG_WORK;
}

int command_current(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    g_autoptr(Marks) marks = lessons ? marks_missing(grader, lessons) : NULL;
    g_autoptr(GPtrArray) files =
        marks && marks->lessons->len > 0 ? generated_files(grader, marks->lessons, &error) : NULL;
    FOR_EACH (const struct named_text, file, files)
        if (!error && !file_holds(file->name, file->text))
            (void)fail_with(
                &error, "%s is out of date: run `make tables` first.%s", file->name,
                g_str_has_suffix(file->name, ".c")
                    ? " A stub is made from its solution, so an edit belongs in solutions/."
                    : "");
    if (error)
        return fault(error);
    marks_write(marks);
    return EXIT_FINE;
}
