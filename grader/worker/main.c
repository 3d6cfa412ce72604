/* Usage: worker GLUE CONFINEMENT USER CANARY MEMORY_MB, in the folder of a compiled
 * exercise. Confines itself, then answers calls on standard input until that closes. */
#define COURSE_GRADING
#include "core/base/system.h"
#include "course.h"
#include "harness.h"
#include "worker/worker.h"

#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

int *course_blank(int line)
{
    abandon_call(ENDING_BLANK, line, "");
}

static uint64_t cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* Loading runs the file's constructors, so it counts as part of the first call. */
static void *find_in_exercise(const char *name)
{
    static void *exercise;
    if (!exercise)
        exercise = dlopen("./" EXERCISE_OBJECT, RTLD_LAZY | RTLD_LOCAL);
    if (!exercise)
        abandon_call(ENDING_UNDEFINED, 0, dlerror());
    void *function = dlsym(exercise, name);
    if (!function)
        abandon_call(ENDING_UNDEFINED, 0, "");
    return function;
}

static void receive(struct arguments *args)
{
    struct header header;
    channel_read(&header, sizeof header);
    channel_read(&args->request, sizeof args->request);
    args->count = header.parts - 1;
    for (size_t i = 0; i < args->count; i++) {
        size_t size = (size_t)args->request.sizes[i];
        args->values[i] = harness_outputs(size, 1);
        channel_read(args->values[i], (size_t)header.sizes[i + 1]);
        args->originals[i] = args->request.writes[i]
                                 ? NULL
                                 : memcpy(harness_outputs(size, 1), args->values[i], size);
    }
}

static void call(void *glue, const struct arguments *args)
{
    const struct request *request = &args->request;
    char symbol[sizeof GLUE_PREFIX + NAME_SIZE];
    snprintf(symbol, sizeof symbol, GLUE_PREFIX "%s", request->name);
    glue_call *enter = (glue_call *)dlsym(glue, symbol);

    steps_allow(request->milliseconds);
    void (*function)(void) = (void (*)(void))find_in_exercise(request->name);
    size_t before = faults_allocated_bytes();
    uint64_t start = cpu_nanoseconds();
    enter(function, args->values, request->paint);
    struct header header = {.kind = MESSAGE_RESULT, .ending = ENDING_RETURNED};
    header.nanoseconds = cpu_nanoseconds() - start;
    steps_allow(0);
    size_t after = faults_allocated_bytes();
    header.leaked = after > before ? after - before : 0;

    const void *parts[MAX_ARGS + 1] = {""};
    header.parts = (uint32_t)args->count + 1;
    for (size_t i = 0; i < args->count; i++) {
        size_t size = (size_t)request->sizes[i];
        if (args->originals[i] && memcmp(args->originals[i], args->values[i], size) != 0)
            abandon_call(ENDING_CHANGED_INPUT, (int)i, "");
        parts[i + 1] = args->values[i];
        header.sizes[i + 1] = request->writes[i] ? size : 0;
    }
    channel_send(&header, parts);
}

static _Noreturn void serve(void *glue, struct arguments *args)
{
    for (;;) {
        receive(args);
        if (setjmp(call_site) == 0)
            call(glue, args);
        else
            steps_allow(0);
        for (size_t i = 0; i < args->count; i++) {
            free(args->values[i]);
            free(args->originals[i]);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 6)
        return EXIT_FAILURE;
    channel_open();
    static char print_buffer[BUFSIZ];
    setvbuf(stdout, print_buffer, _IOFBF, sizeof print_buffer);
    void *glue = dlopen(argv[1], RTLD_LAZY | RTLD_LOCAL);
    /* Some operations on _Atomic objects are in a library of their own, where the system has it. */
    (void)dlopen("libatomic.so.1", RTLD_LAZY | RTLD_GLOBAL);
    static struct arguments args;
    faults_install(&args, (size_t)strtoul(argv[5], NULL, 10) << 20);

    struct confinement confinement = {
        .kind = (enum confinement_kind)strtol(argv[2], NULL, 10),
        .user = (uid_t)strtoul(argv[3], NULL, 10),
        .canary = argv[4],
    };
    const char *problem = glue ? system_confine(&confinement) : dlerror();
    channel_send_text((struct header){.kind = MESSAGE_READY}, problem ? problem : "");
    if (problem)
        return EXIT_FAILURE;
    serve(glue, &args);
}
