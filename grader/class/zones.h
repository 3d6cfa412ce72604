/* The letters by which a service names a time zone, such as EST. */
#ifndef CLASS_ZONES_H
#define CLASS_ZONES_H

#include <glib.h>

/* The offset that a zone's letters stand for, as in "-05:00"; "" if they are unknown. They may also
 * be as in GMT+05:30. Where letters have several meanings, that of `usual` comes first, and then
 * the one that is commonest at universities. usual may be NULL. The caller frees the offset. */
char *zone_offset(const char *letters, GDateTime *usual);

#endif
