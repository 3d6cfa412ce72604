/* Who is to get each student's page, and under which name a service delivers it to them alone. */
#ifndef CLASS_RECIPIENTS_H
#define CLASS_RECIPIENTS_H

#include "class/run.h"

struct recipient {
    const struct row *row;    /* whose page it is, which a whole group may share */
    const struct row *scores; /* the same, unless they have adjustments of their own */
    char *name, *email;       /* the address is "" if it is not known */
    char *entry;              /* the page's name in the service's zip; NULL if it cannot be there */
};

/* The service that takes this class's pages in a zip; FROM_FOLDERS if there is none. */
enum source recipients_service(const struct run *run);

/* A struct recipient for each person who can safely be given a page. Everyone else is added to the
 * run's notes. owners is as in struct filling, or NULL without a sheet. */
GPtrArray *recipients_find(const struct run *run, const int *owners);

#endif
