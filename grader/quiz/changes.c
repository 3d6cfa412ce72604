#include "quiz/changes.h"

G_STATIC_ASSERT(2 * MOST_MISTAKES <= 32);

struct changes *changes_new(const struct listings *listings, const struct listing *faulty)
{
    const struct listing *solution = listings->all->pdata[0];
    struct changes *changes = g_new(struct changes, 1);
    *changes = (struct changes){g_ptr_array_new(), looks_new(listings->question->text), false};
    g_ptr_array_add(changes->sources, (void *)faulty);
    FOR_EACH (struct listing, listing, listings->all)
        if (listing != solution && listing != faulty)
            g_ptr_array_add(changes->sources, listing);

    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct listing, source, changes->sources) {
        const struct listing *after = source == faulty ? solution : source;
        looks_add_change(changes->looks, faulty->lines, source->changed,
                         after->lines[source->changed]);
        g_hash_table_add(lines, solution->lines[source->changed]);
    }
    changes->may_share = g_hash_table_size(lines) < OPTIONS;
    return changes;
}

void changes_free(void *data)
{
    struct changes *changes = data;
    g_ptr_array_unref(changes->sources);
    looks_free(changes->looks);
    g_free(changes);
}

struct choosing {
    const struct changes *changes;
    guint32 barred;
};

static bool changes_agree(guint a, guint b, const void *data)
{
    const struct choosing *choosing = data;
    const struct changes *changes = choosing->changes;
    const struct listing *first = changes->sources->pdata[a], *second = changes->sources->pdata[b];
    return !(choosing->barred & (1U << a | 1U << b)) &&
           (changes->may_share || first->changed != second->changed);
}

bool changes_choose(const struct changes *changes, const struct balance *balance, guint32 barred,
                    struct offer *offer)
{
    return balance_choose(balance, changes->looks, changes_agree,
                          &(const struct choosing){changes, barred}, offer);
}
