/* Data sets on their way to a page. */
#ifndef SITE_PACKET_H
#define SITE_PACKET_H

#include "core/base/json.h"

#include <nextok/data.h>

/* What the engine's set_open reads; see lib/wasm/engine.h. NULL for a kind that it cannot hold. */
GByteArray *packet_of(const nt_data *data);

/* The packet of data/NAME.json in base 64, with its tokens' names and its origin. */
json_t *packet_describe(const char *name, GError **error);

#endif
