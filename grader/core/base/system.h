/* All that the grader needs beyond POSIX. system_linux.c has it, and system_other.c does without.
 * The worker links this too, so it uses no GLib. */
#ifndef CORE_BASE_SYSTEM_H
#define CORE_BASE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum confinement_kind {
    CONFINE_NONE,
    CONFINE_LANDLOCK, /* files by Landlock, system calls by seccomp */
    CONFINE_JAIL      /* for root without Landlock: a chroot and a user of its own, and seccomp */
};

struct confinement {
    enum confinement_kind kind;
    /* NULL for a worker, which may only read its folder and compute. A compiler or another tool
     * may write in its folder, and read and run what is under these paths, which end with NULL. */
    const char *const *toolchain;
    const char *jail;   /* a tool's root, which holds a copy of the toolchain and the folder */
    uid_t user;         /* who to become in a jail */
    const char *canary; /* a file that must be out of reach afterwards */
    /* NULL, or a function that starts threads. It runs once files are out of reach, and the threads
     * are then confined like the caller. No thread may be running before. */
    void (*start_threads)(void);
};

/* The best kind that this system offers to this user. */
enum confinement_kind system_confinement(void);

/* Confine this process, and its children, to the current folder for good. Then check that the
 * canary and the network are out of reach. Returns NULL, or what did not hold. */
const char *system_confine(const struct confinement *confinement);

/* Have this process killed when its parent ends. */
void system_die_with_parent(void);

struct usage {
    double cpu_seconds;
    size_t resident_bytes;
    bool asleep; /* waiting for an event, as opposed to waiting for a processor or the disk */
};

/* What a child has used so far. False where the system does not tell. */
bool system_usage(pid_t pid, struct usage *usage);

/* A signal that is being handled. Its handler makes this with INTERRUPTION. */
struct interruption {
    const void *returns_to; /* where the handler does */
    const void *context;    /* the handler's third argument */
    const void *stack_top;  /* a frame of the main thread, outside all that are of interest */
};
#define INTERRUPTION(context, top) \
    ((struct interruption){__builtin_return_address(0), context, top})

/* Whether a SIGSEGV came from a null pointer. Apple's Arm processors call that a denied access, and
 * a fault with neither code has no address. */
#define FAULT_AT_NULL(info)                                                \
    (((info)->si_code == SEGV_MAPERR || (info)->si_code == SEGV_ACCERR) && \
     (uintptr_t)(info)->si_addr < 4096)

enum {
    STACK_DEPTH = 64
};

/* Fill places with an address inside the current instruction of each call that is under way,
 * innermost first, and return how many there are. The calls are those that `signal` interrupted or,
 * if it is NULL, the caller's own. The first use may load a library, so make it before confinement.
 */
size_t system_stack(const struct interruption *signal, const char *places[STACK_DEPTH]);

/* How many processors this process may use. */
size_t system_cores(void);

/* A descriptor that becomes readable when a file in one of the folders may have changed, or -1.
 * folders ends with NULL. Some file systems never signal, so callers must look now and then too. */
int system_watch(const char *const *folders);

#endif
