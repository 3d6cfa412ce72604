/* Writes an XML document in memory, through libxml2. Attributes are given as a name and a value in
 * turn, ending with NULL. Every text and value is escaped. */
#ifndef QUIZ_XML_H
#define QUIZ_XML_H

#include <glib.h>

struct xml;
struct xml *xml_new(void);

void xml_open(struct xml *xml, const char *name, ...) G_GNUC_NULL_TERMINATED;
void xml_close(struct xml *xml, int elements);

/* A whole element. text may be NULL. */
void xml_add(struct xml *xml, const char *name, const char *text, ...) G_GNUC_NULL_TERMINATED;

/* Close what is still open, free the writer, and return the document for the caller to free. */
char *xml_finish(struct xml *xml);

#endif
