#include "core/verdict/diagnosis.h"

#include "core/base/files.h"
#include "core/base/pool.h"
#include "core/base/system.h"
#include "core/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

DEFINE_SCHEMA(diagnosis_request_schema, struct diagnosis_request,
              {"source", TEXT_AT(struct diagnosis_request, source)},
              {"only_trace", FLAG_AT(struct diagnosis_request, only_trace)},
              {"verdict", RECORD_AT(struct diagnosis_request, verdict, lesson_result_schema)});

DEFINE_SCHEMA(function_diagnosis_schema, struct function_diagnosis,
              {"name", TEXT_AT(struct function_diagnosis, name), MEMBER_NEEDED},
              {"text", TEXT_AT(struct function_diagnosis, text)},
              {"trace", TEXT_AT(struct function_diagnosis, trace)},
              {"suspect_lines", INTS_AT(struct function_diagnosis, suspect_lines)},
              {"mistakes", TEXTS_AT(struct function_diagnosis, mistakes)});

DEFINE_SCHEMA(diagnosis_schema, struct diagnosis, FORMAT_MEMBER,
              {"functions", RECORDS_AT(struct diagnosis, functions, function_diagnosis_schema),
               MEMBER_ALWAYS});

/* One that fails only hidden cases has no case to show. One that is not judged for relying on
 * another of the student's is left until that is mended. */
bool diagnosis_concerns(const struct function_result *function, bool only_trace)
{
    if (only_trace)
        return function->status != STATUS_PASSED;
    return *function->finding.case_name &&
           (function->status == STATUS_FAILED ||
            (function->status == STATUS_UNJUDGED && function->relies_on->len == 0));
}

bool tells_of_chain(const char *text)
{
    return strstr(text, CHAIN_WORDS) != NULL;
}

bool diagnosis_is_due(const struct grader *grader, const struct lesson_result *result)
{
    bool due = false;
    FOR_EACH (const struct function_result, function, result->functions)
        due |= diagnosis_concerns(function, false);
    return due && grader->course->diagnosis;
}

static json_t *request_for(GBytes *file, const struct lesson_result *result, bool only_trace)
{
    g_autoptr(GString) source = text_decode_file(file);
    g_autofree char *safe = text_safe(g_strdelimit(source->str, "\f\v\x1a", ' '));
    g_autoptr(GPtrArray) visible = g_ptr_array_new();
    FOR_EACH (struct group_result, group, result->groups)
        if (!group->hidden)
            g_ptr_array_add(visible, group);
    struct diagnosis_request request = {safe, only_trace, *result};
    request.verdict.groups = visible;
    return struct_to_json(&diagnosis_request_schema, &request);
}

static void end_with_parent(G_GNUC_UNUSED void *data)
{
    system_die_with_parent();
}

/* Both ways go through files without names, so neither program can keep the other waiting. */
static json_t *run_diagnoser(const char *program, const json_t *request)
{
    FILE *in = tmpfile();
    FILE *out = tmpfile();
    const char *argv[] = {program, NULL};
    GPid pid;
    json_t *reply = NULL;
    if (in && out && json_dumpf(request, in, JSON_COMPACT) == 0 && fseek(in, 0, SEEK_SET) == 0 &&
        g_spawn_async_with_fds(NULL, (char **)argv, NULL,
                               G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
                               end_with_parent, NULL, &pid, fileno(in), fileno(out), -1, NULL)) {
        int status = 1;
        while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
            continue;
        reply = status == 0 && fseek(out, 0, SEEK_SET) == 0 ? json_loadf(out, 0, NULL) : NULL;
    }
    g_clear_pointer(&in, fclose);
    g_clear_pointer(&out, fclose);
    return reply;
}

static struct diagnosis *obtain(struct grader *grader, GBytes *file,
                                const struct lesson_result *result, bool only_trace)
{
    const struct lesson *lesson = course_lesson(grader->course, result->id);
    g_autofree char *program = g_build_filename(grader->home, "bin", "diagnose", NULL);
    g_autoptr(GString) stamp = g_string_new(result->sha256);
    file_stamp(g_string_append(stamp, only_trace ? " trace " : " diagnosis "), program);
    g_autofree char *path =
        grader->uncached || !lesson ? NULL : verdict_cache_path(grader, lesson, stamp->str);
    struct diagnosis *diagnosis = path ? record_read(&diagnosis_schema, path, NULL) : NULL;
    if (diagnosis)
        return diagnosis;
    json_auto_t *request = request_for(file, result, only_trace);
    json_auto_t *reply = run_diagnoser(program, request);
    diagnosis = reply ? record_from_json(&diagnosis_schema, reply, NULL) : NULL;
    if (diagnosis && path)
        (void)record_write(diagnosis, path, NULL);
    return diagnosis;
}

static void merge(const struct diagnosis *diagnosis, struct lesson_result *result)
{
    FOR_EACH (const struct function_diagnosis, found, diagnosis ? diagnosis->functions : NULL) {
        struct function_result *function = records_find(result->functions, found->name);
        if (!function)
            continue;
        record_set(&function->diagnosis, found->text);
        record_set(&function->trace, found->trace);
        g_array_set_size(function->suspect_lines, 0);
        g_array_append_vals(function->suspect_lines, found->suspect_lines->data,
                            found->suspect_lines->len);
        FOR_EACH (const char, id, found->mistakes) {
            if (!*function->mistake)
                record_set(&function->mistake, id);
            if (!words_have(result->mistakes, id))
                g_ptr_array_add(result->mistakes, g_strdup(id));
        }
    }
}

void diagnosis_add(struct grader *grader, GBytes *file, struct lesson_result *result)
{
    g_autorecord struct diagnosis *diagnosis =
        diagnosis_is_due(grader, result) ? obtain(grader, file, result, false) : NULL;
    merge(diagnosis, result);
}

static struct diagnosis *obtain_saved(struct grader *grader, const struct lesson_result *result,
                                      bool only_trace)
{
    g_autoptr(GBytes) file = grader_read_graded(grader, result);
    return file ? obtain(grader, file, result, only_trace) : NULL;
}

struct diagnosis_jobs {
    struct grader *grader;
    GPtrArray *lessons;
};

static void *diagnosis_job(size_t index, void *data)
{
    const struct diagnosis_jobs *jobs = data;
    return obtain_saved(jobs->grader, jobs->lessons->pdata[index], false);
}

void diagnosis_add_all(struct grader *grader, struct result *result)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    FOR_EACH (struct lesson_result, lesson, result->lessons)
        if (diagnosis_is_due(grader, lesson))
            g_ptr_array_add(due, lesson);
    struct diagnosis_jobs jobs = {grader, due};
    g_autoptr(GPtrArray) found = pool_collect(due->len, diagnosis_job, &diagnosis_schema, &jobs);
    for (guint i = 0; i < due->len; i++)
        merge(found->pdata[i], due->pdata[i]);
}

void diagnosis_add_traces(struct grader *grader, struct lesson_result *result)
{
    g_autorecord struct diagnosis *diagnosis = obtain_saved(grader, result, true);
    merge(diagnosis, result);
}
