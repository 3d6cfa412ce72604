#include "save.h"
#include "../support/file.h"
#include "../support/save.h"
#include "output.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool holds(const char *path, const char *bytes, size_t length)
{
    char *old;
    size_t old_length;
    bool same = nt_read_file(path, &old, &old_length, NULL) == NT_OK && old_length == length &&
                memcmp(old, bytes, length) == 0;
    free(old);
    return same;
}

static bool write_in_place(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool ok = fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && ok;
}

void save_file(const char *path, const char *bytes, size_t length)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* such as /dev/stdout, which must not be replaced */
        if (!write_in_place(path, bytes, length))
            die(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
        return;
    }
    if (exists && holds(path, bytes, length))
        return;
    char *target = exists ? need(realpath(path, NULL)) : text_of("%s", path);
    char *backup = exists ? nt_keep_copy(target) : NULL;
    if ((exists && !backup) || !nt_save(target, bytes, length)) {
        int cause = errno;
        if (backup)
            remove(backup);
        die(EXIT_FAILURE, "cannot write %s: %s", path, strerror(cause));
    }
    if (backup)
        fprintf(stderr, "Kept the old file as %s%s\n", path, backup + strlen(target));
    free(backup);
    free(target);
}
