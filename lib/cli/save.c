#include "save.h"
#include "../support/file.h"
#include "output.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool holds(const char *path, const char *bytes, size_t length)
{
    char *old;
    size_t old_length;
    bool same = nt_read_file(path, &old, &old_length, NULL) == NT_OK && old_length == length &&
                memcmp(old, bytes, length) == 0;
    free(old);
    return same;
}

/* The first of path.1.bak, path.2.bak and so on that is free. */
static char *backup_name(const char *path)
{
    for (unsigned number = 1;; number++) {
        char *name = text_of("%s.%u.bak", path, number);
        if (access(name, F_OK) != 0)
            return name;
        free(name);
    }
}

static bool write_whole(const char *path, const char *mode, const char *bytes, size_t length)
{
    FILE *file = fopen(path, mode);
    if (!file)
        return false;
    bool ok = fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && ok;
}

void save_file(const char *path, const char *bytes, size_t length, bool keep_copy)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* such as /dev/stdout, which must not be replaced */
        if (!write_whole(path, "wb", bytes, length))
            die(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
        return;
    }
    if (exists && holds(path, bytes, length))
        return;
    char *target = exists ? need(realpath(path, NULL)) : text_of("%s", path);
    char *draft = text_of("%s.%ld.tmp", target, (long)getpid());
    char *backup = exists && keep_copy ? backup_name(target) : NULL;
    bool written = write_whole(draft, "wbx", bytes, length);
    bool moved = written && backup && rename(target, backup) == 0;
    if (!written || (backup && !moved) || rename(draft, target) != 0) {
        int cause = errno;
        if (moved)
            rename(backup, target);
        remove(draft);
        die(EXIT_FAILURE, "cannot write %s: %s", path, strerror(cause));
    }
    if (backup)
        fprintf(stderr, "Kept the old file as %s%s\n", path, backup + strlen(target));
    free(backup);
    free(draft);
    free(target);
}
