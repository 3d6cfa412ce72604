/* Systems other than Linux, where nothing is confined. */
#include "core/base/system.h"

#include <execinfo.h>
#include <stdint.h>
#include <sys/ucontext.h>
#include <unistd.h>

enum confinement_kind system_confinement(void)
{
    return CONFINE_NONE;
}

const char *system_confine(const struct confinement *confinement)
{
    if (confinement->start_threads)
        confinement->start_threads();
    return confinement->kind == CONFINE_NONE ? NULL : "confinement needs Linux";
}

void system_die_with_parent(void)
{
}

bool system_usage(pid_t pid, struct usage *usage)
{
    (void)pid;
    *usage = (struct usage){0};
    return false;
}

struct registers {
    uintptr_t instruction, frame, stack;
    uintptr_t link; /* where a function that has made no frame returns to; 0 if that is not known */
};

static struct registers registers_of(const ucontext_t *context)
{
#if defined(__APPLE__) && defined(__aarch64__)
    const _STRUCT_ARM_THREAD_STATE64 *state = &context->uc_mcontext->__ss;
    return (struct registers){state->__pc, state->__fp, state->__sp, state->__lr};
#elif defined(__APPLE__)
    const _STRUCT_X86_THREAD_STATE64 *state = &context->uc_mcontext->__ss;
    return (struct registers){state->__rip, state->__rbp, state->__rsp, 0};
#else /* x86-64 with glibc, where make test-unconfined runs this file */
    const greg_t *state = context->uc_mcontext.gregs;
    return (struct registers){(uintptr_t)state[REG_RIP], (uintptr_t)state[REG_RBP],
                              (uintptr_t)state[REG_RSP], 0};
#endif
}

/* Apple's backtrace finds nothing from a signal's own stack. Its code all keeps frame pointers, and
 * each leads to two words: the caller's frame, and the address to return to. */
// NOLINTBEGIN(performance-no-int-to-ptr)
__attribute__((no_sanitize_address)) static size_t
interrupted_stack(const struct interruption *signal, const char *places[STACK_DEPTH])
{
    struct registers now = registers_of(signal->context);
    size_t count = 0;
    places[count++] = (const char *)now.instruction;
    if (now.link)
        places[count++] = (const char *)now.link - 1;
    while (count < STACK_DEPTH && now.frame >= now.stack && now.frame % sizeof now.frame == 0 &&
           now.frame < (uintptr_t)signal->stack_top) {
        const uintptr_t *words = (const uintptr_t *)now.frame;
        places[count++] = (const char *)(words[1] - 1);
        now.stack = (uintptr_t)(words + 2);
        now.frame = words[0];
    }
    return count;
}
// NOLINTEND(performance-no-int-to-ptr)

size_t system_stack(const struct interruption *signal, const char *places[STACK_DEPTH])
{
    if (signal)
        return interrupted_stack(signal, places);
    void *frames[STACK_DEPTH];
    int depth = backtrace(frames, STACK_DEPTH);
    size_t count = 0;
    for (int i = 1; i < depth; i++)
        places[count++] = (const char *)frames[i] - 1;
    return count;
}

size_t system_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (size_t)cores : 1;
}

int system_watch(const char *const *folders)
{
    (void)folders;
    return -1;
}
