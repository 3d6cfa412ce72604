/* Timing rivals fairly on a busy machine. */
#ifndef NEXTOK_BENCH_TIMING_H
#define NEXTOK_BENCH_TIMING_H

#include <stdbool.h>
#include <stddef.h>

typedef struct timed_task {
    void (*run)(void *context, size_t repeats);
    void *context;
    double microseconds; /* the result: the time of one repeat */
    size_t repeats;
} timed_task;

/* Give the tasks short turns, in rotation, and keep the best turn of each. A turn is a
 * multiple of `cycle` repeats. */
void time_in_turns(timed_task *tasks, size_t count, size_t cycle);

_Noreturn void give_up(const char *problem);

static inline void require(bool condition, const char *problem)
{
    if (!condition)
        give_up(problem);
}

/* calloc that ends the program if it fails. */
void *allocate(size_t count, size_t size);

#endif
