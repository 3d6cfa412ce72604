/* core/verdict/locate.h chooses among the files that could be read. This adds doubts about those
 * that could not, such as a damaged archive or a PDF. */
#include "class/offers.h"

#include "class/unpack.h"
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
    g_free(offer->if_zero);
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

struct search {
    const struct run *run;
    const struct submission *submission;
    GPtrArray *files;     /* of struct work_file */
    GHashTable *entry_of; /* from each of those files to its entry */
    GHashTable *graded;   /* from an entry to the id of the lesson that it is graded as */
};

static void read_files(struct search *search)
{
    const struct grader *grader = search->run->grader;
    FOR_EACH (struct entry, entry, search->submission->entries) {
        if (entry->kind != ENTRY_FILE)
            continue;
        GBytes *bytes = locate_reads(grader->course, entry->path)
                            ? entry_read(entry, grader_source_limit(grader), NULL)
                            : NULL;
        struct work_file *file = work_files_add(search->files, entry->path, bytes);
        file->upload = entry->upload;
        g_hash_table_insert(search->entry_of, file, entry);
    }
}

/* A refused entry that may hold the real work: any if no file was chosen, one from a later upload,
 * or an archive or source file when the chosen file is only a stub. */
static const struct entry *find_unread(const struct search *search, const struct lesson *lesson,
                                       const struct work_file *chosen)
{
    FOR_EACH (const struct entry, entry, search->submission->entries) {
        if (entry->kind != ENTRY_REFUSED)
            continue;
        g_autofree char *archive = archive_stem(entry->path);
        bool may_be_work = archive || locate_reads(search->run->grader->course, entry->path);
        if (!chosen || entry->upload > chosen->upload ||
            (may_be_work && chosen->bytes && file_is_untouched(search->run, lesson, chosen->bytes)))
            return entry;
    }
    return NULL;
}

/* A hash of the chosen file, its rivals and the unread entry's path, by which a later run knows the
 * same offer again. For a lone file it is that file's SHA-256. */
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

/* Whether a file may show work that cannot be searched: a document, a picture, a patch, a typed
 * text or a web link. */
static bool is_document(const char *path)
{
    enum file_form form = locate_form(path);
    bool opaque = form == FORM_DOCUMENT || form == FORM_PICTURE ||
                  g_str_has_suffix(path, ".patch") || g_str_has_suffix(path, ".diff") ||
                  g_str_has_suffix(path, ".bundle");
    return g_str_has_suffix(path, "text.html") || strcmp(path, "link.html") == 0 ||
           (opaque && !locate_is_material(path) && !strstr(path, "docs/"));
}

/* Whether a file with a source's name was saved as something else: binary, RTF, PDF or HTML. */
static bool is_disguised(const struct work_file *file)
{
    return !file->is_text || g_str_has_prefix(file->code, "{\\rtf") ||
           g_str_has_prefix(file->code, "%PDF") || *file->code == '<';
}

/* Whether the chosen file includes an entry that is the student's own, and so is not compiled. */
static bool is_included(const struct course *course, const struct work_file *chosen,
                        const struct entry *entry)
{
    const char *name = locate_base_name(entry->path);
    bool own = chosen && entry->kind == ENTRY_FILE && !locate_is_material(entry->path) &&
               strstr(chosen->code, name);
    FOR_EACH (const struct lesson, lesson, own ? course->lessons : NULL)
        own &= strcmp(name, lesson->header) != 0;
    g_autofree char *quoted = own ? g_regex_escape_string(name, -1) : NULL;
    g_autofree char *pattern =
        own ? g_strdup_printf("#include[\"<]([^\">]*/)?%s[\">]", quoted) : NULL;
    return own && g_regex_match_simple(pattern, chosen->code, G_REGEX_RAW, 0);
}

/* The path of something that was not graded and may hold work on a lesson; NULL if there is none.
 */
static const char *find_other_work(const struct search *search, const struct lesson *lesson,
                                   const struct work_file *chosen)
{
    if (chosen && chosen->bytes && is_disguised(chosen))
        return chosen->path;
    FOR_EACH (const struct entry, entry, search->submission->entries) {
        bool hidden_copy = entry->kind == ENTRY_CLUTTER && *locate_base_name(entry->path) == '.' &&
                           !g_str_has_prefix(locate_base_name(entry->path), "._") &&
                           locate_has_like_name(lesson, entry->path);
        if (entry->hides_work || hidden_copy || entry->kind == ENTRY_REFUSED ||
            (entry->kind == ENTRY_FILE && is_document(entry->path)) ||
            is_included(search->run->grader->course, chosen, entry))
            return entry->path;
    }
    return NULL;
}

static void make_offer(struct search *search, const struct lesson *lesson, struct offer *offer)
{
    const struct run *run = search->run;
    const struct student *who = search->submission->who;
    g_autoptr(Location) found =
        locate_exercise(run->grader->course, lesson, stub_of(run, lesson), search->files);
    const struct entry *unread = find_unread(search, lesson, found->file);
    offer->absence = g_strdup(found->absence);
    const char *other = find_other_work(search, lesson, found->file);
    if (other) {
        offer->if_zero = g_strdup_printf("The work on %s may be in %s, which cannot be graded.",
                                         lesson->id, other);
        offer->untouched =
            found->file && found->file->bytes && file_is_untouched(run, lesson, found->file->bytes);
    }
    offer->late = who->late;
    if (found->rivals->len > 0 && !found->rivals_are_copies)
        offer->doubt = g_strdup(found->note);
    else if (unread)
        offer->doubt = g_strdup_printf("%s was not read: %s.", unread->path, unread->reason);
    else
        offer->note = g_strdup(found->note);
    offer->certainty = found->rivals_are_copies ? SURE_IF_PASSED
                       : found->renamed         ? SURE_IF_COMPILED
                                                : SURE;

    /* The offer takes the earliest upload among the file and its rivals. When the instructor then
     * removes one of them, the new offer cannot look older than this one. */
    const struct work_file *first = found->file;
    FOR_EACH (const struct work_file, rival, found->rivals)
        first = !first || rival->upload < first->upload ? rival : first;
    const struct entry *dated = first ? g_hash_table_lookup(search->entry_of, first) : unread;
    if (!dated)
        return;
    offer->digest = digest_of(found, unread);
    offer->upload = MAX(dated->upload, submission_order(who));
    /* Programs that pack a zip without its files' dates write 1980. */
    const gint64 year_2000 = 946684800;
    offer->modified =
        who->source == FROM_MOODLE && dated->modified > year_2000 ? (double)dated->modified : 0;
    if (!found->file)
        return;
    struct entry *entry = g_hash_table_lookup(search->entry_of, found->file);
    g_autoptr(GError) error = NULL;
    offer->file = found->file->bytes ? g_bytes_ref(found->file->bytes)
                                     : entry_read(entry, grader_source_limit(run->grader), &error);
    offer->failed = error != NULL;
    offer->absence = error ? g_strdup(error->message) : NULL;
    offer->path = g_strdup(entry->path);
    g_hash_table_insert(search->graded, entry, lesson->id);
}

/* If no lesson has any work, and the student handed in a document, every offer is put in doubt. */
static void doubt_documents(const struct search *search, GArray *offers)
{
    const struct run *run = search->run;
    const struct work_file *document = NULL;
    FOR_EACH (const struct work_file, file, search->files)
        document = !document && is_document(file->path) ? file : document;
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

static void list_files(const struct search *search, GPtrArray *listing)
{
    FOR_EACH (const struct work_file, file, search->files)
        ((struct entry *)g_hash_table_lookup(search->entry_of, file))->reason = file->reason;
    FOR_EACH (const struct entry, entry, search->submission->entries) {
        if (entry->kind == ENTRY_FOLDER)
            continue;
        const char *usual =
            is_exercise_name(search->run->grader->course, locate_base_name(entry->path))
                ? "course material, or a lesson outside this assignment"
                : "not an exercise file";
        const char *lesson = g_hash_table_lookup(search->graded, entry);
        struct listed_file *file = record_new(&listed_file_schema);
        record_set(&file->path, entry->path);
        record_set(&file->graded_as, lesson);
        record_set(&file->reason, lesson ? NULL : entry->reason ? entry->reason : usual);
        g_ptr_array_add(listing, file);
    }
}

GArray *offers_find(const struct run *run, const struct submission *submission, GPtrArray *listing)
{
    entries_open_archives(run->grader, submission->entries);
    g_autoptr(GPtrArray) files = work_files_new();
    g_autoptr(GHashTable) entry_of = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) graded = g_hash_table_new(NULL, NULL);
    struct search search = {run, submission, files, entry_of, graded};
    read_files(&search);
    GArray *offers = offers_new(run->lessons->len);
    for (guint i = 0; i < offers->len; i++)
        make_offer(&search, run->lessons->pdata[i], &g_array_index(offers, struct offer, i));
    doubt_documents(&search, offers);
    /* With no exercise at all the state is "missing", which enters no zero either. */
    for (guint i = 0; g_hash_table_size(graded) == 0 && i < offers->len; i++)
        g_clear_pointer(&g_array_index(offers, struct offer, i).if_zero, g_free);
    list_files(&search, listing);
    return offers;
}
