/* The comment beside a grade, which Moodle and Blackboard read as HTML. */
#ifndef CLASS_COMMENTS_H
#define CLASS_COMMENTS_H

#include "class/class_file.h"
#include "class/sheet.h"

/* A line for each lesson, the total if it is not their sum, and the instructor's comment. NULL if
 * there is nothing to say. */
char *comment_html(const struct sheet *sheet, const struct row *work);

/* The comment that a run wrote and that a row still has; NULL if it has none, or a person's. */
const char *comment_of_ours(const struct sheet *sheet, guint row,
                            const struct cell_history *history);

/* What to write in a row's comment; NULL to leave it. html is the new comment, or NULL to have none
 * written. Sets *changes if an upload would change what the student reads. */
char *comment_enter(const struct sheet *sheet, guint row, struct cell_history *history,
                    const char *html, bool *changes);

#endif
