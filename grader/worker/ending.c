/* Ending a call early. */
#include "worker/worker.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

jmp_buf call_site;
volatile sig_atomic_t call_is_running;
const struct interruption *interruption;

void abandon_call(enum ending ending, int line, const char *text)
{
    call_is_running = 0;
    struct header header = {.kind = MESSAGE_RESULT, .ending = ending, .line = (uint32_t)line};
    channel_send_text(header, text);
    longjmp(call_site, 1);
}

/* Where a place lies in the exercise's object, or 0 if it is elsewhere. */
static uint64_t address_in_exercise(const char *place)
{
    Dl_info info;
    bool inside = dladdr(place, &info) && strstr(info.dli_fname, EXERCISE_OBJECT);
    return inside ? (uintptr_t)place - (uintptr_t)info.dli_fbase : 0;
}

bool exercise_is_innermost(void)
{
    const char *places[STACK_DEPTH];
    return system_stack(interruption, places) > 0 && address_in_exercise(places[0]);
}

static uint64_t innermost_address(void)
{
    const char *places[STACK_DEPTH];
    size_t count = system_stack(interruption, places);
    uint64_t address = 0;
    for (size_t i = 0; i < count && !address; i++)
        address = address_in_exercise(places[i]);
    return address;
}

void end_worker(enum ending ending, unsigned line, const char *what)
{
    call_is_running = 0;
    struct header header = {.kind = MESSAGE_RESULT, .ending = ending, .line = line};
    /* Where a loop happens to be when its time runs out would differ from run to run. */
    if (line == 0 && ending != ENDING_TIMEOUT)
        header.address = innermost_address();
    channel_send_text(header, what);
    _exit(0);
}
