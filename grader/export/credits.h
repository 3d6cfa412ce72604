/* Which data sets a table or a picture comes from, and their origin and credit. */
#ifndef EXPORT_CREDITS_H
#define EXPORT_CREDITS_H

#include "core/base/record.h"

#include <nextok/data.h>

/* Add to sets those of the catalogue that a lesson's text, cases or figures name. The catalogue is
 * a list of nt_data, which gains any set that is first met here. */
bool credits_find(GPtrArray *catalogue, const char *id, GPtrArray *sets, GError **error);
GPtrArray *catalogue_new(void);

/* Add those of `among` that some JSON or C text has as a string, or as the start of a figure's
 * name. */
void credits_add_named(GPtrArray *sets, const GPtrArray *among, const char *text);

char *set_name(const nt_data *set);

/* A line of plain text such as "story: recorded, for SmolLM2 with Ollama on 2027-01-02." */
char *set_credit(const nt_data *set);

#endif
