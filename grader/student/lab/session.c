#include "student/lab/session.h"

#include "core/base/spawn.h"
#include "core/base/system.h"
#include "core/base/text.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum {
    HOST_STACK = 60 << 20, /* arrays of a whole vocabulary, for many beams; macOS allows no more */
    HOST_MEMORY_MB = 2048, /* beyond the weights */
    MOST_MESSAGE = 16 << 20,
    MOST_NODES = 2000,
    POLL_MILLISECONDS = 20
};

/* The host as a process. */
struct child {
    pid_t pid;
    int channel, text; /* each -1 once it has closed */
    GByteArray *received;
    GString *pending; /* text that may end in part of a character */
    bool ended, in_a_line;
};

static void enter_host(G_GNUC_UNUSED void *data)
{
    system_die_with_parent();
    struct rlimit stack = {0, RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = MIN(HOST_STACK, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* The rest of the environment may hold secrets. */
static char **host_environment(void)
{
    static const char *const kept[] = {"HOME",          "XDG_CACHE_HOME",
                                       "NEXTOK_MODELS", "LD_LIBRARY_PATH",
                                       "ASAN_OPTIONS",  "UBSAN_OPTIONS"};
    char **environment = g_new0(char *, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (g_getenv(kept[i]))
            environment = g_environ_setenv(environment, kept[i], g_getenv(kept[i]), TRUE);
    return environment;
}

static bool start_child(struct child *child, const struct session *session, GError **error)
{
    g_autofree char *program =
        g_build_filename(session->job->plan->grader->home, "bin", "lab-host", NULL);
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_ptr_array_add(argv, program);
    g_ptr_array_add(argv, session->source ? "run" : "order");
    g_ptr_array_add(argv, session->job->folder);
    for (char *const *setting = session->settings; setting && *setting; setting++)
        g_ptr_array_add(argv, *setting);
    g_ptr_array_add(argv, NULL);

    int channel[2], text[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, channel) != 0)
        return fail_with(error, "cannot talk to the lab: %s", g_strerror(errno));
    g_auto(GStrv) environment = host_environment();
    bool started =
        g_unix_open_pipe(text, FD_CLOEXEC, error) &&
        g_spawn_async_with_fds(NULL, (char **)argv->pdata, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                               enter_host, NULL, &child->pid, channel[1], text[1], -1, error);
    close(channel[1]);
    close(text[1]);
    child->channel = channel[0];
    child->text = text[0];
    return started;
}

/* Print what is pending, but for the start of a character that later bytes may complete. */
static void print_pending(struct child *child, bool at_end)
{
    GString *pending = child->pending;
    size_t ready = pending->len;
    const char *last = g_utf8_find_prev_char(pending->str, pending->str + ready);
    if (!at_end && last &&
        g_utf8_get_char_validated(last, pending->str + ready - last) == (gunichar)-2)
        ready = (size_t)(last - pending->str);
    if (ready == 0)
        return;
    g_autofree char *safe = text_safe_bytes(pending->str, ready);
    fputs(safe, stdout);
    fflush(stdout);
    child->in_a_line = pending->str[ready - 1] != '\n';
    g_string_erase(pending, 0, (gssize)ready);
}

/* Returns how many bytes came, and closes the descriptor at its end. */
static size_t read_some(int *descriptor, char *chunk, size_t size)
{
    ssize_t got = read(*descriptor, chunk, size);
    if (got == 0 || (got < 0 && errno != EINTR)) {
        close(*descriptor);
        *descriptor = -1;
    }
    return got > 0 ? (size_t)got : 0;
}

/* The next of a message's texts; "" when there are no more. */
static const char *take_text(const char **at, const char *end)
{
    const char *text = *at < end ? *at : "";
    *at += *at < end ? strlen(text) + 1 : 0;
    return text;
}

static void add_node(struct session *session, const struct lab_message *message, const char *bytes)
{
    const char *end = bytes + message->size;
    nt_node node = {.parent = (size_t)message->number, .prob = message->prob};
    node.flags = message->flags;
    node.text = take_text(&bytes, end);
    const char *note = take_text(&bytes, end), *difference = take_text(&bytes, end);
    node.note = *note ? note : NULL;
    node.difference = *difference ? difference : NULL;
    if (nt_tree_size(session->tree) < MOST_NODES)
        (void)nt_tree_add(session->tree, &node, NULL);
}

static char *explain_break(struct session *session, const struct lab_message *message,
                           const char *bytes)
{
    const char *end = bytes + message->size;
    const char *id = take_text(&bytes, end), *function = take_text(&bytes, end);
    const char *deed = take_text(&bytes, end), *advice = take_text(&bytes, end);
    const struct plan *plan = session->job->plan;
    struct program *program = g_hash_table_lookup(session->job->programs, id);
    session->blamed = program ? course_lesson(plan->grader->course, id) : NULL;
    const char *who = *function ? function : program ? "Your code" : "The lab";
    if (message->kind == LAB_TOO_SLOW)
        return g_strdup(who);

    struct outcome place = {.line = (int)MIN(message->flags, 1000000U)};
    place.address = place.line ? 0 : message->number;
    int line = program ? program_line(program, &place) : 0;
    g_autofree char *where = !session->blamed ? g_strdup("")
                             : line ? g_strdup_printf(" at %s:%d", session->blamed->file, line)
                                    : g_strdup_printf(" in %s", session->blamed->file);
    g_autofree char *sentence =
        g_strdup_printf("%s %s%s%s%s", who, deed, where, *advice ? ": " : ".", advice);
    return text_wrap(sentence, 88);
}

static void end_session(struct session *session, struct child *child, enum lab_message_kind ending,
                        const char *why)
{
    child->ended = true;
    session->ending = ending;
    session->why = text_safe(why);
}

/* bytes is followed by a zero. */
static bool handle(struct session *session, struct child *child, const struct lab_message *message,
                   const char *bytes, GError **error)
{
    switch (message->kind) {
    case LAB_ORDER:
        if (session->source || session->order)
            return true;
        session->order = order_parse(bytes, error);
        return session->order != NULL;
    case LAB_NODE:
        add_node(session, message, bytes);
        return true;
    case LAB_ASK:
        return !session->source ||
               source_answer(session->source, (const int32_t *)(const void *)bytes,
                             (size_t)message->size / sizeof(int32_t), child->channel, error);
    case LAB_TOO_SLOW:
    case LAB_BROKE: {
        g_autofree char *why = explain_break(session, message, bytes);
        end_session(session, child, message->kind, why);
        return true;
    }
    case LAB_DONE:
    case LAB_FAILED:
    case LAB_REFUSED:
        session->lab_failed = message->number != 0;
        end_session(session, child, message->kind, bytes);
        return true;
    default:
        end_session(session, child, LAB_BROKE, "Your code wrote into the lab's own channel.");
        return true;
    }
}

static bool handle_received(struct session *session, struct child *child, GError **error)
{
    GByteArray *received = child->received;
    struct lab_message message;
    while (!child->ended && received->len >= sizeof message) {
        memcpy(&message, received->data, sizeof message);
        if (message.size > MOST_MESSAGE)
            message = (struct lab_message){.kind = UINT32_MAX};
        if (received->len - sizeof message < message.size)
            break;
        g_autofree char *bytes = g_malloc0((size_t)message.size + 1);
        memcpy(bytes, received->data + sizeof message, (size_t)message.size);
        g_byte_array_remove_range(received, 0, (guint)(sizeof message + message.size));
        if (!handle(session, child, &message, bytes, error))
            return false;
    }
    return true;
}

static void check_memory(struct session *session, struct child *child)
{
    struct usage usage;
    size_t weights = session->source ? session->source->weight_bytes : 0;
    if (child->ended || !system_usage(child->pid, &usage) ||
        usage.resident_bytes <= weights + ((size_t)HOST_MEMORY_MB << 20))
        return;
    g_autofree char *why = g_strdup_printf(
        "The lab was stopped, since it held over %d MB beside the model's weights.\n"
        "Does your code free all that it allocates?",
        HOST_MEMORY_MB);
    end_session(session, child, LAB_BROKE, why);
}

/* Until the host has ended, and all that it printed before then has been passed on. */
static bool converse(struct session *session, struct child *child, GError **error)
{
    bool fine = true;
    gint64 checked = 0;
    while (child->text >= 0 || (child->channel >= 0 && !child->ended)) {
        struct pollfd fds[] = {{child->text, POLLIN, 0},
                               {child->ended ? -1 : child->channel, POLLIN, 0}};
        poll(fds, G_N_ELEMENTS(fds), POLL_MILLISECONDS);
        char chunk[65536];
        if (fds[0].revents) {
            size_t got = read_some(&child->text, chunk, sizeof chunk);
            g_string_append_len(child->pending, chunk, session->source ? (gssize)got : 0);
            print_pending(child, false);
        }
        if (fds[1].revents) {
            size_t got = read_some(&child->channel, chunk, sizeof chunk);
            g_byte_array_append(child->received, (const guint8 *)chunk, (guint)got);
            fine = handle_received(session, child, error);
            child->ended |= !fine;
        }
        if (g_get_monotonic_time() - checked > POLL_MILLISECONDS * 1000) {
            checked = g_get_monotonic_time();
            check_memory(session, child);
        }
        if (child->ended)
            kill(child->pid, SIGKILL);
    }
    return fine;
}

bool session_run(struct session *session, const struct order *filled, GError **error)
{
    const struct lesson *lesson = session->job->plan->lesson;
    g_autofree char *title =
        lesson ? g_strdup_printf("Lab %s: %s", lesson->number, lesson->title) : NULL;
    if (nt_tree_new(title, &session->tree) != NT_OK)
        g_error("out of memory");
    g_autoptr(GByteArray) received = g_byte_array_new();
    g_autoptr(GString) pending = g_string_new(NULL);
    struct child child = {.channel = -1, .text = -1, .received = received, .pending = pending};
    fflush(stdout);
    bool fine = start_child(&child, session, error);
    if (fine) {
        /* The host may be gone when it is written to. */
        void (*before)(int) = signal(SIGPIPE, SIG_IGN);
        if (filled)
            order_send(child.channel, filled);
        fine = converse(session, &child, error);
        signal(SIGPIPE, before);
        kill(child.pid, SIGKILL);
        waitpid(child.pid, NULL, 0);
    }
    close(child.channel);
    close(child.text);
    print_pending(&child, true);
    if (child.in_a_line)
        putchar('\n');
    if (!child.ended)
        end_session(session, &child, LAB_BROKE,
                    "The lab ended without a word. Your code may have damaged the memory around "
                    "it,\nor called a function that its file declares but does not define.");
    return fine;
}

void session_clear(struct session *session)
{
    record_free(session->order);
    nt_tree_free(session->tree);
    g_free(session->why);
}
