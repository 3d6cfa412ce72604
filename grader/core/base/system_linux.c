/* The project's only Linux-specific code. docs/confinement.md says what it covers. */
#include "core/base/system.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static long landlock_version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

enum confinement_kind system_confinement(void)
{
    if (landlock_version() >= 1)
        return CONFINE_LANDLOCK;
    return geteuid() == 0 ? CONFINE_JAIL : CONFINE_NONE;
}

/* A path that does not exist needs no rule. */
static void allow_path(int ruleset, const char *path, uint64_t rights)
{
    struct landlock_path_beneath_attr rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    struct stat info;
    if (rule.parent_fd < 0)
        return;
    if (fstat(rule.parent_fd, &info) == 0 && !S_ISDIR(info.st_mode))
        rule.allowed_access &= ~(uint64_t)LANDLOCK_ACCESS_FS_READ_DIR;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

static bool enter_landlock(const struct confinement *confinement)
{
    /* Version 1 knows 13 rights over files. Version 2 adds moving, and version 3 truncating. */
    long version = landlock_version();
    uint64_t all = ((uint64_t)1 << (version >= 3 ? 15 : 12 + version)) - 1;
    uint64_t truncating = all & (uint64_t)1 << 14;
    struct landlock_ruleset_attr handled = {.handled_access_fs = all};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0)
        return false;

    uint64_t reading = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
    uint64_t writing = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
                       LANDLOCK_ACCESS_FS_REMOVE_FILE | truncating;
    allow_path(ruleset, ".", confinement->toolchain ? reading | writing : reading);
    for (const char *const *path = confinement->toolchain; path && *path; path++)
        allow_path(ruleset, *path, reading | LANDLOCK_ACCESS_FS_EXECUTE);
    bool entered = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                   syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
    close(ruleset);
    return entered;
}

static bool enter_jail(const struct confinement *confinement)
{
    /* The current folder lies inside either root, so it stays. */
    return chroot(confinement->toolchain ? confinement->jail : ".") == 0 &&
           setgroups(0, NULL) == 0 && setgid(confinement->user) == 0 &&
           setuid(confinement->user) == 0;
}

/* A worker may compute, allocate, load its object and use the descriptors that it has. call_once
 * needs futex, and qsort chooses its method by what sysinfo tells. */
static bool allow_computing(scmp_filter_ctx filter)
{
    static const int calls[] = {
        SCMP_SYS(read),          SCMP_SYS(write),       SCMP_SYS(mmap),
        SCMP_SYS(munmap),        SCMP_SYS(mprotect),    SCMP_SYS(madvise),
        SCMP_SYS(brk),           SCMP_SYS(writev),      SCMP_SYS(pread64),
        SCMP_SYS(close),         SCMP_SYS(fstat),       SCMP_SYS(newfstatat),
        SCMP_SYS(getcwd),        SCMP_SYS(getpid),      SCMP_SYS(gettid),
        SCMP_SYS(sigaltstack),   SCMP_SYS(setitimer),   SCMP_SYS(rt_sigprocmask),
        SCMP_SYS(clock_gettime), SCMP_SYS(sched_yield), SCMP_SYS(rt_sigreturn),
        SCMP_SYS(exit),          SCMP_SYS(exit_group),  SCMP_SYS(futex),
        SCMP_SYS(sysinfo),
    };
    for (size_t i = 0; i < COUNT(calls); i++)
        if (seccomp_rule_add(filter, SCMP_ACT_ALLOW, calls[i], 0) != 0)
            return false;
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(openat), 1,
                            SCMP_A2_32(SCMP_CMP_EQ, O_RDONLY | O_CLOEXEC, 0)) == 0;
}

/* A tool may do what tools do, but not reach the network or other processes, or leave its group. */
static bool deny_reaching_out(scmp_filter_ctx filter)
{
    static const int calls[] = {
        SCMP_SYS(socket),  SCMP_SYS(io_uring_setup),   SCMP_SYS(ptrace),
        SCMP_SYS(kill),    SCMP_SYS(process_vm_readv), SCMP_SYS(process_vm_writev),
        SCMP_SYS(setsid),  SCMP_SYS(setpgid),          SCMP_SYS(unshare),
        SCMP_SYS(mount),   SCMP_SYS(chroot),           SCMP_SYS(bpf),
        SCMP_SYS(truncate)};
    for (size_t i = 0; i < COUNT(calls); i++)
        if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), calls[i], 0) != 0)
            return false;
    return true;
}

static bool filter_calls(bool tool, bool threads)
{
    scmp_filter_ctx filter = seccomp_init(tool ? SCMP_ACT_ALLOW : SCMP_ACT_ERRNO(EPERM));
    bool loaded = filter && (tool ? deny_reaching_out(filter) : allow_computing(filter)) &&
                  (!threads || seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1) == 0) &&
                  seccomp_load(filter) == 0;
    seccomp_release(filter);
    return loaded;
}

const char *system_confine(const struct confinement *confinement)
{
    if (confinement->kind == CONFINE_LANDLOCK && !enter_landlock(confinement))
        return "Landlock is present but refused to start";
    if (confinement->kind == CONFINE_JAIL && !enter_jail(confinement))
        return "there is no Landlock, and root may not use chroot or change user here";
    system_die_with_parent(); /* after the change of user, which clears it */
    if (confinement->start_threads)
        confinement->start_threads();
    if (confinement->kind == CONFINE_NONE)
        return NULL;
    if (!filter_calls(confinement->toolchain != NULL, confinement->start_threads != NULL))
        return "seccomp filters are not available";
    if (open(confinement->canary, O_RDONLY | O_CLOEXEC) >= 0)
        return "the course lies in a folder that the compiler must be able to read";
    if (socket(AF_UNIX, SOCK_STREAM, 0) >= 0)
        return "the seccomp filter has no effect";
    return NULL;
}

void system_die_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

bool system_usage(pid_t pid, struct usage *usage)
{
    char text[1024];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)pid);
    FILE *file = fopen(text, "re");
    if (!file)
        return false;
    const char *at = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    if (!at)
        return false;

    /* After the name come the state, which is field 3 of proc(5), and then numbers. */
    usage->asleep = at[2] == 'S';
    unsigned long long fields[25] = {0};
    char *rest = text + (at - text) + 3;
    for (size_t i = 4; i < COUNT(fields); i++)
        fields[i] = strtoull(rest, &rest, 10);
    usage->cpu_seconds = (double)(fields[14] + fields[15]) / (double)sysconf(_SC_CLK_TCK);
    usage->resident_bytes = (size_t)fields[24] * (size_t)sysconf(_SC_PAGESIZE);
    return true;
}

size_t system_stack(const struct interruption *signal, const char *places[STACK_DEPTH])
{
    void *frames[STACK_DEPTH];
    int depth = backtrace(frames, STACK_DEPTH);
    size_t count = 0;
    for (int i = 1; i < depth; i++) {
        /* A frame holds the address after a call, unless a signal interrupted it. */
        bool interrupted = signal && frames[i - 1] == signal->returns_to;
        count = interrupted ? 0 : count;
        places[count++] = (const char *)frames[i] - !interrupted;
    }
    return count;
}

size_t system_cores(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

int system_watch(const char *const *folders)
{
    int fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    /* Folders are watched, not files, since many editors save by renaming a new file. */
    for (; fd >= 0 && *folders; folders++)
        inotify_add_watch(fd, *folders, IN_CLOSE_WRITE | IN_MOVED_TO);
    return fd;
}
