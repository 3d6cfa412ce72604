#include "save.h"
#include "text.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A draft is locked while its writer lives, which is how an abandoned one is known. */
typedef struct draft {
    char *path;
    int fd;
} draft;

static bool open_draft(draft *d, const char *beside, mode_t mode)
{
    const char *slash = strrchr(beside, '/');
    /* Names must not repeat soon, or nt_remove_drafts could lock an old draft and then remove a new
     * one of the same name. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (unsigned number = (unsigned)now.tv_nsec / 61 + 40503 * (unsigned)getpid();; number++) {
        nt_text path = {0};
        nt_text_add_bytes(&path, beside, slash ? (size_t)(slash + 1 - beside) : 0);
        nt_text_format(&path, ".nextok-%06x.tmp", number & 0xFFFFFF);
        d->path = nt_text_take(&path);
        d->fd = d->path ? open(d->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode) : -1;
        if (d->fd < 0 && (!d->path || errno != EEXIST))
            return false;
        /* Another process may remove it in the moment before it is locked. */
        if (d->fd >= 0 && (flock(d->fd, LOCK_EX) != 0 || access(d->path, F_OK) == 0))
            return true;
        if (d->fd >= 0)
            close(d->fd);
        free(d->path);
    }
}

static bool write_all(const draft *d, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(d->fd, bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* Give a draft its name if it is whole, and otherwise remove it. */
static bool close_draft(draft *d, bool is_whole, const char *path)
{
    /* A network drive reports a full disk only on closing. Closing a duplicate keeps the lock. */
    int duplicate = is_whole ? fcntl(d->fd, F_DUPFD_CLOEXEC, 0) : -1;
    bool saved = duplicate >= 0 && close(duplicate) == 0 && rename(d->path, path) == 0;
    int cause = errno;
    if (d->fd >= 0 && !saved)
        unlink(d->path);
    if (d->fd >= 0)
        close(d->fd);
    free(d->path);
    errno = cause;
    return saved;
}

bool nt_save(const char *path, const void *bytes, size_t size)
{
    draft d;
    bool is_whole = open_draft(&d, path, 0666) && write_all(&d, bytes, size);
    return close_draft(&d, is_whole, path);
}

static char *backup_name(const char *path)
{
    for (unsigned number = 1;; number++) {
        nt_text text = {0};
        nt_text_format(&text, "%s.%u.bak", path, number);
        char *name = nt_text_take(&text);
        struct stat info;
        if (!name || lstat(name, &info) != 0)
            return name;
        free(name);
    }
}

/* The copy is no easier for others to read than the file. */
static bool copy_from(int fd, const char *to)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return false;
    if (!S_ISREG(info.st_mode)) {
        errno = S_ISDIR(info.st_mode) ? EISDIR : EINVAL;
        return false;
    }
    draft d;
    char block[16384];
    bool is_whole = open_draft(&d, to, (info.st_mode & 0777) | S_IWUSR);
    for (ssize_t got; is_whole && (got = read(fd, block, sizeof block)) != 0;)
        is_whole = got > 0 && write_all(&d, block, (size_t)got);
    return close_draft(&d, is_whole, to);
}

char *nt_keep_copy(const char *path)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    char *name = backup_name(path);
    bool copied = name && copy_from(fd, name);
    int cause = errno;
    close(fd);
    if (!copied)
        free(name);
    errno = cause;
    return copied ? name : NULL;
}

void nt_remove_drafts(const char *folder)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return;
    for (const struct dirent *entry; (entry = readdir(dir));) {
        if (entry->d_name[0] != '.' || fnmatch(".nextok-??????.tmp", entry->d_name, 0) != 0)
            continue;
        int fd = openat(dirfd(dir), entry->d_name, O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
        if (fd < 0)
            continue;
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            unlinkat(dirfd(dir), entry->d_name, 0);
        close(fd);
    }
    closedir(dir);
}
