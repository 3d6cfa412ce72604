#include "core/verdict/work_file.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/edit/outline.h"

#include <sys/stat.h>

enum {
    MAX_ENTRIES = 100000
};

const char *locate_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool locate_is_under(const char *path, const char *folder)
{
    for (const char *at = path; (at = strstr(at, folder)); at++)
        if (at == path || at[-1] == '/')
            return true;
    return false;
}

bool locate_is_material(const char *path)
{
    return locate_is_under(path, "lessons/") || locate_is_under(path, "lib/") ||
           locate_is_under(path, "build/") || locate_is_under(path, "grader/");
}

enum file_form locate_form(const char *path)
{
    static const char *const endings[] = {
        [FORM_SOURCE] = " c txt text cpp cc cxx c++ ",
        [FORM_BACKUP] = " bak orig old save c~ c# ",
        [FORM_WRAPPED] = " h html htm md rtf ipynb ",
        [FORM_DOCUMENT] = " pdf doc docx odt pages url webloc lnk ",
        [FORM_PICTURE] = " png jpg jpeg heic ",
    };
    g_autofree char *name = g_ascii_strdown(locate_base_name(path), -1);
    const char *dot = strrchr(name, '.');
    g_autofree char *ending = g_strdup_printf(" %s ", dot ? dot + 1 : "c");
    for (enum file_form form = FORM_SOURCE; form <= FORM_PICTURE; form++)
        if (strstr(endings[form], ending))
            return form;
    /* As in "softmax.c (1)" and "softmax.c.2". */
    const char *inner = g_strrstr(name, ".c");
    return inner && !g_ascii_isalpha(inner[2]) ? FORM_SOURCE : FORM_OTHER;
}

bool locate_has_like_name(const struct lesson *lesson, const char *path)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(locate_base_name(path), -1), "- ", '_');
    g_autofree char *stem = g_strndup(lesson->file, strlen(lesson->file) - strlen(".c"));
    return strstr(name, stem) != NULL;
}

bool locate_reads(const struct course *course, const char *path)
{
    enum file_form form = locate_form(path);
    bool wanted =
        !locate_is_material(path) && !(form == FORM_WRAPPED && locate_is_under(path, "docs/"));
    for (guint i = 0; i < course->lessons->len && !wanted; i++)
        wanted = locate_has_like_name(course->lessons->pdata[i], path);
    return wanted && (form == FORM_SOURCE || form == FORM_BACKUP || form == FORM_WRAPPED);
}

static void work_file_free(void *data)
{
    struct work_file *file = data;
    g_free(file->path);
    g_bytes_unref(file->bytes);
    g_free(file->code);
    g_free(file);
}

GPtrArray *work_files_new(void)
{
    return g_ptr_array_new_with_free_func(work_file_free);
}

/* NULL for a file that is no text. */
static char *code_of(GBytes *bytes, enum file_form form)
{
    g_autoptr(GString) text = text_decode_file(bytes);
    if (strlen(text->str) != text->len)
        return NULL;
    /* Tags, entities and the marks of RTF and JSON would come between the words of the code. */
    g_autofree char *bare =
        form == FORM_WRAPPED
            ? text_replace(text->str,
                           "</?[a-z][^<>\\n]*>|&#?\\w+;|\\\\n|\\\\(par\\b)?|\",?|\\xc2\\xa0", "\n")
            : NULL;
    return outline_code(bare ? bare : text->str);
}

struct work_file *work_files_add(GPtrArray *files, const char *path, GBytes *bytes)
{
    struct work_file *file = g_new(struct work_file, 1);
    *file = (struct work_file){.path = g_strdup(path), .bytes = bytes, .form = locate_form(path)};
    char *code = bytes ? code_of(bytes, file->form) : NULL;
    file->is_text = code != NULL;
    file->code = code ? code : g_strdup("");
    g_ptr_array_add(files, file);
    return file;
}

GPtrArray *work_files_read(const struct course *course, const char *top, const GPtrArray *paths,
                           size_t most)
{
    GPtrArray *files = work_files_new();
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *whole = g_build_filename(top, path, NULL);
        work_files_add(files, path,
                       locate_reads(course, path) ? file_read_bytes(whole, most, NULL) : NULL);
    }
    return files;
}

static bool walk(const char *top, const char *within, GPtrArray *paths, size_t *entries,
                 GError **error)
{
    g_autofree char *folder = g_build_filename(top, within, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return false;
    for (const char *name; (name = g_dir_read_name(dir));) {
        if (++*entries > MAX_ENTRIES)
            return fail_with(error, "%s holds more than %d files", top, MAX_ENTRIES);
        g_autofree char *path = g_build_filename(within, name, NULL);
        g_autofree char *whole = g_build_filename(top, path, NULL);
        struct stat info;
        if (*name == '.' || strcmp(name, "build") == 0 || lstat(whole, &info) != 0)
            continue;
        if (S_ISREG(info.st_mode))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (S_ISDIR(info.st_mode) && !walk(top, path, paths, entries, error))
            return false;
    }
    return true;
}

GPtrArray *locate_files(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    size_t entries = 0;
    if (!walk(folder, "", paths, &entries, error))
        return NULL;
    g_ptr_array_sort(paths, compare_texts);
    return g_steal_pointer(&paths);
}
