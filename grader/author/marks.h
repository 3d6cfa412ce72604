/* Remembering which lessons' generated files were found current, so that a handout need not
 * generate them again. A mark is an empty file, named by a hash of all that they are made from. */
#ifndef AUTHOR_MARKS_H
#define AUTHOR_MARKS_H

#include "core/verdict/grader.h"

typedef struct marks {
    GPtrArray *lessons; /* those without a mark */
    GPtrArray *paths;   /* of the marks that they lack */
} Marks;

/* Call this before checking the lessons, so that an edit during the check is not taken as checked.
 */
struct marks *marks_missing(const struct grader *grader, const GPtrArray *lessons);
void marks_write(const struct marks *marks);
void marks_free(struct marks *marks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marks, marks_free)

#endif
