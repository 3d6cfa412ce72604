/* Data sets on their way to a page. */
#ifndef SITE_PACKET_H
#define SITE_PACKET_H

#include "core/base/record.h"

#include <nextok/data.h>

/* What set_open in lib/wasm/engine.h reads. data is a distribution, a tree or a grammar. */
GByteArray *packet_of(const nt_data *data);

/* What a page's script receives. */
struct page_data {
    char *name;
    char *packet; /* in base 64 */
    char *origin, *model, *credit;
    GPtrArray *labels; /* each token by itself, with its spaces marked */
    GPtrArray *texts;  /* each token as part of a text; none for a single distribution */
    char *prompt, *separator;
    int slots; /* of a grammar */
};

/* The record of data/NAME.json; NULL on failure. */
struct page_data *page_data_read(const char *name, GError **error);

#endif
