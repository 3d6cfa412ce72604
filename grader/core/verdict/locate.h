/* Finding an exercise among someone's files, by what they define. docs/class.md states the rule. */
#ifndef CORE_VERDICT_LOCATE_H
#define CORE_VERDICT_LOCATE_H

#include "core/verdict/work_file.h"

typedef struct location {
    struct work_file *file; /* the one to grade; NULL if there is none, or no telling which */
    bool renamed;           /* it does not have the exercise's name */
    /* Different work that was passed over. With it, a score is not final. */
    GPtrArray *rivals;
    bool rivals_are_copies; /* all have the exercise's name, and `file` is in the usual place */
    char *note;             /* tells of the rivals, or else of the renaming; NULL with neither */
    char *absence;          /* why there is no file */
} Location;

/* Choose a lesson's exercise. stub is the text of its stub, or NULL to have that read if needed. */
struct location *locate_exercise(const struct course *course, const struct lesson *lesson,
                                 const char *stub, const GPtrArray *files);
void location_free(struct location *location);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Location, location_free)

/* Whether a change to a file could change a lesson's location. */
bool locate_concerns(const struct course *course, const struct lesson *lesson,
                     const struct work_file *file);

#endif
