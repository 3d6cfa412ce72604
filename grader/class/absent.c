/* Students whom an earlier run graded, and whom FROM lacks. It may hold only the late work, so they
 * stay in the class, and are graded again from the files kept in OUT. */
#include "class/class.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/course/term.h"
#include "core/verdict/untyped.h"

struct absentees {
    const struct run *run;
    json_t *keys;
};

/* The keys that have a result in OUT, and no row. */
static json_t *absent_keys(const struct run *run)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(run->rows); i++)
        g_hash_table_add(present, (char *)key_of(json_array_get(run->rows, i)));
    json_t *keys = json_array();
    g_autofree char *folder = run_path(run, "results");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (*name == '.' || !g_str_has_suffix(name, ".json"))
            continue;
        g_autofree char *key = g_strndup(name, strlen(name) - strlen(".json"));
        if (!g_hash_table_contains(present, key))
            json_array_append_new(keys, json_string(key));
    }
    return keys;
}

static json_t *regrade_job(size_t index, void *data)
{
    const struct absentees *absent = data;
    const char *key = json_string_value(json_array_get(absent->keys, index));
    g_autofree char *path = run_path(absent->run, "results/%s.json", key);
    json_auto_t *earlier = json_read(path, NULL);
    return strcmp(key_of(earlier), key) == 0 ? student_regrade(absent->run, earlier) : NULL;
}

static int compare_rows(const void *a, const void *b)
{
    return strcmp(key_of(*(json_t *const *)a), key_of(*(json_t *const *)b));
}

/* Add rows to a run's, so that all are in the order of their keys. */
static void join_rows(struct run *run, json_t *rows)
{
    json_auto_t *unsorted = run->rows;
    json_array_extend(unsorted, rows);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(unsorted); i++)
        g_ptr_array_add(sorted, json_array_get(unsorted, i));
    g_ptr_array_sort(sorted, compare_rows);
    run->rows = json_array();
    for (guint i = 0; i < sorted->len; i++)
        json_array_append(run->rows, sorted->pdata[i]);
}

bool run_keep_absent(struct run *run, GError **error)
{
    json_auto_t *keys = absent_keys(run);
    size_t count = json_array_size(keys);
    if (count == 0)
        return true;
    if (!seed_check(run->grader->course, true, error) ||
        !sandbox_require_confinement(run->grader->sandbox, error))
        return false;
    struct absentees absent = {run, keys};
    json_auto_t *rows = untyped_pool_run(count, regrade_job, NULL, &absent);
    for (size_t i = 0; i < count; i++)
        if (!json_is_object(json_array_get(rows, i)))
            return fail_with(error,
                             "%s/results/%s.json could not be graded again. If it is no "
                             "student's result, move it away.",
                             run->out, json_string_value(json_array_get(keys, i)));
    join_rows(run, rows);
    note_add(run->notes,
             count == 1 ? json_string_value(json_array_get(keys, 0)) : "Earlier students",
             "%zu not in FROM, and graded on the files of an earlier run. To drop a student, "
             "delete their file in %s/results.",
             count, run->out);
    return true;
}
