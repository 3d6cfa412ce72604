/* Every way that a call can go wrong inside the worker, put into a student's words. */
#include "worker/worker.h"

#include <fcntl.h>
#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Parts of the sanitizers' interface for which gcc ships no header. */
size_t __sanitizer_get_current_allocated_bytes(void);
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));
void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);
void __ubsan_on_report(void);

/* The exercise is compiled with these in place of exit, abort and the library's failed assertion,
 * whose arguments Apple has in another order. */
_Noreturn void course_exit(int code);
_Noreturn void course_abort(void);
_Noreturn void course_assert(const char *claim, const char *file, unsigned line, const char *name);
_Noreturn void course_assert_apple(const char *name, const char *file, int line, const char *claim);

static const struct arguments *arguments;
static size_t memory_cap;
static char text[MAX_TEXT];

void course_exit(int code)
{
    snprintf(text, sizeof text, "exit(%d)", code);
    end_worker(ENDING_EXITED, 0, text);
}

void course_abort(void)
{
    end_worker(ENDING_EXITED, 0, "abort()");
}

void course_assert(const char *claim, const char *file, unsigned line, const char *name)
{
    (void)file;
    (void)name;
    snprintf(text, sizeof text, "your assertion `%s` was false", claim);
    end_worker(ENDING_CRASHED, line, text);
}

void course_assert_apple(const char *name, const char *file, int line, const char *claim)
{
    course_assert(claim, file, (unsigned)line, name);
}

struct phrase {
    const char *report, *words;
};

static const char *words_for(const char *report, const struct phrase *phrases)
{
    while (phrases->report && !strstr(report, phrases->report))
        phrases++;
    return phrases->words;
}

/* Say how far outside an allocated block an access was. */
static const char *describe_overrun(const char *verb)
{
    void *block = NULL;
    size_t size = 0;
    char *address = __asan_get_report_address();
    __asan_locate_address(address, NULL, 0, &block, &size);
    size_t arg = 0;
    while (arg < arguments->count && arguments->values[arg] != block)
        arg++;
    bool given = arg < arguments->count;
    const char *name = given ? arguments->request.labels[arg] : "an array";
    if (address < (char *)block)
        snprintf(text, sizeof text, "it %s before the start of %s", verb, name);
    else if (given)
        snprintf(text, sizeof text, "it %s past the end of %s, whose length is %u", verb, name,
                 (unsigned)arguments->request.counts[arg]);
    else
        snprintf(text, sizeof text, "it %s past the end of an array of %zu bytes", verb, size);
    return text;
}

void __asan_on_error(void)
{
    static const struct phrase phrases[] = {
        {"use-after-free", "it used memory after freeing it"},
        {"double-free", "it freed the same memory twice"},
        {"bad-free", "it freed memory that did not come from malloc"},
        {"use-after", "it used a local variable after the end of its block"},
        {"overlap", "it copied between overlapping arrays, which needs memmove"},
        {"negative-size", "it passed a negative size to a library function"},
        {"stack-buffer", "it went outside a local array"},
        {"global-buffer", "it went outside a global array"},
        {NULL, "it used memory that is not its own"},
    };
    const char *report = __asan_get_report_description();
    if (strstr(report, "size-too-big") || strstr(report, "calloc-") || strstr(report, "out-of-mem"))
        end_worker(ENDING_MEMORY, 0, "");
    if (strstr(report, "heap-buffer"))
        end_worker(ENDING_CRASHED, 0,
                   describe_overrun(__asan_get_report_access_type() ? "wrote" : "read"));
    end_worker(ENDING_CRASHED, 0, words_for(report, phrases));
}

void __ubsan_on_report(void)
{
    static const struct phrase phrases[] = {
        {"divide-by-zero", "it divided an integer by zero"},
        {"signed-integer-overflow", "a number grew too large for a signed integer"},
        {"float-cast", "it converted a double to an integer type that cannot hold it, as happens "
                       "with NaN, infinity, or a negative number and size_t"},
        {"bool-load", "it read a bool that had not been set"},
        {"out-of-bounds", "it went outside an array"},
        {"shift", "it shifted by too many bits"},
        {NULL, "it did something that C leaves undefined"},
    };
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    end_worker(ENDING_CRASHED, line, words_for(kind, phrases));
}

static const char *stack_top;

static bool interrupted_counted_code(void)
{
    return arguments->request.counted && exercise_is_innermost();
}

static void on_tick(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    const struct interruption *outer = interruption;
    interruption = &INTERRUPTION(context, stack_top);
    steps_tick(interrupted_counted_code);
    interruption = outer;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    interruption = &INTERRUPTION(context, stack_top);
    uintptr_t depth = (uintptr_t)stack_top - (uintptr_t)info->si_addr;
    const char *what = "it used an address that is not its own";
    if (number == SIGFPE)
        what = "it divided an integer by zero";
    else if (number != SIGSEGV && number != SIGBUS)
        what = "the processor stopped it";
    else if (FAULT_AT_NULL(info))
        what = "it used a null pointer";
    else if (depth < (uintptr_t)1 << 30)
        what = "it ran out of stack, through endless recursion or a huge local array";
    end_worker(ENDING_CRASHED, 0, what);
}

size_t faults_allocated_bytes(void)
{
    return __sanitizer_get_current_allocated_bytes();
}

/* A block also counts for the room that ASan keeps round it. Many small ones then reach the cap
 * here, at the same allocation in every run, before the grader sees the worker grow too large. */
enum {
    BLOCK_OVERHEAD = 48
};
static ptrdiff_t blocks;

static void on_malloc(const volatile void *block, size_t size)
{
    (void)block;
    steps_charge(100 + size / 32);
    blocks++;
    if (faults_allocated_bytes() + (blocks > 0 ? (size_t)blocks * BLOCK_OVERHEAD : 0) >
        memory_cap) {
        memory_cap = SIZE_MAX;
        end_worker(ENDING_MEMORY, 0, "");
    }
}

static void on_free(const volatile void *block)
{
    (void)block;
    blocks--;
}

void faults_install(const struct arguments *args, size_t cap)
{
    system_stack(NULL, (const char *[STACK_DEPTH]){NULL});
    stack_top = __builtin_frame_address(0);

    /* The sanitizers start a report before they call us, and it would pass for a student's print.
     */
    intptr_t nowhere = open("/dev/null", O_WRONLY);
    __sanitizer_set_report_fd((void *)nowhere); // NOLINT(performance-no-int-to-ptr)

    static char spare_stack[256 * 1024];
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
    action.sa_sigaction = on_tick;
    action.sa_flags |= SA_RESTART;
    sigaction(SIGPROF, &action, NULL);

    arguments = args;
    memory_cap = cap;
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}
