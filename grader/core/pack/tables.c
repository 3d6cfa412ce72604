#include "core/pack/tables.h"

#include <stdio.h>

char *lesson_ids(const GPtrArray *lessons)
{
    GString *ids = g_string_new(NULL);
    FOR_EACH (const struct lesson, lesson, lessons)
        g_string_append_printf(ids, "%s%s", ids->len ? " " : "", lesson->id);
    return g_string_free(ids, FALSE);
}

bool require_current_tables(const struct grader *grader, const GPtrArray *lessons, GError **error)
{
    g_autofree char *author = g_build_filename(grader->home, "bin", "author", NULL);
    g_autofree char *ids = lesson_ids(lessons);
    char *argv[] = {author, "current", "--lesson", ids, NULL};
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, NULL, 0, NULL, NULL, NULL, &complaint, &status, error))
        return false;
    if (status == 0)
        fputs(complaint, stderr);
    return status == 0 ||
           fail_with(error, "%s",
                     *complaint ? g_strchomp(complaint) : "The check of the tables was stopped.");
}
