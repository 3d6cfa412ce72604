#include "class/returns.h"

#include "class/recipients.h"
#include "class/table.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/pack/bundle.h"

#include <errno.h>
#include <stdio.h>

#define ZIP_FILE "feedback.zip"
#define MAIL_FILE "mail.csv"
/* Where the zip is while a run lasts. If no page changes, it is put back and not packed again. */
#define HIDDEN_ZIP ".withdrawn.zip"
#define RECEIPT_FILE ".returns"
/* Holds the token of the run that began last, until that run has finished. */
#define TOKEN_FILE ".running"

/* What was last written. If this is lost, the files are taken for the instructor's own. */
struct receipt {
    char *pages;      /* a hash of the zip's names and of the stamps of its pages */
    char *zip, *mail; /* the hashes of the two files */
};

static DEFINE_SCHEMA(receipt_schema, struct receipt, FORMAT_MEMBER,
                     {"pages", TEXT_AT(struct receipt, pages)},
                     {"zip", TEXT_AT(struct receipt, zip)},
                     {"mail", TEXT_AT(struct receipt, mail)});

struct returns {
    enum source service;
    GTree *pages; /* from a name in the zip to the path of its page */
    GString *mail;
    guint people, unaddressed;
};

static struct receipt *receipt_read(const struct run *run)
{
    g_autofree char *path = run_path(run, RECEIPT_FILE);
    struct receipt *receipt = record_read(&receipt_schema, path, NULL);
    return receipt ? receipt : record_new(&receipt_schema);
}

static bool receipt_write(const struct run *run, const struct receipt *receipt, GError **error)
{
    g_autofree char *path = run_path(run, RECEIPT_FILE);
    return record_write(receipt, path, error);
}

/* NULL if there is no such file. */
static char *hash_of_file(const char *path)
{
    g_autoptr(GBytes) bytes = file_read_bytes(path, SIZE_MAX, NULL);
    return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
}

/* Move a file that a run wrote to `hidden`, or remove it if that is NULL. A job beside this one may
 * have done so first. */
static bool withdraw_file(const struct run *run, const char *name, const char *written,
                          const char *hidden, GError **error)
{
    g_autofree char *path = run_path(run, "%s", name);
    g_autofree char *hash = hash_of_file(path);
    bool foreign = hash && strcmp(hash, written) != 0;
    g_autofree char *copy = foreign ? file_keep_copy(path, error) : NULL;
    if (foreign && !copy && g_file_test(path, G_FILE_TEST_EXISTS))
        return false;
    g_clear_error(error);
    if (copy)
        note_add(run->notes, name, "It was not as nextok wrote it, and was moved to %s.", copy);
    int failed = hidden && hash && !foreign ? rename(path, hidden) : remove(path);
    return !failed || errno == ENOENT || fail_with(error, "%s: %s", path, g_strerror(errno));
}

bool returns_withdraw(struct run *run, GError **error)
{
    g_autorecord struct receipt *receipt = receipt_read(run);
    g_autofree char *hidden = run_path(run, HIDDEN_ZIP);
    g_autofree char *token = run_path(run, TOKEN_FILE);
    run->token = g_uuid_string_random();
    return file_write(token, run->token, error) &&
           withdraw_file(run, ZIP_FILE, receipt->zip, hidden, error) &&
           withdraw_file(run, MAIL_FILE, receipt->mail, NULL, error);
}

static void add_mail_row(GString *mail, const struct recipient *recipient, const char *page)
{
    table_add_text(mail, recipient->email);
    table_add_text(mail, recipient->name);
    table_add_text(mail, recipient->row->student.key);
    table_add_number(mail, recipient->scores->score);
    table_add_number(mail, recipient->scores->max_score);
    table_add_text(mail, recipient->scores->comment);
    table_add_text(mail, page);
    table_add_text(mail, recipient->entry ? "yes" : "no");
    table_end_row(mail);
}

struct returns *returns_plan(const struct run *run, const int *owners)
{
    struct returns *returns = g_new(struct returns, 1);
    *returns = (struct returns){
        .service = recipients_service(run),
        .pages = map_new(),
        .mail = g_string_append(table_new(),
                                "email,name,student,score,max_score,comment,page,in_zip\n")};
    g_autoptr(GPtrArray) recipients = recipients_find(run, owners);
    FOR_EACH (const struct recipient, recipient, recipients) {
        g_autofree char *page = g_strdup_printf("feedback/%s.html", recipient->row->student.key);
        add_mail_row(returns->mail, recipient, page);
        returns->people++;
        returns->unaddressed += !*recipient->email;
        if (recipient->entry)
            g_tree_replace(returns->pages, g_strdup(recipient->entry), run_path(run, "%s", page));
    }
    return returns;
}

void returns_free(struct returns *returns)
{
    g_tree_unref(returns->pages);
    g_string_free(returns->mail, TRUE);
    g_free(returns);
}

static char *hash_of_stamps(GTree *pages)
{
    g_autoptr(GString) stamps = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(pages); node; node = g_tree_node_next(node)) {
        g_string_append(stamps, g_tree_node_key(node));
        file_stamp(stamps, g_tree_node_value(node));
    }
    return text_hash(stamps->str);
}

/* Bring the hidden zip up to date, along with what the receipt says of it. */
static bool pack_pages(const struct run *run, GTree *pages, const char *hidden,
                       struct receipt *receipt, GError **error)
{
    g_autofree char *stamps = hash_of_stamps(pages);
    if (strcmp(stamps, receipt->pages) == 0 && g_file_test(hidden, G_FILE_TEST_IS_REGULAR))
        return true;
    record_set(&receipt->pages, NULL);
    bool packed = receipt_write(run, receipt, error);
    g_autoptr(GTree) bundle = bundle_new();
    for (GTreeNode *node = g_tree_node_first(pages); packed && node; node = g_tree_node_next(node))
        packed = bundle_add_file(bundle, g_tree_node_key(node), g_tree_node_value(node), error);
    if (!packed || !bundle_write_zip(bundle, hidden, error))
        return false;
    g_autofree char *hash = hash_of_file(hidden);
    record_set(&receipt->zip, hash);
    record_set(&receipt->pages, stamps);
    return true;
}

static void report_returns(const struct run *run, const struct returns *returns)
{
    static const char *const advice[SOURCES] = {
        [FROM_CANVAS] = "On the assignment's page in Canvas, choose \"Re-Upload Submissions\". "
                        "Canvas gives each page the name of the student's own upload, so tell them "
                        "to save it as feedback.html.",
        [FROM_MOODLE] = "Upload the worksheet first, and then choose \"Upload multiple feedback "
                        "files in a zip\" in Moodle.",
        [FROM_BRIGHTSPACE] =
            "Among the assignment's submissions in Brightspace, choose \"Add Feedback Files\"."};
    int count = g_tree_nnodes(returns->pages);
    if (count > 0)
        printf("Wrote %s/" ZIP_FILE ", with %d page%s. %s\n", run->out, count,
               count == 1 ? "" : "s", advice[returns->service]);
    else if (returns->service != FROM_FOLDERS)
        printf("No page can go in a " ZIP_FILE ". %s/notes.csv says why.\n", run->out);
    printf("Wrote %s/" MAIL_FILE " for a mail merge, with %u row%s", run->out, returns->people,
           returns->people == 1 ? "" : "s");
    printf(returns->unaddressed ? ", %u without an address.\n" : ".\n", returns->unaddressed);
}

static bool is_latest_run(const struct run *run)
{
    g_autofree char *path = run_path(run, TOKEN_FILE);
    g_autofree char *token = file_read(path, NULL);
    return g_strcmp0(token, run->token) == 0;
}

bool returns_write(const struct run *run, const struct returns *returns, GError **error)
{
    g_autorecord struct receipt *receipt = receipt_read(run);
    g_autofree char *hidden = run_path(run, HIDDEN_ZIP);
    g_autofree char *zip = run_path(run, ZIP_FILE);
    g_autofree char *mail = run_path(run, MAIL_FILE);
    bool zipped = g_tree_nnodes(returns->pages) > 0;
    if (zipped && is_latest_run(run) && !pack_pages(run, returns->pages, hidden, receipt, error))
        return false;
    /* Packing takes long enough for a run to begin meanwhile. */
    if (!is_latest_run(run)) {
        printf("Another run has begun in %s, so " ZIP_FILE " and " MAIL_FILE " are left to it.\n",
               run->out);
        return true;
    }
    g_autofree char *hash = text_hash(returns->mail->str);
    record_set(&receipt->mail, hash);
    if (!receipt_write(run, receipt, error) || !file_write(mail, returns->mail->str, error))
        return false;
    if (!zipped)
        remove(hidden);
    else if (rename(hidden, zip) != 0)
        return fail_with(error, "%s: %s", zip, g_strerror(errno));
    g_autofree char *token = run_path(run, TOKEN_FILE);
    remove(token);
    report_returns(run, returns);
    return true;
}
