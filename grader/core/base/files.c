#include "core/base/files.h"

#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

enum {
    COURSE_FILE_LIMIT = 64 * 1024 * 1024
};

GBytes *file_read_bytes(const char *path, size_t most, GError **error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat info;
    GBytes *bytes = NULL;
    if (fd < 0 || fstat(fd, &info) != 0) {
        (void)fail_with(error, "%s: %s", path, g_strerror(errno));
    } else if (!S_ISREG(info.st_mode)) {
        (void)fail_with(error, "%s: not a regular file", path);
    } else {
        size_t room = MIN((size_t)info.st_size, most);
        char *data = g_malloc(room + 1);
        size_t size = 0;
        ssize_t got = 0;
        while (size < room && (got = read(fd, data + size, room - size)) > 0)
            size += (size_t)got;
        if (got < 0) {
            (void)fail_with(error, "%s: %s", path, g_strerror(errno));
            g_free(data);
        } else {
            bytes = g_bytes_new_take(data, size);
        }
    }
    if (fd >= 0)
        close(fd);
    return bytes;
}

char *file_read(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read_bytes(path, COURSE_FILE_LIMIT + 1, error);
    if (!bytes)
        return NULL;
    if (g_bytes_get_size(bytes) > COURSE_FILE_LIMIT) {
        (void)fail_with(error, "%s: larger than the limit of 64 MB", path);
        return NULL;
    }
    GString *text = text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return g_string_free(text, FALSE);
}

void folder_remove_drafts(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (*name != '.' || !g_pattern_match_simple(".nextok-??????.tmp", name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        int fd = open(path, O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
        if (fd < 0)
            continue;
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            unlink(path);
        close(fd);
    }
}

/* A process looks through each folder once. The caches are large, and no user looks at them. */
static void remove_drafts_once(const char *folder)
{
    static GHashTable *seen;
    if (!seen)
        seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!strstr(folder, "build/cache") && g_hash_table_add(seen, g_strdup(folder)))
        folder_remove_drafts(folder);
}

/* A draft is locked while its writer lives, which is how an abandoned one is known. */
static int open_draft(const char *folder, char **path)
{
    for (;;) {
        *path = g_build_filename(folder, ".nextok-XXXXXX.tmp", NULL);
        int fd = g_mkstemp_full(*path, O_WRONLY | O_CLOEXEC, 0666);
        if (fd < 0 || flock(fd, LOCK_EX) != 0 || access(*path, F_OK) == 0)
            return fd;
        /* Another process removed it in the moment before it was locked. */
        close(fd);
        g_free(*path);
    }
}

static bool write_all(int fd, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    /* A network drive reports a full disk only on closing. Closing a duplicate keeps the lock. */
    int duplicate = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    return duplicate >= 0 && close(duplicate) == 0;
}

/* GLib's own replacement waits for the disk, which would cost more than a whole verdict. */
bool file_write_bytes(const char *path, const void *bytes, size_t size, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_with(error, "%s: %s", folder, g_strerror(errno));
    remove_drafts_once(folder);
    g_autofree char *draft = NULL;
    int fd = open_draft(folder, &draft);
    if (fd < 0)
        return fail_with(error, "%s: %s", path, g_strerror(errno));
    bool written = (write_all(fd, bytes, size) && rename(draft, path) == 0) ||
                   fail_with(error, "%s: %s", path, g_strerror(errno));
    if (!written)
        unlink(draft);
    close(fd);
    return written;
}

bool file_write(const char *path, const char *text, GError **error)
{
    return file_write_bytes(path, text, strlen(text), error);
}

bool file_copy(const char *from, const char *to, GError **error)
{
    g_autoptr(GBytes) bytes = file_read_bytes(from, SIZE_MAX, error);
    return bytes &&
           file_write_bytes(to, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

char *file_keep_copy(const char *path, GError **error)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *copy = g_strdup_printf("%s.%u.bak", path, number);
        if (!g_file_test(copy, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return file_copy(path, copy, error) ? g_steal_pointer(&copy) : NULL;
    }
}

void file_stamp(GString *stamp, const char *path)
{
    struct stat info = {0};
    (void)stat(path, &info);
    g_string_append_printf(stamp, "%s %ju %jd %jd.%ld\n", path, (uintmax_t)info.st_ino,
                           (intmax_t)info.st_size, (intmax_t)info.st_ctim.tv_sec,
                           (long)info.st_ctim.tv_nsec);
}

GPtrArray *files_matching(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *pattern = g_strdup_vprintf(format, args);
    va_end(args);

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    glob_t found = {0};
    if (glob(pattern, GLOB_NOSORT, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    g_ptr_array_sort(paths, compare_texts);
    return paths;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    (void)remove(path);
    return 0;
}

void files_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *path_resolve(const char *path)
{
    return realpath(path, NULL);
}

bool path_is_within(const char *path, const char *folder)
{
    g_autofree char *inner = path_resolve(path);
    g_autofree char *outer = path_resolve(folder);
    return inner && outer && g_str_has_prefix(inner, outer) && strchr("/", inner[strlen(outer)]);
}

char *path_typed(const char *path)
{
    bool at_home = path[0] == '~' && (path[1] == '/' || path[1] == '\0');
    return at_home ? g_strconcat(g_get_home_dir(), path + 1, NULL) : g_strdup(path);
}
