#include "quiz/chance.h"

#include "core/base/text.h"
#include "core/oracle/numbers.h"

void chance_seed(nt_rng *rng, const char *seed, const char *purpose, guint version)
{
    g_autofree char *identity = g_strdup_printf("a quiz\n%s\n%s\n%u", seed, purpose, version);
    g_autofree char *hash = text_hash(identity);
    hash[16] = '\0';
    nt_rng_seed(rng, g_ascii_strtoull(hash, NULL, 16));
}

void chance_shuffle(nt_rng *rng, GPtrArray *list, guint first)
{
    for (guint i = first; i + 1 < list->len; i++) {
        size_t j = i + random_below(rng, list->len - i);
        void *element = list->pdata[i];
        list->pdata[i] = list->pdata[j];
        list->pdata[j] = element;
    }
}
