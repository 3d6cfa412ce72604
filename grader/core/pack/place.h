/* Whatever lies in a handout gets published, so nothing private may be written there. */
#ifndef CORE_PACK_PLACE_H
#define CORE_PACK_PLACE_H

#include "core/pack/install.h"

/* Fail if path, which need not exist yet, is a handout or lies in one. secret says what it holds.
 */
bool require_private_place(const char *path, const char *secret, GError **error);

#endif
