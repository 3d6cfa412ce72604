/* The program behind make quiz, and the quizzes' part of make check-lesson. */
#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/course/term.h"
#include "core/oracle/column.h"
#include "core/oracle/texts.h"
#include "core/pack/bundle.h"
#include "core/pack/place.h"
#include "core/verdict/command.h"
#include "core/verdict/grader.h"
#include "quiz/draw.h"
#include "quiz/formats.h"

#include <stdio.h>

#define STYLE_FILE "grader/quiz/quiz.css"

/* A share of the usual versions that a blind rule does not reach by luck. */
#define GUESSABLE 0.5

enum {
    USUAL_VERSIONS = 30,
    MAX_VERSIONS = 1000,
    CODE_LENGTH = 6,
    SCARCE = 150 /* draws for each version; some seeds would then find none */
};

static struct {
    char *out, *assignment, *versions, *seed;
} options;

/* A lesson's questions, as a job of the pool hands them back. */
struct drawn {
    GPtrArray *banks;
    char *problem;
};

static DEFINE_SCHEMA(drawn_schema, struct drawn,
                     {"banks", RECORDS_AT(struct drawn, banks, bank_schema)},
                     {"problem", TEXT_AT(struct drawn, problem)});

struct order {
    const struct grader *grader;
    const GPtrArray *lessons;
    const char *seed;
    guint versions;
};

static void *draw_lesson(size_t index, void *data)
{
    const struct order *order = data;
    const struct lesson *lesson = order->lessons->pdata[index];
    g_autoptr(Solver) solver = solver_new(order->grader->course, order->grader->sandbox);
    g_autoptr(GPtrArray) figures = figures_read_all();
    g_autoptr(GHashTable) columns = columns_new();
    struct generator generator = {
        .solver = solver, .figures = figures, .columns = columns, .for_table = true};
    struct drawn *drawn = record_new(&drawn_schema);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) questions = questions_read(lesson, &error);
    FOR_EACH (const struct question, question, questions) {
        struct bank *bank =
            bank_draw(&generator, lesson, question, order->seed, order->versions, &error);
        if (!bank)
            break;
        g_ptr_array_add(drawn->banks, bank);
    }
    record_set(&drawn->problem, error ? error->message : NULL);
    return drawn;
}

/* A struct drawn for each lesson; NULL on failure. */
static GPtrArray *draw_lessons(struct order *order, GError **error)
{
    if (!sandbox_prepare(order->grader->sandbox, error))
        return NULL;
    g_autoptr(GPtrArray) all = pool_collect(order->lessons->len, draw_lesson, &drawn_schema, order);
    for (guint i = 0; i < all->len; i++)
        if (!all->pdata[i]) {
            (void)fail_with(error, "The process that drew the questions of %s died.",
                            ((const struct lesson *)order->lessons->pdata[i])->id);
            return NULL;
        }
    return g_steal_pointer(&all);
}

/* The private seed is always part of it, since students could guess a SEED. So are the lessons, so
 * that a final does not repeat the numbers of a week's quiz. */
static char *quiz_seed(const struct course *course, const GPtrArray *lessons, GError **error)
{
    if (!seed_check(course, true, error))
        return NULL;
    g_autofree char *secret = g_file_test(PRIVATE_SEED_FILE, G_FILE_TEST_EXISTS)
                                  ? g_strdup(course->seed)
                                  : seed_make(error);
    if (!secret)
        return NULL;
    GString *seed = g_string_new(secret);
    FOR_EACH (const struct lesson, lesson, lessons)
        g_string_append_printf(seed, " %s", lesson->id);
    g_string_append_printf(seed, "\n%s", options.seed ? options.seed : "");
    return g_string_free(seed, FALSE);
}

/* It is made of what students see, and so tells them nothing. */
static char *quiz_code(const GPtrArray *banks)
{
    g_autoptr(GString) seen = g_string_new(NULL);
    FOR_EACH (const struct bank, bank, banks) {
        const struct item *first = bank->items->pdata[0];
        g_string_append(seen, first->stem);
        FOR_EACH (const struct choice, choice, first->choices)
            g_string_append(seen, choice->text);
    }
    g_autofree char *hash = text_hash(seen->str);
    return g_strndup(hash, CODE_LENGTH);
}

static bool write_in(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write(path, text, error);
}

/* The sheets of the quiz that was here before may already have been printed. */
static bool keep_old_key(const char *folder, const char *key, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "key.html", NULL);
    g_autofree char *old = file_read(path, NULL);
    if (!old || strcmp(old, key) == 0)
        return true;
    g_autofree char *copy = file_keep_copy(path, error);
    if (copy)
        printf("The key that was there is kept as %s.\n", copy);
    return copy != NULL;
}

static bool write_quiz(const struct quiz *quiz, const char *folder, GError **error)
{
    g_autofree char *style = file_read(STYLE_FILE, error);
    if (!style)
        return false;
    g_autofree char *key = quiz_key(quiz, style);
    g_autofree char *sheets = quiz_sheets(quiz, style);
    g_autofree char *moodle = quiz_moodle(quiz);
    g_autoptr(GTree) qti = quiz_qti(quiz);
    g_autofree char *zip = g_build_filename(folder, "qti.zip", NULL);
    if (!keep_old_key(folder, key, error) || !write_in(folder, "key.html", key, error) ||
        !write_in(folder, "quiz.html", sheets, error) ||
        !write_in(folder, "moodle.xml", moodle, error) || !bundle_write_zip(qti, zip, error))
        return false;
    guint count = quiz->banks->len;
    printf("Wrote quiz %s to %s: %u question%s in %u version%s.\n"
           "  quiz.html   Print it one-sided; each version starts a page\n"
           "  key.html    The answers, and the mistake behind each wrong option\n"
           "  moodle.xml  Import it into Moodle's question bank, and add a random question from "
           "each category\n"
           "  qti.zip     Import it into Canvas as a QTI .zip file\n"
           "All but quiz.html hold the answers.\n",
           quiz->code, folder, count, count == 1 ? "" : "s", quiz->versions,
           quiz->versions == 1 ? "" : "s");
    g_autofree char *warning = quiz_warning(quiz);
    if (warning)
        puts(warning);
    return true;
}

/* The banks of all the lessons, which stay theirs; NULL on failure. */
static GPtrArray *gather_banks(const GPtrArray *lessons, const GPtrArray *all, GError **error)
{
    g_autoptr(GPtrArray) banks = g_ptr_array_new();
    for (guint i = 0; i < lessons->len; i++) {
        const struct drawn *drawn = all->pdata[i];
        if (*drawn->problem) {
            (void)fail_with(error, "%s", drawn->problem);
            return NULL;
        }
        if (drawn->banks->len == 0)
            printf("note  %s has no questions; they would be in its " QUIZ_FILE ".\n",
                   ((const struct lesson *)lessons->pdata[i])->id);
        g_ptr_array_extend(banks, drawn->banks, NULL, NULL);
    }
    if (banks->len == 0)
        (void)fail_with(error, "There is nothing to ask. docs/writing-a-lesson.md says how to add "
                               "questions to a lesson.");
    return banks->len ? g_steal_pointer(&banks) : NULL;
}

static char *quiz_title(const struct course *course, const struct assignment *assignment)
{
    g_autofree char *title = assignment ? g_strdup_printf("%s: %s", course->title, assignment->name)
                                        : g_strdup(course->title);
    return text_safe(title);
}

static bool make_quiz(const struct grader *grader, const char *words, GError **error)
{
    guint64 versions = USUAL_VERSIONS;
    if (!options.out)
        return fail_with(error, "Say where the quiz goes: make quiz OUT=../quiz LESSON=01-03");
    if (options.versions &&
        !g_ascii_string_to_unsigned(options.versions, 10, 1, MAX_VERSIONS, &versions, NULL))
        return fail_with(error, "VERSIONS must be a whole number from 1 to %d.", MAX_VERSIONS);
    g_autofree char *folder = path_typed(options.out);
    const struct assignment *assignment = NULL;
    g_autoptr(GPtrArray) lessons =
        course_choose(grader->course, options.assignment, words, &assignment, error);
    if (!lessons || !require_private_place(folder, "a quiz's answers", error))
        return false;

    g_autofree char *seed = quiz_seed(grader->course, lessons, error);
    struct order order = {grader, lessons, seed, (guint)versions};
    g_autoptr(GPtrArray) drawn = seed ? draw_lessons(&order, error) : NULL;
    g_autoptr(GPtrArray) banks = drawn ? gather_banks(lessons, drawn, error) : NULL;
    if (!banks)
        return false;
    g_autofree char *title = quiz_title(grader->course, assignment);
    g_autofree char *code = quiz_code(banks);
    return write_quiz(&(struct quiz){title, code, seed, banks, order.versions}, folder, error);
}

static int command_write(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    return make_quiz(grader, settings->lesson, &error) ? EXIT_FINE : fault(error);
}

/* Returns whether the lesson's questions are fine. */
static bool print_drawn(const struct lesson *lesson, const struct drawn *drawn)
{
    FOR_EACH (const struct bank, bank, drawn->banks) {
        if (bank->draws > SCARCE * USUAL_VERSIONS)
            printf("note  %s: only one draw in %d can be asked; vary its inputs more, or list more "
                   "mistakes\n",
                   bank->name, bank->draws / USUAL_VERSIONS);
        if (bank->guessed > GUESSABLE)
            printf("note  %s: ranking the options by %s finds the answer in %.0f%% of versions; "
                   "give it more mistakes that differ in this\n",
                   bank->name, bank->guessed_by, 100 * bank->guessed);
    }
    if (*drawn->problem)
        printf("FAIL  %s\n", drawn->problem);
    else if (drawn->banks->len)
        printf("ok    %s: each quiz question comes in %d versions\n", lesson->id, USUAL_VERSIONS);
    return !*drawn->problem;
}

static int command_check(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) lessons = course_select(grader->course, settings->lesson, &error);
    struct order order = {grader, lessons, "a check", USUAL_VERSIONS};
    g_autoptr(GPtrArray) drawn = lessons ? draw_lessons(&order, &error) : NULL;
    if (!drawn)
        return fault(error);
    bool fine = true;
    for (guint i = 0; i < lessons->len; i++)
        fine &= print_drawn(lessons->pdata[i], drawn->pdata[i]);
    return fine ? EXIT_FINE : EXIT_WRONG_WORK;
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"write", command_write},
        {"check", command_check},
        {NULL, NULL},
    };
    static const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options.out, "Where to write", "FOLDER"},
        {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &options.assignment, "Its lessons", "NAME"},
        {"versions", 0, 0, G_OPTION_ARG_FILENAME, &options.versions, "How many", "COUNT"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options.seed, "Draw another quiz", "TEXT"},
        {0},
    };
    return command_main(argc, argv, commands, entries);
}
