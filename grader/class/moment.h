/* Dates and times, as an instructor types them and as a spreadsheet writes them back.
 * dates.h reads those that the services write, which have no zone and are never refused. */
#ifndef CLASS_MOMENT_H
#define CLASS_MOMENT_H

#include "core/base/fail.h"

/* How to read 02/03/2027. */
enum date_order {
    ORDER_UNKNOWN,
    ORDER_DAY_FIRST,
    ORDER_MONTH_FIRST
};

/* The order that a date gives away, as 18/01/2027 does. */
enum date_order moment_order(const char *text);

/* What is assumed where a text is silent. */
struct assumed {
    GTimeZone *zone; /* NULL if the text must name its own */
    enum date_order order;
    bool to_the_end; /* of its minute or its day, as a deadline lasts */
};

/* Read a date with its year, perhaps a time, and perhaps a zone: an offset, UTC or a name such as
 * Europe/Paris. Months are numbers, or as for month_named. A failure's message does not repeat the
 * text. */
GDateTime *moment_parse(const char *text, struct assumed assumed, GError **error);

/* ISO 8601, to the second. */
char *moment_text(GDateTime *moment, bool with_offset);

/* Such a text for a page: "15 Jan 2027, 23:59 (UTC-08:00)". It may lack the offset. */
char *moment_words(const char *text);

#endif
