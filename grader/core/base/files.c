#include "core/base/files.h"

#include "core/base/text.h"
#include "support/save.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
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
    return g_string_free(text_decode_file(bytes), FALSE);
}

void folder_remove_drafts(const char *folder)
{
    nt_remove_drafts(folder);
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

bool file_write_bytes(const char *path, const void *bytes, size_t size, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_with(error, "%s: %s", folder, g_strerror(errno));
    remove_drafts_once(folder);
    return nt_save(path, bytes, size) || fail_with(error, "%s: %s", path, g_strerror(errno));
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
    char *copy = nt_keep_copy(path);
    if (!copy)
        (void)fail_with(error, "%s: %s", path, g_strerror(errno));
    return copy;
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
            if (!path_is_download_mark(found.gl_pathv[i]))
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

bool path_is_download_mark(const char *path)
{
    /* The colon before this becomes another character on its way back through Windows. */
    return g_str_has_suffix(path, "Zone.Identifier");
}

char *path_typed(const char *path)
{
    bool at_home = path[0] == '~' && (path[1] == '/' || path[1] == '\0');
    return at_home ? g_strconcat(g_get_home_dir(), path + 1, NULL) : g_strdup(path);
}
