/* make class, class-one and class-list */
#include "class/commands.h"

#include "class/assess.h"
#include "class/diagnoses.h"
#include "class/progress.h"
#include "class/returns.h"
#include "class/summary.h"
#include "class/table.h"
#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/pack/tables.h"
#include "core/verdict/picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

struct batch {
    struct run *run;
    const GPtrArray *students;
    struct progress progress;
};

static void *grade_job(size_t index, void *data)
{
    const struct batch *batch = data;
    const struct submission *submission = batch->students->pdata[index];
    g_autoptr(GPtrArray) listing = records_new();
    g_autoptr(GArray) offers = offers_find(batch->run, submission, listing);
    return student_grade(batch->run, submission->who, offers, listing);
}

static void job_done(size_t index, void *row, void *data)
{
    struct batch *batch = data;
    const struct submission *submission = batch->students->pdata[index];
    batch->run->rows->pdata[index] =
        row ? row
            : student_fail(batch->run, submission->who,
                           "The process that graded this submission was stopped.");
    progress_advance(&batch->progress);
}

/* Visible cases that were edited count only once `make tables` has run. The check takes seconds,
 * so it is made only for cases that are newer than their table by more than a checkout takes. */
static bool check_tables(const struct run *run, GError **error)
{
    g_autoptr(GPtrArray) edited = g_ptr_array_new();
    FOR_EACH (struct lesson, lesson, run->lessons) {
        g_autofree char *path = lesson_path(lesson, "lessons", "cases.json");
        struct stat cases;
        struct stat table;
        if (lesson->has_solution && stat(path, &cases) == 0 && stat(lesson->table, &table) == 0 &&
            cases.st_mtime > table.st_mtime + 2)
            g_ptr_array_add(edited, lesson);
    }
    return edited->len == 0 || require_current_tables(run->grader, edited, error);
}

/* The cases and plug-ins are loaded first, so that all jobs share them. A run that was interrupted
 * resumes without help, since its verdicts are in the grader's cache. */
static bool grade_students(struct run *run, const GPtrArray *students, GError **error)
{
    struct grader *grader = run->grader;
    if (!may_grade_others(grader, error) || !check_tables(run, error) || !run_claim(run, error) ||
        !returns_withdraw(run, error))
        return false;
    FOR_EACH (const struct lesson, lesson, run->lessons) {
        /* Drawing once loads the lesson's plug-in. */
        free(picture_dot(grader->home, lesson, grader_visible(grader, lesson, NULL), NULL));
        if (!grader_has_hidden(grader, lesson))
            note_add(run->notes, lesson->id,
                     "Graded on the visible cases alone: it has no solution.");
        else if (!grader_hidden(grader, lesson, error))
            return false;
    }
    g_ptr_array_set_size(run->rows, (int)students->len);
#ifdef __GLIBC__
    /* Reading the cases left many small free blocks, which every job would otherwise merge anew. */
    malloc_trim(0);
#endif
    struct batch batch = {run, students, progress_begin("Graded", students->len)};
    pool_run(students->len, grade_job, &row_schema, job_done, &batch);
    return true;
}

static bool check_distinct(const struct run *run, const char *from, GError **error)
{
    g_autofree char *source = path_resolve(from);
    g_autofree char *target = path_resolve(run->out);
    return !source || g_strcmp0(source, target) != 0 ||
           fail_with(error, "FROM and OUT are the same folder. Choose another OUT.");
}

int command_class(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(Run) run =
        run_open(grader, settings->from, class_settings.assignment, settings->lesson, &error);
    g_autoptr(GPtrArray) students =
        run && check_distinct(run, settings->from, &error)
            ? roster_read(grader, settings->from, class_settings.codepage, run->notes, &error)
            : NULL;
    if (students)
        run_follow_renames(run, students);
    bool graded = students && grade_students(run, students, &error) && run_keep_absent(run, &error);
    return graded ? run_finish(run, true) : fault(error);
}

/* The class of a download, cut down to the one student who was asked for. */
static GPtrArray *pick_student(const struct run *run, const char *from, GError **error)
{
    g_autoptr(GPtrArray) students =
        roster_read(run->grader, from, class_settings.codepage, run->notes, error);
    g_autoptr(GPtrArray) people = g_ptr_array_new();
    FOR_EACH (const struct submission, submission, students)
        g_ptr_array_add(people, submission->who);
    int at = students ? student_find(people, class_settings.student, error) : -1;
    if (at < 0)
        return NULL;
    g_ptr_array_remove_range(students, 0, (guint)at);
    g_ptr_array_set_size(students, 1);
    return g_steal_pointer(&students);
}

int command_one(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    const char *from = settings->from;
    g_autoptr(Run) run =
        run_open(grader, from, class_settings.assignment, settings->lesson, &error);
    if (!run || !check_distinct(run, from, &error))
        return fault(error);
    g_autoptr(GPtrArray) students = class_settings.student
                                        ? pick_student(run, from, &error)
                                        : roster_of_one(grader, from, settings->name, &error);
    if (!students || !grade_students(run, students, &error))
        return fault(error);

    const struct row *row = run->rows->pdata[0];
    const char *key = row->student.key;
    if (row->state == STATE_ERROR) {
        (void)fail_with(&error, "%s has no score: %s", key, row->error);
        return fault(error);
    }
    printf("%s: %s of %s, %s\n", key, figure(row->score).text, figure(row->max_score).text,
           state_names[row->state]);
    fflush(stdout);
    diagnoses_add(run);
    return EXIT_FINE;
}

int command_list(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) notes = records_new();
    g_autoptr(GPtrArray) students =
        settings->from || fail_with(&error, "Say where the submissions are: FROM=zip-or-dir")
            ? roster_read(grader, settings->from, class_settings.codepage, notes, &error)
            : NULL;
    if (!students)
        return fault(error);
    FOR_EACH (const struct submission, submission, students)
        puts(submission->who->key);
    FOR_EACH (const struct note, note, notes)
        fprintf(stderr, "%s: %s\n", note->about, note->text);
    return EXIT_FINE;
}
