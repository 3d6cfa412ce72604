#include "runtime.h"

#include "course.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

const char *standalone_answers;
size_t standalone_answers_size;

int *course_blank(int line)
{
    harness_fail("Reached the blank on line %d.", line);
}

void harness_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    puts("");
    fflush(stdout);
    abort(); /* which a debugger stops at */
}

void harness_ask(const char *function, const struct harness_arg *args, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!args[i].out)
            continue;
        if (args[i].size > standalone_answers_size)
            harness_fail("When this case was graded, this call of %s got no answer.", function);
        memcpy(args[i].out, standalone_answers, args[i].size);
        standalone_answers += args[i].size;
        standalone_answers_size -= args[i].size;
    }
}

/* Leaving through exit writes the counts of the lines reached so far. */
static void leave(int number)
{
    exit(number); // NOLINT(bugprone-signal-handler): the alarm that follows ends a deadlock
}

void standalone_try(void (*run_case)(void))
{
    pid_t pid = fork();
    if (pid == 0) {
        struct sigaction once = {.sa_handler = leave, .sa_flags = (int)(SA_RESETHAND | SA_NODEFER)};
        const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGVTALRM};
        for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
            sigaction(signals[i], &once, NULL);
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 250000}, NULL);
        alarm(5);
        if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
            run_case();
        exit(EXIT_SUCCESS);
    }
    waitpid(pid, NULL, 0);
}

void standalone_before_exercise(void)
{
}
