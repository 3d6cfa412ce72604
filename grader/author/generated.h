/* Computes the files that make tables writes. */
#ifndef AUTHOR_GENERATED_H
#define AUTHOR_GENERATED_H

#include "core/oracle/texts.h"
#include "core/verdict/grader.h"

/* The text that each generated file of these lessons should have, as struct named_text by path.
 * The exercises are not among them, and nothing is written. NULL on failure. */
GPtrArray *generated_files(struct grader *grader, const GPtrArray *lessons, GError **error);

/* Whether the file holds this text, line ends aside. */
bool file_holds(const char *path, const char *text);

#endif
