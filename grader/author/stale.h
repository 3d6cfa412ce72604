/* Finds what is typed in a lesson and has since left a data set. */
#ifndef AUTHOR_STALE_H
#define AUTHOR_STALE_H

#include "core/course/course.h"

/* Each set's prompt and words as they were at the last `make tables`. */
#define WORDS_FILE "data/tables/words.json"

/* Fail, naming each line, if a lesson still says what has left a data set. Doubtful lines are added
 * to notes. Returns the new text of WORDS_FILE. */
char *stale_check(const struct course *course, GString *notes, GError **error);

#endif
