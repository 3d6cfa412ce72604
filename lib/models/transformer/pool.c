#define _GNU_SOURCE        /* sched_getaffinity */
#define _DARWIN_C_SOURCE 1 /* _SC_NPROCESSORS_ONLN */
#include "pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CACHE_LINE 128 /* its size on Apple's processors, and a multiple of that on others */
#define SPINS 256
#define YIELDING_NANOSECONDS 100000

/* Each thread starts with a run of neighbouring tasks, so that it reads the weights in order. It
 * takes them from the front, and a thread that has finished its own takes from the back. */
typedef struct worker {
    alignas(
        CACHE_LINE) _Atomic uint64_t tasks; /* the first in the lower half, the end in the upper */
    nt_pool *pool;
    pthread_t thread;
} worker;

/* A number that threads wait for. Raising it costs no system call unless one of them sleeps. */
typedef struct counter {
    alignas(CACHE_LINE) _Atomic uint64_t value;
    atomic_uint sleepers;
    pthread_mutex_t lock;
    pthread_cond_t raised;
} counter;

struct nt_pool {
    counter jobs_started, tasks_finished;
    nt_task *task;
    void *context;
    atomic_bool is_closing;
    size_t threads;
    worker workers[]; /* the first is the caller */
};

static void counter_add(counter *counter, uint64_t amount)
{
    counter->value += amount;
    if (counter->sleepers > 0) {
        pthread_mutex_lock(&counter->lock);
        pthread_mutex_unlock(&counter->lock); /* whoever was about to sleep now does */
        pthread_cond_broadcast(&counter->raised);
    }
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Most waits are over in a microsecond. In a longer one, offer the core to others, since the thread
 * that is being waited for may need it. Only then sleep. */
static void counter_await(counter *counter, uint64_t goal)
{
    for (unsigned spins = 0; spins < SPINS; spins++) {
        if (counter->value >= goal)
            return;
        relax();
    }
    for (int64_t deadline = nanoseconds() + YIELDING_NANOSECONDS; nanoseconds() < deadline;) {
        if (counter->value >= goal)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&counter->lock);
    counter->sleepers++;
    while (counter->value < goal)
        pthread_cond_wait(&counter->raised, &counter->lock);
    counter->sleepers--;
    pthread_mutex_unlock(&counter->lock);
}

static bool take_task(worker *owner, bool from_front, size_t *index)
{
    uint64_t tasks = owner->tasks, rest;
    do {
        uint64_t first = tasks & UINT32_MAX, end = tasks >> 32;
        if (first == end)
            return false;
        *index = (size_t)(from_front ? first++ : --end);
        rest = end << 32 | first;
    } while (!atomic_compare_exchange_weak(&owner->tasks, &tasks, rest));
    return true;
}

/* A job cannot end while one of its tasks is taken, so pool->task is then safe to read. */
static void do_tasks(nt_pool *pool, size_t self)
{
    size_t finished = 0, index;
    for (size_t i = 0; i < pool->threads; i++)
        for (; take_task(&pool->workers[(self + i) % pool->threads], i == 0, &index); finished++)
            pool->task(pool->context, index);
    if (finished > 0)
        counter_add(&pool->tasks_finished, finished);
}

static void *work(void *argument)
{
    worker *self = argument;
    nt_pool *pool = self->pool;
    counter_add(&pool->tasks_finished, 1); /* starting is its first task */
    for (uint64_t seen = 0;;) {
        counter_await(&pool->jobs_started, seen + 1);
        seen = pool->jobs_started.value;
        if (pool->is_closing)
            return NULL;
        do_tasks(pool, (size_t)(self - pool->workers));
    }
}

void nt_pool_run(nt_pool *pool, nt_task *task, void *context, size_t count)
{
    if (count <= 1 || pool->threads == 1) {
        for (size_t i = 0; i < count; i++)
            task(context, i);
        return;
    }
    pool->task = task;
    pool->context = context;
    uint64_t goal = pool->tasks_finished.value + count, first = 0;
    for (size_t i = 0; i < pool->threads; i++) {
        uint64_t end = ((uint64_t)count * (i + 1) + pool->threads - 1) / pool->threads;
        atomic_store_explicit(&pool->workers[i].tasks, end << 32 | first, memory_order_release);
        first = end;
    }
    counter_add(&pool->jobs_started, 1);
    do_tasks(pool, 0);
    counter_await(&pool->tasks_finished, goal);
}

nt_pool *nt_pool_new(size_t threads)
{
    size_t size = sizeof(nt_pool) + threads * sizeof(worker);
    nt_pool *pool = aligned_alloc(CACHE_LINE, size);
    if (!pool)
        return NULL;
    memset(pool, 0, size);
    pool->jobs_started = pool->tasks_finished =
        (counter){.lock = PTHREAD_MUTEX_INITIALIZER, .raised = PTHREAD_COND_INITIALIZER};

    /* Threads inherit this mask, so the program's signals go to its own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (pool->threads = 1; pool->threads < threads; pool->threads++) {
        worker *next = &pool->workers[pool->threads];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, work, next) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    counter_await(&pool->tasks_finished, pool->threads - 1);
    return pool;
}

static void counter_destroy(counter *counter)
{
    pthread_mutex_destroy(&counter->lock);
    pthread_cond_destroy(&counter->raised);
}

void nt_pool_free(nt_pool *pool)
{
    if (!pool)
        return;
    pool->is_closing = true;
    counter_add(&pool->jobs_started, 1);
    for (size_t i = 1; i < pool->threads; i++)
        pthread_join(pool->workers[i].thread, NULL);
    counter_destroy(&pool->jobs_started);
    counter_destroy(&pool->tasks_finished);
    free(pool);
}

size_t nt_pool_threads(const nt_pool *pool)
{
    return pool->threads;
}

/* A container may see every core and yet be allowed the time of only a few. 0 if there is no such
 * limit. The file holds the microseconds allowed, or "max", and then the length of a period. */
static long quota_in_cores(void)
{
    char line[64] = "", *rest;
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "r");
    if (!file)
        return 0;
    bool is_read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    long allowed = strtol(line, &rest, 10), period = strtol(rest, NULL, 10);
    return is_read && allowed > 0 && period > 0 ? (allowed - 1) / period + 1 : 0;
}

size_t nt_usable_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN), quota = quota_in_cores();
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    if (quota > 0 && quota < cores)
        cores = quota;
    return cores > 1 ? (size_t)cores : 1;
}
