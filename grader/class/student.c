/* Saving a student's result, feedback page and files, and making their row. */
#include "class/history.h"

#include "class/sheet.h"
#include "core/base/files.h"

#include <math.h>
#include <stdio.h>

const char *key_of(const json_t *row)
{
    return json_text(json_object_get(row, "student"), "key");
}

double score_in(const json_t *item, const char *member)
{
    return json_is_number(json_object_get(item, member)) ? json_number(item, member) : NAN;
}

/* "error", "missing" (no exercise at all), "review" (there are doubts) or "graded". */
static const char *result_state(const json_t *result)
{
    const json_t *lessons = json_object_get(result, "lessons");
    bool any = false;
    for (size_t i = 0; i < json_array_size(lessons); i++)
        any |= !json_text_is(json_array_get(lessons, i), "status", "missing");
    if (json_find(lessons, "status", "error") || !json_is_number(json_object_get(result, "score")))
        return "error";
    bool doubted = json_array_size(json_object_get(result, "doubts")) > 0 ||
                   (any && *json_text(json_object_get(result, "student"), "unsubmitted"));
    return doubted ? "review" : any ? "graded" : "missing";
}

json_t *pick_members(const json_t *object, const char *names)
{
    json_t *copy = json_object();
    g_auto(GStrv) keys = g_strsplit(names, " ", -1);
    for (char **key = keys; *key; key++)
        json_object_set(copy, *key, json_object_get(object, *key));
    return copy;
}

/* The groups that failed in functions whose mistake has no name. */
static json_t *unexplained_failures(const json_t *lesson)
{
    json_t *names = json_array();
    const json_t *tests = json_object_get(lesson, "tests");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        const json_t *function =
            json_find(json_object_get(lesson, "functions"), "name", json_text(test, "function"));
        if (!json_flag(test, "passed") && json_text_is(function, "status", "failed") &&
            !*json_text(function, "mistake")) {
            json_array_append(names, json_object_get(test, "name"));
            /* One bug fails many groups, so only the first of each function counts. */
            while (
                json_text_is(json_array_get(tests, i + 1), "function", json_text(test, "function")))
                i++;
        }
    }
    return names;
}

static json_t *result_row(const json_t *result)
{
    json_t *row = pick_members(result, "student state score max_score doubts");
    json_t *brief = json_array();
    const json_t *lessons = json_object_get(result, "lessons");
    for (size_t i = 0; i < json_array_size(lessons); i++) {
        const json_t *lesson = json_array_get(lessons, i);
        json_t *cell = pick_members(lesson, "id status score sha256 cases_version note");
        json_auto_t *failures = unexplained_failures(lesson);
        if (json_array_size(failures) > 0)
            json_object_set(cell, "failures", failures);
        if (json_array_size(json_object_get(lesson, "mistakes")) > 0)
            json_object_set(cell, "mistakes", json_object_get(lesson, "mistakes"));
        if (json_text_is(lesson, "status", "error"))
            json_set_text(row, "error", json_text(lesson, "message"));
        json_array_append_new(brief, cell);
    }
    json_object_set_new(row, "lessons", brief);
    return row;
}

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

/* Canvas tells of lateness in its download, Moodle in its worksheet, and Gradescope gives only the
 * time. */
static void describe_student(const struct run *run, json_t *who)
{
    g_autoptr(GDateTime) submitted = run->due ? time_parse(json_text(who, "submitted")) : NULL;
    if (submitted)
        json_object_set_new(who, "late",
                            json_boolean(g_date_time_compare(submitted, run->due) > 0));
    if (run->sheet)
        sheet_describe(run->sheet, who);
}

json_t *student_save(const struct run *run, json_t *result, GBytes *const *files, json_t *earlier)
{
    const char *key = key_of(result);
    describe_student(run, json_object_get(result, "student"));
    json_set_text(result, "assignment", run->assignment ? run->assignment->name : NULL);
    json_set_text(result, "state", result_state(result));
    g_autofree char *page = feedback_page(run, result, files);
    g_autofree char *page_path = run_path(run, "feedback/%s.html", key);
    g_autofree char *result_path = run_path(run, "results/%s.json", key);
    g_autoptr(GError) error = NULL;
    json_t *row = result_row(result);
    bool saved = file_write(page_path, page, &error);
    for (guint i = 0; saved && i < run->lessons->len; i++)
        saved = save_file(run, key, run->lessons->pdata[i], files[i], &error);
    if (saved && (json_equal(result, earlier) || json_write(result_path, result, &error)))
        return row;
    /* The earlier result keeps its history, but must not pass for this run's. */
    json_object_set_new(earlier, "score", json_null());
    json_object_set_new(earlier, "state", json_string("error"));
    if (!earlier || !json_write(result_path, earlier, NULL))
        remove(result_path);
    json_set_text(row, "state", "error");
    json_set_text(row, "error", error->message);
    json_object_set_new(row, "score", json_null());
    return row;
}

json_t *earlier_result(const struct run *run, const char *key)
{
    g_autofree char *path = run_path(run, "results/%s.json", key);
    return json_read(path, NULL);
}
