#include "class/diagnoses.h"

#include "class/marks.h"
#include "class/progress.h"
#include "class/save.h"
#include "class/seal.h"
#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/verdict/diagnosis.h"

struct diagnoses {
    struct run *run;
    GArray *due; /* of guint: positions among the run's rows */
    struct progress progress;
};

static GArray *rows_due(const struct run *run)
{
    GArray *due = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; run->grader->course->diagnosis && i < run->rows->len; i++) {
        const struct row *row = run->rows->pdata[i];
        bool failed = false;
        FOR_EACH (const struct row_lesson, lesson, row->lessons)
            failed |= lesson->status == STATUS_FAILED;
        if (failed && row->state != STATE_ERROR)
            g_array_append_val(due, i);
    }
    return due;
}

guint diagnoses_due(const struct run *run)
{
    g_autoptr(GArray) due = rows_due(run);
    return due->len;
}

/* Returns the student's new row, or NULL if nothing has changed. */
static void *diagnose_student(size_t index, void *data)
{
    const struct diagnoses *diagnoses = data;
    const struct run *run = diagnoses->run;
    const struct row *row = run->rows->pdata[g_array_index(diagnoses->due, guint, index)];
    const char *key = row->student.key;
    g_autofree char *path = run_path(run, "results/%s.json", key);
    g_autofree char *stamp = run_stamp(path);
    g_autorecord struct student_result *result = student_result_read(path, NULL, NULL);
    if (!result || result->total.lessons->len != run->lessons->len)
        return NULL;
    result->is_current = seal_holds(run, result);

    g_autoptr(GPtrArray) files = student_files(run, result);
    for (guint i = 0; i < files->len; i++)
        if (files->pdata[i])
            diagnosis_add(run->grader, files->pdata[i], result->total.lessons->pdata[i]);
    /* The grades are out, so the instructor may already have begun another run. */
    g_autofree char *now = run_stamp(path);
    if (student_result_repeats(result, result) || strcmp(stamp, now) != 0)
        return NULL;
    GError *error = NULL;
    if (student_rewrite(run, result, files, &error))
        return row_new(result);
    fault(error);
    return NULL;
}

static void student_diagnosed(size_t index, void *row, void *data)
{
    struct diagnoses *diagnoses = data;
    void **place = &diagnoses->run->rows->pdata[g_array_index(diagnoses->due, guint, index)];
    if (row) {
        record_free(*place);
        *place = row;
    }
    progress_advance(&diagnoses->progress);
}

void diagnoses_add(struct run *run)
{
    g_autoptr(GArray) due = rows_due(run);
    if (due->len == 0)
        return;
    struct diagnoses diagnoses = {run, due, progress_begin("Diagnosed", due->len)};
    pool_run(due->len, diagnose_student, &row_schema, student_diagnosed, &diagnoses);
}
