#include "sandbox/link.h"

#include "base/pool.h"
#include "base/text.h"
#include "sandbox/limits.h"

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

static bool start_worker(struct link *link, const struct program *program, int channel, int prints,
                         GError **error)
{
    const struct sandbox *sandbox = program->sandbox;
    g_autofree char *kind = g_strdup_printf("%d", (int)sandbox->kind);
    g_autofree char *user = g_strdup_printf("%u", (unsigned)sandbox_user());
    g_autofree char *memory = g_strdup_printf("%.0f", link->caps->memory_mb);
    g_autofree char *options = g_strdup_printf(
        "ASAN_OPTIONS=detect_leaks=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
        "use_sigaltstack=0:detect_stack_use_after_return=0:detect_odr_violation=0:"
        "malloc_context_size=0:quarantine_size_mb=8:max_allocation_size_mb=%s:"
        "malloc_fill_byte=%d:max_malloc_fill_size=%d",
        memory, GARBAGE_BYTE, 16 << 20);
    const char *argv[] = {sandbox->worker, program->glue, kind, user,
                          sandbox->canary, memory,        NULL};
    /* The libraries that the worker was linked with may be found only along this path. */
    const char *path = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *libraries = path ? g_strconcat("LD_LIBRARY_PATH=", path, NULL) : NULL;
    const char *environment[] = {options, "UBSAN_OPTIONS=symbolize=0", libraries, NULL};
    GSpawnFlags discard = G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_async_with_fds(program->folder, (char **)argv, (char **)environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD | (prints < 0 ? discard : 0), enter,
                                  (void *)link->caps, &link->pid, channel, prints, prints, error);
}

bool link_open(struct link *link, const struct program *program, bool keep_prints, GError **error)
{
    *link = (struct link){.caps = program->sandbox->caps, .eager = pool_has_spare_core()};
    int channel[2];
    int prints[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, channel) != 0)
        return fail_with(error, "cannot talk to a worker: %s", g_strerror(errno));
    bool started = (!keep_prints || (g_unix_open_pipe(prints, FD_CLOEXEC, error) &&
                                     g_unix_set_fd_nonblocking(prints[0], TRUE, error))) &&
                   g_unix_set_fd_nonblocking(channel[0], TRUE, error) &&
                   start_worker(link, program, channel[1], prints[1], error);
    const int unwanted[] = {channel[1], prints[1], started ? -1 : channel[0],
                            started ? -1 : prints[0]};
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        if (unwanted[i] >= 0)
            close(unwanted[i]);
    if (!started)
        return false;
    link->channel = channel[0];
    link->prints = prints[0];
    link->received = g_byte_array_new();
    link->printed = g_string_new(NULL);
    return true;
}

int link_close(struct link *link)
{
    if (!link->pid)
        return 0;
    int status = process_end(link->pid);
    close(link->channel);
    if (link->prints >= 0)
        close(link->prints);
    g_byte_array_unref(link->received);
    g_string_free(link->printed, TRUE);
    *link = (struct link){0};
    return status;
}

void link_begin_call(struct link *link)
{
    link->cpu_at_start = -1;
    link->seconds_asleep = link->seconds_waited = 0;
}

/* One read takes all that a pipe can hold. */
static void read_prints(struct link *link)
{
    char chunk[65536];
    ssize_t got = link->prints < 0 ? -1 : read(link->prints, chunk, sizeof chunk);
    size_t room = (size_t)(link->caps->output_kb * 1024) - link->printed->len;
    if (got > 0)
        g_string_append_len(link->printed, chunk, (gssize)MIN((size_t)got, room));
    if (got == 0) {
        close(link->prints);
        link->prints = -1;
    }
}

char *link_take_prints(struct link *link)
{
    read_prints(link);
    char *text =
        link->printed->len ? text_safe_bytes(link->printed->str, link->printed->len) : NULL;
    g_string_truncate(link->printed, 0);
    return text;
}

/* Look at the worker after a tick. Returns LINK_REPLY while it is within its caps. Only time spent
 * computing or asleep counts against it, so a busy machine cannot fail it. */
static enum link_event inspect(struct link *link, bool idle)
{
    double tick = TICK_MILLISECONDS / 1000.0;
    link->seconds_waited += tick;
    if (link->seconds_waited > STARVED_SECONDS)
        return LINK_STARVED;
    struct usage usage;
    double cap = link->greeted ? BACKSTOP_FACTOR * link->caps->call_ms / 1000 : START_SECONDS;
    if (!system_usage(link->pid, &usage)) {
        double patience = link->greeted ? BLIND_STALL_SECONDS + 2 * cap : BLIND_START_SECONDS;
        return link->seconds_waited > patience ? LINK_STALLED : LINK_REPLY;
    }

    if (link->cpu_at_start < 0)
        link->cpu_at_start = usage.cpu_seconds;
    link->seconds_asleep += idle && usage.asleep ? tick : 0;
    if (usage.cpu_seconds - link->cpu_at_start > cap + CPU_GRACE_SECONDS)
        return LINK_TIMEOUT;
    if (!link->greeted)
        return link->seconds_asleep > BLIND_START_SECONDS ? LINK_STALLED : LINK_REPLY;
    /* The sanitizers need room of their own. */
    if ((double)usage.resident_bytes > (link->caps->memory_mb * 1.25 + 32) * 1024 * 1024)
        return LINK_MEMORY;
    return link->seconds_asleep > STALL_SECONDS ? LINK_STALLED : LINK_REPLY;
}

/* Returns false once the worker has closed its end. */
static bool receive(const struct link *link)
{
    unsigned char chunk[65536];
    ssize_t got = read(link->channel, chunk, sizeof chunk);
    if (got > 0)
        g_byte_array_append(link->received, chunk, (guint)got);
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

enum link_event link_exchange(struct link *link, const GByteArray *message, struct reply *reply)
{
    g_byte_array_remove_range(link->received, 0, (guint)link->taken);
    link->taken = 0;
    size_t sent = 0;
    gint64 last_tick = g_get_monotonic_time();
    gint64 eager_until = link->eager ? last_tick + EAGER_MICROSECONDS : 0;
    for (;;) {
        if (message && sent < message->len) {
            ssize_t put =
                send(link->channel, message->data + sent, message->len - sent, MSG_NOSIGNAL);
            sent += put > 0 ? (size_t)put : 0;
        }
        enum reply_state state = reply_parse(link->received->data, link->received->len, reply);
        if (state == REPLY_BAD)
            return LINK_GARBLED;
        if (state == REPLY_WHOLE) {
            link->taken = reply->size;
            return LINK_REPLY;
        }

        bool sending = message && sent < message->len;
        struct pollfd fds[] = {{.fd = link->channel, .events = sending ? POLLIN | POLLOUT : POLLIN},
                               {.fd = link->prints, .events = POLLIN}};
        int ready = poll(fds, G_N_ELEMENTS(fds),
                         g_get_monotonic_time() < eager_until ? 0 : TICK_MILLISECONDS);
        if (fds[1].revents)
            read_prints(link);
        if ((fds[0].revents & ~POLLOUT) && !receive(link))
            return LINK_CLOSED;
        if (g_get_monotonic_time() - last_tick >= TICK_MILLISECONDS * 1000) {
            last_tick = g_get_monotonic_time();
            enum link_event event = inspect(link, ready == 0);
            if (event != LINK_REPLY)
                return event;
        }
    }
}
