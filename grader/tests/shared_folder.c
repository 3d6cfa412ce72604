/* Preloaded, this makes Landlock's grants under the folder $SHARED have no effect, as on a folder
 * that Docker Desktop or WSL shares with another system. */
#include <dlfcn.h>
#include <linux/landlock.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_shared(int fd)
{
    char link[64];
    char path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    const char *shared = getenv("SHARED");
    return shared && readlink(link, path, sizeof path - 1) > 0 && strstr(path, shared) == path;
}

long syscall(long sysno, ...)
{
    void *args[6];
    va_list list;
    va_start(list, sysno);
    for (size_t i = 0; i < 6; i++)
        args[i] = va_arg(list, void *);
    va_end(list);
    if (sysno == SYS_landlock_add_rule &&
        is_shared(((const struct landlock_path_beneath_attr *)args[2])->parent_fd))
        return 0;
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    return real(sysno, args[0], args[1], args[2], args[3], args[4], args[5]);
}
