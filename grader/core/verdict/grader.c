#include "core/verdict/grader.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/oracle/oracle.h"

struct grader *grader_open(const char *program, GError **error)
{
    g_autoptr(Grader) grader = g_new0(struct grader, 1);
    grader->suites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, record_free);
    grader->stamps = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *found = g_find_program_in_path(program);
    g_autofree char *path = path_resolve(found ? found : program);
    grader->home = g_canonicalize_filename("../..", path);
    grader->course = course_open(error);
    if (grader->course)
        grader->sandbox = sandbox_new(grader->home, &grader->course->caps, error);
    return grader->sandbox ? g_steal_pointer(&grader) : NULL;
}

void grader_free(struct grader *grader)
{
    g_hash_table_unref(grader->suites);
    g_clear_pointer(&grader->sandbox, sandbox_free);
    g_clear_pointer(&grader->course, course_free);
    g_free(grader->home);
    g_hash_table_unref(grader->stamps);
    g_free(grader);
}

static const struct suite *suite_at(const struct grader *grader, const struct lesson *lesson,
                                    const char *path, GError **error)
{
    struct suite *suite = g_hash_table_lookup(grader->suites, path);
    if (!suite) {
        suite = suite_read(lesson, path, error);
        if (suite)
            g_hash_table_insert(grader->suites, g_strdup(path), suite);
    }
    return suite;
}

const struct suite *grader_visible(struct grader *grader, const struct lesson *lesson,
                                   GError **error)
{
    grader_cases_stamp(grader, lesson);
    return suite_at(grader, lesson, lesson->table, error);
}

bool grader_has_hidden(const struct grader *grader, const struct lesson *lesson)
{
    return lesson->has_solution && !grader->visible_only && !grader->as_handout;
}

const char *grader_cases_stamp(struct grader *grader, const struct lesson *lesson)
{
    if (g_hash_table_contains(grader->stamps, lesson))
        return g_hash_table_lookup(grader->stamps, lesson);
    g_autoptr(GString) stamp = g_string_new(grader->course->seed);
    g_autofree char *core = g_build_filename(grader->home, "libgrader.a", NULL);
    file_stamp(stamp, core);
    file_stamp(stamp, "grader/include/harness.h");
    file_stamp(stamp, lesson->table);
    sandbox_stamp(stamp, grader->sandbox, lesson);
    oracle_stamp(stamp, grader->course, grader->sandbox, lesson);
    char *hash = text_hash(stamp->str);
    g_hash_table_insert(grader->stamps, (void *)lesson, hash);
    return hash;
}

const struct suite *grader_hidden(struct grader *grader, const struct lesson *lesson,
                                  GError **error)
{
    g_autofree char *path = g_strdup_printf("build/cache/hidden/%s-%.32s", lesson->id,
                                            grader_cases_stamp(grader, lesson));
    const struct suite *kept = suite_at(grader, lesson, path, NULL);
    if (kept)
        return kept;
    g_autorecord struct suite *suite =
        oracle_hidden_suite(grader->course, grader->sandbox, lesson, error);
    if (!suite)
        return NULL;
    g_autoptr(GString) file = suite_format(suite, true);
    if (!file_write_bytes(path, file->str, file->len, error))
        return NULL;
    return suite_at(grader, lesson, path, error);
}

size_t grader_source_limit(const struct grader *grader)
{
    return (size_t)(grader->course->caps.source_kb * 1024) + 1;
}

GBytes *grader_read_graded(const struct grader *grader, const struct lesson_result *result)
{
    g_autoptr(GBytes) file = file_read_bytes(result->file, grader_source_limit(grader), NULL);
    g_autofree char *hash = file ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file) : NULL;
    return g_strcmp0(hash, result->sha256) == 0 ? g_steal_pointer(&file) : NULL;
}
