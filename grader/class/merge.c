/* make class-merge: one class from results that were graded apart. */
#include "class/commands.h"

#include "class/assess.h"
#include "class/history.h"
#include "class/returns.h"
#include "class/save.h"
#include "class/summary.h"
#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/verdict/work_file.h"

#include <math.h>

struct merger {
    struct run *run;
    GPtrArray *notes;
    GTree *paths, *hashes; /* of each student's result, by key */
    GPtrArray *keys;
};

/* A result, with a student whose key is safe in a path. `make grade JSON=` names no student, so
 * there the file's name stands for one. */
static struct student_result *read_result(const char *path, bool *is_result, GError **error)
{
    struct student_result *result = student_result_read(path, is_result, error);
    if (!result)
        return NULL;
    struct student *who = &result->student;
    if (!*who->key) {
        g_autofree char *name = g_path_get_basename(path);
        name[strlen(name) - strlen(".json")] = '\0';
        record_set(&who->key, name);
        record_set(&who->name, name);
        FOR_EACH (const struct lesson_result, lesson, result->total.lessons)
            if (lesson->rivals)
                g_ptr_array_add(result->doubts, g_strdup(lesson->note));
    }
    g_autofree char *key = student_key(who->key);
    record_set(&who->key, key);
    return result;
}

/* Unless told otherwise, the assignment is that of the first result. */
static struct run *open_for(struct grader *grader, const struct settings *settings,
                            const struct student_result *result, GError **error)
{
    if (class_settings.assignment || settings->lesson)
        return run_open(grader, settings->from, class_settings.assignment, settings->lesson, error);
    if (*result->assignment)
        return run_open(grader, settings->from, result->assignment, NULL, error);
    g_autoptr(GString) ids = g_string_new(NULL);
    const GPtrArray *lessons = result->total.lessons;
    FOR_EACH (const struct lesson_result, lesson, lessons)
        g_string_append_printf(ids, "%s ", lesson->id);
    bool all = lessons->len == grader->course->lessons->len;
    return run_open(grader, settings->from, NULL, all ? NULL : ids->str, error);
}

static bool check_lessons(const struct run *run, const struct student_result *result,
                          const char *path, GError **error)
{
    const GPtrArray *lessons = result->total.lessons;
    for (guint i = 0; i < run->lessons->len; i++) {
        const struct lesson *lesson = run->lessons->pdata[i];
        const struct lesson_result *own =
            lessons->len == run->lessons->len ? lessons->pdata[i] : NULL;
        if (!own || strcmp(own->id, lesson->id) != 0)
            return fail_with(error, "%s is for other lessons than the rest.", path);
        if (fabs(own->max_score - lesson->points) > 1e-5)
            return fail_with(error, "%s has %s out of %g points, not %g%s.", path, lesson->id,
                             own->max_score, lesson->points,
                             own->visible_only ? ": it lacks the hidden cases" : "");
    }
    return true;
}

static bool add_result(struct merger *merger, const struct student_result *result, const char *path,
                       GError **error)
{
    const char *key = result->student.key;
    json_auto_t *json = record_to_json(result);
    g_autofree char *text = json_format(json);
    g_autofree char *hash = text_hash(text);
    const char *other = g_tree_lookup(merger->paths, key);
    if (other)
        return strcmp(g_tree_lookup(merger->hashes, key), hash) == 0 ||
               fail_with(error, "%s and %s are different results for %s. Remove one.", other, path,
                         key);
    map_set(merger->paths, key, path);
    map_set(merger->hashes, key, hash);
    g_ptr_array_add(merger->keys, g_strdup(key));
    return check_lessons(merger->run, result, path, error);
}

static bool gather(struct merger *merger, struct grader *grader, const struct settings *settings,
                   GError **error)
{
    if (!settings->from || !class_settings.out)
        return fail_with(error, "Say what to read and where to write: FROM=dir OUT=dir");
    g_autoptr(GPtrArray) names = locate_files(settings->from, error);
    g_autofree char *out = path_typed(class_settings.out);
    /* An OUT that is only a part of FROM holds nothing but what an earlier merge wrote. */
    bool skip_out = !path_is_within(settings->from, out);
    FOR_EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(settings->from, name, NULL);
        bool is_class_file = g_str_has_suffix(path, "/" CLASS_FILE) &&
                             !g_str_has_suffix(path, "/results/" CLASS_FILE);
        if (!g_str_has_suffix(path, ".json") || is_class_file ||
            (skip_out && path_is_within(path, out)))
            continue;
        g_autoptr(GError) problem = NULL;
        bool is_result = false;
        g_autorecord struct student_result *result = read_result(path, &is_result, &problem);
        /* To pass over what may be someone's result would drop them from the class. */
        if (!result && (is_result || strstr(path, "/results/")))
            return fail_with(error, "%s", problem->message);
        if (!result) {
            note_add(merger->notes, name, "Not merged: %s", problem->message);
            continue;
        }
        merger->run = merger->run ? merger->run : open_for(grader, settings, result, error);
        if (!merger->run || !add_result(merger, result, path, error))
            return false;
    }
    const char *first =
        merger->notes->len ? ((const struct note *)merger->notes->pdata[0])->text : "";
    return names &&
           (merger->run || fail_with(error, "Found no result in %s. %s", settings->from, first));
}

/* Whether OUT has a file that is not the one in a result: a mended one, or that of another run. */
static bool out_differs(const struct run *run, const struct student_result *result)
{
    bool differs = false;
    for (guint i = 0; i < run->lessons->len && !differs; i++) {
        g_autorecord struct history *history =
            history_read(run, result->student.key, NULL, run->lessons->pdata[i]);
        const struct lesson_result *lesson = result->total.lessons->pdata[i];
        differs = history->kept && strcmp(lesson->sha256, history->graded) != 0;
    }
    return differs;
}

static char *copy_unless_empty(const char *text)
{
    return *text ? g_strdup(text) : NULL;
}

/* A result's files, as if they had come in a download. */
static GArray *offers_in(const struct student_result *result, const GPtrArray *files)
{
    GArray *offers = offers_new(files->len);
    for (guint i = 0; i < files->len; i++) {
        struct offer *offer = &g_array_index(offers, struct offer, i);
        const struct lesson_result *lesson = result->total.lessons->pdata[i];
        const struct history *history = records_find(result->histories, lesson->id);
        offer->doubt = copy_unless_empty(history               ? history->doubt
                                         : result->doubts->len ? result->doubts->pdata[0]
                                                               : "");
        offer->if_zero = g_strdup(offer->doubt);
        offer->upload = history ? (guint64)json_integer_value(history->upload) : 0;
        offer->modified = history ? history->modified : 0;
        offer->path = copy_unless_empty(lesson->file);
        offer->note = copy_unless_empty(lesson->note);
        offer->failed = !files->pdata[i] && lesson->status != STATUS_MISSING;
        offer->absence =
            g_strdup(offer->failed ? "The result came without its file." : lesson->finding.message);
        offer->file = files->pdata[i] ? g_bytes_ref(files->pdata[i]) : NULL;
        if (offer->file || offer->failed)
            offer->digest = g_strdup(lesson->sha256);
    }
    return offers;
}

static void *merge_job(size_t index, void *data)
{
    const struct merger *merger = data;
    const char *key = merger->keys->pdata[index];
    const char *path = g_tree_lookup(merger->paths, key);
    g_autorecord struct student_result *result = read_result(path, NULL, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    FOR_EACH (const struct lesson, lesson, merger->run->lessons) {
        g_autofree char *copy =
            g_build_filename(folder, "..", "files", key, lesson->id, lesson->file, NULL);
        g_ptr_array_add(files,
                        file_read_bytes(copy, grader_source_limit(merger->run->grader), NULL));
    }
    if (!result)
        return NULL;
    g_autorecord struct student_result *earlier = NULL;
    if (!out_differs(merger->run, result) && student_load(merger->run, key, &earlier, NULL))
        return student_save(merger->run, result, files, earlier);
    if (!may_grade_others(merger->run->grader, NULL))
        return NULL;
    g_autofree char *results = run_path(merger->run, "results");
    g_autoptr(GArray) offers = path_is_within(path, results) ? NULL : offers_in(result, files);
    return student_grade(merger->run, &result->student, offers, result->files);
}

static bool merge(struct merger *merger, GError **error)
{
    struct run *run = merger->run;
    if (!run_claim(run, error) || !returns_withdraw(run, error))
        return false;
    g_ptr_array_extend_and_steal(run->notes, g_steal_pointer(&merger->notes));
    g_ptr_array_sort(merger->keys, compare_texts);
    g_ptr_array_extend_and_steal(run->rows,
                                 pool_collect(merger->keys->len, merge_job, &row_schema, merger));
    guint failed = 0;
    if (g_ptr_array_find(run->rows, NULL, &failed))
        return fail_with(error, "The result of %s could not be merged.",
                         (const char *)merger->keys->pdata[failed]);
    return run_keep_absent(run, error);
}

int command_merge(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GTree) paths = map_new();
    g_autoptr(GTree) hashes = map_new();
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    struct merger merger = {NULL, records_new(), paths, hashes, keys};
    bool merged = gather(&merger, grader, settings, &error) && merge(&merger, &error);
    g_clear_pointer(&merger.notes, g_ptr_array_unref);
    g_autoptr(Run) run = merger.run;
    return merged ? run_finish(run, false) : fault(error);
}
