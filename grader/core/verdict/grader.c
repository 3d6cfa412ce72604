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

/* The tables are left out, unless they are what is asked for: they are made from the rest. */
static void stamp_matching(GString *stamp, const char *pattern)
{
    g_autoptr(GPtrArray) paths = files_matching("%s", pattern);
    FOR_EACH (const char, path, paths)
        if (strstr(pattern, "tables") || !g_str_has_prefix(path, "data/tables/"))
            file_stamp(stamp, path);
}

/* Whether a lesson runs one of the other's solutions: as a helper, or to make a hidden input. */
static bool runs_solution_of(const struct lesson *lesson, const char *recipes,
                             const struct lesson *other)
{
    FOR_EACH (const struct function, offered, other->functions) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", offered->name);
        if (strstr(recipes, quoted))
            return true;
        FOR_EACH (const struct function, function, lesson->functions)
            if (function_has_helper(function, offered->name))
                return true;
    }
    return false;
}

/* Stamp a lesson's solution, and those that it runs. recipes is the text of its hidden.json, or "".
 */
static void stamp_solutions(GString *stamp, const struct grader *grader,
                            const struct lesson *lesson, const char *recipes)
{
    if (strstr(stamp->str, lesson->solution))
        return;
    file_stamp(stamp, lesson->solution);
    sandbox_stamp(stamp, grader->sandbox, lesson);
    FOR_EACH (const struct lesson, other, grader->course->lessons)
        if (runs_solution_of(lesson, recipes, other))
            stamp_solutions(stamp, grader, other, "");
}

const char *grader_cases_stamp(struct grader *grader, const struct lesson *lesson)
{
    if (g_hash_table_contains(grader->stamps, lesson))
        return g_hash_table_lookup(grader->stamps, lesson);
    g_autoptr(GString) stamp = g_string_new(grader->course->seed);
    g_autofree char *core = g_build_filename(grader->home, "libgrader.a", NULL);
    g_autofree char *hidden = lesson_path(lesson, "solutions", "hidden.json");
    const char *const own[] = {core, "grader/include/harness.h", lesson->table, hidden};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        file_stamp(stamp, own[i]);
    g_autofree char *recipes = file_read(hidden, NULL);
    stamp_solutions(stamp, grader, lesson, recipes ? recipes : "");
    if (recipes && strstr(recipes, "\"figure\""))
        stamp_matching(stamp, "data/tables/*.figures.json");
    if (recipes && strstr(recipes, "\"data\"")) {
        stamp_matching(stamp, "data/*.*");
        stamp_matching(stamp, "data/*/*");
    }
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
