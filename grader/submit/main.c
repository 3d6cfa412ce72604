/* make submit: pack the exercises, and say what is in the pack. */
#include "base/files.h"
#include "base/text.h"
#include "submit/bundle.h"
#include "verdict/command.h"
#include "verdict/work.h"

#include <math.h>
#include <stdio.h>

static char *out, *assignment;

static char *describe_score(const json_t *result)
{
    if (json_is_null(json_object_get(result, "score")))
        return g_strdup("?");
    return g_strdup_printf("%g/%g", round(json_number(result, "score") * 100) / 100,
                           round(json_number(result, "max_score") * 100) / 100);
}

static char *describe_state(const json_t *result)
{
    size_t blanks = json_array_size(json_object_get(result, "blanks"));
    if (json_text_is(result, "status", "compile_error"))
        return g_strdup("does not compile");
    if (json_text_is(result, "status", "error"))
        return g_strdup("packed, but the grader failed; see `make grade`");
    return g_strdup_printf("%s, %zu blank%s left", json_text(result, "status"), blanks,
                           blanks == 1 ? "" : "s");
}

static void list_lesson(const struct lesson *lesson, const json_t *result)
{
    if (json_text_is(result, "status", "missing")) {
        printf("  %-40s LEFT OUT. %s\n", lesson->exercise, json_text(result, "message"));
    } else {
        g_autofree char *score = describe_score(result);
        g_autofree char *state = describe_state(result);
        printf("  %-40s %7s  %s\n", lesson->exercise, score, state);
    }
    if (*json_text(result, "note") && !json_text_is(result, "status", "missing"))
        printf("    %s The zip has only the file that was graded.\n", json_text(result, "note"));
    g_autofree char *stub = file_read(lesson->stub, NULL);
    g_autofree char *hash = stub ? text_hash(stub) : NULL;
    if (hash && *json_text(result, "stub_sha256") && !json_text_is(result, "stub_sha256", hash))
        printf("    You have edited %s, which is NOT in the zip. `make grade` says what to do.\n",
               lesson->stub);
}

/* Work that fails is packed all the same, and so is work that the grader could not grade. */
static bool pack_work(const GPtrArray *lessons, const json_t *results, const char *zip,
                      GError **error)
{
    g_autoptr(GTree) bundle = bundle_new();
    for (guint i = 0; i < lessons->len; i++) {
        const struct lesson *lesson = lessons->pdata[i];
        const json_t *result = json_array_get(results, i);
        const char *file = json_text(result, "file");
        if (!json_text_is(result, "status", "missing") &&
            !bundle_add_file(bundle, lesson->exercise, *file ? file : lesson->exercise, error))
            return false;
    }
    if (g_tree_nnodes(bundle) == 0)
        return fail_with(error, "There is nothing to pack: exercises/ has none of these lessons.");
    return bundle_write_zip(bundle, zip, error);
}

static int command_submit(struct grader *grader, const struct settings *settings)
{
    GError *error = NULL;
    g_autofree char *zip = path_typed(out ? out : "build/submission.zip");
    g_autoptr(GPtrArray) lessons =
        course_choose(grader->course, assignment, settings->lesson, NULL, &error);
    grader->visible_only = true;
    json_auto_t *whole = lessons ? grade_work(grader, lessons, NULL, &error) : NULL;
    const json_t *results = json_object_get(whole, "lessons");
    if (!whole || !pack_work(lessons, results, zip, &error))
        return fault(error);

    for (guint i = 0; i < lessons->len; i++)
        list_lesson(lessons->pdata[i], json_array_get(results, i));
    g_autofree char *score = describe_score(whole);
    printf("\nVisible score: %s. The visible cases carry %g%% of the points.\n"
           "Wrote %s. Nothing has been sent: hand that file in as your instructor asks.\n",
           score, grader->course->visible_percent, zip);
    return EXIT_FINE;
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {{"submit", command_submit}, {NULL, NULL}};
    static const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The zip to write", "FILE"},
        {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &assignment, "Pack only its lessons", "NAME"},
        {0},
    };
    return command_main(argc, argv, commands, options);
}
