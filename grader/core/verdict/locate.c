#include "core/verdict/locate.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/cases/suite.h"
#include "core/edit/outline.h"

#include <sys/stat.h>

enum {
    MAX_ENTRIES = 100000
};

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Whether a path lies in a folder of that name, which ends in a slash, at any depth. */
static bool is_under(const char *path, const char *folder)
{
    for (const char *at = path; (at = strstr(at, folder)); at++)
        if (at == path || at[-1] == '/')
            return true;
    return false;
}

bool locate_is_material(const char *path)
{
    return is_under(path, "lessons/") || is_under(path, "lib/") || is_under(path, "build/") ||
           is_under(path, "grader/");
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
    g_autofree char *name = g_ascii_strdown(base_name(path), -1);
    const char *dot = strrchr(name, '.');
    g_autofree char *ending = g_strdup_printf(" %s ", dot ? dot + 1 : "c");
    for (enum file_form form = FORM_SOURCE; form <= FORM_PICTURE; form++)
        if (strstr(endings[form], ending))
            return form;
    /* As in "softmax.c (1)" and "softmax.c.2". */
    const char *inner = g_strrstr(name, ".c");
    return inner && !g_ascii_isalpha(inner[2]) ? FORM_SOURCE : FORM_OTHER;
}

static bool has_name(const struct lesson *lesson, const char *path)
{
    return g_ascii_strcasecmp(base_name(path), lesson->file) == 0;
}

/* Whether a name holds the exercise's, as "My Top-P.pdf" holds that of top_p.c. */
static bool has_like_name(const struct lesson *lesson, const char *path)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(base_name(path), -1), "- ", '_');
    g_autofree char *stem = g_strndup(lesson->file, strlen(lesson->file) - strlen(".c"));
    return strstr(name, stem) != NULL;
}

bool locate_reads(const struct course *course, const char *path)
{
    enum file_form form = locate_form(path);
    bool wanted = !locate_is_material(path) && !(form == FORM_WRAPPED && is_under(path, "docs/"));
    for (guint i = 0; i < course->lessons->len && !wanted; i++)
        wanted = has_like_name(course->lessons->pdata[i], path);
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
    g_autoptr(GString) text = text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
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

enum role {
    ROLE_NONE,
    ROLE_CANDIDATE, /* could be graded as the exercise */
    ROLE_SUSPECT    /* is never graded, but may hold work on it */
};

/* A file that also defines another lesson's functions is this one's only if it has them all. A
 * static function there is a helper that shares a name. */
static enum role role_by_code(const struct course *course, const struct lesson *lesson,
                              const struct work_file *file)
{
    guint public = outline_defined(file->code, lesson, false);
    bool foreign = locate_is_material(file->path);
    bool shared = false;
    for (guint i = 0; i < course->lessons->len; i++) {
        const struct lesson *other = course->lessons->pdata[i];
        bool defines = other != lesson && outline_defined(file->code, other, false) > 0;
        shared |= defines;
        foreign |= defines && has_name(other, file->path);
    }
    if (foreign || (shared && public < lesson->functions->len))
        return public > 0 ? ROLE_SUSPECT : ROLE_NONE;
    return file->form == FORM_SOURCE ? ROLE_CANDIDATE : ROLE_SUSPECT;
}

static enum role role_of(const struct course *course, const struct lesson *lesson,
                         const struct work_file *file)
{
    bool material = locate_is_material(file->path);
    if (has_name(lesson, file->path) && !material)
        return ROLE_CANDIDATE;
    if (outline_defined(file->code, lesson, true) > 0)
        return role_by_code(course, lesson, file);
    if (material || !has_like_name(lesson, file->path))
        return ROLE_NONE;
    /* It may be a picture of the work, or work so broken that no function is found in it. */
    bool program = !file->is_text && !strchr(base_name(file->path), '.');
    bool unknown_code =
        file->form == FORM_SOURCE && !program && !outline_function(file->code, "main", NULL);
    return unknown_code || file->form == FORM_DOCUMENT || file->form == FORM_PICTURE ? ROLE_SUSPECT
                                                                                     : ROLE_NONE;
}

bool locate_concerns(const struct course *course, const struct lesson *lesson,
                     const struct work_file *file)
{
    return role_of(course, lesson, file) != ROLE_NONE;
}

/* The higher, the better a file's claim: exercises/ID/x.c, ID/x.c, any x.c, any other name. Folders
 * that wrap the work do not matter, but of two usual places the shallower wins. */
enum {
    PLACE_RENAMED,
    PLACE_NAMED,
    PLACE_USUAL
};

static int place_of(const struct lesson *lesson, const char *path)
{
    const int deepest = 1000;
    const char *const usual[] = {lesson->exercise + strlen("exercises/"), lesson->exercise};
    int depth = 0;
    int place = has_name(lesson, path) ? PLACE_NAMED : PLACE_RENAMED;
    for (const char *rest = path; rest && depth < deepest; depth++) {
        for (int i = 0; i < 2; i++)
            if (strcmp(rest, usual[i]) == 0)
                return PLACE_USUAL + 2 * (deepest - depth) + i;
        rest = strchr(rest, '/');
        rest = rest ? rest + 1 : NULL;
    }
    return place;
}

struct search {
    const struct lesson *lesson;
    const char *stub;
    char *stub_code; /* made when it is first needed */
    GPtrArray *candidates, *suspects;
};

static bool has_work(struct search *search, const struct work_file *file)
{
    /* What cannot be read as text may hold anything. */
    if (!*file->code)
        return !file->is_text;
    if (!search->stub_code) {
        g_autofree char *read = search->stub ? NULL : suite_read_stub(search->lesson);
        search->stub_code = outline_code(search->stub ? search->stub : read);
    }
    return !outline_is_untouched(file->code, search->stub_code, search->lesson);
}

static bool is_same_work(const struct work_file *a, const struct work_file *b)
{
    return *a->code ? strcmp(a->code, b->code) == 0
                    : a->bytes && b->bytes && g_bytes_equal(a->bytes, b->bytes);
}

/* A copy of the course may have solutions/ in it, which is nobody's work unless it was changed. */
static void sort_files(struct search *search, const struct course *course, const GPtrArray *files)
{
    const struct lesson *lesson = search->lesson;
    g_autofree char *solutions = g_strconcat("solutions/", lesson->id, "/", NULL);
    struct work_file *solution = NULL;
    for (guint i = 0; i < files->len; i++) {
        struct work_file *file = files->pdata[i];
        enum role role = role_of(course, lesson, file);
        if (role != ROLE_NONE && is_under(file->path, solutions))
            solution = has_name(lesson, file->path) ? file : solution;
        else if (role != ROLE_NONE)
            g_ptr_array_add(role == ROLE_CANDIDATE ? search->candidates : search->suspects, file);
    }
    if (!solution)
        return;
    g_autofree char *ours = file_read(lesson->solution, NULL);
    g_autofree char *code = ours ? outline_code(ours) : NULL;
    if (search->candidates->len == 0)
        g_ptr_array_add(search->candidates, solution);
    else if (g_strcmp0(code, solution->code) != 0)
        g_ptr_array_add(search->suspects, solution);
}

/* The candidates with work in them that no later upload of the same name has replaced. */
static GPtrArray *find_attempts(struct search *search)
{
    g_autoptr(GPtrArray) worked = g_ptr_array_new();
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < search->candidates->len; i++) {
        struct work_file *file = search->candidates->pdata[i];
        file->reason = "a stub with no work in it";
        if (!has_work(search, file))
            continue;
        g_ptr_array_add(worked, file);
        char *name = g_ascii_strdown(base_name(file->path), -1);
        struct work_file *other = g_hash_table_lookup(latest, name);
        g_hash_table_insert(latest, name, other && other->upload > file->upload ? other : file);
    }
    GPtrArray *attempts = g_ptr_array_new();
    for (guint i = 0; i < worked->len; i++) {
        struct work_file *file = worked->pdata[i];
        g_autofree char *name = g_ascii_strdown(base_name(file->path), -1);
        file->reason = "a later upload has this exercise";
        if (file->upload == ((struct work_file *)g_hash_table_lookup(latest, name))->upload)
            g_ptr_array_add(attempts, file);
    }
    return attempts;
}

/* The first of the files, of which there is at least one, with the best place. */
static struct work_file *best_placed(const struct lesson *lesson, const GPtrArray *files)
{
    struct work_file *best = files->pdata[0];
    for (guint i = 1; i < files->len; i++) {
        struct work_file *file = files->pdata[i];
        if (place_of(lesson, file->path) > place_of(lesson, best->path))
            best = file;
    }
    return best;
}

static void choose_attempt(const struct lesson *lesson, const GPtrArray *attempts,
                           struct location *location)
{
    struct work_file *best = best_placed(lesson, attempts);
    int place = place_of(lesson, best->path);
    const struct work_file *tied = NULL;
    bool copies = true;
    for (guint i = 0; i < attempts->len; i++) {
        struct work_file *file = attempts->pdata[i];
        file->reason = "a copy of the file that was graded";
        if (file == best || is_same_work(file, best))
            continue;
        g_ptr_array_add(location->rivals, file);
        tied = !tied && place_of(lesson, file->path) == place ? file : tied;
        copies &= has_name(lesson, file->path);
        file->reason = place >= PLACE_USUAL ? "another is in the usual place"
                                            : "one of several that could be the exercise";
    }
    if (tied) {
        best->reason = "one of several that could be the exercise";
        g_ptr_array_add(location->rivals, best);
        location->note = g_strdup_printf("Both %s and %s could be %s, and they differ. Keep one.",
                                         best->path, tied->path, lesson->id);
        return;
    }
    location->file = best;
    location->rivals_are_copies = copies && location->rivals->len > 0;
}

/* A file that cannot be graded is a rival where it may have more work in it than the chosen one. */
static void add_suspects(struct search *search, bool attempted, struct location *location)
{
    const struct work_file *chosen = attempted ? location->file : NULL;
    for (guint i = 0; i < search->suspects->len; i++) {
        struct work_file *file = search->suspects->pdata[i];
        bool further = !chosen || file->upload > chosen->upload ||
                       (*file->code && outline_blanks(file->code, strlen(file->code)) <
                                           outline_blanks(chosen->code, strlen(chosen->code)));
        bool defines = outline_defined(file->code, search->lesson, true) > 0;
        if (further && (defines || !chosen) && has_work(search, file) &&
            !(chosen && is_same_work(file, chosen))) {
            g_ptr_array_add(location->rivals, file);
            location->rivals_are_copies = false;
        }
    }
}

static char *ask_to_rename(const struct lesson *lesson, const struct work_file *file)
{
    return g_strdup_printf("There is no %s. If %s is your work, save it as %s.", lesson->file,
                           file->path, lesson->exercise);
}

/* A file under another name is pointed out even if no work was found in it. */
static char *explain_absence(const struct search *search)
{
    const GPtrArray *near = search->candidates->len ? search->candidates : search->suspects;
    for (guint i = 0; i < near->len; i++)
        if (!locate_is_material(((const struct work_file *)near->pdata[i])->path))
            return ask_to_rename(search->lesson, near->pdata[i]);
    return g_strdup_printf("There is no %s.", search->lesson->file);
}

static void choose(struct search *search, struct location *location)
{
    const struct lesson *lesson = search->lesson;
    struct work_file *named = NULL;
    if (search->candidates->len > 0) {
        struct work_file *best = best_placed(lesson, search->candidates);
        named = has_name(lesson, best->path) ? best : NULL;
    }
    if (named && search->candidates->len == 1 && search->suspects->len == 0) {
        location->file = named;
        return;
    }
    g_autoptr(GPtrArray) attempts = find_attempts(search);
    if (attempts->len > 0)
        choose_attempt(lesson, attempts, location);
    else
        location->file = named;
    add_suspects(search, attempts->len > 0, location);

    const struct work_file *file = location->file;
    const struct work_file *rival = location->rivals->len ? location->rivals->pdata[0] : NULL;
    location->renamed = file && !has_name(lesson, file->path);
    if (location->note)
        return;
    if (rival && file)
        location->note = g_strdup_printf("%s may have work on %s in it, but %s was graded.",
                                         rival->path, lesson->id, file->path);
    else if (rival)
        location->note = ask_to_rename(lesson, rival);
    else if (file && named && file != named && named->upload >= file->upload &&
             !has_work(search, named))
        location->note = g_strdup_printf("%s was graded as %s, since %s has no work in it.",
                                         file->path, lesson->id, named->path);
    else if (location->renamed)
        location->note = g_strdup_printf("%s was graded as %s, by the functions that it defines.",
                                         file->path, lesson->id);
}

struct location *locate_exercise(const struct course *course, const struct lesson *lesson,
                                 const char *stub, const GPtrArray *files)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    struct search search = {lesson, stub, NULL, candidates, suspects};
    struct location *location = g_new0(struct location, 1);
    location->rivals = g_ptr_array_new();
    sort_files(&search, course, files);
    choose(&search, location);
    if (!location->file)
        location->absence = location->note ? g_strdup(location->note) : explain_absence(&search);
    g_free(search.stub_code);
    return location;
}

void location_free(struct location *location)
{
    g_ptr_array_unref(location->rivals);
    g_free(location->note);
    g_free(location->absence);
    g_free(location);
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
