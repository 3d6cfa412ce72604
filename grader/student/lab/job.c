#include "student/lab/job.h"

#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/run/glue.h"

#include <errno.h>
#include <sys/stat.h>

/* A jailed host runs as another user. */
static bool share(const char *path, GError **error)
{
    return chmod(path, 0755) == 0 || fail_with(error, "%s: %s", path, g_strerror(errno));
}

static bool compile_plugin(const struct job *job, const char *source, const char *name,
                           GError **error)
{
    static const char *const flags[] = {"-std=gnu11",
                                        "-ffp-contract=off",
                                        "-fPIC",
                                        "-shared",
                                        "-pipe",
                                        "-Werror=implicit-function-declaration",
                                        "-Werror=incompatible-pointer-types",
                                        "-Werror=int-conversion",
                                        "-Werror=format",
#ifndef __linux__
                                        "-Wl,-undefined,dynamic_lookup",
#else
                                        "-Wl,-Bsymbolic,-zlazy",
#endif
                                        "-Igrader/include",
                                        "-Ilib/include",
                                        "-Ilessons",
                                        "-xc"};
    const struct grader *grader = job->plan->grader;
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, g_strdup(sandbox_compiler(grader->sandbox)));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        g_ptr_array_add(argv, g_strdup(flags[i]));
    FOR_EACH (const struct lesson, lesson, grader->course->lessons)
        g_ptr_array_add(argv, lesson_path(lesson, "-iquotelessons", NULL));
    g_autofree char *object = g_build_filename(job->folder, name, NULL);
    g_autofree char *input = g_strconcat(*source == '-' ? "./" : "", source, NULL);
    const char *const rest[] = {"-O1", input, "-o", object, "-lm", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        g_ptr_array_add(argv, g_strdup(rest[i]));
    return spawn((const char *const *)argv->pdata, NULL, error) && share(object, error);
}

/* Compile unless an object with this stamp has been kept. It is kept with the lessons' glue. */
static bool compile_or_reuse(const struct job *job, const char *source, const char *name,
                             GString *stamp, GError **error)
{
    file_stamp(stamp, sandbox_compiler(job->plan->grader->sandbox));
    g_autofree char *host = g_build_filename(job->plan->grader->home, "bin", "lab-host", NULL);
    file_stamp(stamp, host);
    g_autofree char *hash = text_hash(stamp->str);
    g_autofree char *kept = g_strdup_printf("build/cache/glue/%.32s.so", hash);
    g_autofree char *object = g_build_filename(job->folder, name, NULL);
    if (file_copy(kept, object, NULL))
        return share(object, error);
    return compile_plugin(job, source, name, error) && file_copy(object, kept, error);
}

/* With these a lab can be loaded whichever exercises are. */
static bool compile_absent(const struct job *job, GError **error)
{
    g_autoptr(GString) text = g_string_new("void lab_absent(const char *function);\n");
    FOR_EACH (const struct lesson, lesson, job->plan->grader->course->lessons)
        FOR_EACH (const struct function, function, lesson->functions)
            g_string_append_printf(text, "void %s(void) { lab_absent(__func__); }\n",
                                   function->name);
    g_autofree char *source = g_build_filename(job->folder, "absent.c", NULL);
    return file_write(source, text->str, error) &&
           compile_or_reuse(job, source, ABSENT_OBJECT, text, error);
}

static bool compile_lab(const struct job *job, GError **error)
{
    const char *source = job->plan->source;
    /* A lab of the user's own may include anything. */
    if (!job->plan->lesson)
        return compile_plugin(job, source, LAB_OBJECT, error);
    g_autoptr(GString) stamp = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = files_matching("lessons/*/*.h");
    g_ptr_array_add(paths, g_strdup("lessons/course.h"));
    g_ptr_array_add(paths, g_strdup(source));
    FOR_EACH (const char, path, paths) {
        g_autofree char *text = file_read(path, NULL);
        g_string_append_printf(stamp, "%s\n%s", path, text ? text : "");
    }
    return compile_or_reuse(job, source, LAB_OBJECT, stamp, error);
}

bool job_open(struct job *job, const struct plan *plan, GError **error)
{
    *job = (struct job){
        plan, NULL,
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)program_free)};
    if (!g_file_test(plan->source, G_FILE_TEST_IS_REGULAR))
        return fail_with(error, "%s: there is no such file.", plan->source);
    job->folder = sandbox_new_folder(plan->grader->sandbox, error);
    if (!job->folder || !compile_absent(job, error))
        return false;
    if (compile_lab(job, error))
        return true;
    g_prefix_error(error, "%s does not compile: ", plan->source);
    return false;
}

static bool place_exercise(const struct job *job, const struct lesson *lesson,
                           struct program *program, GError **error)
{
    const struct compilation *compilation = program_finish(program, error);
    if (!compilation)
        return false;
    if (!compilation->compiled)
        return fail_with(error, "%s does not compile for the lab:\n%s", lesson->file,
                         compilation->diagnostics);
    g_autofree char *object = program_object(program);
    g_autofree char *placed =
        g_strdup_printf("%s/" EXERCISE_PREFIX "%s.so", job->folder, lesson->id);
    return file_copy(object, placed, error) && share(placed, error);
}

bool job_add_exercises(struct job *job, struct order *order, GError **error)
{
    const struct plan *plan = job->plan;
    const struct sandbox *sandbox = plan->grader->sandbox;
    g_autoptr(GPtrArray) lessons = g_ptr_array_new();
    FOR_EACH (const struct function, function, plan->needed) {
        const struct lesson *lesson = plan_lesson(plan, function);
        map_set(order->lesson_of, function->name, lesson->id);
        if (g_hash_table_contains(job->programs, lesson->id))
            continue;
        struct program *program = plan_compile(plan, lesson, BUILD_LAB, error);
        if (!program)
            return false;
        g_hash_table_insert(job->programs, lesson->id, program);
        g_ptr_array_add(lessons, (void *)lesson);
    }
    FOR_EACH (const struct lesson, lesson, lessons) {
        if (!place_exercise(job, lesson, g_hash_table_lookup(job->programs, lesson->id), error))
            return false;
        g_autofree char *glue = plan->sampler ? glue_build(sandbox, lesson, error) : NULL;
        if (plan->sampler && !glue)
            return false;
        if (glue)
            map_set(order->glue_of, lesson->id, glue);
    }
    order->sampler = plan->sampler ? record_to_json(plan->sampler) : NULL;
    order->call_seconds = sandbox->caps->call_ms / 1000;
    order->confinement = (int)sandbox->kind;
    order->user = (int)sandbox_user();
    record_set(&order->canary, sandbox->canary);
    return true;
}

void job_clear(struct job *job)
{
    g_clear_pointer(&job->programs, g_hash_table_unref);
    if (job->folder)
        files_remove(job->folder);
    g_clear_pointer(&job->folder, g_free);
}
