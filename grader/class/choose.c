/* What a submission offers for each lesson. course/locate.c chooses among the files that could be
 * read, and this adds the doubts about those that could not. */
#include "class/history.h"

#include "core/base/text.h"
#include "core/edit/outline.h"
#include "core/verdict/locate.h"

static void offer_clear(void *data)
{
    struct offer *offer = data;
    g_bytes_unref(offer->file);
    g_free(offer->path);
    g_free(offer->absence);
    g_free(offer->note);
    g_free(offer->doubt);
    g_free(offer->digest);
}

GArray *offers_new(guint count)
{
    GArray *offers = g_array_new(FALSE, TRUE, sizeof(struct offer));
    g_array_set_clear_func(offers, offer_clear);
    return g_array_set_size(offers, count);
}

static const char *stub_of(const struct run *run, const struct lesson *lesson)
{
    return grader_visible(run->grader, lesson, NULL)->stub;
}

bool file_is_untouched(const struct run *run, const struct lesson *lesson, GBytes *file)
{
    g_autoptr(GPtrArray) files = work_files_new();
    const struct work_file *read = work_files_add(files, lesson->file, g_bytes_ref(file));
    g_autofree char *stub = outline_code(stub_of(run, lesson));
    return read->is_text && outline_is_untouched(read->code, stub, lesson);
}

struct submission {
    const struct run *run;
    const struct student *student;
    GPtrArray *files;     /* of struct work_file */
    GHashTable *entry_of; /* each of those */
    GHashTable *graded;   /* for an entry, its lesson's id */
};

static void read_files(struct submission *submission)
{
    const struct grader *grader = submission->run->grader;
    const GPtrArray *entries = submission->student->entries;
    for (guint i = 0; i < entries->len; i++) {
        struct entry *entry = entries->pdata[i];
        if (entry->kind != ENTRY_FILE)
            continue;
        GBytes *bytes = locate_reads(grader->course, entry->path)
                            ? entry_read(entry, grader_source_limit(grader), NULL)
                            : NULL;
        struct work_file *file = work_files_add(submission->files, entry->path, bytes);
        file->upload = entry->upload;
        g_hash_table_insert(submission->entry_of, file, entry);
    }
}

/* Something that was not read, and that may hold later or better work than the chosen file. */
static const struct entry *find_unread(const struct submission *submission,
                                       const struct lesson *lesson, const struct work_file *chosen)
{
    const GPtrArray *entries = submission->student->entries;
    for (guint i = 0; i < entries->len; i++) {
        const struct entry *entry = entries->pdata[i];
        if (entry->kind != ENTRY_REFUSED)
            continue;
        g_autofree char *archive = archive_stem(entry->path);
        bool may_be_work = archive || locate_reads(submission->run->grader->course, entry->path);
        if (!chosen || entry->upload > chosen->upload ||
            (may_be_work && chosen->bytes &&
             file_is_untouched(submission->run, lesson, chosen->bytes)))
            return entry;
    }
    return NULL;
}

/* With one file, its SHA-256. */
static char *digest_of(const struct location *found, const struct entry *unread)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i <= found->rivals->len; i++) {
        const struct work_file *file = i ? found->rivals->pdata[i - 1] : found->file;
        if (file && file->bytes && g_bytes_get_size(file->bytes) > 0)
            g_checksum_update(sum, g_bytes_get_data(file->bytes, NULL),
                              (gssize)g_bytes_get_size(file->bytes));
    }
    if (unread)
        g_checksum_update(sum, (const guchar *)unread->path, -1);
    return g_strdup(g_checksum_get_string(sum));
}

static void make_offer(struct submission *submission, const struct lesson *lesson,
                       struct offer *offer)
{
    const struct run *run = submission->run;
    const json_t *who = submission->student->who;
    g_autoptr(Location) found =
        locate_exercise(run->grader->course, lesson, stub_of(run, lesson), submission->files);
    const struct entry *unread = find_unread(submission, lesson, found->file);
    offer->absence = g_strdup(found->absence);
    offer->late = json_flag(who, "late");
    if (found->rivals->len > 0 && !found->rivals_are_copies)
        offer->doubt = g_strdup(found->note);
    else if (unread)
        offer->doubt = g_strdup_printf("%s was not read: %s.", unread->path, unread->reason);
    else
        offer->note = g_strdup(found->note);
    offer->certainty = found->rivals_are_copies ? SURE_IF_PASSED
                       : found->renamed         ? SURE_IF_COMPILED
                                                : SURE;

    /* Of rivals the earliest dates the offer, so that removing one does not make it look older. */
    const struct work_file *first = found->file;
    for (guint i = 0; i < found->rivals->len; i++) {
        const struct work_file *rival = found->rivals->pdata[i];
        first = !first || rival->upload < first->upload ? rival : first;
    }
    const struct entry *dated = first ? g_hash_table_lookup(submission->entry_of, first) : unread;
    if (!dated)
        return;
    offer->digest = digest_of(found, unread);
    offer->upload = MAX(dated->upload, submission_order(who));
    offer->modified = json_text_is(who, "source", "moodle") ? dated->modified : 0;
    if (!found->file)
        return;
    struct entry *entry = g_hash_table_lookup(submission->entry_of, found->file);
    g_autoptr(GError) error = NULL;
    offer->file = found->file->bytes ? g_bytes_ref(found->file->bytes)
                                     : entry_read(entry, grader_source_limit(run->grader), &error);
    offer->failed = error != NULL;
    offer->absence = error ? g_strdup(error->message) : NULL;
    offer->path = g_strdup(entry->path);
    g_hash_table_insert(submission->graded, entry, lesson->id);
}

/* Where no file has any work in it, the work may be in a document, a typed text or behind a link.
 */
static void doubt_documents(const struct submission *submission, GArray *offers)
{
    const struct run *run = submission->run;
    const struct work_file *document = NULL;
    for (guint i = 0; i < submission->files->len && !document; i++) {
        const struct work_file *file = submission->files->pdata[i];
        bool typed = g_str_has_suffix(file->path, "text.html") || !strcmp(file->path, "link.html");
        if (typed || ((file->form == FORM_DOCUMENT || file->form == FORM_PICTURE) &&
                      !locate_is_material(file->path) && !strstr(file->path, "docs/")))
            document = file;
    }
    for (guint i = 0; document && i < offers->len; i++) {
        GBytes *file = g_array_index(offers, struct offer, i).file;
        if (file && !file_is_untouched(run, run->lessons->pdata[i], file))
            return;
    }
    for (guint i = 0; document && i < offers->len; i++) {
        struct offer *offer = &g_array_index(offers, struct offer, i);
        if (!offer->doubt)
            offer->doubt =
                g_strdup_printf("The work may be in %s, which cannot be graded.", document->path);
    }
}

static void list_files(const struct submission *submission, json_t *listing)
{
    for (guint i = 0; i < submission->files->len; i++) {
        const struct work_file *file = submission->files->pdata[i];
        ((struct entry *)g_hash_table_lookup(submission->entry_of, file))->reason = file->reason;
    }
    const GPtrArray *entries = submission->student->entries;
    for (guint i = 0; i < entries->len; i++) {
        const struct entry *entry = entries->pdata[i];
        if (entry->kind == ENTRY_FOLDER)
            continue;
        const char *usual = is_exercise_name(submission->run->grader->course, entry_name(entry))
                                ? "course material, or a lesson outside this assignment"
                                : "not an exercise file";
        const char *lesson = g_hash_table_lookup(submission->graded, entry);
        json_t *file = json_object();
        json_set_text(file, "path", entry->path);
        json_set_text(file, "graded_as", lesson);
        json_set_text(file, "reason", lesson ? NULL : entry->reason ? entry->reason : usual);
        json_array_append_new(listing, file);
    }
}

GArray *offers_find(const struct run *run, const struct student *student, json_t *listing)
{
    entries_open_archives(run->grader, student->entries);
    g_autoptr(GPtrArray) files = work_files_new();
    g_autoptr(GHashTable) entry_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) graded = g_hash_table_new(NULL, NULL);
    struct submission submission = {run, student, files, entry_of, graded};
    read_files(&submission);
    GArray *offers = offers_new(run->lessons->len);
    for (guint i = 0; i < offers->len; i++)
        make_offer(&submission, run->lessons->pdata[i], &g_array_index(offers, struct offer, i));
    doubt_documents(&submission, offers);
    list_files(&submission, listing);
    return offers;
}
