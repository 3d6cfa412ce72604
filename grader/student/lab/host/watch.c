/* Crashes and endless loops, put into a student's words. A lab runs without the grader's
 * sanitizers, at full speed, so the stack is what tells which exercise is to blame. */
#define COURSE_GRADING
#include "core/base/system.h"
#include "course.h"
#include "student/lab/host/host.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>

/* The exercises are compiled to call these. */
_Noreturn void course_exit(int code);
_Noreturn void course_abort(void);
_Noreturn void course_assert(const char *claim, const char *file, unsigned line, const char *name);
_Noreturn void course_assert_apple(const char *name, const char *file, int line, const char *claim);
_Noreturn void __ubsan_handle_out_of_bounds_abort(void *place, void *index);
_Noreturn void __stack_chk_fail(void);

enum {
    WATCH_MILLISECONDS = 20,
    /* How long a call may run, in multiples of the course's call_ms. */
    USUAL_PATIENCE = 10,
    WHOLE_VOCABULARY_PATIENCE = 40,
    /* A call that gets no processor time is given this many times as long. */
    WAITING_FACTOR = 10
};

#define SIZE_ADVICE \
    "Size every array by its arguments, since a real model is far larger than a test."

static struct {
    volatile sig_atomic_t progressed, paused;
    size_t narrowable_rows;
    double cpu_at_tick, busy, waited; /* the last two are of the call that is running */
    const char *stack_top;
    const struct interruption *signal; /* NULL outside the handlers */
} watch;

struct culprit {
    char lesson[128];
    const char *function;
    uint64_t address;
};

/* Find the innermost exercise on the stack. */
static bool find_culprit(struct culprit *culprit)
{
    *culprit = (struct culprit){.function = ""};
    const char *places[STACK_DEPTH];
    size_t count = system_stack(watch.signal, places);
    void *object = NULL;
    for (size_t i = 0; i < count && !*culprit->function; i++) {
        const char *at = places[i];
        Dl_info info;
        if (!dladdr(at, &info) || (object && info.dli_fbase != object))
            continue;
        const char *name = strrchr(info.dli_fname, '/');
        if (!name || !g_str_has_prefix(name + 1, EXERCISE_PREFIX))
            continue;
        if (!object) {
            object = info.dli_fbase;
            culprit->address = (uint64_t)(at - (const char *)object);
            const char *id = name + strlen("/" EXERCISE_PREFIX);
            snprintf(culprit->lesson, sizeof culprit->lesson, "%.*s",
                     (int)(strlen(id) - strlen(".so")), id);
        }
        culprit->function = info.dli_sname ? info.dli_sname : "";
    }
    return object != NULL;
}

ENDS_IN_HANDLER static _Noreturn void blame(enum lab_message_kind kind, unsigned line,
                                            const char *deed, const char *advice)
{
    watch.paused = true;
    struct culprit culprit;
    find_culprit(&culprit);
    const char *texts[] = {culprit.lesson, culprit.function, deed, advice};
    host_end((struct lab_message){kind, line, culprit.address, 0, 0}, texts, G_N_ELEMENTS(texts));
}

ENDS_IN_HANDLER void watch_blame(const char *deed, const char *advice)
{
    blame(LAB_BROKE, 0, deed, advice);
}

int *course_blank(int line)
{
    blame(LAB_BROKE, (unsigned)line, "reached a blank", "");
}

void course_exit(G_GNUC_UNUSED int code)
{
    watch_blame("ended the program", "it should return to its caller.");
}

void course_abort(void)
{
    course_exit(EXIT_FAILURE);
}

void course_assert(const char *claim, G_GNUC_UNUSED const char *file, unsigned line,
                   G_GNUC_UNUSED const char *name)
{
    blame(LAB_BROKE, line, "crashed", lab_format("your assertion `%s` was false.", claim));
}

void course_assert_apple(const char *name, const char *file, int line, const char *claim)
{
    course_assert(claim, file, (unsigned)line, name);
}

/* Weak, since a build of the host under the sanitizers may have their own. */
__attribute__((weak)) void __ubsan_handle_out_of_bounds_abort(G_GNUC_UNUSED void *place,
                                                              G_GNUC_UNUSED void *index)
{
    watch_blame("crashed", "it went outside an array. " SIZE_ADVICE);
}

void __stack_chk_fail(void)
{
    watch_blame("crashed", "it wrote past the end of a local array. " SIZE_ADVICE);
}

ENDS_IN_HANDLER static void on_fault(int number, siginfo_t *info, void *context)
{
    watch.signal = &INTERRUPTION(context, watch.stack_top);
    uintptr_t depth = (uintptr_t)watch.stack_top - (uintptr_t)info->si_addr;
    const char *what = "it used memory that is not its own. " SIZE_ADVICE;
    if (number == SIGFPE)
        what = "it divided an integer by zero.";
    else if (number == SIGILL || number == SIGTRAP)
        what = "it did something that C leaves undefined.";
    else if (number == SIGSEGV && FAULT_AT_NULL(info))
        what = "it used a null pointer.";
    else if (number != SIGABRT && depth < (uintptr_t)1 << 36)
        what = "it ran out of stack, through endless recursion or a huge local array.";
    watch_blame("crashed", what);
}

ENDS_IN_HANDLER static void on_watch_tick(G_GNUC_UNUSED int number, G_GNUC_UNUSED siginfo_t *info,
                                          void *context)
{
    watch.signal = &INTERRUPTION(context, watch.stack_top);
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    double cpu = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    watch.busy += cpu - watch.cpu_at_tick;
    watch.waited += WATCH_MILLISECONDS / 1000.0;
    watch.cpu_at_tick = cpu;
    if (watch.progressed || watch.paused || !find_culprit(&(struct culprit){.address = 0}))
        watch.busy = watch.waited = 0;
    watch.progressed = false;

    const struct order *order = host.order;
    if (watch.narrowable_rows > 0 &&
        watch.busy > order->call_seconds / 2 * (double)watch.narrowable_rows)
        blame(LAB_TOO_SLOW, 0, "", "");
    double most = order->call_seconds *
                  (order->whole_vocabulary ? WHOLE_VOCABULARY_PATIENCE : USUAL_PATIENCE);
    if (watch.busy > most || watch.waited > WAITING_FACTOR * most) {
        static char advice[128];
        snprintf(advice, sizeof advice,
                 "one call had gone on for %g seconds. Look for a loop that cannot end.", most);
        watch_blame("was stopped", advice);
    }
    watch.signal = NULL;
}

void lab_progress(void)
{
    watch.progressed = true;
    watch.paused = false;
}

void watch_pause(void)
{
    watch.paused = true;
}

void watch_could_narrow(size_t rows)
{
    watch.narrowable_rows = host.order->narrow || host.order->whole_vocabulary ? 0 : rows;
}

void watch_prepare(void)
{
    system_stack(NULL, (const char *[STACK_DEPTH]){NULL});
    watch.stack_top = __builtin_frame_address(0);

    static char spare_stack[256 * 1024];
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaddset(&action.sa_mask, SIGALRM);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        sigaction(faults[i], &action, NULL);
    action.sa_sigaction = on_watch_tick;
    action.sa_flags |= SA_RESTART;
    sigaction(SIGALRM, &action, NULL);
}

void watch_start(void)
{
    lab_progress();
    struct timeval tick = {.tv_usec = WATCH_MILLISECONDS * 1000};
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
}
