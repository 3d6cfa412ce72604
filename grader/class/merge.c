/* make class-merge: one class from results that were graded apart. */
#include "class/history.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/course/term.h"
#include "core/verdict/locate.h"
#include "core/verdict/untyped.h"

#include <math.h>

struct merger {
    struct run *run;
    json_t *notes;
    json_t *found;   /* by key: the "path" and "hash" of each student's result */
    GPtrArray *keys; /* in order */
};

/* A result, with a "student" whose key is safe in a path. `make grade JSON=` gives none, so there
 * the file's name stands for the student. */
static json_t *read_result(const char *path, GError **error)
{
    json_auto_t *result = json_read(path, error);
    if (!result || (json_array_size(json_object_get(result, "lessons")) == 0 &&
                    !fail_with(error, "%s: not a result", path)))
        return NULL;
    if (!json_is_object(json_object_get(result, "student"))) {
        g_autofree char *name = g_path_get_basename(path);
        name[strlen(name) - strlen(".json")] = '\0';
        json_t *who = json_pack("{ss sb}", "source", "folder", "late", false);
        json_set_text(who, "key", name);
        json_set_text(who, "name", name);
        json_object_set_new(result, "student", who);
        json_t *doubts = json_array();
        const json_t *lessons = json_object_get(result, "lessons");
        for (size_t i = 0; i < json_array_size(lessons); i++)
            if (json_flag(json_array_get(lessons, i), "rivals"))
                json_array_append(doubts, json_object_get(json_array_get(lessons, i), "note"));
        json_object_set_new(result, "doubts", doubts);
    }
    json_t *who = json_object_get(result, "student");
    g_autofree char *key = roster_key(json_text(who, "key"));
    json_set_text(who, "key", key);
    return json_incref(result);
}

/* Unless told otherwise, the assignment is that of the first result. */
static struct run *open_for(struct grader *grader, const struct settings *settings,
                            const json_t *result, GError **error)
{
    if (class_settings.assignment || settings->lesson)
        return run_open(grader, settings->from, class_settings.assignment, settings->lesson, error);
    if (*json_text(result, "assignment"))
        return run_open(grader, settings->from, json_text(result, "assignment"), NULL, error);
    g_autoptr(GString) ids = g_string_new(NULL);
    const json_t *lessons = json_object_get(result, "lessons");
    for (size_t i = 0; i < json_array_size(lessons); i++)
        g_string_append_printf(ids, "%s ", json_text(json_array_get(lessons, i), "id"));
    bool all = json_array_size(lessons) == grader->course->lessons->len;
    return run_open(grader, settings->from, NULL, all ? NULL : ids->str, error);
}

static bool check_lessons(const struct run *run, const json_t *result, const char *path,
                          GError **error)
{
    const json_t *lessons = json_object_get(result, "lessons");
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        const json_t *own = json_array_get(lessons, i);
        if (json_array_size(lessons) != run->lessons->len || !json_text_is(own, "id", lesson->id))
            return fail_with(error, "%s is for other lessons than the rest.", path);
        if (fabs(json_number(own, "max_score") - lesson->points) > 1e-5)
            return fail_with(error, "%s has %s out of %g points, not %g%s.", path, lesson->id,
                             json_number(own, "max_score"), lesson->points,
                             json_flag(own, "visible_only") ? ": it lacks the hidden cases" : "");
    }
    return true;
}

static bool add_result(struct merger *merger, const json_t *result, const char *path,
                       GError **error)
{
    const char *key = key_of(result);
    g_autofree char *text = json_format(result);
    g_autofree char *hash = text_hash(text);
    const json_t *earlier = json_object_get(merger->found, key);
    if (earlier)
        return json_text_is(earlier, "hash", hash) ||
               fail_with(error, "%s and %s are different results for %s. Remove one.",
                         json_text(earlier, "path"), path, key);
    json_object_set_new(merger->found, key,
                        json_pack("{so ss}", "path", json_string_nocheck(path), "hash", hash));
    g_ptr_array_add(merger->keys, g_strdup(key));
    return check_lessons(merger->run, result, path, error);
}

static bool gather(struct merger *merger, struct grader *grader, const struct settings *settings,
                   GError **error)
{
    if (!settings->from || !class_settings.out)
        return fail_with(error, "Say what to read and where to write: FROM=dir OUT=dir");
    g_autoptr(GPtrArray) names = locate_files(settings->from, error);
    g_autofree char *source = path_resolve(settings->from);
    g_autofree char *typed = path_typed(class_settings.out);
    g_autofree char *target = path_resolve(typed);
    /* An OUT inside FROM holds only what an earlier merge wrote. */
    g_autofree char *own =
        target && g_strcmp0(source, target) ? g_strconcat(target, "/", NULL) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(settings->from, names->pdata[i], NULL);
        g_autofree char *whole = g_build_filename(source, names->pdata[i], NULL);
        bool is_record = g_str_has_suffix(path, "/" RECORD_FILE) &&
                         !g_str_has_suffix(path, "/results/" RECORD_FILE);
        if (!g_str_has_suffix(path, ".json") || is_record ||
            (own && g_str_has_prefix(own, source) && g_str_has_prefix(whole, own)))
            continue;
        g_autoptr(GError) problem = NULL;
        json_auto_t *result = read_result(path, &problem);
        if (!result && strstr(path, "/results/"))
            return fail_with(error, "%s", problem->message);
        if (!result) {
            note_add(merger->notes, names->pdata[i], "Not merged: %s", problem->message);
            continue;
        }
        merger->run = merger->run ? merger->run : open_for(grader, settings, result, error);
        if (!merger->run || !add_result(merger, result, path, error))
            return false;
    }
    const char *first = json_text(json_array_get(merger->notes, 0), "text");
    return names &&
           (merger->run || fail_with(error, "Found no result in %s. %s", settings->from, first));
}

/* Whether OUT has a file that is not the one in a result: a mended one, or that of another run. */
static bool out_differs(const struct run *run, const json_t *result)
{
    bool differs = false;
    for (guint i = 0; i < run->lessons->len && !differs; i++) {
        g_autoptr(History) history =
            history_read(run, key_of(result), NULL, run->lessons->pdata[i]);
        const json_t *lesson = json_array_get(json_object_get(result, "lessons"), i);
        differs = history->kept && !json_text_is(lesson, "sha256", history->graded);
    }
    return differs;
}

/* A result's files, as if they had come in a download. */
static GArray *offers_in(const json_t *result, const GPtrArray *files)
{
    GArray *offers = offers_new(files->len);
    for (guint i = 0; i < files->len; i++) {
        struct offer *offer = &g_array_index(offers, struct offer, i);
        const json_t *lesson = json_array_get(json_object_get(result, "lessons"), i);
        const json_t *history =
            json_object_get(json_object_get(result, "history"), json_text(lesson, "id"));
        const json_t *doubt = history ? json_object_get(history, "doubt")
                                      : json_array_get(json_object_get(result, "doubts"), 0);
        offer->doubt = g_strdup(json_string_value(doubt));
        offer->upload = (guint64)json_integer_value(json_object_get(history, "upload"));
        offer->modified = json_integer_value(json_object_get(history, "modified"));
        offer->path = g_strdup(json_string_value(json_object_get(lesson, "file")));
        offer->note = g_strdup(json_string_value(json_object_get(lesson, "note")));
        offer->failed = !files->pdata[i] && !json_text_is(lesson, "status", "missing");
        offer->absence = g_strdup(offer->failed ? "The result came without its file."
                                                : json_text(lesson, "message"));
        offer->file = files->pdata[i] ? g_bytes_ref(files->pdata[i]) : NULL;
        if (offer->file || offer->failed)
            offer->digest = g_strdup(json_text(lesson, "sha256"));
    }
    return offers;
}

static json_t *merge_job(size_t index, void *data)
{
    const struct merger *merger = data;
    const char *key = merger->keys->pdata[index];
    const char *path = json_text(json_object_get(merger->found, key), "path");
    json_auto_t *result = read_result(path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < merger->run->lessons->len; i++) {
        const struct lesson *lesson = merger->run->lessons->pdata[i];
        g_autofree char *copy =
            g_build_filename(folder, "..", "files", key, lesson->id, lesson->file, NULL);
        g_ptr_array_add(files,
                        file_read_bytes(copy, grader_source_limit(merger->run->grader), NULL));
    }
    if (!result)
        return NULL;
    json_auto_t *earlier = earlier_result(merger->run, key);
    if (!out_differs(merger->run, result))
        return student_save(merger->run, result, (GBytes *const *)files->pdata, earlier);
    const struct grader *grader = merger->run->grader;
    if (!seed_check(grader->course, true, NULL) ||
        !sandbox_require_confinement(grader->sandbox, NULL))
        return NULL;
    g_autofree char *results = run_path(merger->run, "results");
    g_autoptr(GArray) offers = path_is_within(path, results) ? NULL : offers_in(result, files);
    return student_judge(merger->run, json_object_get(result, "student"), offers,
                         json_object_get(result, "files"));
}

static bool merge(struct merger *merger, GError **error)
{
    struct run *run = merger->run;
    if (!run_claim(run, error))
        return false;
    json_array_extend(run->notes, merger->notes);
    g_ptr_array_sort(merger->keys, compare_texts);
    json_decref(run->rows);
    run->rows = untyped_pool_run(merger->keys->len, merge_job, NULL, merger);
    for (guint i = 0; i < merger->keys->len; i++)
        if (!json_is_object(json_array_get(run->rows, i)))
            return fail_with(error, "The result of %s could not be merged.",
                             (const char *)merger->keys->pdata[i]);
    return run_keep_absent(run, error);
}

int command_merge(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    json_auto_t *notes = json_array();
    json_auto_t *found = json_object();
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    struct merger merger = {NULL, notes, found, keys};
    bool merged = gather(&merger, grader, settings, &error) && merge(&merger, &error);
    g_autoptr(Run) run = merger.run;
    return merged ? run_finish(run) : fault(error);
}
