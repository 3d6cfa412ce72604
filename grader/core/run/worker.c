#include "core/run/worker.h"

#include "core/base/pool.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/run/limits.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/socket.h>

enum {
    TICK_MILLISECONDS = 20,
    /* Waking a core takes longer than most calls do. */
    EAGER_MICROSECONDS = 150
};

/* The worker times itself. These are for one that has been made not to. */
#define CPU_GRACE_SECONDS 0.25
#define STALL_SECONDS 1.0
#define BLIND_STALL_SECONDS 10.0
#define STARVED_SECONDS 300.0
/* A worker starts in a few milliseconds, unless the sanitizers hang. */
#define START_SECONDS 2.0
#define BLIND_START_SECONDS 8.0

static void enter(void *caps)
{
    setsid(); /* which also gives up the terminal */
    system_die_with_parent();
    limits_impose(CHILD_WORKER, caps);
}

static bool spawn_worker(struct worker *worker, const struct sandbox *sandbox, const char *folder,
                         const char *glue, int channel, int prints, GError **error)
{
    g_autofree char *kind = g_strdup_printf("%d", (int)sandbox->kind);
    g_autofree char *user = g_strdup_printf("%u", (unsigned)sandbox_user());
    g_autofree char *memory = g_strdup_printf("%.0f", worker->caps->memory_mb);
    g_autofree char *options = g_strdup_printf(
        "ASAN_OPTIONS=detect_leaks=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
        "use_sigaltstack=0:detect_stack_use_after_return=0:detect_odr_violation=0:"
        "malloc_context_size=0:quarantine_size_mb=8:max_allocation_size_mb=%s:"
        "malloc_fill_byte=%d:max_malloc_fill_size=%d",
        memory, GARBAGE_BYTE, 16 << 20);
    const char *argv[] = {sandbox->worker, glue, kind, user, sandbox->canary, memory, NULL};
    /* The libraries that the worker was linked with may be found only along this path. */
    const char *path = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *libraries = path ? g_strconcat("LD_LIBRARY_PATH=", path, NULL) : NULL;
    const char *environment[] = {options, "UBSAN_OPTIONS=symbolize=0", libraries, NULL};
    return g_spawn_async_with_fds(folder, (char **)argv, (char **)environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD, enter, (void *)worker->caps,
                                  &worker->pid, channel, prints, prints, error);
}

bool worker_start(struct worker *worker, const struct sandbox *sandbox, const char *folder,
                  const char *glue, GError **error)
{
    *worker = (struct worker){.caps = sandbox->caps, .eager = pool_has_spare_core()};
    int channel[2];
    int prints[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, channel) != 0)
        return fail_with(error, "cannot talk to a worker: %s", g_strerror(errno));
    bool started = g_unix_open_pipe(prints, FD_CLOEXEC, error) &&
                   g_unix_set_fd_nonblocking(prints[0], TRUE, error) &&
                   g_unix_set_fd_nonblocking(channel[0], TRUE, error) &&
                   spawn_worker(worker, sandbox, folder, glue, channel[1], prints[1], error);
    const int unwanted[] = {channel[1], prints[1], started ? -1 : channel[0],
                            started ? -1 : prints[0]};
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        if (unwanted[i] >= 0)
            close(unwanted[i]);
    if (!started)
        return false;
    worker->channel = channel[0];
    worker->prints = prints[0];
    worker->received = g_byte_array_new();
    worker->printed = g_string_new(NULL);
    return true;
}

int worker_stop(struct worker *worker)
{
    if (!worker->pid)
        return 0;
    int status = process_end(worker->pid);
    close(worker->channel);
    if (worker->prints >= 0)
        close(worker->prints);
    g_byte_array_unref(worker->received);
    g_string_free(worker->printed, TRUE);
    *worker = (struct worker){0};
    return status;
}

void worker_begin_call(struct worker *worker)
{
    worker->cpu_at_start = -1;
    worker->seconds_asleep = worker->seconds_waited = 0;
}

/* One read takes all that a pipe can hold. */
static void read_prints(struct worker *worker)
{
    char chunk[65536];
    ssize_t got = worker->prints < 0 ? -1 : read(worker->prints, chunk, sizeof chunk);
    size_t room = (size_t)(worker->caps->output_kb * 1024) - worker->printed->len;
    if (got > 0)
        g_string_append_len(worker->printed, chunk, (gssize)MIN((size_t)got, room));
    if (got == 0) {
        close(worker->prints);
        worker->prints = -1;
    }
}

char *worker_take_prints(struct worker *worker)
{
    read_prints(worker);
    char *text =
        worker->printed->len ? text_safe_bytes(worker->printed->str, worker->printed->len) : NULL;
    g_string_truncate(worker->printed, 0);
    return text;
}

/* Look at the worker after a tick. Returns WORKER_REPLY while it is within its caps. Only time
 * spent computing or asleep counts against it, so a busy machine cannot fail it. */
static enum worker_event inspect(struct worker *worker, bool idle)
{
    double tick = TICK_MILLISECONDS / 1000.0;
    worker->seconds_waited += tick;
    if (worker->seconds_waited > STARVED_SECONDS)
        return WORKER_STARVED;
    struct usage usage;
    double cap = worker->greeted ? BACKSTOP_FACTOR * worker->caps->call_ms / 1000 : START_SECONDS;
    if (!system_usage(worker->pid, &usage)) {
        double patience = worker->greeted ? BLIND_STALL_SECONDS + 2 * cap : BLIND_START_SECONDS;
        return worker->seconds_waited > patience ? WORKER_STALLED : WORKER_REPLY;
    }

    if (worker->cpu_at_start < 0)
        worker->cpu_at_start = usage.cpu_seconds;
    worker->seconds_asleep += idle && usage.asleep ? tick : 0;
    if (usage.cpu_seconds - worker->cpu_at_start > cap + CPU_GRACE_SECONDS)
        return WORKER_TIMEOUT;
    if (!worker->greeted)
        return worker->seconds_asleep > BLIND_START_SECONDS ? WORKER_STALLED : WORKER_REPLY;
    /* The sanitizers need room of their own. */
    if ((double)usage.resident_bytes > (worker->caps->memory_mb * 1.25 + 32) * 1024 * 1024)
        return WORKER_MEMORY;
    return worker->seconds_asleep > STALL_SECONDS ? WORKER_STALLED : WORKER_REPLY;
}

/* Returns false once the worker has closed its end. */
static bool receive(const struct worker *worker)
{
    unsigned char chunk[65536];
    ssize_t got = read(worker->channel, chunk, sizeof chunk);
    if (got > 0)
        g_byte_array_append(worker->received, chunk, (guint)got);
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

enum worker_event worker_exchange(struct worker *worker, const GByteArray *message,
                                  struct reply *reply)
{
    g_byte_array_remove_range(worker->received, 0, (guint)worker->taken);
    worker->taken = 0;
    size_t sent = 0;
    gint64 last_tick = g_get_monotonic_time();
    gint64 eager_until = worker->eager ? last_tick + EAGER_MICROSECONDS : 0;
    for (;;) {
        if (message && sent < message->len) {
            ssize_t put =
                send(worker->channel, message->data + sent, message->len - sent, MSG_NOSIGNAL);
            sent += put > 0 ? (size_t)put : 0;
        }
        enum reply_state state = reply_parse(worker->received->data, worker->received->len, reply);
        if (state == REPLY_BAD)
            return WORKER_GARBLED;
        if (state == REPLY_WHOLE) {
            worker->taken = reply->size;
            return WORKER_REPLY;
        }

        bool sending = message && sent < message->len;
        struct pollfd fds[] = {
            {.fd = worker->channel, .events = sending ? POLLIN | POLLOUT : POLLIN},
            {.fd = worker->prints, .events = POLLIN}};
        int ready = poll(fds, G_N_ELEMENTS(fds),
                         g_get_monotonic_time() < eager_until ? 0 : TICK_MILLISECONDS);
        if (fds[1].revents)
            read_prints(worker);
        if ((fds[0].revents & ~POLLOUT) && !receive(worker))
            return WORKER_CLOSED;
        if (g_get_monotonic_time() - last_tick >= TICK_MILLISECONDS * 1000) {
            last_tick = g_get_monotonic_time();
            enum worker_event event = inspect(worker, ready == 0);
            if (event != WORKER_REPLY)
                return event;
        }
    }
}
