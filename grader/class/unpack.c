#include "class/unpack.h"

#include "class/archives.h"
#include "class/class_file.h"
#include "core/base/text.h"

#include <sys/stat.h>

enum {
    DOWNLOAD_FILES = 1000000,
    DOWNLOAD_MB = 16384,
    SUBMISSION_FILES = 20000,
    SUBMISSION_MB = 256,
    MAX_NESTING = 3,
};

static bool build_hides_work(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    bool found = false;
    for (const char *name; dir && !found && (name = g_dir_read_name(dir));) {
        g_autofree char *safe = text_safe(name);
        g_autofree char *path = g_strconcat("build/", safe, NULL);
        found = is_work_in_build(path);
    }
    return found;
}

/* Returns false if the folder cannot be opened. */
static bool walk(const char *folder, const char *within, GPtrArray *entries, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    for (const char *name;
         dir && entries->len <= DOWNLOAD_FILES && (name = g_dir_read_name(dir));) {
        g_autofree char *disk = g_build_filename(folder, name, NULL);
        struct stat info = {0};
        if (lstat(disk, &info) == 0 && S_ISDIR(info.st_mode) && class_file_marks(disk))
            continue;
        struct entry *entry = entries_add_stored(entries, within, name);
        if (S_ISDIR(info.st_mode) && strcmp(name, "build") == 0)
            entry->hides_work = build_hides_work(disk);
        if (entry->kind != ENTRY_FILE)
            continue;
        if (S_ISREG(info.st_mode)) {
            entry->disk = g_steal_pointer(&disk);
            entry->modified = info.st_mtime;
        } else if (S_ISDIR(info.st_mode) && walk(disk, entry->path, entries, NULL)) {
            entry->kind = ENTRY_FOLDER;
        } else {
            entry->kind = ENTRY_REFUSED;
            entry->reason = S_ISLNK(info.st_mode) ? "a link, which is never followed"
                                                  : "not a file or folder that can be read";
        }
    }
    return dir != NULL;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(struct entry *const *)a)->path, (*(struct entry *const *)b)->path);
}

GPtrArray *entries_list(const struct grader *grader, const char *from, const char *codepage,
                        GError **error)
{
    g_autoptr(GPtrArray) entries = entries_new();
    struct entry whole = {.path = "", .disk = (char *)from};
    struct allowance allowance = {(gint64)DOWNLOAD_MB << 20, DOWNLOAD_FILES};
    if (!g_file_test(from, G_FILE_TEST_IS_REGULAR)) {
        if (!walk(from, "", entries, error))
            return NULL;
    } else if (!archive_list(grader, &whole, codepage, &allowance, entries, error)) {
        g_prefix_error(error, "%s is ", from);
        return NULL;
    }
    if (entries->len > DOWNLOAD_FILES) {
        (void)fail_with(error, "%s holds more than %d files", from, DOWNLOAD_FILES);
        return NULL;
    }
    g_ptr_array_sort(entries, compare_entries);
    return g_steal_pointer(&entries);
}

void entries_open_archives(const struct grader *grader, GPtrArray *entries)
{
    struct allowance allowance = {(gint64)SUBMISSION_MB << 20, SUBMISSION_FILES};
    guint i = 0;
    for (int depth = 0; i < entries->len; depth++) {
        for (guint end = entries->len; i < end; i++) {
            struct entry *entry = entries->pdata[i];
            g_autofree char *stem = archive_stem(entry->path);
            if (entry->kind != ENTRY_FILE || !stem)
                continue;
            g_autoptr(GError) error = NULL;
            if (depth == MAX_NESTING)
                (void)fail_with(&error, "an archive inside %d others", MAX_NESTING);
            else
                archive_list(grader, entry, NULL, &allowance, entries, &error);
            entry->kind = error ? ENTRY_REFUSED : ENTRY_CLUTTER;
            entry->reason =
                error ? g_intern_string(error->message) : "an archive, which was opened";
        }
    }
    g_ptr_array_sort(entries, compare_entries);
}
