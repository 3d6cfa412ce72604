#include "class/roster.h"

#include "class/notes.h"
#include "class/receipts.h"
#include "class/submitters.h"
#include "class/unpack.h"
#include "core/base/files.h"
#include "core/base/text.h"

struct sorter {
    const struct course *course;
    GPtrArray *entries;
    char *top; /* the folders that wrap the class, each with its slash */
    enum source source;
    GHashTable *submitters; /* Gradescope's */
    GHashTable *receipts;   /* Blackboard's */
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
    return (struct sorter){.course = course,
                           .top = g_strdup(""),
                           .receipts = receipts_new(),
                           .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .students = g_ptr_array_new_with_free_func(student_free)};
}

static int compare_students(const void *a, const void *b)
{
    return strcmp((*(struct submission *const *)a)->who->key,
                  (*(struct submission *const *)b)->who->key);
}

/* Returns the students if all went well. */
static GPtrArray *sorter_finish(struct sorter *sorter, bool succeeded)
{
    g_hash_table_unref(sorter->receipts);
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

/* The service whose name for a file or a folder this is; FROM_FOLDERS if it is nobody's. Canvas's
 * pattern fits many names by chance, so it is tried last. */
static enum source namer_of(const char *step, bool is_folder)
{
    enum source source = SOURCES - 1;
    while (source > FROM_FOLDERS &&
           (!download_name_fits(source, step) ||
            (is_folder && (source == FROM_CANVAS || source == FROM_BLACKBOARD))))
        source--;
    return source;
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
        others |= step && ((is_work && is_folder) || stem || namer_of(step, false) != FROM_FOLDERS);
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
        if ((is_folder ? only : stem) || namer_of(step, is_folder) != FROM_FOLDERS)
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
        for (enum source source = FROM_MOODLE; source < SOURCES; source++)
            votes[source] +=
                download_name_fits(source, step) && !(is_folder && source == FROM_BLACKBOARD);
        g_autoptr(DownloadName) canvas = is_folder ? NULL : download_name_read(FROM_CANVAS, step);
        if (!canvas)
            continue;
        /* ann_2027_01_15.zip beside bo_2027_01_15.zip is not Canvas: an id has one name. */
        const char *earlier = g_hash_table_lookup(names, canvas->id);
        votes[FROM_CANVAS] += earlier && strcmp(earlier, canvas->name) != 0 ? -1 : 1;
        g_hash_table_insert(names, g_strdup(canvas->id), g_strdup(canvas->name));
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
        *student =
            (struct submission){.who = record_new(&student_schema), .entries = entries_new()};
        record_set(&student->who->key, key);
        record_set(&student->who->name, *name ? name : id);
        record_set(&student->who->id, id);
        student->who->source = source;
        g_ptr_array_add(sorter->students, student);
    }
    g_hash_table_insert(sorter->by_name, identity, student);
    return student;
}

/* The student whom a name in the download stands for, but for those of Gradescope's list. */
static struct submission *student_named(struct sorter *sorter, enum source source,
                                        const struct download_name *name)
{
    if (source != FROM_BLACKBOARD)
        return student_for(sorter, source, "", name->name, name->id);
    const struct student *owner = g_hash_table_lookup(sorter->receipts, name->name);
    struct submission *student = student_for(sorter, source, "", "", owner->id);
    if (*owner->name)
        record_set(&student->who->name, owner->name);
    record_set(&student->who->sender, owner->sender);
    record_set(&student->who->zone, owner->zone);
    return student;
}

/* Add to a student what the name of one of their files says. */
static void learn_from(const struct download_name *name, struct submission *student)
{
    struct student *who = student->who;
    who->late |= name->late;
    who->id_unsure |= name->id_unsure;
    student->undated |= source_dates_attempts(who->source) && !name->upload;
    if (name->upload < student->latest)
        return;
    student->latest = name->upload;
    if (who->source == FROM_CANVAS && name->upload)
        record_printf(&who->attachment, "%" G_GUINT64_FORMAT, name->upload);
    if (who->source == FROM_BRIGHTSPACE) {
        record_set(&who->attachment, name->attempt);
        record_set(&who->sender, name->sender);
    }
}

static void add_entry(struct submission *student, const struct entry *entry, const char *path,
                      const struct download_name *name)
{
    bool typed = name->is_receipt && receipt_may_hold_work(entry);
    /* A name that an earlier attempt had may come back as "softmax (1).c". */
    char *own = !typed && source_dates_attempts(student->who->source) && strchr(path, '(')
                    ? text_replace(path, " ?\\(\\d+\\)(?=\\.[cC]$)", "")
                    : g_strdup(typed ? TYPED_TEXT : path);
    struct entry *copy = entries_add_as(student->entries, entry, own);
    copy->upload = name->upload;
    if (name->is_receipt && !typed) {
        copy->kind = ENTRY_CLUTTER;
        copy->reason = "Blackboard's receipt";
    }
}

/* Give an entry to its owners. Its path is step, then rest. False if it has none. */
static bool deliver(struct sorter *sorter, const struct entry *entry, const char *step,
                    const char *rest, bool is_folder)
{
    enum source source = download_name_fits(sorter->source, step) ? sorter->source : FROM_FOLDERS;
    g_autofree char *stem = is_folder ? g_strdup(step) : archive_stem(step);
    if (source == FROM_FOLDERS && !stem)
        return false;
    g_autoptr(DownloadName) name = download_name_read(source, source == FROM_FOLDERS ? stem : step);
    const char *file = source == FROM_FOLDERS && !is_folder ? step : name->file;
    g_autofree char *path = g_strconcat(file, *file || !*rest ? rest : rest + 1, NULL);

    const GPtrArray *group =
        sorter->submitters ? g_hash_table_lookup(sorter->submitters, step) : NULL;
    for (guint i = 0; i < (group ? group->len : 1); i++) {
        const struct student *person = group ? group->pdata[i] : NULL;
        struct submission *student =
            person ? student_for(sorter, source, step, person->name, person->id)
                   : student_named(sorter, source, name);
        if (person && *person->email)
            record_set(&student->who->email, person->email);
        if (person && *person->submitted)
            record_set(&student->who->submitted, person->submitted);
        learn_from(name, student);
        if (entry->kind != ENTRY_FOLDER)
            add_entry(student, entry, *path ? path : step, name);
    }
    return true;
}

/* One attempt without a date may be the latest, so then none is taken to be later than another. */
static void forget_order(const struct submission *student, GPtrArray *notes)
{
    FOR_EACH (struct entry, entry, student->entries)
        entry->upload = 0;
    note_add(notes, student->who->key,
             "A date in the download cannot be read, so the time and the order of the attempts "
             "are unknown. Download it with your language set to English.");
}

static void read_receipts(const struct sorter *sorter)
{
    FOR_EACH (const struct entry, entry, sorter->entries) {
        bool is_folder = false;
        g_autofree char *step = first_step(entry, sorter->top, &is_folder);
        g_autoptr(DownloadName) name = step ? download_name_read(FROM_BLACKBOARD, step) : NULL;
        if (name)
            receipts_add(sorter->receipts, name, entry);
    }
    receipts_finish(sorter->receipts);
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
    if (sorter->source == FROM_BLACKBOARD)
        read_receipts(sorter);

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
                            (sorter->submitters && strcmp(entry->path, names) == 0) ||
                            (sorter->source == FROM_BRIGHTSPACE && !g_strcmp0(step, "index.html"));
        if (!housekeeping)
            note_add(notes, entry->path, "Not graded: %s.",
                     entry->reason ? entry->reason : "it is in no student's folder or archive");
    }
    separate_keys(sorter->students);
    FOR_EACH (const struct submission, student, sorter->students) {
        const struct student *who = student->who;
        if (student->undated)
            forget_order(student, notes);
        if (g_regex_match_simple("\\\\x[89a-f]", who->name, 0, 0))
            note_add(notes, who->key,
                     "This name is not in UTF-8. For a zip from Windows, run again with a new OUT "
                     "and its code page, such as CODEPAGE=CP850.");
    }
    return sorter->students->len > 0 ||
           fail_with(error,
                     "Found no submission in %s. It should hold a folder or an archive for each "
                     "student, or be a download from Canvas, Moodle, Brightspace, Blackboard or "
                     "Gradescope.",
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
    /* One of Blackboard's files cannot tell where the title ends and the username starts. */
    enum source source = namer_of(step, is_folder);
    sorter.source = source == FROM_BLACKBOARD || source == FROM_GRADESCOPE ? FROM_FOLDERS : source;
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
