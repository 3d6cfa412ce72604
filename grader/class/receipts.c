#include "class/receipts.h"

#include "class/dates.h"
#include "core/base/text.h"

enum {
    RECEIPT_BYTES = 1 << 20
};

GHashTable *receipts_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, record_free);
}

static char *receipt_text(const struct entry *receipt)
{
    g_autoptr(GBytes) bytes = entry_read(receipt, RECEIPT_BYTES, NULL);
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return g_strdup("");
    g_autoptr(GString) text = text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autofree char *safe = text_safe(text->str);
    return g_utf8_normalize(safe, -1, G_NORMALIZE_NFC);
}

/* Whether a text ends in an underscore and then `end`, which may be NULL. */
static bool ends_in(const char *text, const char *end)
{
    return end && *end && strlen(text) > strlen(end) && g_str_has_suffix(text, end) &&
           text[strlen(text) - strlen(end) - 1] == '_';
}

/* A file's name has the time without a zone. The receipt's third line has both, and its zone is the
 * name's if the two times agree. */
static void read_zone(const char *text, gint64 time, struct student *owner)
{
    g_autofree char *line = text_match(text, "\\A.*\\n.*\\n(.{1,200}?) *$");
    g_autofree char *zone = line ? text_match(line, " ([A-Z]{3,4}(?:[-+][\\d:]+)?)$") : NULL;
    g_autofree char *clock =
        zone ? text_match(line, "(.*?(?::\\d\\d)+(?:[^A-Za-z]*[AP]M\\b)?)") : NULL;
    g_autofree char *when = time ? date_write(time, true) : NULL;
    if (clock && date_read(clock) / 60 == time / 60 && g_strcmp0(when, owner->submitted) > 0) {
        record_set(&owner->submitted, when);
        record_set(&owner->zone, zone);
    }
}

/* In any language a receipt starts "Name: Jane Doe (jdoe)" and "Assignment: TITLE". */
static void read_owner(const char *text, const char *stem, struct student *owner)
{
    g_autofree char *name = text_match(text, "\\A.*?(?::|：) *(.*?)(?: *\\([^()\\n]*\\))? *$");
    g_autofree char *user = text_match(text, "\\A.*\\(([^()\\n]+)\\) *$");
    g_autofree char *title = text_match(text, "\\A.*\\n.*?(?::|：) *(.+?) *$");
    if (ends_in(stem, user)) {
        record_set(&owner->id, user);
        record_set(&owner->name, name);
        return;
    }
    /* The work is a group's. */
    record_set(&owner->sender, user);
    if (ends_in(stem, name))
        record_set(&owner->id, name);
    else if (title && g_str_has_prefix(stem, title) && stem[strlen(title)] == '_')
        record_set(&owner->id, stem + strlen(title) + 1);
}

void receipts_add(GHashTable *owners, const struct download_name *name, const struct entry *entry)
{
    if (!g_hash_table_contains(owners, name->name))
        g_hash_table_insert(owners, g_strdup(name->name), record_new(&student_schema));
    if (!name->is_receipt)
        return;
    /* Only the first lines are read, since the student writes some of the rest. */
    g_autofree char *text = receipt_text(entry);
    struct student *owner = g_hash_table_lookup(owners, name->name);
    read_owner(text, name->name, owner);
    read_zone(text, (gint64)name->upload, owner);
}

/* Without a receipt, the title is that of the other receipts, or else what all the names share. */
void receipts_finish(GHashTable *owners)
{
    g_autofree char *shared = NULL;
    GHashTableIter each;
    void *stem;
    void *value;
    for (g_hash_table_iter_init(&each, owners); g_hash_table_iter_next(&each, &stem, &value);) {
        const struct student *owner = value;
        shared = shared ? shared : g_strdup(stem);
        size_t same = 0;
        size_t most = strlen(stem) - strlen(owner->id);
        while (same < most && shared[same] == ((const char *)stem)[same])
            same++;
        shared[same] = '\0';
    }
    const char *cut = shared ? strrchr(shared, '_') : NULL;
    for (g_hash_table_iter_init(&each, owners); g_hash_table_iter_next(&each, &stem, &value);) {
        struct student *owner = value;
        if (!*owner->id)
            record_set(&owner->id, (const char *)stem + (cut ? cut + 1 - shared : 0));
    }
}

bool receipt_may_hold_work(const struct entry *receipt)
{
    g_autofree char *text = receipt_text(receipt);
    return strchr(text, '{') || strstr(text, "://");
}
