/* One exercise file, from its bytes to its result. */
#include "verdict/grader.h"

#include "base/files.h"
#include "base/text.h"
#include "sandbox/glue.h"
#include "sandbox/solver.h"
#include "verdict/control.h"
#include "verdict/explain.h"
#include "verdict/picture.h"
#include "verdict/score.h"

json_t *result_without_work(const struct grader *grader, const struct lesson *lesson,
                            const char *status, const char *message)
{
    bool whole = grader_has_hidden(grader, lesson);
    double points = lesson->points * (whole ? 1 : grader->course->visible_percent / 100);
    json_t *result = json_pack(
        "{ss ss ss so so sb s[] s[] s[]}", "id", lesson->id, "title", lesson->title, "status",
        status, "score", strcmp(status, "error") ? json_integer(0) : json_null(), "max_score",
        points_json(points), "visible_only", !whole, "mistakes", "functions", "tests");
    json_set_text(result, "message", message);
    return result;
}

json_t *result_total(json_t *lessons)
{
    double score = 0;
    double max_score = 0;
    for (size_t i = 0; i < json_array_size(lessons); i++) {
        score += json_number(json_array_get(lessons, i), "score");
        max_score += json_number(json_array_get(lessons, i), "max_score");
    }
    bool known = !json_find(lessons, "status", "error");
    return json_pack("{si so so sO}", "format", FILE_FORMAT, "score",
                     known ? points_json(score) : json_null(), "max_score", points_json(max_score),
                     "lessons", lessons);
}

/* Why a file cannot be C at all; NULL if it may be. */
static char *refusal(const struct grader *grader, GBytes *file, const GString *source)
{
    if (g_bytes_get_size(file) >= grader_source_limit(grader))
        return g_strdup_printf("The file is larger than the limit of %g KB.",
                               grader->course->caps.source_kb);
    if (strlen(source->str) != source->len || g_str_has_prefix(source->str, "{\\rtf") ||
        g_str_has_prefix(source->str, "%PDF"))
        return g_strdup("The file is not plain text. Save it from a code editor, as UTF-8.");
    return NULL;
}

/* Record a compile error, unless it is the machine's. */
static bool blame_compile_error(struct grader *grader, const struct program *program,
                                const struct suite *visible, json_t *result, GError **error)
{
    int line;
    g_autofree char *message = explain_compile_error(grader->course, program->lesson,
                                                     program->source, program->diagnostics, &line);
    if (!control_compile(grader->sandbox, program, line, visible, error))
        return false;
    json_set_text(result, "message", message);
    if (line)
        json_object_set_new(result, "line", json_integer(line));
    return true;
}

static void describe_program(const struct program *program, json_t *result)
{
    json_t *blanks = json_array();
    for (guint i = 0; i < program->blanks->len; i++)
        json_array_append_new(blanks, json_integer(g_array_index(program->blanks, int, i)));
    json_object_set_new(result, "blanks", blanks);
    g_autofree char *warnings =
        explain_warnings(program->lesson, program->diagnostics, program->blanks->len > 0);
    json_set_text(result, "warnings", warnings);
}

static bool has_solutions(const struct grader *grader, const struct lesson *lesson)
{
    return lesson->has_solution && !grader->as_handout;
}

/* Compile and run. Everything else that is needed is made ready while the compiler works. */
static bool examine(struct grader *grader, const struct lesson *lesson, const GString *source,
                    json_t *result, GError **error)
{
    g_autoptr(Program) program =
        program_start(grader->sandbox, lesson, source, BUILD_CHECKED, error);
    const struct suite *visible = program ? grader_visible(grader, lesson, error) : NULL;
    bool has_hidden = grader_has_hidden(grader, lesson);
    const struct suite *hidden =
        visible && has_hidden ? grader_hidden(grader, lesson, error) : NULL;
    if (!visible || (has_hidden && !hidden))
        return false;
    g_autoptr(Solver) solver = solver_new(grader->course, grader->sandbox);
    struct helpers helpers =
        has_solutions(grader, lesson) ? solver_helpers(solver) : recorded_helpers(visible);
    g_autoptr(Runner) runner = runner_new(program, true, &helpers, error);
    if (!runner || !program_finish(program, error))
        return false;

    const char *stub = json_text(visible->about, "stub");
    g_autofree char *stub_hash = text_hash(stub);
    json_set_text(result, "stub_sha256", stub_hash);
    json_object_set_new(result, "attempted", json_boolean(strcmp(source->str, stub) != 0));
    json_object_set_new(result, "cases_version",
                        json_sprintf("%s%s%s", json_text(visible->about, "version"),
                                     hidden ? "-" : "",
                                     hidden ? json_text(hidden->about, "version") : ""));
    if (!program->compiled)
        return blame_compile_error(grader, program, visible, result, error);

    /* The hidden cases come last and their prints are dropped, so nothing of them can be shown. */
    g_autoptr(Trial) seen = trial_run(runner, visible, false, NULL, error);
    runner->keep_prints = false;
    g_autoptr(Trial) unseen = seen && hidden ? trial_run(runner, hidden, true, seen, error) : NULL;
    runner_dismiss(runner);
    if (!seen || (hidden && !unseen) || !control_run(grader->sandbox, program, seen, unseen, error))
        return false;
    score_lesson(result, grader->course, program, seen, unseen);
    describe_program(program, result);
    if (json_flag(result, "attempted")) {
        g_autofree char *dot = picture_dot(grader->home, lesson, visible, seen->outcomes);
        json_object_set_new(result, "tree", json_string(dot));
    }
    return true;
}

/* Where the verdict is kept: under a hash of all that makes it. */
static char *cache_path(struct grader *grader, const struct lesson *lesson, const char *file_hash)
{
    g_autoptr(GString) stamp = g_string_new(file_hash);
    g_autofree char *plugin = picture_plugin(grader->home, lesson);
    g_string_append_printf(stamp, " %s %d %d\n", grader_secrets_stamp(grader),
                           grader_has_hidden(grader, lesson), has_solutions(grader, lesson));
    glue_stamp(stamp, grader->sandbox, lesson);
    /* The settings as they were read, since their file may have been edited since. */
    const struct caps *caps = &grader->course->caps;
    g_string_append_printf(stamp, "%a %a %a %a %a %a %a\n", lesson->points,
                           grader->course->visible_percent, caps->call_ms, caps->memory_mb,
                           caps->output_kb, caps->source_kb, caps->compile_seconds);
    file_stamp(stamp, plugin);
    g_autofree char *hash = text_hash(stamp->str);
    return g_strdup_printf("build/cache/verdicts/%.2s/%.38s.json", hash, hash + 2);
}

static json_t *grade_afresh(struct grader *grader, const struct lesson *lesson, GBytes *file)
{
    g_autoptr(GString) source = text_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    g_autofree char *refused = refusal(grader, file, source);
    g_autoptr(GError) error = NULL;
    json_auto_t *result = result_without_work(grader, lesson, "compile_error", refused);
    if (refused || examine(grader, lesson, source, result, &error))
        return json_incref(result);
    return result_without_work(grader, lesson, "error", error->message);
}

json_t *grade_file(struct grader *grader, const struct lesson *lesson, GBytes *file)
{
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file);
    g_autofree char *path = grader->uncached ? NULL : cache_path(grader, lesson, hash);
    g_autofree char *kept = path ? file_read(path, NULL) : NULL;
    json_t *result = kept ? json_loads(kept, 0, NULL) : NULL;
    if (result)
        return result;

    result = grade_afresh(grader, lesson, file);
    /* A compile error with no line may be a passing fault, such as a compiler that was killed for
     * want of memory, so it must happen twice. */
    if (json_text_is(result, "status", "compile_error") && !json_object_get(result, "line")) {
        json_decref(result);
        result = grade_afresh(grader, lesson, file);
    }
    json_set_text(result, "sha256", hash);
    json_set_text(result, "compiler", compiler_version);
    if (path && !json_text_is(result, "status", "error"))
        (void)json_write(path, result, NULL);
    return result;
}
