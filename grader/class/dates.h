/* Dates as the services write them for people, in file names and in sheets. */
#ifndef CLASS_DATES_H
#define CLASS_DATES_H

#include "core/base/fail.h"

/* The month, from 1, that a name or its short form is in the main western European languages; 0 if
 * it is none. */
int month_named(const char *word);

/* The time in a text such as "Jan 5, 2027 926 PM", "Dienstag, 5. Januar 2027, 21:26" or
 * "2027-01-05-21-26-07". No zone is known, so it is the seconds since 1970 as if in UTC.
 * Returns 0 for an unknown month, and for a date such as 01/05/2027 that can be read two ways. */
gint64 date_read(const char *text);

/* Such a time as ISO 8601, without a zone. */
char *date_write(gint64 time, bool with_seconds);

#endif
