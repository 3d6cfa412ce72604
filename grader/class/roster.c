#include "class/roster.h"

#include "class/notes.h"
#include "class/submitters.h"
#include "class/unpack.h"
#include "core/base/files.h"
#include "core/base/text.h"

/* How each service names what is at the top of its download. The person comes first and takes the
 * shortest match, so a file name that a student chose cannot pass for someone else's id. */
static const char *const patterns[SOURCES] = {
    [FROM_FOLDERS] = "(?s)^(?<name>.*)",
    /* An anonymous name, a group's such as team_2, or any other. */
    [FROM_CANVAS] =
        "(?siJ)^(?:(?<late>late_)?(?<id>anon_[a-z\\d]{5})"
        "|(?<name>[^_]*" GROUP_WORD "_\\d{1,2})_(?<id>\\d+)(?=_[1-9]\\d{2,}_|_(?:text|link)\\.)"
        "|(?<name>.*?)(?<late>_late)?_(?<id>\\d+))_"
        "(?:(?<upload>\\d+)_|(?=(?:text|link)\\.html$))(?<file>.+)",
    /* The default group has no number. */
    [FROM_MOODLE] = "(?s)^(?<name>.*?)(?:_(?<id>\\d+))?_assignsubmission_[a-z]+_?(?<file>.*)",
    [FROM_GRADESCOPE] = "^(?<name>submission_\\d+)$",
    [FROM_BRIGHTSPACE] = "(*FAIL)",
    [FROM_BLACKBOARD] = "(*FAIL)",
};

struct sorter {
    const struct course *course;
    GRegex *patterns[SOURCES];
    GPtrArray *entries;
    char *top; /* the folders that wrap the class, each with its slash */
    enum source source;
    GHashTable *submitters; /* Gradescope's */
    GHashTable *by_name;    /* of the students */
    GPtrArray *students;
};

static void student_free(void *data)
{
    struct submission *student = data;
    record_free(student->who);
    g_ptr_array_unref(student->entries);
    g_free(student);
}

static struct sorter sorter_new(const struct course *course)
{
    struct sorter sorter = {.course = course,
                            .top = g_strdup(""),
                            .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .students = g_ptr_array_new_with_free_func(student_free)};
    for (size_t i = 0; i < SOURCES; i++)
        sorter.patterns[i] = g_regex_new(patterns[i], G_REGEX_RAW, 0, NULL);
    return sorter;
}

static int compare_students(const void *a, const void *b)
{
    return strcmp((*(struct submission *const *)a)->who->key,
                  (*(struct submission *const *)b)->who->key);
}

/* Returns the students if all went well. */
static GPtrArray *sorter_finish(struct sorter *sorter, bool succeeded)
{
    for (size_t i = 0; i < SOURCES; i++)
        g_regex_unref(sorter->patterns[i]);
    g_clear_pointer(&sorter->entries, g_ptr_array_unref);
    g_free(sorter->top);
    g_clear_pointer(&sorter->submitters, g_hash_table_unref);
    g_hash_table_unref(sorter->by_name);
    g_ptr_array_sort(sorter->students, compare_students);
    if (!succeeded)
        g_clear_pointer(&sorter->students, g_ptr_array_unref);
    return sorter->students;
}

/* The first step of an entry's path below top; NULL if it is elsewhere, or is itself clutter. */
static char *first_step(const struct entry *entry, const char *top, bool *is_folder)
{
    if (!g_str_has_prefix(entry->path, top))
        return NULL;
    const char *rest = entry->path + strlen(top);
    size_t length = strcspn(rest, "/");
    *is_folder = rest[length] || entry->kind == ENTRY_FOLDER;
    bool clutter = (entry->kind == ENTRY_CLUTTER && !*is_folder) || g_str_has_prefix(rest, "../");
    return length && !clutter ? g_strndup(rest, length) : NULL;
}

static bool is_named_by(const struct sorter *sorter, enum source source, const char *step)
{
    return g_regex_match(sorter->patterns[source], step, 0, NULL);
}

/* Whether what is directly under top shows it to be one person's work. */
static bool is_submission(const struct sorter *sorter, const char *top)
{
    bool loose_work = false;
    bool others = false;
    FOR_EACH (const struct entry, entry, sorter->entries) {
        bool is_folder = false;
        g_autofree char *step = first_step(entry, top, &is_folder);
        g_autofree char *stem = step ? archive_stem(step) : NULL;
        if (step && is_folder &&
            (!strcmp(step, "exercises") || course_lesson(sorter->course, step)))
            return true;
        bool is_work = step && is_exercise_name(sorter->course, locate_base_name(entry->path));
        loose_work |= is_work && !is_folder;
        others |=
            step && ((is_work && is_folder) || stem || is_named_by(sorter, FROM_CANVAS, step) ||
                     is_named_by(sorter, FROM_MOODLE, step));
    }
    return loose_work && !others;
}

/* Step into a folder that holds the whole class, if there is one. */
static bool unwrap(struct sorter *sorter)
{
    g_autofree char *only = NULL;
    FOR_EACH (const struct entry, entry, sorter->entries) {
        bool is_folder = false;
        g_autofree char *step = first_step(entry, sorter->top, &is_folder);
        if (!step || !g_strcmp0(step, only))
            continue;
        g_autofree char *stem = archive_stem(step);
        if ((is_folder ? only != NULL : stem || is_named_by(sorter, FROM_CANVAS, step)) ||
            is_named_by(sorter, FROM_MOODLE, step) || is_named_by(sorter, FROM_GRADESCOPE, step))
            return false;
        if (is_folder)
            only = g_steal_pointer(&step);
    }
    g_autofree char *inner = only ? g_strconcat(sorter->top, only, "/", NULL) : NULL;
    if (!inner || is_submission(sorter, inner))
        return false;
    g_free(sorter->top);
    sorter->top = g_steal_pointer(&inner);
    return true;
}

/* A named part of a match; "" if the pattern has none. */
static char *part(const GMatchInfo *match, const char *name)
{
    char *text = g_match_info_fetch_named(match, name);
    return text ? text : g_strdup("");
}

/* The service that most of the names at the top fit. */
static enum source recognise(const struct sorter *sorter)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    int votes[SOURCES] = {0};
    FOR_EACH (const struct entry, entry, sorter->entries) {
        bool is_folder = false;
        char *step = first_step(entry, sorter->top, &is_folder);
        if (!step || !g_hash_table_add(seen, step))
            continue;
        votes[FROM_MOODLE] += is_named_by(sorter, FROM_MOODLE, step);
        votes[FROM_GRADESCOPE] += is_named_by(sorter, FROM_GRADESCOPE, step);
        g_autoptr(GMatchInfo) match = NULL;
        if (is_folder || !g_regex_match(sorter->patterns[FROM_CANVAS], step, 0, &match))
            continue;
        /* ann_2027_01_15.zip beside bo_2027_01_15.zip is not Canvas: an id has one name. */
        char *id = part(match, "id");
        char *name = part(match, "name");
        const char *earlier = g_hash_table_lookup(names, id);
        votes[FROM_CANVAS] += earlier && strcmp(earlier, name) != 0 ? -1 : 1;
        g_hash_table_insert(names, id, name);
    }
    enum source best = FROM_FOLDERS;
    for (enum source source = FROM_CANVAS; source < SOURCES; source++)
        best = votes[source] > 0 && votes[source] >= votes[best] ? source : best;
    return best;
}

/* The student of that name and id, who is added if new. within tells namesakes apart. */
static struct submission *student_for(struct sorter *sorter, enum source source, const char *within,
                                      const char *name, const char *id)
{
    char *identity = g_strjoin("/", source_names[source], within, name, id, NULL);
    struct submission *student = g_hash_table_lookup(sorter->by_name, identity);
    if (!student) {
        g_autofree char *label = g_strconcat(name, *name && *id ? "_" : "", id, NULL);
        g_autofree char *key = student_key(label);
        student = g_new(struct submission, 1);
        *student = (struct submission){record_new(&student_schema), entries_new()};
        record_set(&student->who->key, key);
        record_set(&student->who->name, *name ? name : id);
        record_set(&student->who->id, id);
        student->who->source = source;
        g_ptr_array_add(sorter->students, student);
    }
    g_hash_table_insert(sorter->by_name, identity, student);
    return student;
}

/* Give an entry to its owners. Its path is step, then rest. False if it has none. */
static bool deliver(struct sorter *sorter, const struct entry *entry, const char *step,
                    const char *rest, bool is_folder)
{
    enum source source = is_named_by(sorter, sorter->source, step) ? sorter->source : FROM_FOLDERS;
    g_autofree char *stem = is_folder ? g_strdup(step) : archive_stem(step);
    if (source == FROM_FOLDERS && !stem)
        return false;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(sorter->patterns[source], source == FROM_FOLDERS ? stem : step, 0, &match);
    g_autofree char *name = part(match, "name");
    g_autofree char *id = part(match, "id");
    g_autofree char *late = part(match, "late");
    g_autofree char *upload = part(match, "upload");
    g_autofree char *sent =
        source == FROM_FOLDERS && !is_folder ? g_strdup(step) : part(match, "file");
    /* Canvas adds a number to a name that it has seen before, and after seven of those a UUID. */
    g_autofree char *file =
        *upload ? text_replace(
                      sent, "(-[\\da-f]{8}(-[\\da-f]{4}){3}-[\\da-f]{12}|-\\d+)+(?=\\.[cC]$)", "")
                : g_strdup(sent);
    g_autofree char *path = g_strconcat(file, *file || !*rest ? rest : rest + 1, NULL);

    const GPtrArray *group =
        sorter->submitters ? g_hash_table_lookup(sorter->submitters, step) : NULL;
    for (guint i = 0; i < (group ? group->len : 1); i++) {
        const struct student *person = group ? group->pdata[i] : NULL;
        struct submission *student =
            person ? student_for(sorter, source, step, person->name, person->id)
                   : student_for(sorter, source, "", name, id);
        if (person && *person->email)
            record_set(&student->who->email, person->email);
        if (person && *person->submitted)
            record_set(&student->who->submitted, person->submitted);
        if (g_ascii_strtoull(upload, NULL, 10) >
            g_ascii_strtoull(student->who->attachment, NULL, 10))
            record_set(&student->who->attachment, upload);
        student->who->late |= *late != '\0';
        /* If the name is a group's that ends in a number, that number was taken for the id. */
        student->who->id_unsure |=
            *upload && g_ascii_isdigit(*sent) && sent[strspn(sent, G_CSET_DIGITS)] == '_';
        if (entry->kind != ENTRY_FOLDER)
            entries_add_as(student->entries, entry, g_strdup(*path ? path : step))->upload =
                g_ascii_strtoull(upload, NULL, 10);
    }
    return true;
}

/* Keys name files, and some file systems take Ann and ann for one name. */
static void separate_keys(const GPtrArray *students)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (const struct submission, student, students) {
        struct student *who = student->who;
        g_autofree char *first = g_strdup(who->key);
        for (int n = 2; !g_hash_table_add(taken, g_utf8_casefold(who->key, -1)); n++) {
            g_autofree char *numbered = g_strdup_printf("%s~%d", first, n);
            g_autofree char *key = student_key(numbered);
            record_set(&who->key, key);
        }
    }
}

/* What a Mac or git leaves beside the work, and nobody needs to be told of. */
static bool is_litter(const struct entry *entry)
{
    return entry->kind == ENTRY_CLUTTER &&
           g_regex_match_simple("^(__MACOSX|\\.DS_Store|\\._|\\.git)",
                                locate_base_name(entry->path), 0, 0);
}

static bool sort_class(struct sorter *sorter, const char *from, GPtrArray *notes, GError **error)
{
    if (is_submission(sorter, ""))
        return fail_with(error, "%s is one person's work, not a class. `make class-one` grades it.",
                         from);
    while (unwrap(sorter))
        continue;
    sorter->source = recognise(sorter);

    g_autofree char *names = g_strconcat(sorter->top, GRADESCOPE_NAMES, NULL);
    FOR_EACH (const struct entry, entry, sorter->entries) {
        if (entry->kind != ENTRY_FILE || sorter->submitters || strcmp(entry->path, names) != 0)
            continue;
        sorter->submitters = gradescope_submitters(entry, error);
        if (!sorter->submitters)
            return false;
    }
    FOR_EACH (const struct entry, entry, sorter->entries) {
        bool is_folder = false;
        g_autofree char *step = first_step(entry, sorter->top, &is_folder);
        if (step && deliver(sorter, entry, step, entry->path + strlen(sorter->top) + strlen(step),
                            is_folder))
            continue;
        bool housekeeping = entry->kind == ENTRY_FOLDER || is_litter(entry) ||
                            (sorter->submitters && strcmp(entry->path, names) == 0);
        if (!housekeeping)
            note_add(notes, entry->path, "Not graded: %s.",
                     entry->reason ? entry->reason : "it is in no student's folder or archive");
    }
    separate_keys(sorter->students);
    FOR_EACH (const struct submission, student, sorter->students) {
        const struct student *who = student->who;
        if (g_regex_match_simple("\\\\x[89a-f]", who->name, 0, 0))
            note_add(notes, who->key,
                     "This name is not in UTF-8. For a zip from Windows, run again with a new OUT "
                     "and its code page, such as CODEPAGE=CP850.");
    }
    return sorter->students->len > 0 ||
           fail_with(error,
                     "Found no submission in %s. It should hold a folder or an archive for each "
                     "student, or be a download from Canvas, Moodle or Gradescope.",
                     from);
}

GPtrArray *roster_read(const struct grader *grader, const char *from, const char *codepage,
                       GPtrArray *notes, GError **error)
{
    struct sorter sorter = sorter_new(grader->course);
    g_autofree char *lower = g_ascii_strdown(from, -1);
    if (codepage && !g_str_has_suffix(lower, ".zip"))
        note_add(notes, "CODEPAGE", "It applies only where FROM is a zip.");
    sorter.entries = entries_list(grader, from, codepage, error);
    return sorter_finish(&sorter, sorter.entries && sort_class(&sorter, from, notes, error));
}

GPtrArray *roster_of_one(const struct grader *grader, const char *from, const char *name,
                         GError **error)
{
    struct sorter sorter = sorter_new(grader->course);
    g_autofree char *whole = g_canonicalize_filename(from, NULL);
    g_autofree char *base = g_path_get_basename(whole);
    g_autofree char *safe = text_safe(base);
    g_autofree char *step = g_utf8_normalize(safe, -1, G_NORMALIZE_NFC);
    bool is_folder = !g_file_test(from, G_FILE_TEST_IS_REGULAR);
    sorter.entries = is_folder ? entries_list(grader, from, NULL, error) : entries_new();
    if (!sorter.entries)
        return sorter_finish(&sorter, false);
    if (is_folder)
        entries_add(sorter.entries, g_strdup(""))->kind = ENTRY_FOLDER;
    else
        entries_add(sorter.entries, g_strdup(""))->disk = g_strdup(from);

    g_autofree char *given = name ? text_safe(name) : NULL;
    struct submission *named = given ? student_for(&sorter, FROM_FOLDERS, "", given, "") : NULL;
    sorter.source =
        is_folder || is_named_by(&sorter, FROM_MOODLE, step) ? FROM_MOODLE : FROM_CANVAS;
    FOR_EACH (const struct entry, entry, sorter.entries) {
        g_autofree char *rest = g_strconcat(*entry->path ? "/" : "", entry->path, NULL);
        if (!named)
            deliver(&sorter, entry, step, rest, is_folder);
        else if (entry->kind != ENTRY_FOLDER)
            entries_add_as(named->entries, entry, g_strdup(is_folder ? entry->path : step));
    }
    return sorter_finish(&sorter, sorter.students->len > 0 ||
                                      fail_with(error, "Say whose work %s is, with NAME=.", from));
}
