/* Giving the pages back: OUT/feedback.zip for the service, and OUT/mail.csv for a mail merge. Both
 * are taken away before a run changes any page, and are the last things that it writes. */
#ifndef CLASS_RETURNS_H
#define CLASS_RETURNS_H

#include "class/run.h"

/* Take both files away. One that is not as a run wrote it is kept as a copy. */
bool returns_withdraw(struct run *run, GError **error);

/* What the two files are to hold. It borrows nothing from the run's rows. */
typedef struct returns Returns;

/* Adds to the run's notes whoever is left out. owners is as for recipients_find. */
struct returns *returns_plan(const struct run *run, const int *owners);
void returns_free(struct returns *returns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Returns, returns_free)

/* Write the files from the pages as they are now, unless another run has begun in OUT. */
bool returns_write(const struct run *run, const struct returns *returns, GError **error);

#endif
