/* Counts the work of a call. The compiler puts a call of __sanitizer_cov_trace_pc in every basic
 * block of the exercise, and library.c adds the work of the library. */
#include "worker/worker.h"

#include <sys/time.h>

#define UNLIMITED (INT64_MAX / 2)

static int64_t left = UNLIMITED;
static int64_t allowed = UNLIMITED;
static uint64_t taken_before; /* the latest steps_allow */

/* A timer ticks in processor time, for the work that steps do not count. */
enum {
    TICK_MILLISECONDS = 10,
    IDLE_TICKS = 5
};
static long ticks_left;
static int idle_ticks;

uint64_t steps_taken(void)
{
    return taken_before + (uint64_t)(allowed - left);
}

void steps_allow(long milliseconds)
{
    call_is_running = milliseconds > 0;
    taken_before = steps_taken();
    left = allowed = milliseconds ? (int64_t)milliseconds * STEPS_PER_MILLISECOND : UNLIMITED;

    ticks_left = milliseconds * BACKSTOP_FACTOR / TICK_MILLISECONDS;
    idle_ticks = 0;
    struct timeval tick = {.tv_usec = milliseconds ? TICK_MILLISECONDS * 1000 : 0};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

void steps_tick(bool (*in_counted_code)(void))
{
    /* gcc counts no step in a loop with nothing in it, which can never end. */
    static uint64_t taken_at_last_tick;
    idle_ticks = steps_taken() == taken_at_last_tick && in_counted_code() ? idle_ticks + 1 : 0;
    taken_at_last_tick = steps_taken();
    if ((--ticks_left <= 0 || idle_ticks == IDLE_TICKS) && call_is_running)
        end_worker(ENDING_TIMEOUT, 0, "");
}

void steps_charge(size_t steps)
{
    left -= (int64_t)steps;
    if (left < 0 && call_is_running)
        end_worker(ENDING_TIMEOUT, 0, "");
}

/* Aligned, so that it never lies across two lines of the cache. */
__attribute__((aligned(32))) void __sanitizer_cov_trace_pc(void)
{
    if (--left < 0)
        end_worker(ENDING_TIMEOUT, 0, "");
}
