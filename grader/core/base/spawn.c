#include "core/base/spawn.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

bool spawn(const char *const *argv, char **output, GError **error)
{
    g_autofree char *complaint = NULL;
    int status = 0;
    fflush(stdout);
    return g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, output,
                        &complaint, &status, error) &&
           (status == 0 || fail_with(error, "%s failed:\n%s", argv[0], g_strchomp(complaint)));
}

int process_end(pid_t pid)
{
    kill(-pid, SIGKILL);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}
