#include "class/entries.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <sys/stat.h>

enum {
    DOWNLOAD_FILES = 1000000,
    DOWNLOAD_MB = 16384,
    SUBMISSION_FILES = 20000,
    SUBMISSION_MB = 256,
    MAX_NESTING = 3,
    MAX_PATH_BYTES = 1024
};

static void entry_free(void *data)
{
    struct entry *entry = data;
    g_free(entry->path);
    g_free(entry->disk);
    g_bytes_unref(entry->bytes);
    g_free(entry);
}

GPtrArray *entries_new(void)
{
    return g_ptr_array_new_with_free_func(entry_free);
}

struct entry *entries_add(GPtrArray *entries, char *path)
{
    struct entry *entry = g_new0(struct entry, 1);
    entry->path = path;
    g_ptr_array_add(entries, entry);
    return entry;
}

struct entry *entries_add_as(GPtrArray *entries, const struct entry *entry, char *path)
{
    struct entry *copy = entries_add(entries, path);
    copy->kind = entry->kind;
    copy->disk = g_strdup(entry->disk);
    copy->bytes = entry->bytes ? g_bytes_ref(entry->bytes) : NULL;
    copy->reason = entry->reason;
    copy->upload = entry->upload;
    copy->modified = entry->modified;
    return copy;
}

const char *entry_name(const struct entry *entry)
{
    const char *slash = strrchr(entry->path, '/');
    return slash ? slash + 1 : entry->path;
}

GBytes *entry_read(const struct entry *entry, size_t most, GError **error)
{
    if (entry->disk)
        return file_read_bytes(entry->disk, most, error);
    if (!entry->bytes) {
        (void)fail_with(error, "%s was not unpacked", entry->path);
        return NULL;
    }
    return g_bytes_new_from_bytes(entry->bytes, 0, MIN(most, g_bytes_get_size(entry->bytes)));
}

char *archive_stem(const char *name)
{
    static const char *const endings[] = {".zip",    ".tar",     ".tgz", ".tar.gz", ".tar.bz2",
                                          ".tar.xz", ".tar.zst", ".7z",  ".rar",    ".gz"};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(lower, endings[i]))
            return g_strndup(name, strlen(name) - strlen(endings[i]));
    return NULL;
}

bool is_exercise_name(const struct course *course, const char *name)
{
    for (guint i = 0; i < course->lessons->len; i++)
        if (!g_ascii_strcasecmp(name, ((const struct lesson *)course->lessons->pdata[i])->file))
            return true;
    return false;
}

static bool is_clutter(const char *step)
{
    /* Moodle's folders start with a person's name, and those with one name often add a dot. */
    bool person = strstr(step, "_assignsubmission_") && !g_str_has_prefix(step, "._");
    return (*step == '.' && !person) || !strcmp(step, "__MACOSX") || !strcmp(step, "build");
}

struct entry *entries_add_stored(GPtrArray *entries, const char *within, const char *stored)
{
    g_autofree char *cut = g_strndup(stored, MAX_PATH_BYTES);
    g_auto(GStrv) steps = g_strsplit_set(cut, "/\\", -1);
    GString *path = g_string_new(within);
    bool escapes = g_strv_contains((const char *const *)steps, "..");
    bool clutter = false;
    for (char **step = steps; *step && !clutter; step++) {
        if (!**step || strcmp(*step, ".") == 0)
            continue;
        /* A name stays on one line, wherever it is printed. */
        g_autofree char *safe = text_safe(g_strdelimit(*step, "\n\t", '\x1a'));
        g_autofree char *composed = g_utf8_normalize(safe, -1, G_NORMALIZE_NFC);
        g_string_append_printf(path, "%s%s", path->len ? "/" : "", composed);
        clutter = !escapes && is_clutter(*step);
    }

    struct entry *last = entries->len ? entries->pdata[entries->len - 1] : NULL;
    if (clutter && last && last->kind == ENTRY_CLUTTER && strcmp(last->path, path->str) == 0) {
        g_string_free(path, TRUE);
        return last;
    }
    struct entry *entry = entries_add(entries, g_string_free(path, FALSE));
    if (clutter) {
        entry->kind = ENTRY_CLUTTER;
        entry->reason = "hidden or generated, with all that is in it";
    } else if (escapes || strcmp(cut, stored) != 0) {
        entry->kind = ENTRY_REFUSED;
        entry->reason = escapes ? "its path leads out of its folder" : "its path is too long";
    }
    return entry;
}

static bool holds_results(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, RECORD_FILE, NULL);
    json_auto_t *record = json_read(path, NULL);
    return json_object_get(record, "graded_with") != NULL;
}

/* Returns false if the folder cannot be opened. */
static bool walk(const char *folder, const char *within, GPtrArray *entries, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    for (const char *name;
         dir && entries->len <= DOWNLOAD_FILES && (name = g_dir_read_name(dir));) {
        g_autofree char *disk = g_build_filename(folder, name, NULL);
        struct stat info = {0};
        if (lstat(disk, &info) == 0 && S_ISDIR(info.st_mode) && holds_results(disk))
            continue;
        struct entry *entry = entries_add_stored(entries, within, name);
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
