#include "tests/mirror.h"

#include "core/base/files.h"

#include <check.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static bool is_unchanged(const struct stat *copy, const struct stat *original)
{
    return copy->st_mode == original->st_mode && copy->st_uid == original->st_uid &&
           (S_ISDIR(copy->st_mode) || (copy->st_size == original->st_size &&
                                       copy->st_mtim.tv_sec == original->st_mtim.tv_sec &&
                                       copy->st_mtim.tv_nsec == original->st_mtim.tv_nsec));
}

/* A folder is made empty. */
static bool make_like(const char *from, const struct stat *original, const char *to)
{
    bool made;
    if (S_ISLNK(original->st_mode)) {
        g_autofree char *target = g_file_read_link(from, NULL);
        made = target && symlink(target, to) == 0;
    } else if (S_ISDIR(original->st_mode)) {
        made = mkdir(to, 0700) == 0;
    } else {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        made =
            g_file_get_contents(from, &bytes, &size, NULL) &&
            g_file_set_contents_full(to, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    }
    const struct timespec dates[] = {original->st_mtim, original->st_mtim};
    return made &&
           (original->st_uid == geteuid() || lchown(to, original->st_uid, original->st_gid) == 0) &&
           (S_ISLNK(original->st_mode) || chmod(to, original->st_mode & 07777) == 0) &&
           utimensat(AT_FDCWD, to, dates, AT_SYMLINK_NOFOLLOW) == 0;
}

void mirror(const char *from, const char *to, bool (*skip)(const char *path))
{
    if (skip && (skip(from) || skip(to)))
        return;
    struct stat original;
    struct stat copy;
    bool wanted = lstat(from, &original) == 0;
    if (!wanted || lstat(to, &copy) != 0 || !is_unchanged(&copy, &original)) {
        files_remove(to);
        if (wanted && !make_like(from, &original, to))
            ck_abort_msg("cannot copy %s to %s", from, to);
    }
    if (!wanted || !S_ISDIR(original.st_mode))
        return;
    /* First what the copy has, then what it lacks. */
    for (int lacking = 0; lacking < 2; lacking++) {
        g_autoptr(GDir) folder = g_dir_open(lacking ? from : to, 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));) {
            g_autofree char *inner_from = g_build_filename(from, name, NULL);
            g_autofree char *inner_to = g_build_filename(to, name, NULL);
            if (!lacking || lstat(inner_to, &copy) != 0)
                mirror(inner_from, inner_to, skip);
        }
    }
}
