#include "class/save.h"

#include "class/describe.h"
#include "class/marks.h"
#include "class/moment.h"
#include "class/page.h"
#include "class/seal.h"
#include "core/base/files.h"

#include <math.h>
#include <stdio.h>

/* Put a file, which may be NULL, in its place under files/. */
static bool save_file(const struct run *run, const char *key, const struct lesson *lesson,
                      GBytes *file, GError **error)
{
    g_autofree char *path = run_path(run, "files/%s/%s/%s", key, lesson->id, lesson->file);
    g_autoptr(GBytes) kept = file_read_bytes(path, grader_source_limit(run->grader), NULL);
    if (kept && file && g_bytes_equal(kept, file))
        return true;
    if (kept) {
        g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, kept);
        g_autofree char *copy = run_path(run, "replaced/%s/%s/%.12s.c", key, lesson->id, hash);
        if (!file_copy(path, copy, error))
            return false;
    }
    if (file)
        return file_write_bytes(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error);
    remove(path);
    return true;
}

/* Canvas tells of lateness in its download, and Moodle in its worksheet. The other services give
 * only the time. */
static void describe_student(const struct run *run, struct student *who)
{
    GDateTime *due = run->deadline.due;
    if (run->sheet)
        sheet_describe(run->sheet, who);
    g_autoptr(GDateTime) submitted =
        due && who->source != FROM_MOODLE
            ? moment_parse(who->submitted, (struct assumed){.zone = g_date_time_get_timezone(due)},
                           NULL)
            : NULL;
    if (submitted)
        who->late = g_date_time_to_unix(submitted) > g_date_time_to_unix(due);
}

/* When the latest of a result's files was packed in a Moodle download, or 0. */
static double downloaded_at(const struct student_result *result)
{
    double latest = 0;
    FOR_EACH (const struct history, history, result->histories)
        latest = MAX(latest, history->modified);
    return latest;
}

/* Whether the worksheet's time has moved on since the last run, and the work has not. */
static bool lags_behind(const struct student_result *result, const struct student_result *earlier)
{
    const struct student *was = earlier ? &earlier->student : NULL;
    bool lags = was && was->source == FROM_MOODLE && *was->submitted && !*was->unsubmitted &&
                strcmp(result->student.submitted, was->submitted) > 0 &&
                downloaded_at(result) <= downloaded_at(earlier);
    FOR_EACH (const struct history, history, lags ? result->histories : NULL) {
        const struct history *old = records_find(earlier->histories, history->lesson);
        lags &= old && strcmp(old->graded, history->graded) == 0;
    }
    return lags;
}

/* Doubt a Moodle download that is older than the submission which the worksheet tells of. */
static void check_download_age(const struct sheet *sheet, struct student_result *result,
                               const struct student_result *earlier)
{
    static const char doubt[] = "The worksheet dates the submission later than the download. "
                                "Download the submissions again.";
    const double zones = 26 * 3600; /* neither time has a zone, and none are further apart */
    struct student *who = &result->student;
    double downloaded = downloaded_at(result);
    bool mended = false;
    FOR_EACH (const struct history, history, result->histories)
        mended |= history->mended;
    bool lags = !mended && lags_behind(result, earlier);
    if (lags) {
        who->late = earlier->student.late;
        record_set(&who->submitted, earlier->student.submitted);
        record_set(&who->status, earlier->student.status);
    }
    bool is_old =
        downloaded > 0 && !mended && (double)sheet_submission_time(sheet, who) > downloaded + zones;
    if ((lags || is_old) &&
        !g_ptr_array_find_with_equal_func(result->doubts, doubt, g_str_equal, NULL))
        g_ptr_array_add(result->doubts, g_strdup(doubt));
}

/* Note in a result what its row comes to, and return that. */
static struct row *conclude(struct student_result *result)
{
    struct row *row = row_new(result);
    result->state = row->state;
    result->final_score = row->score;
    return row;
}

struct row *student_save(const struct run *run, struct student_result *result,
                         const GPtrArray *files, const struct student_result *earlier)
{
    const char *key = result->student.key;
    describe_student(run, &result->student);
    if (run->sheet)
        check_download_age(run->sheet, result, earlier);
    if (run->assignment)
        record_set(&result->assignment, run->assignment->name);
    /* The page keeps its adjustments until run_adjust has looked at them again. */
    if (earlier)
        standing_assign(&result->standing, &earlier->standing);
    struct row *row = conclude(result);
    bool repeats = earlier && student_result_repeats(result, earlier);
    bool whole = false;
    g_autofree char *page =
        repeats && earlier->is_current ? NULL : feedback_page(run, result, files, &whole);
    g_autofree char *page_path = run_path(run, "feedback/%s.html", key);
    g_autofree char *result_path = run_path(run, "results/%s.json", key);
    g_autoptr(GError) error = NULL;

    bool saved = !page || file_write(page_path, page, &error);
    for (guint i = 0; saved && i < run->lessons->len; i++)
        saved = save_file(run, key, run->lessons->pdata[i], files->pdata[i], &error);
    saved = saved && (repeats || record_write(result, result_path, &error));
    if (saved && whole && result->is_current)
        seal_write(run, result);
    if (saved)
        return row;
    /* The earlier result keeps its history, but must not pass for this run's. */
    g_autorecord struct student_result *stale =
        earlier ? record_from_json(&student_result_schema, earlier->as_read, NULL) : NULL;
    if (stale) {
        stale->total.score = NAN;
        stale->final_score = NAN;
        stale->state = STATE_ERROR;
    }
    if (!stale || !record_write(stale, result_path, NULL))
        remove(result_path);
    row->state = STATE_ERROR;
    row->score = NAN;
    record_set(&row->error, error->message);
    return row;
}

GBytes *student_file(const struct run *run, const char *key, const struct lesson *lesson,
                     const char *sha256)
{
    g_autofree char *path = run_path(run, "files/%s/%s/%s", key, lesson->id, lesson->file);
    g_autoptr(GBytes) file = file_read_bytes(path, grader_source_limit(run->grader), NULL);
    g_autofree char *hash = file ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file) : NULL;
    return g_strcmp0(hash, sha256) == 0 ? g_steal_pointer(&file) : NULL;
}

GPtrArray *student_files(const struct run *run, const struct student_result *result)
{
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    FOR_EACH (const struct lesson_result, verdict, result->total.lessons) {
        const struct lesson *lesson = course_lesson(run->grader->course, verdict->id);
        g_ptr_array_add(
            files, lesson ? student_file(run, result->student.key, lesson, verdict->sha256) : NULL);
    }
    return files;
}

bool student_rewrite(const struct run *run, struct student_result *result, const GPtrArray *files,
                     GError **error)
{
    record_free(conclude(result));
    bool whole = false;
    g_autofree char *page = feedback_page(run, result, files, &whole);
    g_autofree char *page_path = run_path(run, "feedback/%s.html", result->student.key);
    g_autofree char *result_path = run_path(run, "results/%s.json", result->student.key);
    bool saved = file_write(page_path, page, error) && record_write(result, result_path, error);
    if (saved && whole && result->is_current)
        seal_write(run, result);
    return saved;
}

bool student_load(const struct run *run, const char *key, struct student_result **earlier,
                  GError **error)
{
    g_autofree char *path = run_path(run, "results/%s.json", key);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    *earlier = exists ? student_result_read(path, NULL, error) : NULL;
    return *earlier || !exists;
}
