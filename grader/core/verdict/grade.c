/* One exercise file, from its bytes to its result. */
#include "core/verdict/grader.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/edit/bare.h"
#include "core/run/solver.h"
#include "core/verdict/control.h"
#include "core/verdict/credit.h"
#include "core/verdict/explain.h"
#include "core/verdict/picture.h"
#include "core/verdict/score.h"

#include <math.h>

struct lesson_result *result_without_work(const struct grader *grader, const struct lesson *lesson,
                                          enum status status, const char *message)
{
    struct lesson_result *result = record_new(&lesson_result_schema);
    record_set(&result->id, lesson->id);
    record_set(&result->title, lesson->title);
    record_set(&result->finding.message, message);
    result->status = status;
    result->visible_only = !grader_has_hidden(grader, lesson);
    result->score = status == STATUS_ERROR ? NAN : 0;
    result->max_score = points_round(
        lesson->points * (result->visible_only ? grader->course->visible_percent / 100 : 1));
    return result;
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

/* One file as it is examined. */
struct exam {
    struct grader *grader;
    const struct lesson *lesson;
    const char *source;
    const struct suite *visible, *hidden;
    struct helpers helpers;
    struct program *program;
    struct lesson_result *result;
};

/* Record a compile error, unless it is the machine's. */
static bool blame_compile_error(const struct exam *exam, const char *diagnostics, GError **error)
{
    struct finding *finding = &exam->result->finding;
    g_autofree char *message = explain_compile_error(exam->grader->course, exam->lesson,
                                                     exam->source, diagnostics, &finding->line);
    record_set(&finding->message, message);
    /* A missing header and a failed write are "fatal", and are told at a line of the file. */
    if (finding->line != 0 && !strstr(diagnostics, "fatal error"))
        return true;
    return program_was_unhindered(exam->program, error) &&
           control_passes(exam->grader->sandbox, exam->lesson, exam->visible, error);
}

/* Fail if the machine may have caused the way that a call ended. */
static bool endings_stand(const struct exam *exam, const struct trial *trial, GError **error)
{
    bool abrupt = false;
    bool unloaded = false;
    for (guint i = 0; i < trial->suite->tests->len; i++) {
        enum ending ending = trial->outcomes[i].ending;
        unloaded |= ending == ENDING_UNDEFINED;
        abrupt |= unloaded || ending == ENDING_CRASHED || ending == ENDING_EXITED ||
                  ending == ENDING_UNSTEADY;
    }
    return (!abrupt || program_was_unhindered(exam->program, error)) &&
           (!unloaded || trial->hidden ||
            control_passes(exam->grader->sandbox, exam->lesson, exam->visible, error));
}

static bool has_solutions(const struct grader *grader, const struct lesson *lesson)
{
    return lesson->has_solution && !grader->as_handout;
}

static bool run_cases(const struct exam *exam, const struct compilation *compilation,
                      GError **error)
{
    /* The hidden cases come last and their prints are dropped, so nothing of them can be shown. */
    g_autoptr(Trial) seen = trial_run(exam->program, exam->visible, NULL, true, error);
    g_autoptr(Trial) unseen =
        seen && exam->hidden ? trial_run(exam->program, exam->hidden, seen, false, error) : NULL;
    program_dismiss(exam->program);
    if (!seen || (exam->hidden && !unseen) || !endings_stand(exam, seen, error) ||
        (unseen && !endings_stand(exam, unseen, error)))
        return false;

    struct attempt attempt = {.sandbox = exam->grader->sandbox,
                              .lesson = exam->lesson,
                              .source = exam->source,
                              .helpers = exam->helpers,
                              .has_solution = has_solutions(exam->grader, exam->lesson),
                              .visible = seen,
                              .hidden = unseen};
    g_autoptr(GPtrArray) callees = credit_excuse(&attempt, error);
    if (!callees)
        return false;

    struct lesson_result *result = exam->result;
    score_lesson(result, exam->grader->course, exam->program, &attempt, callees);
    g_array_append_vals(result->blanks, compilation->blanks->data, compilation->blanks->len);
    g_autofree char *warnings =
        explain_warnings(exam->lesson, compilation->diagnostics, result->blanks->len > 0);
    g_autofree char *dot = result->attempted ? picture_dot(exam->grader->home, exam->lesson,
                                                           exam->visible, seen->outcomes)
                                             : NULL;
    record_set(&result->warnings, warnings);
    record_set(&result->tree, dot);
    return true;
}

/* Compile and run. The cases are read while the compiler works. */
static bool examine(struct grader *grader, const struct lesson *lesson, const char *source,
                    struct lesson_result *result, GError **error)
{
    g_autoptr(Solver) solver = solver_new(grader->course, grader->sandbox);
    struct exam exam = {grader, lesson, source, .result = result};
    exam.helpers =
        has_solutions(grader, lesson) ? solver_helpers(solver) : recorded_helpers(&exam.visible);
    enum build build = grader->keeps_objects ? BUILD_SOLUTION : BUILD_CHECKED;
    g_autoptr(Program) program =
        program_start(grader->sandbox, lesson, source, build, exam.helpers, error);
    exam.program = program;
    exam.visible = program ? grader_visible(grader, lesson, error) : NULL;
    exam.hidden =
        exam.visible && !result->visible_only ? grader_hidden(grader, lesson, error) : NULL;
    if (!exam.visible || (!result->visible_only && !exam.hidden))
        return false;

    g_autofree char *stub_hash = text_hash(exam.visible->stub);
    record_set(&result->stub_sha256, stub_hash);
    result->attempted = !bare_or_stub(source, exam.visible->stub);
    record_printf(&result->cases_version, "%s%s%s", exam.visible->version, exam.hidden ? "-" : "",
                  exam.hidden ? exam.hidden->version : "");
    const struct compilation *compilation = program_finish(program, error);
    if (!compilation)
        return false;
    return compilation->compiled ? run_cases(&exam, compilation, error)
                                 : blame_compile_error(&exam, compilation->diagnostics, error);
}

char *verdict_cache_path(struct grader *grader, const struct lesson *lesson, const char *file_hash)
{
    g_autoptr(GString) stamp = g_string_new(file_hash);
    g_autofree char *plugin = picture_plugin(grader->home, lesson);
    g_string_append_printf(stamp, " %s %d %d\n", grader_cases_stamp(grader, lesson),
                           grader_has_hidden(grader, lesson), has_solutions(grader, lesson));
    sandbox_stamp(stamp, grader->sandbox, lesson);
    /* The settings as they were read, since their file may have been edited since. */
    const struct caps *caps = &grader->course->caps;
    g_string_append_printf(stamp, "%a %a %a %a %a %a %a\n", lesson->points,
                           grader->course->visible_percent, caps->call_ms, caps->memory_mb,
                           caps->output_kb, caps->source_kb, caps->compile_seconds);
    file_stamp(stamp, plugin);
    g_autofree char *hash = text_hash(stamp->str);
    return g_strdup_printf("build/cache/verdicts/%.2s/%.38s.json", hash, hash + 2);
}

static struct lesson_result *grade_afresh(struct grader *grader, const struct lesson *lesson,
                                          GBytes *file)
{
    g_autoptr(GString) source = text_decode_file(file);
    g_autofree char *refused = refusal(grader, file, source);
    g_autoptr(GError) error = NULL;
    g_autorecord struct lesson_result *result =
        result_without_work(grader, lesson, STATUS_COMPILE_ERROR, refused);
    if (refused || examine(grader, lesson, source->str, result, &error))
        return g_steal_pointer(&result);
    return result_without_work(grader, lesson, STATUS_ERROR, error->message);
}

struct lesson_result *grade_file(struct grader *grader, const struct lesson *lesson, GBytes *file)
{
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file);
    g_autofree char *path = grader->uncached ? NULL : verdict_cache_path(grader, lesson, hash);
    json_auto_t *kept = path ? json_load_file(path, 0, NULL) : NULL;
    struct lesson_result *result =
        kept ? record_from_json(&lesson_result_schema, kept, NULL) : NULL;
    if (result)
        return result;

    result = grade_afresh(grader, lesson, file);
    /* A compile error with no line may be a passing fault, such as a compiler that was killed for
     * want of memory, so it must happen twice. */
    if (result->status == STATUS_COMPILE_ERROR && !result->finding.line) {
        record_free(result);
        result = grade_afresh(grader, lesson, file);
    }
    record_set(&result->sha256, hash);
    record_set(&result->compiler, compiler_version);
    if (path && result->status != STATUS_ERROR)
        (void)record_write(result, path, NULL);
    return result;
}
