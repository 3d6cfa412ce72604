/* The C library as an exercise has it: its work is counted in steps, and its clocks tell those
 * steps, so that no verdict depends on the speed or the load of the machine. */
#include "core/run/wrapped.h"

#include "course.h"
#include "worker/worker.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

/* Standard error is not buffered, so each write to it is a system call. */
static size_t output_steps(const FILE *file)
{
    return file == stderr ? 800 : 40;
}

static size_t printed_steps(const FILE *file, int length)
{
    return output_steps(file) + 4 * (size_t)(length > 0 ? length : 0);
}

static size_t sorting_steps(size_t n)
{
    size_t steps = 100;
    for (size_t left = n; left > 1; left /= 2)
        steps += 3 * n;
    return steps;
}

// NOLINTBEGIN(bugprone-macro-parentheses, clang-analyzer-security.*, cert-msc*)
#define DEFINE_WRAPPER(type, name, parameters, arguments, steps) \
    type __wrap_##name parameters                                \
    {                                                            \
        type result = name arguments;                            \
        steps_charge(steps);                                     \
        return result;                                           \
    }
COUNTED_FUNCTIONS(DEFINE_WRAPPER)
// NOLINTEND(bugprone-macro-parentheses, clang-analyzer-security.*, cert-msc*)

/* clang calls these three in place of the plain ones. */
void *__wrap___asan_memcpy(void *to, const void *from, size_t n)
{
    return __wrap_memcpy(to, from, n);
}

void *__wrap___asan_memmove(void *to, const void *from, size_t n)
{
    return __wrap_memmove(to, from, n);
}

void *__wrap___asan_memset(void *to, int byte, size_t n)
{
    return __wrap_memset(to, byte, n);
}

int __wrap_printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vprintf(format, args);
    va_end(args);
    steps_charge(printed_steps(stdout, length));
    return length;
}

int __wrap_fprintf(FILE *file, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vfprintf(file, format, args);
    va_end(args);
    steps_charge(printed_steps(file, length));
    return length;
}

int __wrap_snprintf(char *text, size_t size, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(text, size, format, args);
    va_end(args);
    steps_charge(printed_steps(NULL, length));
    return length;
}

void __wrap_qsort(void *items, size_t n, size_t size, int (*compare)(const void *, const void *))
{
    qsort(items, n, size, compare);
    steps_charge(sorting_steps(n));
}

void __wrap_rank_tokens(const double *values, size_t n, size_t *order)
{
    rank_tokens(values, n, order);
    steps_charge(sorting_steps(n));
}

clock_t __wrap_clock(void)
{
    return (clock_t)(steps_taken() / (STEPS_PER_MILLISECOND * 1000 / CLOCKS_PER_SEC));
}

int __wrap_timespec_get(struct timespec *now, int base)
{
    const time_t start = 1700000000;
    const uint64_t per_second = (uint64_t)STEPS_PER_MILLISECOND * 1000;
    now->tv_sec = start + (time_t)(steps_taken() / per_second);
    now->tv_nsec = (long)(steps_taken() % per_second * 1000000 / STEPS_PER_MILLISECOND);
    return base;
}

time_t __wrap_time(time_t *copy)
{
    struct timespec now;
    __wrap_timespec_get(&now, TIME_UTC);
    return copy ? *copy = now.tv_sec : now.tv_sec;
}

/* A worker never exits in the ordinary way, so there is no moment to run a handler. */
int __wrap_atexit(void (*handler)(void))
{
    (void)handler;
    return 0;
}

int __wrap_at_quick_exit(void (*handler)(void))
{
    return __wrap_atexit(handler);
}

_Noreturn void __wrap_thrd_create(void)
{
    abandon_call(ENDING_REFUSED, 0, "it starts a thread, and an exercise runs on one thread only");
}

_Noreturn void __wrap_pthread_create(void)
{
    __wrap_thrd_create();
}
