/* Ending a call early. */
#include "worker/worker.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>
#include <unistd.h>

jmp_buf call_site;
volatile sig_atomic_t call_is_running;

void abandon_call(enum ending ending, int line, const char *text)
{
    call_is_running = 0;
    struct header header = {.kind = MESSAGE_RESULT, .ending = ending, .line = (uint32_t)line};
    channel_send_text(header, text);
    longjmp(call_site, 1);
}

uint64_t exercise_address(void **callee)
{
    void *frames[32];
    int count = backtrace(frames, 32);
    for (int i = 1; i < count; i++) {
        Dl_info info;
        *callee = frames[i - 1];
        /* A frame holds the address after a call, which may belong to the next line. */
        if (dladdr(frames[i], &info) && strstr(info.dli_fname, EXERCISE_OBJECT))
            return (uintptr_t)frames[i] - (uintptr_t)info.dli_fbase - 1;
    }
    return 0;
}

void end_worker(enum ending ending, unsigned line, const char *what)
{
    call_is_running = 0;
    struct header header = {.kind = MESSAGE_RESULT, .ending = ending, .line = line};
    /* Where a loop happens to be when its time runs out would differ from run to run. */
    if (line == 0 && ending != ENDING_TIMEOUT)
        header.address = exercise_address(&(void *){NULL});
    channel_send_text(header, what);
    _exit(0);
}
