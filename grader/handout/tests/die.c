/* Preloaded into a program, kills it just before its DIE_AT-th renaming or removal of a file.
 * Temporary files and those under build/ do not count. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void count_step(const char *path)
{
    static long steps;
    const char *last = getenv("DIE_AT");
    if (last && *path != '/' && !strstr(path, "build/") && ++steps == strtol(last, NULL, 10))
        (void)raise(SIGKILL);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved. */
int rename(const char *from, const char *to)
{
    count_step(to);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path)
{
    count_step(path);
    return unlinkat(AT_FDCWD, path, 0);
}

int remove(const char *path)
{
    count_step(path);
    return unlinkat(AT_FDCWD, path, 0) == 0 ? 0 : unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
