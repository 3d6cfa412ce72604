#include "core/run/limits.h"

#include <signal.h>
#include <sys/resource.h>

enum {
    STACK_SIZE = 8 << 20,
    TOOL_MEMORY = 512 << 20,
    OPEN_FILES = 64
};

struct limit {
    int resource;
    rlim_t amount;
    const char *option; /* of ulimit */
};

/* Fill in a child's limits, and return how many there are. */
enum {
    MAX_LIMITS = 5
};
static size_t limits_of(enum child child, const struct caps *caps, struct limit *limits)
{
    size_t count = 0;
    limits[count++] = (struct limit){RLIMIT_STACK, STACK_SIZE, "-s"};
    limits[count++] = (struct limit){RLIMIT_NOFILE, OPEN_FILES, "-n"};
    if (child == CHILD_WORKER)
        return count;
    limits[count++] = (struct limit){RLIMIT_CPU, (rlim_t)caps->compile_seconds, "-t"};
    limits[count++] = (struct limit){RLIMIT_FSIZE, TOOL_FILE_SIZE, "-f"};
    limits[count++] = (struct limit){RLIMIT_DATA, TOOL_MEMORY, "-d"};
    return count;
}

static rlim_t hard_limit(int resource)
{
    struct rlimit limit = {0, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_max;
}

void limits_loosen(void)
{
    const int resources[] = {RLIMIT_FSIZE, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_AS};
    for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
        rlim_t most = hard_limit(resources[i]);
        setrlimit(resources[i], &(struct rlimit){most, most});
    }
    signal(SIGCHLD, SIG_DFL); /* while it is ignored, no child's status can be read */
    signal(SIGXFSZ, SIG_IGN); /* so that a write past the limit is an error with a message */
}

void limits_impose(enum child child, const struct caps *caps)
{
    struct limit limits[MAX_LIMITS];
    for (size_t i = limits_of(child, caps, limits); i-- > 0;) {
        /* Only the soft limit is set. A tool that passes it is told by a signal which says why. */
        rlim_t most = hard_limit(limits[i].resource);
        setrlimit(limits[i].resource, &(struct rlimit){MIN(limits[i].amount, most), most});
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGXFSZ, SIG_DFL);
    signal(SIGXCPU, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

bool limits_suffice(enum child child, const struct caps *caps, GError **error)
{
    struct limit limits[MAX_LIMITS];
    for (size_t i = limits_of(child, caps, limits); i-- > 0;) {
        /* At its hard limit of time a tool is killed, without the signal that says why. */
        rlim_t needed = limits[i].amount + (limits[i].resource == RLIMIT_CPU);
        if (hard_limit(limits[i].resource) < needed)
            return fail_with(error,
                             "`ulimit %s` is too low to tell whether this file is at fault. Grade "
                             "it in a shell without that limit",
                             limits[i].option);
    }
    return true;
}
