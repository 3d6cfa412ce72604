/* Lists of texts by name, in the order that they were added: figures, and generated files by path.
 */
#ifndef CORE_ORACLE_TEXTS_H
#define CORE_ORACLE_TEXTS_H

#include "core/base/record.h"

struct named_text {
    char *name, *text;
};
extern const struct schema named_text_schema;

/* NULL if the list has no such text. */
const char *texts_get(const GPtrArray *texts, const char *name);

/* Add a copy of text, or replace the text of that name with it. */
void texts_set(GPtrArray *texts, const char *name, const char *text);
void texts_set_all(GPtrArray *texts, const GPtrArray *more);

/* What each lesson's figures.c computed; %s is the lesson. */
#define FIGURES_FILE "data/tables/%s.figures.json"

/* The figures in all such files, and the text of one such file. */
GPtrArray *figures_read_all(void);
char *figures_format(GPtrArray *figures);

#endif
