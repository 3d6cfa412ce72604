#include "class/similar/parties.h"

#include "class/class_file.h"
#include "class/similar/pairs.h"

struct claims {
    GHashTable *first; /* by a fact, the first row of which it is true */
    guint *links;
};

/* Join a row to any other of which the same is true. An empty fact is true of none. */
static void claim(struct claims *claims, guint row, const char *kind, const char *fact)
{
    if (!*fact)
        return;
    g_autofree char *folded = g_utf8_casefold(fact, -1);
    g_autofree char *key = g_strconcat(kind, ":", folded, NULL);
    void *first = NULL;
    if (g_hash_table_lookup_extended(claims->first, key, NULL, &first))
        links_join(claims->links, GPOINTER_TO_UINT(first), row);
    else
        g_hash_table_insert(claims->first, g_steal_pointer(&key), GUINT_TO_POINTER(row));
}

/* Gradescope gives each member of a group the one submission, with its time. */
static void claim_submission(struct claims *claims, guint position, const struct row *row)
{
    if (row->student.source != FROM_GRADESCOPE || !*row->student.submitted)
        return;
    g_autoptr(GString) submission = g_string_new(row->student.submitted);
    FOR_EACH (const struct row_lesson, lesson, row->lessons)
        g_string_append(submission, lesson->sha256);
    claim(claims, position, "submission", submission->str);
}

guint *parties_find(const GPtrArray *rows)
{
    g_autoptr(GHashTable) first = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct claims claims = {first, links_new(rows->len)};
    /* A name joins two rows only if one has nothing but a name: a folder, or a list of members. */
    g_autoptr(GHashTable) bare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const struct student *who = &((const struct row *)rows->pdata[i])->student;
        FOR_EACH (const char, member, who->members) {
            char *words = name_words(member);
            claim(&claims, i, "name", words);
            g_hash_table_add(bare, words);
        }
        if (who->source == FROM_FOLDERS)
            g_hash_table_add(bare, name_words(who->name));
    }
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];
        const struct student *who = &row->student;
        g_autofree char *words = name_words(who->name);
        claim(&claims, i, "name", g_hash_table_contains(bare, words) ? words : "");
        /* A folder may be named by an id or an address. */
        claim(&claims, i, "id", who->source == FROM_FOLDERS ? who->key : who->id);
        claim(&claims, i, "id", who->email);
        claim_submission(&claims, i, row);
    }
    for (guint i = 0; i < rows->len; i++)
        claims.links[i] = links_root(claims.links, i);
    return claims.links;
}
