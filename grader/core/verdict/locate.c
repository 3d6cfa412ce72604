#include "core/verdict/locate.h"

#include "core/base/files.h"
#include "core/cases/suite.h"
#include "core/edit/outline.h"

static bool has_name(const struct lesson *lesson, const char *path)
{
    return g_ascii_strcasecmp(locate_base_name(path), lesson->file) == 0;
}

enum role {
    ROLE_NONE,
    ROLE_CANDIDATE, /* could be graded as the exercise */
    ROLE_SUSPECT    /* is never graded, but may hold work on it */
};

/* The role of a file that defines some of the lesson's functions under another name. If it belongs
 * to another lesson, or defines another lesson's functions and only some of this one's, it is not
 * graded here. Static functions do not count then, since they are helpers with the same name. */
static enum role role_by_code(const struct course *course, const struct lesson *lesson,
                              const struct work_file *file)
{
    guint public = outline_defined(file->code, lesson, false);
    bool foreign = locate_is_material(file->path);
    bool shared = false;
    FOR_EACH (const struct lesson, other, course->lessons) {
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
    if (path_is_download_mark(file->path))
        return ROLE_NONE;
    bool material = locate_is_material(file->path);
    if (has_name(lesson, file->path) && !material)
        return ROLE_CANDIDATE;
    if (outline_defined(file->code, lesson, true) > 0)
        return role_by_code(course, lesson, file);
    if (material || !locate_has_like_name(lesson, file->path))
        return ROLE_NONE;
    /* It may be a picture of the work, or work so broken that no function is found in it. */
    bool program = !file->is_text && !strchr(locate_base_name(file->path), '.');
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

/* A path's rank as the exercise, the highest first: exercises/ID/x.c, ID/x.c, any x.c, any other
 * name. The first two are the usual places. They may lie within other folders, and then the path
 * with fewer of those ranks higher. */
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

/* Divide the files into candidates and suspects. A copy of the course may have solutions/ in it.
 * The solution there is a candidate only if there is no other, and a suspect if it was changed. */
static void sort_files(struct search *search, const struct course *course, const GPtrArray *files)
{
    const struct lesson *lesson = search->lesson;
    g_autofree char *solutions = g_strconcat("solutions/", lesson->id, "/", NULL);
    struct work_file *solution = NULL;
    FOR_EACH (struct work_file, file, files) {
        enum role role = role_of(course, lesson, file);
        if (role != ROLE_NONE && locate_is_under(file->path, solutions))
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
    FOR_EACH (struct work_file, file, search->candidates) {
        file->reason = "a stub with no work in it";
        if (!has_work(search, file))
            continue;
        g_ptr_array_add(worked, file);
        char *name = g_ascii_strdown(locate_base_name(file->path), -1);
        struct work_file *other = g_hash_table_lookup(latest, name);
        g_hash_table_insert(latest, name, other && other->upload > file->upload ? other : file);
    }
    GPtrArray *attempts = g_ptr_array_new();
    FOR_EACH (struct work_file, file, worked) {
        g_autofree char *name = g_ascii_strdown(locate_base_name(file->path), -1);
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
    FOR_EACH (struct work_file, file, attempts) {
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

/* A suspect with work in it becomes a rival if no attempt was chosen, or if it differs from the
 * chosen one and is a later upload or has fewer blanks. */
static void add_suspects(struct search *search, bool attempted, struct location *location)
{
    const struct work_file *chosen = attempted ? location->file : NULL;
    FOR_EACH (struct work_file, file, search->suspects) {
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

/* Say that the exercise is missing, and name the file that is most like it, if there is one. */
static char *explain_absence(const struct search *search)
{
    const GPtrArray *near = search->candidates->len ? search->candidates : search->suspects;
    FOR_EACH (const struct work_file, file, near)
        if (!locate_is_material(file->path))
            return ask_to_rename(search->lesson, file);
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
