#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    TURNS = 9,
    SHORTEST_TURN = 400, /* microseconds */
    LONG_TURN = 20000    /* a turn so long that one is enough */
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static double take_turn(const timed_task *task)
{
    double start = now();
    task->run(task->context, task->repeats);
    return now() - start;
}

void time_in_turns(timed_task *tasks, size_t count, size_t cycle)
{
    for (timed_task *task = tasks; task < tasks + count; task++) {
        task->repeats = cycle;
        take_turn(task); /* touches its memory for the first time */
        while (take_turn(task) < SHORTEST_TURN)
            task->repeats *= 2;
    }
    for (int turn = 0; turn < TURNS; turn++) {
        for (timed_task *task = tasks; task < tasks + count; task++) {
            if (turn > 0 && task->microseconds > LONG_TURN)
                continue;
            double each = take_turn(task) / (double)task->repeats;
            if (turn == 0 || each < task->microseconds)
                task->microseconds = each;
        }
    }
}

void give_up(const char *problem)
{
    fprintf(stderr, "The benchmark failed: %s.\n", problem);
    exit(2);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    require(memory, "out of memory");
    return memory;
}
