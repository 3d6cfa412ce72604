/* The receipts in a Blackboard download. Its names start "TITLE_USERNAME", and both parts may hold
 * underscores, so it takes the receipt to tell where the username begins. */
#ifndef CLASS_RECEIPTS_H
#define CLASS_RECEIPTS_H

#include "class/download_name.h"
#include "class/entries.h"

/* A table from each "TITLE_USERNAME" to a struct student, who has only an id, a name, a sender, and
 * the time and zone of the latest receipt that gives them. */
GHashTable *receipts_new(void);

/* Add every name in the download, and then finish the table. */
void receipts_add(GHashTable *owners, const struct download_name *name, const struct entry *entry);
void receipts_finish(GHashTable *owners);

/* Whether the student typed code or a link into the submission, which its receipt then holds. */
bool receipt_may_hold_work(const struct entry *receipt);

#endif
